"""Rewrites of operators, functions, procedures and REMOVE."""

from collections.abc import Iterator
from itertools import pairwise

from lineagraph.graphdb.engines.dialect import refusals
from lineagraph.graphdb.engines.dialect.syntax import (
    PATTERN_CLAUSES,
    Edit,
    Statement,
    Terms,
    calls,
    insert,
    is_property,
    levels,
    quoted,
    spelled,
    split,
)

_MARK = "\ufeff"
_LOGIC, _QUANTIFIERS = ("AND", "OR", "XOR", "NOT"), ("ALL", "ANY", "NONE", "SINGLE")
_IS_TEXT = "_value IS :: STRING NOT NULL"
_UNPADDED = f"CASE WHEN {_IS_TEXT} AND _value <> trim(_value) THEN null ELSE _value END"
_TRIMMED = f"CASE WHEN {_IS_TEXT} THEN trim(_value) ELSE _value END"
_ARGUMENTS = {"TOINTEGER": _UNPADDED, "TOINTEGERORNULL": _UNPADDED, "TOBOOLEAN": _TRIMMED, "TOBOOLEANORNULL": _TRIMMED}
_PROCEDURES = {
    "db.relationshiptypes(": ("relationshipType", "MATCH ()-[r]->() RETURN DISTINCT type(r)"),
    "db.propertykeys(": (
        "propertyKey",
        "CALL () { MATCH (x) RETURN keys(x) AS all_keys UNION MATCH ()-[x]->() RETURN keys(x) AS all_keys } "
        "UNWIND all_keys AS one_key RETURN DISTINCT one_key",
    ),
}


def match_only_text(statement: Statement) -> Iterator[Edit]:
    """The engine's `=~` also matches the text of a number or a list."""
    for _, terms in statement.having("~"):
        for at in range(1, len(terms) - 1):
            if (terms[at].text, terms[at + 1].text) == ("=", "~") and (start := _operand_start(terms, at)) is not None:
                yield insert(terms[start].start, "[_value IN [")
                yield insert(terms[at - 1].end, f"] WHERE {_IS_TEXT}][0]")


def _operand_start(terms: Terms, end: int) -> int | None:
    """Of a variable with any properties and indexes, if that is the whole operand which ends here."""
    at = end - 1
    while at > 0 and (is_property(terms, at) or (terms[at].text == "[" and terms[at - 1].ends_a_value)):
        at -= 1 + is_property(terms, at)
    is_whole = at == 0 or not (terms[at - 1].text == "+" or spelled(terms[max(at - 2, 0) : at]) == ("|", "|"))
    return (
        at if at >= 0 and (terms[at].name or terms[at].text == "[") and terms[at].word != "END" and is_whole else None
    )


def require_predicates(statement: Statement) -> Iterator[Edit]:
    """The engine takes `WHERE n.note` as false for any text or number."""
    for clause in statement.named("WHERE"):
        for part in split(clause.terms, lambda term: term.word in _LOGIC):
            if len(part) == 3 and part[0].name in clause.scope and is_property(part, 2):
                value = statement.source(part)
                checked = f"CASE WHEN {value} IS :: BOOLEAN THEN {value} ELSE {refusals.NO_PREDICATE.failure} END"
                yield Edit(part[0].start, part[-1].end, checked)


def compare_around_quantifiers(statement: Statement) -> Iterator[Edit]:
    """The engine takes a condition without an operator for the first `all(...)`, `any(...)` or the like inside it."""
    for clause, terms in statement.having(*_QUANTIFIERS):
        inline = [at for at, term in enumerate(terms) if term.word == "WHERE" and clause.keyword in PATTERN_CLAUSES]
        is_condition = clause.keyword == "WHERE" and terms is clause.terms
        for part in _conditions(terms if is_condition else terms[inline[0] + 1 :] if inline else ()):
            is_one = len(part) == 2 and part[0].word in _QUANTIFIERS
            if not is_one and any(any(calls(level, *_QUANTIFIERS)) for level in levels(part)):
                yield insert(part[0].start, "(")
                yield insert(part[-1].end, ") = true")


def _conditions(terms: Terms) -> Iterator[Terms]:
    """What logic and round brackets join."""
    negations = {two for one, two in pairwise(terms) if one.word == "IS"}  # the NOT of IS NOT NULL joins nothing
    for part in split(terms, lambda term: term.word in _LOGIC and term not in negations):
        yield from _conditions(part[0].inner) if len(part) == 1 and part[0].text == "(" else [part]


def order_elements(statement: Statement) -> Iterator[Edit]:
    """`a < b`, which lists each pair once, is null in the engine for nodes and edges."""
    for clause, terms in statement.having("<", ">"):
        for part in split(terms, lambda term: term.word in (*_LOGIC, "WHERE")):
            ends = [clause.scope.get(term.name or "") for term in (part[0], part[-1])]
            is_ordering = "".join(term.text for term in part[1:-1]) in ("<", ">", "<=", ">=")
            if is_ordering and all(each and each.is_element for each in ends):
                yield from (Edit(term.start, term.end, f"id({term.text})") for term in (part[0], part[-1]))


