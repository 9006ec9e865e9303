"""Rewrites of patterns."""

from collections.abc import Iterator
from itertools import pairwise

from lineagraph.graphdb.engines.dialect import refusals
from lineagraph.graphdb.engines.dialect.syntax import (
    PATTERN_CLAUSES,
    Clause,
    Edit,
    Statement,
    Term,
    Terms,
    calls,
    insert,
    levels,
    pattern_variables,
    quoted,
    split,
)


def match_no_nulls(statement: Statement) -> Iterator[Edit]:
    """The engine takes a variable that is null for one that is not bound, and lets it match anything."""
    for clause in statement.named(*PATTERN_CLAUSES):
        if not (test := _not_null(clause, clause.terms)):
            continue
        keyword = "MATCH " * (clause.start == clause.body)
        if clause.keyword == "MATCH":
            yield insert(clause.start, f"WITH * WHERE {test} {keyword}")
        elif clause.keyword != "OPTIONAL MATCH":
            yield insert(clause.start, f"WITH * WHERE CASE WHEN {test} THEN true ELSE {refusals.NULL_END.failure} END ")
        elif len(clause.terms) == 1 or _not_null(clause, clause.terms[1:]):  # it minds a null that it starts from
            yield insert(clause.start, f"WITH *, {test} AS _bound{clause.start} ")
            if where := clause.where:
                yield insert(where.body, f" _bound{clause.start} AND (")
                yield insert(where.end, ")")
            else:
                yield insert(clause.end, f" WHERE _bound{clause.start} ")


def find_no_nulls(statement: Statement) -> Iterator[Edit]:
    """The same for a pattern that is a predicate, or starts a comprehension."""
    for clause, terms in statement.having("-"):
        if clause.keyword in PATTERN_CLAUSES:
            continue
        for term in terms:
            if term.text == "[" and (found := comprehended(term)) and (test := _not_null(clause, found)):
                yield insert(term.start, f" CASE WHEN {test} THEN ")
                yield insert(term.end, " ELSE [] END ")
        for name, brackets in calls(terms, "EXISTS"):
            if test := _not_null(clause, brackets.inner):
                yield insert(name.start, f"({test} AND ")
                yield insert(brackets.end, ")")
        for found in chains(terms):
            if _is_plain_condition(clause, found[0]) and (test := _not_null(clause, found)):
                yield insert(found[0].start, f"({test} AND ")
                yield insert(found[-1].end, ")")


def unwind_before_matching(statement: Statement) -> Iterator[Edit]:
    """The engine joins the patterns on both sides of an UNWIND first, when its variable is still null."""
    for clause in statement.named("UNWIND"):
        if clause.later and clause.later[0].keyword == "MATCH":
            earlier = (each.keyword for each in reversed(clause.branch[: clause.position]))
            if next((keyword for keyword in earlier if keyword == "WITH" or "MATCH" in keyword), "WITH") != "WITH":
                yield insert(clause.end, " WITH * ")


def wrap_inner_patterns(statement: Statement) -> Iterator[Edit]:
    """The engine misreads or rejects a pattern that is a condition inside CASE, `any` and the like."""
    for clause, terms in statement.having("-"):
        after_a_keyword = [
            two for one, two in pairwise(terms) if one.word in ("WHEN", "WHERE", "AND", "OR", "XOR", "NOT")
        ]
        for found in chains(terms) if clause.keyword not in PATTERN_CLAUSES else ():
            if found[0] in after_a_keyword and not _is_plain_condition(clause, found[0]):
                yield insert(found[0].start, " EXISTS { ")
                yield insert(found[-1].end, " }")


def _is_plain_condition(clause: Clause, wanted: Term) -> bool:
    """Whether a term is in a WHERE clause, with only logic and round brackets around it."""
    level: Terms = clause.terms
    while clause.keyword == "WHERE":
        at = next(at for at, term in enumerate(level) if term.end > wanted.start)
        words = [term.word for term in level[:at]]
        if words.count("CASE") > words.count("END") or level[at].text != "(" or (at and level[at - 1].ends_a_value):
            break
        if level[at] is wanted:
            return True
        level = level[at].inner
    return False


def _not_null(clause: Clause, pattern: Terms) -> str:
    used = dict.fromkeys(term.name for term in pattern_variables(pattern) if term.name)
    doubtful = (name for name in used if name in clause.scope and clause.scope[name].may_be_null)
    return " AND ".join(f"{quoted(name)} IS NOT NULL" for name in doubtful)


def chains(terms: Terms) -> Iterator[Terms]:
    """Each run of nodes that edges join, on this level."""
    start = 0
    while start < len(terms):
        end = start
        while terms[start].text == "(" and (step := _step(terms, end + 1)):
            end = step
        if end > start:
            yield terms[start : end + 1]
        start = end + 1


def _step(terms: Terms, at: int) -> int:
    """Where the node is that an edge starting here leads to, or 0."""
    signs = "".join(term.text[0] for term in terms[at : at + 6]).partition("(")
    return at + len(signs[0]) if signs[1] and signs[0].removeprefix("<").removesuffix(">") in ("--", "-[-") else 0


def comprehended(brackets: Term) -> Terms | None:
    """The pattern of a pattern comprehension."""
    first = next(chains(brackets.inner), None)
    return first if first and any(first[0] is term for term in brackets.inner[:3]) else None


def count_what_matches(statement: Statement) -> Iterator[Edit]:
    """To count an OPTIONAL MATCH, the engine counts edges and ignores the labels, unless there is a WHERE."""
    for clause in statement.named("OPTIONAL MATCH"):
        is_labeled = any(each.text == ":" for term in clause.terms if term.text == "(" for each in term.inner)
        is_counted = any(
            term.word == "COUNT" for later in clause.later for terms in levels(later.terms) for term in terms
        )
        if is_labeled and is_counted and not clause.where:
            yield insert(clause.end, " WHERE 1 = 1 ")


def bracket_quantified_edges(statement: Statement) -> Iterator[Edit]:
    """In `-[r WHERE ...]->+` and `-[:!A]->+` the engine ignores the condition, unless nodes stand around the edge."""
    for clause in statement.named("MATCH", "OPTIONAL MATCH"):
        for part in split(clause.terms):
            nodes = [at for at, term in enumerate(part) if term.text == "("]
            for left, right in pairwise(nodes):
                *edge, last = part[left + 1 : right] or [part[left]]
                inside = [each for term in edge for each in term.inner]
                if last.text in ("{", "+", "*") and any(each.word == "WHERE" or each.text in "!&%(" for each in inside):
                    yield insert(edge[0].start, " (()")
                    yield insert(last.start, "())")
