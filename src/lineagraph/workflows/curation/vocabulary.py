"""The words that can finish a half-typed query."""

import re
from functools import cache, partial

from lineagraph.graphdb import contents
from lineagraph.graphdb.schema import quoted
from lineagraph.graphdb.store import Store
from lineagraph.model.cypher_text import elements, split_statements
from lineagraph.model.jobs.catalog import named_queries

_KEYWORDS = (
    "MATCH OPTIONAL WHERE RETURN WITH UNWIND ORDER BY DESC LIMIT DISTINCT AND OR NOT NULL STARTS CONTAINS "
    "CREATE MERGE SET REMOVE DETACH DELETE"
)
_IN_EDGE = re.compile(r"-\[[^\[\](){}]*\Z")
_AFTER_VARIABLE = re.compile(r"(\w+)\.\Z")
_AT_MAP_KEY = re.compile(r":(\w+)\s*\{([^{}]*,)?\s*\Z")


class Vocabulary:
    """The graph's names, each read once, when it is first needed."""

    def __init__(self, store: Store) -> None:
        self._labels = cache(partial(contents.labels, store))
        self._types = cache(partial(contents.relationship_types, store))
        self._properties = cache(partial(contents.usual_properties, store))

    def complete(self, text: str) -> tuple[str, list[str]]:
        """The unfinished word at the end of `text`, and what it may become."""
        word = re.split(r"\W", text)[-1]
        before = text.removesuffix(word)
        return word, sorted({name for name in self._options(before) if name.lower().startswith(word.lower())})

    def _options(self, before: str) -> list[str]:
        first = next(iter(split_statements(before)[1].split()), None)
        if not first:
            return [*named_queries(), *_KEYWORDS.split()]
        if first in named_queries():
            parameters = [f"{parameter.name}=" for parameter in named_queries()[first].job.parameters]
            return parameters if before[-1].isspace() else []
        if before.endswith((":", "|")):
            return list(map(_as_typed, self._types() if _IN_EDGE.search(before) else self._labels()))
        if variable := _AFTER_VARIABLE.search(before):
            return self._properties_of([n for e in elements(before) if e.variable == variable[1] for n in e.names])
        if key := _AT_MAP_KEY.search(before):
            return self._properties_of([key[1]])
        return _KEYWORDS.split()

    def _properties_of(self, names: list[str]) -> list[str]:
        kinds = [contents.Holder("edge" if name in self._types() else "node", name) for name in names or self._labels()]
        return [_as_typed(name) for kind in kinds for name in self._properties(kind)]


def _as_typed(name: str) -> str:
    return name if name.isidentifier() else quoted(name)
