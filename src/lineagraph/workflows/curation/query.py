"""`query`: a named query, or any Cypher."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Annotated, Any

import pandas as pd

from lineagraph.graphdb.results.freshness import checked_runs
from lineagraph.graphdb.store import Store
from lineagraph.model.cypher_parameters import as_parameter, split_parameters, too_deep
from lineagraph.model.cypher_text import tokens
from lineagraph.model.errors import QueryTimeout, UsageError, unknown
from lineagraph.model.jobs.catalog import jobs, named_queries
from lineagraph.model.jobs.job import Job, cypher
from lineagraph.model.jobs.options import Option, Timeout, Write
from lineagraph.model.jobs.parameters import as_json
from lineagraph.model.limits import PARAMETER_DEPTH
from lineagraph.model.wording import log
from lineagraph.workflows.curation.hints import hints, looks_empty
from lineagraph.workflows.jobs import job


@job(returns="A DataFrame with the query's columns.", example='"MATCH (c:Cell {name: $n}) RETURN c.cycle", {"n": "E"}')
def query(
    store: Store,
    text: Annotated[str, Option("A named query, or Cypher.")],
    parameters: Annotated[Mapping[str, Any] | None, Option("Values by name. They never become Cypher.")] = None,
    *,
    write: Write = False,
    timeout: Timeout = None,
) -> pd.DataFrame:
    """Run a named query, or any Cypher. If Cypher finds nothing, the names in it that the graph lacks are logged."""
    parameters = {name: as_parameter(name, value) for name, value in (parameters or {}).items()}
    if (named := find_named_query(text)) is None:
        stated, text = split_parameters(text)
        parameters = stated | parameters
        if stated and not any(tokens(text)):
            raise UsageError("The :param line has no statement after it. Give both as one text.")
        if any(token.name in ("Run", "stale") for token in tokens(text)):
            checked_runs(store)
        with store.time_limit(timeout):
            return _run_cypher(store, text, parameters, write)
    try:
        named.signature.bind(store, **parameters)
    except TypeError as error:
        raise UsageError(f"{named.name}: {error}. It takes: {named.usage or 'no parameters'}.") from None
    with store.time_limit(timeout):
        return named.load()(store, **parameters)  # type: ignore[no-any-return]


def _run_cypher(store: Store, text: str, parameters: Mapping[str, Any], write: bool) -> pd.DataFrame:
    result = store.answer(text, parameters, write=write)
    if len(result.columns) and looks_empty(result):
        with suppress(QueryTimeout):  # the query itself was in time
            for hint in hints(store, text):
                log.warning("Hint: %s", hint)
    return result


def query_text(name: str) -> str:
    """The Cypher behind a named query."""
    if (named := find_named_query(name)) is None:
        raise UsageError("Only a named query can be shown. `lineagraph query --list` has their names.")
    return cypher(named.name)


def list_queries() -> pd.DataFrame:
    """The named queries, with their parameters. Those in brackets may be left out."""
    rows = [(named.name, named.usage, named.summary) for named in jobs("named_query").values()]
    return pd.DataFrame(rows, columns=["name", "parameters", "description"])


def find_named_query(text: str) -> Job | None:
    """The query that one word names, or None for anything longer, which is Cypher."""
    if not re.fullmatch(r"[\w-]*", text.strip()):
        return None
    name = text.strip().replace("-", "_")
    if name not in named_queries():
        raise unknown("named query", text, named_queries())
    return named_queries()[name].job


def parse_parameters(text: str | None, assignments: Sequence[str]) -> dict[str, Any]:
    """KEY=VALUE pairs as values: of the declared types for a named query, and else as JSON or plain text."""
    named = None if text is None else find_named_query(text)
    declared = {parameter.name: parameter for parameter in named.parameters} if named else {}
    parameters = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not key or not equals:
            raise UsageError(f"--param {assignment!r} should be KEY=VALUE.")
        key = key.replace("-", "_") if named else key
        if value.startswith(("[", "{")) and any(token.depth > PARAMETER_DEPTH + 1 for token in tokens(value)):
            raise too_deep(f"The parameter {key}")
        parameters[key] = declared[key].parsed(value) if key in declared else as_json(value)
    return parameters
