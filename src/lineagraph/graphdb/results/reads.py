"""What a run read, as statements with digests of their answers. To ask them again tells whether it still holds."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import chain, repeat
from operator import itemgetter
from typing import Any

import orjson
import pandas as pd

from lineagraph.graphdb import schema
from lineagraph.graphdb.transaction import ANYTHING, keys_of
from lineagraph.model.cypher_text import elements, tokens

# A slow statement says so, if it also reads no node without an edge. A new node or value then casts no doubt on it.
_ONLY_KEYS = "// Of its nodes it reads only the keys."
_UNTYPED_EDGE = re.compile(r"\)<?-->?\(")
_ROWS_AT_ONCE = 20_000
_LINE_BREAK = orjson.Fragment(b"\n")


@dataclass
class Read:
    """A statement. Only changes to `names` can alter its answers. `calls` pairs parameters, as JSON, with digests."""

    cypher: str
    names: list[str]
    calls: list[tuple[str, str]] = field(default_factory=list)

    @property
    def subject(self) -> str:
        """The first sentence of its comment."""
        return re.split(r"\.(?:\s|$)|\n", self.cypher.removeprefix("// "))[0]


@cache
def names_in(cypher: str) -> list[str]:
    """The labels and edge types that one of our own statements reads."""
    names = {token.name or "" for token in tokens(cypher)}.intersection(schema.declared())
    unnamed = [element for element in elements(cypher) if not element.names]
    if not names or _UNTYPED_EDGE.search(cypher) or not all(element.is_node for element in unnamed):
        return [ANYTHING]
    if any(element.variable or element.properties for element in unnamed):
        names |= {label for name in names for pair in schema.declared()[name].ends for label in pair}
    return sorted(keys_of(name) if _ONLY_KEYS in cypher and name in schema.labels() else name for name in names)


as_json = partial(orjson.dumps, default=lambda odd: odd.tolist() if hasattr(odd, "tolist") else None)


def digest(table: pd.DataFrame, cypher: str = "") -> str:
    """The same on either engine: for rows in any order, lists that were collected in any order, and 1 or 1.0."""
    columns, lines = [column for _, column in table.items()], list[bytes]()
    for first in range(0, len(table), _ROWS_AT_ONCE):
        rows = zip(*(column.iloc[first : first + _ROWS_AT_ONCE].tolist() for column in columns), strict=True)
        text = _json_lines(map(_in_order, rows) if "collect(" in cypher else rows)
        lines += text.replace(b".0,", b",").replace(b".0]", b"]").split(b"\n")
    lines.sort()
    found = hashlib.sha256()
    for first in range(0, len(lines), _ROWS_AT_ONCE):
        text = b"\n" * (first > 0) + b"\n".join(lines[first : first + _ROWS_AT_ONCE])
        found.update(re.sub(rb"-0(?=[,\]])", b"0", text))
    return found.hexdigest()[:32]


def _json_lines(values: Iterable[Any]) -> bytes:
    """In one call: orjson takes a buffer of some kilobytes for each."""
    parted = list(chain.from_iterable(zip(values, repeat(_LINE_BREAK))))
    return as_json(parted[:-1])[1:-1].replace(b",\n,", b"\n")


def _in_order(row: Sequence[Any]) -> Sequence[Any]:
    """Parallel lists, sorted by the first of them."""
    first = next((value for value in row if type(value) is list), [])
    if len(first) < 2:
        return row
    keys = first if set(map(type, first)) == {str} else _json_lines(first).split(b"\n")
    if type(first[0]) is list and sum(type(value) is list for value in row) == 1:  # its JSON is at hand
        return [orjson.Fragment(b"[%b]" % b",".join(sorted(keys))) if value is first else value for value in row]
    reorder = itemgetter(*sorted(range(len(first)), key=keys.__getitem__))
    return [reorder(value) if type(value) is list and len(value) == len(first) else value for value in row]
