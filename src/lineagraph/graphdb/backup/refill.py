"""Batches written into an empty graph.

That takes several transactions. From the first to the last, `Meta.restoring` keeps every other command out, so a
restore that is cut off shows nothing, and the next one starts afresh.
"""

import uuid
from array import array
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain
from operator import itemgetter
from typing import Any

import numpy as np

from lineagraph.graphdb import schema
from lineagraph.graphdb.engines.interface import META, Bulk, Statements
from lineagraph.graphdb.schema import FORMAT_VERSION, quoted
from lineagraph.graphdb.store import Store
from lineagraph.graphdb.transaction import Reader, Transaction
from lineagraph.model.backups import NESTED, Batch
from lineagraph.model.errors import StoreError, UsageError

_CONTENT = "MATCH (n) WHERE NOT (n:Meta AND coalesce(n.id, '') = 'lineagraph')"
_DELETED_AT_ONCE, _BATCHES_AT_ONCE = 20_000, 16
_Rows = Sequence[Sequence[Any]] | None


def require_empty(graph: Reader, location: str) -> None:
    """Refuse a graph that holds anything but its history, or the remains of a restore."""
    is_remains = not graph.read(f"MATCH {META} WHERE m.restoring IS NOT NULL RETURN 1").empty
    if not is_remains and not graph.read(f"{_CONTENT} AND NOT n:HistoryEntry RETURN 1 LIMIT 1").empty:
        raise UsageError(f"The graph at {location} is not empty. Give --graph a new folder or an empty database.")


class Refill:
    def __init__(self, store: Store) -> None:
        self._store, self._token = store, uuid.uuid4().hex
        self._ids = array("q")  # the engine's id of each node, by its number

    def write(self, batches: Iterable[Batch], elements: int) -> None:
        """`elements` is the number of nodes and edges in the batches."""
        self._store.write(self._claim)
        for doomed in ("MATCH ()-[n]->()", _CONTENT):
            while self._run(f"{doomed} WITH n LIMIT {_DELETED_AT_ONCE} DELETE n RETURN 1", None):
                pass
        in_bulk = partial(self._write_in_bulk, batches=batches, elements=elements)
        if self._store.is_on_server or not self._store.engine.write(in_bulk, None):
            for batch in batches:
                self._write_by_statement(batch, self._run)
        self._run(f"MATCH {META} REMOVE m.restoring RETURN 1", None)
        self._store.upgrade()

    def _claim(self, tx: Transaction) -> None:
        require_empty(tx, self._store.location)
        tx.changed.clear()  # the backup's own Meta takes the place of this one
        meta = {"id": "lineagraph", "format": FORMAT_VERSION, "restoring": self._token}
        tx.write((), f"MATCH {META} SET m = $meta", {"meta": meta})

    def _write_in_bulk(self, tx: Statements, batches: Iterable[Batch], elements: int) -> bool:
        """False, with nothing written, if that does not pay."""
        if (bulk := tx.bulk(elements)) is None:
            return False
        edges: list[Batch] = []
        for batch in batches:
            if not _suits_bulk(batch):
                self._write_by_statement(batch, partial(self._while_ours, tx))
            elif batch.kind == "nodes":
                self._ids.frombytes(bulk.create_nodes(batch.names[0], _records(batch)).tobytes())
            else:
                edges.append(batch)
            if len(edges) == _BATCHES_AT_ONCE:
                self._join(bulk, edges)
                edges = []
        self._join(bulk, edges)
        return True

    def _join(self, bulk: Bulk, batches: list[Batch]) -> None:
        """Edges of one type together, since each call writes to the lists of their ends."""
        ids = np.array(self._ids)
        for kind in dict.fromkeys(batch.names[0] for batch in batches):
            alike = [batch for batch in batches if batch.names == [kind]]
            rows = [row for batch in alike for row in batch.rows]
            starts, ends = (ids[list(map(itemgetter(place), rows))] for place in (-2, -1))
            are_bare = not any(batch.columns for batch in alike)
            bulk.create_edges(kind, starts, ends, None if are_bare else [*chain(*map(_records, alike))])

    def _write_by_statement(self, batch: Batch, run: Callable[[str, _Rows], list[int]]) -> None:
        properties, start, ids = _property_map(batch), len(batch.columns), self._ids
        if batch.kind == "edges":
            run(
                f"UNWIND $rows AS row MATCH (a) WHERE id(a) = row[{start}] MATCH (b) WHERE id(b) = row[{start + 1}] "
                f"CREATE (a)-[:{quoted(batch.names[0])} {properties}]->(b)",
                [[*row[:start], ids[row[-2]], ids[row[-1]]] for row in batch.rows],
            )
            return
        labels = "".join(f":{quoted(label)}" for label in batch.names)
        if "Meta" in batch.names and "id" in batch.columns:  # every write has made this node already
            create = f"MERGE (n:Meta {{id: row[{batch.columns.index('id')}]}}) SET n += {properties} SET n{labels}"
        else:
            create = f"CREATE (n{labels} {properties})"
        ids.extend(run(f"UNWIND $rows AS row {create} RETURN id(n)", batch.rows))

    def _run(self, cypher: str, rows: _Rows) -> list[int]:
        """The first column of one statement, run in a transaction of its own that leaves Meta as the backup has it."""
        return self._store.engine.write(partial(self._while_ours, cypher=cypher, rows=rows), None)

    def _while_ours(self, tx: Statements, cypher: str, rows: _Rows) -> list[int]:
        if tx.run(f"MATCH {META} SET m.id = m.id WITH m WHERE m.restoring = $id RETURN 1", {"id": self._token}).empty:
            raise StoreError(f"Another restore into {self._store.location} has taken over. Let that one finish.")
        result = tx.run(cypher, {"rows": rows})
        return [] if result.empty else result.iloc[:, 0].tolist()


def _suits_bulk(batch: Batch) -> bool:
    """Several labels, curators' own names and converted values are left to Cypher."""
    declared = schema.labels() if batch.kind == "nodes" else schema.edge_types()
    is_ours = len(batch.names) == 1 and batch.names[0] in declared and batch.names != ["Meta"]
    return is_ours and not batch.types and {"_src", "_dst"}.isdisjoint(batch.columns)


def _records(batch: Batch) -> list[dict[str, Any]]:
    return [dict(zip(batch.columns, row, strict=False)) for row in batch.rows]


def _property_map(batch: Batch) -> str:
    def value(position: int, kind: str) -> str:
        if kind.endswith("[]"):
            return f"[item IN row[{position}] | {kind[:-2]}(item)]"
        return f"row[{position}]" if kind == NESTED else f"{kind}(row[{position}])"

    entries = (f"{quoted(name)}: {value(at, batch.types.get(name, NESTED))}" for at, name in enumerate(batch.columns))
    return "{" + ", ".join(entries) + "}"
