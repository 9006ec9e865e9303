"""Users' Cypher for the embedded engine: rewritten where it would answer otherwise than Neo4j, or else refused.

Each rewrite says what the engine gets wrong. The statements in tests/graphdb/cypher hold them to Neo4j's answers.
"""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from lineagraph.graphdb.engines.dialect import patterns, projections, shortest, values
from lineagraph.graphdb.engines.dialect.refusals import INDEX_ON_WHOLE_NUMBERS, REFUSALS
from lineagraph.graphdb.engines.dialect.syntax import Edit, Statement, edited, levels
from lineagraph.model.cypher_text import tokens
from lineagraph.model.errors import QueryError

_DEEPEST = 200  # the engine refuses brackets past this depth itself
_COMMANDS = ("SHOW", "DROP", "TERMINATE", "ALTER")

# In this order: stars are spelled out before any variable is added, and imports are kept through the WITHs added.
_REWRITES: tuple[Callable[[Statement], Iterable[Edit]], ...] = (
    values.drop_needless_backticks,
    projections.name_map_projections,
    projections.spell_out_stars,
    values.list_names_in_use,
    values.read_csv_as_neo4j,
    values.merge_no_nulls,
    values.remove_quoted_properties,
    values.reload_after_setting,
    values.project_all_first,
    values.match_only_text,
    values.require_predicates,
    values.compare_around_quantifiers,
    values.order_elements,
    values.convert_as_neo4j,
    shortest.bind_edges,
    shortest.search_with_conditions,
    patterns.bracket_quantified_edges,
    patterns.wrap_inner_patterns,
    projections.aggregate_first,
    projections.aggregate_first,  # again, for the subqueries in what it moved
    projections.filter_after_limits,
    projections.keep_imports,
    patterns.find_no_nulls,
    patterns.match_no_nulls,
    patterns.unwind_before_matching,
    patterns.count_what_matches,
)


@lru_cache(maxsize=256)
def adapted(cypher: str) -> str:
    """The text to send. Most statements come back as they are."""
    if not _is_query(cypher):
        return cypher
    statement = Statement(cypher)
    for refusal in REFUSALS:
        if refusal.is_in and not refusal.says and refusal.is_in(statement):
            raise refusal.error(cypher)
    if not any(any(True for _ in rewrite(statement)) for rewrite in _REWRITES):
        return cypher
    for rewrite in (projections.name_columns, *_REWRITES):
        if edits := list(rewrite(statement)):
            statement = Statement(edited(statement.text, edits))
    return statement.text


def require_safe_index(cypher: str, finds: Callable[[str], bool]) -> None:
    """An index fixes its property's type by the values so far, and whole numbers would cut off later fractions."""
    if not re.search("INDEX|CONSTRAINT", cypher, re.IGNORECASE) or not _is_query(cypher):
        return
    terms = (statement := Statement(cypher)).terms
    words = [term.word for term in terms]
    end = next((at for at, word in enumerate(words) if word in ("ON", "REQUIRE")), 0)
    if "FOR" in words[:end] and {"INDEX", "CONSTRAINT"} & set(words[1:3]) and {"UNIQUE", "KEY", "INDEX"} & set(words):
        keys = [each for level in levels(terms[end:]) for each in zip(level, level[1:], level[2:], strict=False)]
        tests = [f"{statement.source(key)} IS :: INTEGER NOT NULL" for key in keys if key[1].text == "."]
        pattern = statement.source(terms[words.index("FOR") + 1 : end])
        if tests and finds(f"MATCH {pattern} WHERE {' OR '.join(tests)} RETURN 1 LIMIT 1"):
            raise INDEX_ON_WHOLE_NUMBERS.error(cypher)


def explained(error: QueryError, cypher: str) -> QueryError:
    """An error in terms of the statement as it was written."""
    if _is_query(cypher):
        statement = Statement(cypher)
        for refusal in REFUSALS:
            if refusal.explains(error.problem, statement):
                return refusal.error(cypher, error.problem if refusal.is_in else "")
    return QueryError(error.problem, cypher)


def _is_query(cypher: str) -> bool:
    """False for a command on the schema, and for brackets that the engine will reject."""
    every = list(tokens(cypher))
    is_closed = bool(every) and every[-1].depth == 0 and every[-1].text not in ("(", "[", "{")
    return is_closed and every[0].text.upper() not in _COMMANDS and all(0 <= each.depth <= _DEEPEST for each in every)
