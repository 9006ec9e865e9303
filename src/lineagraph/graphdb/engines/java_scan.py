"""The embedded engine's nodes and edges in the order of its files, which is far quicker than any statement."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
import orjson

from lineagraph.graphdb.engines.interface import Elements, Ids
from lineagraph.graphdb.engines.java_results import kind_of, next_rows
from lineagraph.graphdb.engines.jvm import java_class
from lineagraph.model.errors import StoreError

_FIRST_RECORDS, _MOST_RECORDS, _BYTES_A_READ = 4, 20_000, 3_000_000


def count_nodes(database: Any) -> int:
    return sum(int(bucket.count()) for bucket in _buckets(database, edges=False))


def scan(database: Any, edges: bool) -> Iterator[Elements]:
    filled = [
        (kind_of(each.iterator().next()), each) for each in _buckets(database, edges) if each.iterator().hasNext()
    ]
    for names, bucket in sorted(((sorted(names), each) for names, each in filled), key=lambda pair: pair[0]):
        records, size = bucket.iterator(), _FIRST_RECORDS
        remaining = _results(records)
        while some := remaining.elementStream().limit(size).toList():
            texts = list(_as_json(some))
            ends = (_ids(some, "getOut"), _ids(some, "getIn")) if edges else ()
            yield Elements(
                names, _ids(some, "getIdentity"), [row for text in texts for row in orjson.loads(text)], ends
            )
            # The reads grow from small ones, since a record may hold a few values or a million.
            size = max(1, min(4 * size, _MOST_RECORDS, _BYTES_A_READ * size // sum(map(len, texts))))
        if skipped := records.getSkippedRecordCount():
            raise StoreError(f"The graph is damaged: {skipped:,} of its {':'.join(names)} records cannot be read.")


def _buckets(database: Any, edges: bool) -> list[Any]:
    kind = java_class(f"com.arcadedb.schema.{'Edge' if edges else 'Vertex'}Type")
    return [
        each for type in database.getSchema().getTypes() if isinstance(type, kind) for each in type.getBuckets(False)
    ]


def _results(records: Any) -> Any:
    return java_class("com.arcadedb.query.sql.executor.IteratorResultSet")(records)


def _as_json(records: Any) -> Iterator[bytes]:
    results, done = _results(records.iterator()), False
    while not done:
        text, _, done = next_rows(results, _MOST_RECORDS)
        yield text


def _ids(records: Any, getter: str) -> Ids:
    return np.array(records.stream().mapToLong(_id_function(getter)).toArray(), dtype=np.int64)


@cache
def _id_function(getter: str) -> Any:
    """Cypher's `id` of what a record's getter returns, as a Java function: a call from Python would cost far more."""
    handles = java_class("java.lang.invoke.MethodHandles")
    owner = java_class("com.arcadedb.database.Record" if getter == "getIdentity" else "com.arcadedb.graph.Edge")
    encode = java_class("com.arcadedb.function.graph.IdFunction").class_.getMethod(
        "encodeRidAsLong", java_class("com.arcadedb.database.RID")
    )
    steps = map(handles.publicLookup().unreflect, (owner.class_.getMethod(getter), encode))
    return java_class("java.lang.invoke.MethodHandleProxies").asInterfaceInstance(
        java_class("java.util.function.ToLongFunction"), handles.filterReturnValue(*steps)
    )
