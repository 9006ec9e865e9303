"""A server's results as the embedded engine gives them. A date is ISO text."""

from collections.abc import Callable
from itertools import islice
from types import NoneType
from typing import Any

import neo4j
import pandas as pd
from neo4j import graph, spatial

from lineagraph.graphdb.engines.rows import BATCH_ROWS, Rows
from lineagraph.model.cypher_text import result_columns
from lineagraph.model.entities import KEYS, Edge, Node, path

_SCALARS = {str, int, float, bool, NoneType}
_ENDS = f"""
UNWIND $ids AS id MATCH (n) WHERE elementId(n) = id RETURN id, labels(n), n {{{", ".join(f".{key}" for key in KEYS)}}}
"""


def collect(result: neo4j.Result, rows: Rows, run: Callable[..., neo4j.Result]) -> pd.DataFrame:
    """`run` asks for the ends of edges that came without them."""
    converter, records = _Converter(), iter(result)
    columns = result.keys() or result_columns(rows.cypher)  # a served graph does not name an empty result's
    while batch := [tuple(map(converter.plain, record)) for record in islice(records, BATCH_ROWS // 10)]:
        rows.add(len(batch), map(list, zip(*batch, strict=True)))
    if unknown := [id for id, end in converter.ends.items() if not end.labels]:
        for id, labels, keys in run(_ENDS, ids=unknown):
            converter.describe(id, labels, keys)
    return rows.frame(columns)


class _Converter:
    def __init__(self) -> None:
        self.ends: dict[str, Node] = {}

    def plain(self, value: Any) -> Any:
        if value is None or isinstance(value, str | int | float):
            return value
        if type(value) is list and _SCALARS.issuperset(map(type, value)):
            return value
        if isinstance(value, list | bytes | bytearray):
            return [self.plain(item) for item in value]
        if isinstance(value, spatial.Point):
            return {**dict(zip("xyz", value, strict=False)), "srid": value.srid}
        if isinstance(value, graph.Path):
            return path(self.plain(list(value.nodes)), self.plain(list(value.relationships)))
        if isinstance(value, dict | graph.Entity):
            properties = {key: self.plain(item) for key, item in value.items()}
            if isinstance(value, graph.Relationship):
                start, end = map(self._end, value.nodes)
                return Edge(properties, value.type, start, end, value.element_id)
            return Node(properties, value.labels, value.element_id) if isinstance(value, graph.Node) else properties
        return value.iso_format() if hasattr(value, "iso_format") else value

    def _end(self, node: Any) -> Node:
        if node.element_id not in self.ends:
            self.ends[node.element_id] = Node({}, (), node.element_id)
            self.describe(node.element_id, node.labels, node)
        return self.ends[node.element_id]

    def describe(self, id: str, labels: list[str], properties: Any) -> None:
        self.ends[id].labels = sorted(labels)
        self.ends[id] |= {key: self.plain(properties[key]) for key in KEYS if properties.get(key) is not None}
