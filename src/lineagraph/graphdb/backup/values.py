"""The properties of nodes and edges as a backup holds them: in columns, with what JSON lacks converted."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress, repeat
from types import NoneType
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from lineagraph.graphdb.engines.interface import Elements
from lineagraph.graphdb.store import Store
from lineagraph.model.backups import NESTED, Batch

NODES = "UNWIND $ids AS id MATCH (x) WHERE id(x) = id"
EDGES = "UNWIND $ids AS id MATCH (a) WHERE id(a) = id MATCH (a)-[x]->(b)"
ENDS = ("id(a) AS start", "id(b) AS end")
_CONTENT = """
id(x) AS element, properties(x) AS properties, any(k IN keys(x) WHERE NOT valueType(head([] + x[k])) IN $plain) AS typed
"""
_PLAIN = ["STRING NOT NULL", "FLOAT NOT NULL", "INTEGER NOT NULL", "BOOLEAN NOT NULL", "NULL"]
_AS_TEXT = """
WITH x WHERE id(x) IN $elements
RETURN id(x) AS element, [k IN keys(x) | {name: k, type: valueType(head([] + x[k])),
                                          texts: [v IN [] + x[k] | toStringOrNull(v)]}] AS texts
"""
_FUNCTIONS = {
    "DATE": "date",
    "ZONED TIME": "time",
    "LOCAL TIME": "localtime",
    "ZONED DATETIME": "datetime",
    "LOCAL DATETIME": "localdatetime",
    "DURATION": "duration",
}
_GEOGRAPHIC = (4326, 4979)  # the SRIDs of WGS 84, without and with a height
_SCALARS = {str, int, float, bool, NoneType}


@dataclass(frozen=True)
class Part:
    """Elements with the same `names`, and the same `types` of converted values."""

    names: list[str]
    types: dict[str, str]
    columns: dict[str, list[Any]]
    ids: np.ndarray
    ends: tuple[np.ndarray, ...]

    def where(self, kept: np.ndarray) -> Self:
        if kept.all():
            return self
        columns = {name: list(compress(values, kept.tolist())) for name, values in self.columns.items()}
        return replace(self, columns=columns, ids=self.ids[kept], ends=tuple(ids[kept] for ids in self.ends))

    def batch(self, kind: Literal["nodes", "edges"], *ends: np.ndarray) -> Batch:
        rows = list(zip(*self.columns.values(), *(numbers.tolist() for numbers in ends), strict=True))
        return Batch(kind, self.names, list(self.columns), self.types, rows or [()] * len(self.ids))


def ask(store: Store, match: str, extra: Sequence[str], **parameters: Any) -> pd.DataFrame:
    """Elements `x` with their `properties` as JSON can hold them, and the `types` of those that were converted."""
    found = store.read(f"{match} RETURN {', '.join([_CONTENT, *extra])}", parameters | {"plain": _PLAIN})
    rows = zip(found["element"].tolist(), found["properties"], found["typed"].tolist(), strict=True)
    odd = {id: values for id, values, typed in rows if typed or not all(map(_is_plain, values.values()))}
    types = {}
    if odd:
        for id, texts in store.read(f"{match} {_AS_TEXT}", parameters | {"elements": list(odd)}).to_numpy():
            types[id] = _convert(odd[id], texts)
    return found.assign(types=pd.Series([types.get(id, ()) for id in found["element"].tolist()], dtype=object))


def parts(names: list[str], found: pd.DataFrame) -> Iterator[Part]:
    """What `ask` found, by its sets of converted types."""
    groups = defaultdict(list)
    for position, types in enumerate(found["types"]):
        groups[types].append(position)
    for types, positions in groups.items():
        rows = found.iloc[positions]
        ends = tuple(rows[end].to_numpy() for end in ("start", "end") if end in rows)
        yield Part(names, dict(types), _columns(rows["properties"].tolist()), rows["element"].to_numpy(), ends)


def scanned_parts(store: Store, found: Elements) -> Iterator[Part]:
    """The few elements with a value that JSON cannot hold are asked for again."""
    part = Part(found.names, {}, _columns(found.properties), found.ids, found.ends)
    odd = np.zeros(len(part.ids), dtype=bool)
    for values in part.columns.values():
        if not _are_surely_plain(values):
            odd |= [value is not None and not _is_plain(value) for value in values]
    if not odd.all():
        yield part.where(~odd)
    if ids := part.ids[odd].tolist():
        if part.ends:
            starts = np.unique(part.ends[0][odd]).tolist()
            yield from parts(part.names, ask(store, f"{EDGES} WHERE id(x) IN $odd", ENDS, ids=starts, odd=ids))
        else:
            yield from parts(part.names, ask(store, NODES, (), ids=ids))


def _columns(properties: list[dict[str, Any]]) -> dict[str, list[Any]]:
    return {name: list(map(dict.get, properties, repeat(name))) for name in sorted(set().union(*properties))}


def _are_surely_plain(values: list[Any]) -> bool:
    """For a column that came as JSON, and so has only finite numbers."""
    kinds = set(map(type, values))
    if kinds <= {list, NoneType}:
        items = set(map(type, chain.from_iterable(filter(None, values))))
        return items <= {int, float} or items == {str}
    return kinds <= _SCALARS


def _is_plain(value: Any) -> bool:
    """Whether JSON and both engines hold a value. The embedded engine hands NaN over as None."""
    kind = type(value)
    if kind is list:
        kinds = set(map(type, value))
        return math.isfinite(sum(value)) if kinds <= {int, float} else kinds in ({str}, {bool})
    return math.isfinite(value) if kind is float else kind in (str, int, bool)


def _convert(properties: dict[str, Any], texts: Sequence[dict[str, Any]]) -> tuple[tuple[str, str], ...]:
    """Replace the values that JSON cannot hold, and return their names and types."""
    types = {}
    for described in texts:
        name, kind, items = described["name"], described["type"].removesuffix(" NOT NULL"), described["texts"]
        value = properties.get(name)
        values: list[Any] = value if isinstance(value, list) else [value]
        if kind in _FUNCTIONS:
            function = _FUNCTIONS[kind]
        elif kind == "POINT":
            function, items = "point", list(map(_point, values))
        elif _is_plain(value):
            continue
        elif {"NaN", "Infinity", "-Infinity"}.intersection(items) and kind != "STRING":
            function = "toFloat"
        else:
            types[name] = NESTED
            continue
        properties[name], types[name] = (items, function + "[]") if values is value else (items[0], function)
    return tuple(sorted(types.items()))


def _point(point: dict[str, Any]) -> dict[str, float]:
    """The map from which both engines make the point again."""
    names = ("longitude", "latitude", "height") if point["srid"] in _GEOGRAPHIC else "xyz"
    return {name: point[axis] for name, axis in zip(names, "xyz", strict=True) if axis in point}
