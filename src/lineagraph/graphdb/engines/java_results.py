"""The embedded engine's results as Python values. A date is ISO text."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import repeat
from typing import Any

import orjson
import pandas as pd

from lineagraph.graphdb.engines.jvm import java_class
from lineagraph.graphdb.engines.rows import BATCH_ROWS, Rows
from lineagraph.model.cypher_text import result_columns
from lineagraph.model.entities import KEYS, Edge, Node, path

# The engine's bridge sends rows as JSON. What JSON cannot hold comes as {_TAG: [kind, text or position]}.
_TAG, _TAG_IN_JSON = "\x01", rb'"\u0001"'
_TIME = re.compile(r"(?P<minute>(?:.+T)?\d\d:\d\d)(?::(?P<second>\d\d)\.?(?P<fraction>\d*))?(?P<offset>[^\[]*).*")


class _InUniversalTime(str):
    """A time whose offset the bridge has dropped."""


def collect(results: Any, rows: Rows) -> pd.DataFrame:
    columns: list[str] = []
    try:
        for batch in _Converter(rows).batches(results):
            columns = columns or (list(batch[0]) if batch else [])
            rows.add(len(batch), (list(map(dict.get, batch, repeat(name))) for name in columns))
    finally:
        results.close()
    return rows.frame(columns or result_columns(rows.cypher))  # an empty result does not name its columns


def next_rows(results: Any, count: int) -> tuple[bytes, Any, bool]:
    """Up to `count` rows as JSON, the objects that it refers to, and whether these are the last."""
    text, objects, done = java_class("com.arcadedb.python.TypedRows").nextRows(results, count)
    return bytes(memoryview(text.getBytes("UTF-8"))), objects, bool(done)  # far quicker than str(text)


class _Converter:
    """Each call into Java is slow, so records cross in bulk, as rows do, and each only once in a batch."""

    def __init__(self, rows: Rows) -> None:
        self._rows = rows
        self._kinds: dict[str, list[str]] = {}
        self._ends: dict[str, Node] = {}

    def batches(self, results: Any) -> Iterator[list[dict[str, Any]]]:
        done = False
        while not done:
            self._rows.require_wanted()
            text, objects, done = next_rows(results, BATCH_ROWS)
            if _TAG_IN_JSON in text or b'"srid"' in text:
                yield json.loads(text, object_hook=partial(_untag, self._all(objects)))
            else:
                yield orjson.loads(text)

    def _all(self, objects: Any) -> list[Any]:
        values: list[Any] = []
        places: list[tuple[int, str]] = []
        records: dict[str, Any] = {}
        record = java_class("com.arcadedb.database.Document")
        for each in objects:
            self._rows.require_wanted()
            if isinstance(each, record):
                records[id := str(each.getIdentity())] = each
                places.append((len(values), id))
                values.append(None)
            else:
                values.append(self._one(each))
        if records:
            listed = java_class("java.util.Arrays").asList(*records.values())
            results = java_class("com.arcadedb.query.sql.executor.IteratorResultSet")(listed.iterator())
            properties = (row for batch in self.batches(results) for row in batch)
            entities = {id: self._entity(id, records[id], row) for id, row in zip(records, properties, strict=True)}
            for position, id in places:
                values[position] = entities[id]
        return values

    def _entity(self, id: str, record: Any, properties: dict[str, Any]) -> Node | Edge:
        if _InUniversalTime in map(type, properties.values()):
            properties |= {
                name: self._one(record.get(name))
                for name, value in properties.items()
                if type(value) is _InUniversalTime
            }
        if not isinstance(record, java_class("com.arcadedb.graph.Edge")):
            return Node(properties, self._kind(id, record), id)
        self._rows.require_wanted()
        return Edge(properties, self._kind(id, record)[0], self._end(record.getOut()), self._end(record.getIn()), id)

    def _kind(self, id: str, record: Any) -> list[str]:
        """All records in one bucket are of one kind."""
        if (bucket := id.partition(":")[0]) not in self._kinds:
            self._kinds[bucket] = kind_of(record)
        return self._kinds[bucket]

    def _end(self, reference: Any) -> Node:
        if (id := str(reference)) not in self._ends:
            self._ends[id] = Node({}, (), id)
            with suppress(java_class("com.arcadedb.exception.RecordNotFoundException")):  # this statement deleted it
                node = reference.asVertex()
                self._ends[id] = Node(
                    {key: self._one(node.get(key)) for key in KEYS}, self._kind(id, node), id
                ).as_end()
        return self._ends[id]

    def _one(self, value: Any) -> Any:
        if value is None:
            return None
        if isinstance(value, java_class("java.lang.String")):
            return str(value)
        if isinstance(value, java_class("java.lang.Boolean")):
            return bool(value)
        if isinstance(value, int | float):
            return float(value) if isinstance(value, float) else int(value)
        if isinstance(value, java_class("java.util.Map")):
            return dict(zip(map(str, value.keySet()), self._all(value.values()), strict=True))
        if isinstance(value, java_class("com.arcadedb.query.opencypher.traversal.TraversalPath")):
            return path(self._all(value.getVertices()), self._all(value.getEdges()))
        if isinstance(value, java_class("java.util.Collection")) or value.getClass().isArray():
            return self._all(value)
        return _iso(str(value))


def kind_of(record: Any) -> list[str]:
    """A node's labels or an edge's type."""
    if isinstance(record, java_class("com.arcadedb.graph.Vertex")):
        return list(map(str, java_class("com.arcadedb.query.opencypher.Labels").getLabels(record)))
    return [str(record.getTypeName())]


def _iso(text: str) -> str:
    """A time as Neo4j's driver writes it: to the nanosecond, with its offset and without its zone's name."""
    if not (time := _TIME.fullmatch(text)):
        return text
    return (
        f"{time['minute']}:{time['second'] or '00'}.{time['fraction'] or '':0<9}{time['offset'].replace('Z', '+00:00')}"
    )


def _untag(objects: list[Any], mapping: dict[str, Any]) -> Any:
    match mapping.get(_TAG):
        case None if "crs" in mapping and mapping.keys() >= {"x", "y", "srid"}:  # a point
            return {name: mapping[name] for name in ("x", "y", "z", "srid") if name in mapping}
        case None:
            return mapping
        case ["T", text]:
            return _iso(text)
        case ["Z", text]:
            return _InUniversalTime(_iso(text))
        case ["x", position]:
            return objects[position]
        case ["r", position]:
            return dict(zip(*objects[position], strict=True))
        case ["n", decimal]:
            return float(decimal)
        case ["i", digits]:
            return int(digits)
        case [_, value]:
            return value