def convert_as_neo4j(statement: Statement) -> Iterator[Edit]:
    """Neo4j reads no whole number but a boolean from padded text, and rounds to 0 digits as it does to none."""
    for clause, terms in statement.having("ROUND", *_ARGUMENTS):
        for name, brackets in calls(terms, *_ARGUMENTS) if clause.keyword not in ("SKIP", "OFFSET", "LIMIT") else ():
            is_number = any(
                term.text in ("*", "/", "-") or term.word in ("ROUND", "FLOOR", "CEIL") for term in brackets.inner
            )
            if len(split(brackets.inner)) == 1 and not is_number:
                yield insert(brackets.start + 1, "[_value IN [")
                yield insert(brackets.end - 1, f"] | {_ARGUMENTS[name.word]}][0]")
        for _, brackets in calls(terms, "ROUND"):
            if len(split(brackets.inner)) == 2 and spelled(brackets.inner[-2:]) == (",", "0"):
                yield Edit(brackets.inner[-2].start, brackets.inner[-1].end, "")


def project_all_first(statement: Statement) -> Iterator[Edit]:
    """In the engine's `n {name: 'x', .*}`, the stored name wins."""
    for _, terms in statement.having("*"):
        for at in range(1, len(terms) - 2):
            if [term.text for term in terms[at : at + 3]] == [",", ".", "*"]:
                yield insert(terms[0].start, ".*, ")
                yield Edit(terms[at].start, terms[at + 2].end, "")


def remove_quoted_properties(statement: Statement) -> Iterator[Edit]:
    """The engine's REMOVE ignores a property whose name is in backticks."""
    for clause in statement.named("REMOVE"):
        parts = [(part, is_property(part, len(part) - 1) and part[-1].text[0] == "`") for part in split(clause.terms)]
        if any(is_quoted for _, is_quoted in parts):
            forms = (
                ("SET {} = null" if is_quoted else "REMOVE {}").format(statement.source(part))
                for part, is_quoted in parts
            )
            yield Edit(clause.start, clause.end, " ".join(forms) + " ")


def reload_after_setting(statement: Statement) -> Iterator[Edit]:
    """After `SET a.x = 1`, the engine's b keeps the old value, though it be the same node. Setting it reloads it."""
    for clause in statement.named("SET", "REMOVE"):
        changes = [part for part in split(clause.terms) if len(part) > 2 and part[1].text != ":"]
        if not changes or clause.branch[clause.position - 1].keyword.startswith("ON "):
            continue
        keys = {part[2].name if part[1].text == "." else None for part in changes}
        others = {name for name, each in clause.scope.items() if each.is_node} - {part[0].name for part in changes}
        stale = set()
        for later in (each for each in clause.later if each.keyword in ("WITH", "RETURN", "WHERE", "ORDER BY")):
            for terms in levels(later.terms):
                for at, term in enumerate(terms):
                    key = terms[at + 2].name if at + 2 < len(terms) and is_property(terms, at + 2) else None
                    if term.name in others and not is_property(terms, at) and (key is None or keys & {key, None}):
                        stale.add(f"{term.text} += {{}}")
        if stale:
            yield insert(clause.end, f" WITH * ORDER BY 1 SET {', '.join(sorted(stale))} ")


def merge_no_nulls(statement: Statement) -> Iterator[Edit]:
    """The engine's MERGE leaves out a property whose value turns out null, and so matches or makes the wrong node."""
    for clause in statement.named("MERGE"):
        for properties in (each for term in clause.terms for each in term.inner if each.text == "{"):
            for value in (part[2:] for part in split(properties.inner)):
                if len(value) > 1 or (value and value[0].text[0] not in "'\"0123456789"):
                    yield insert(value[0].start, "coalesce(")
                    yield insert(value[-1].end, f", {refusals.NULL_IN_MERGE.failure})")


def read_csv_as_neo4j(statement: Statement) -> Iterator[Edit]:
    """The engine keeps the mark that Excel puts first, as part of the first field, and reads an empty field as ''."""
    for clause in statement.named("LOAD CSV"):
        for row in (two for one, two in pairwise(clause.terms) if one.word == "AS"):
            if clause.terms[0].word == "WITH":
                read = f"map.fromPairs([_key IN keys(_row) | [replace(_key, '{_MARK}', ''), nullIf(_row[_key], '')]])"
            else:
                read = f"[_field IN _row | nullIf(replace(_field, '{_MARK}', ''), '')]"
            yield Edit(row.start, row.end, "_row")
            yield insert(clause.end, f" WITH *, {read} AS {row.text} ")


def drop_needless_backticks(statement: Statement) -> Iterator[Edit]:
    """In some places the engine takes them for part of the name."""
    for _, terms in statement.having("`"):
        for term in terms:
            if term.text[0] == "`" and term.name and quoted(term.name) == term.name:
                yield Edit(term.start, term.end, f" {term.name} ")


def list_names_in_use(statement: Statement) -> Iterator[Edit]:
    """The engine's procedures list what its schema declares, whether the graph has it or not."""
    for clause in statement.named("CALL"):
        called = "".join(term.text for term in clause.terms).lower()
        if found := _PROCEDURES.get(called.removesuffix("(") + "("):
            column, search = found
            yielded = clause.later[0] if clause.later and clause.later[0].keyword == "YIELD" else None
            if yielded and [item.variable for item in yielded.items] not in ([column], [None]):
                continue
            name = statement.source(yielded.terms[-1:]) if yielded and yielded.items[0].name else column
            yield Edit(clause.start, (yielded or clause).end, f"CALL () {{ {search} AS {name} }} WITH * ")
            if clause.branch[-1].keyword in ("CALL", "YIELD", "WHERE"):
                yield insert(clause.branch[-1].end, f" RETURN {name}")
