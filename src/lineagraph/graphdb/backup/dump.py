"""A graph read out as batches, a few thousand nodes or edges at a time."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from lineagraph.graphdb.backup.values import EDGES, ENDS, NODES, Part, ask, parts, scanned_parts
from lineagraph.graphdb.engines.interface import Scanner
from lineagraph.graphdb.store import Store
from lineagraph.model.backups import BATCH_ROWS, Batch
from lineagraph.model.errors import StoreError

# The engine's own ids serve only within one pass, and never reach the batches.
_EVERY_NODE = "MATCH (n) RETURN labels(n) AS labels, collect(id(n)) AS ids"
_FIRST_NODES, _MOST_NODES, _VALUES_A_READ = 4, 5000, 500_000
_WORTH_A_SCAN = 0.25  # of all nodes


class GraphChanged(StoreError):
    def __init__(self) -> None:
        super().__init__("The graph changed while it was being read. Run the command again when nobody writes to it.")


class Dump:
    """Some nodes, by default all, and the edges among them. `scope` has rows of `labels` and engine `ids`."""

    def __init__(self, store: Store, scope: pd.DataFrame | None = None) -> None:
        self._whole = scope is None
        self._source: _Scanned | _Asked
        engine = store.engine
        if scope is None and isinstance(engine, Scanner):
            self.node_count, self._source = engine.count_nodes(), _Scanned(store, engine, None)
            return
        scope = store.read(_EVERY_NODE) if scope is None else scope
        self.node_count, self._source = sum(map(len, scope["ids"])), _Asked(store, scope)
        if isinstance(engine, Scanner) and self.node_count > _WORTH_A_SCAN * engine.count_nodes():
            self._source = _Scanned(store, engine, pd.Index(np.concatenate(scope["ids"].tolist())))

    def __iter__(self) -> Iterator[Batch]:
        order = [np.empty(0, np.int64)]
        for part in self._source.nodes():
            order.append(part.ids)
            yield part.batch("nodes")
        numbers = pd.Index(np.concatenate(order))
        for part in self._source.edges():
            start, end = (numbers.get_indexer(pd.Index(ids)) for ids in part.ends)
            inside = (start >= 0) & (end >= 0)
            if self._whole and not inside.all():
                raise GraphChanged
            if inside.any():
                yield part.where(inside).batch("edges", start[inside], end[inside])


class _Scanned:
    """From the engine's files. `wanted` has the ids of the nodes, unless all are."""

    def __init__(self, store: Store, scanner: Scanner, wanted: pd.Index | None) -> None:
        self._store, self._scanner, self._wanted = store, scanner, wanted

    def nodes(self) -> Iterator[Part]:
        for part in self._parts(edges=False):
            kept = part if self._wanted is None else part.where(self._wanted.get_indexer(pd.Index(part.ids)) >= 0)
            if len(kept.ids):
                yield kept

    def edges(self) -> Iterator[Part]:
        return self._parts(edges=True)

    def _parts(self, edges: bool) -> Iterator[Part]:
        return (part for found in self._scanner.scan(edges=edges) for part in scanned_parts(self._store, found))


class _Asked:
    """By statements, which any engine answers."""

    def __init__(self, store: Store, scope: pd.DataFrame) -> None:
        groups = [(sorted(labels), np.sort(ids)) for labels, ids in zip(scope["labels"], scope["ids"], strict=True)]
        self._store, self._groups = store, sorted(groups, key=lambda group: group[0])
        self._degrees: list[np.ndarray] = []

    def nodes(self) -> Iterator[Part]:
        """The reads grow from small ones, since a node may hold a few values or a million."""
        self._degrees = []
        for labels, ids in self._groups:
            size = _FIRST_NODES
            while len(ids):
                wanted, ids = ids[:size], ids[size:]
                found = ask(self._store, NODES, ["COUNT { (x)-->() } AS degree"], ids=wanted.tolist())
                if len(found) != len(wanted):
                    raise GraphChanged
                held = (value for row in found["properties"] for value in row.values())
                values = sum(len(value) if type(value) in (list, str) else 1 for value in held)
                size = max(1, min(4 * size, _MOST_NODES, _VALUES_A_READ * size // (values + 1)))
                self._degrees.append(found.loc[found["degree"] > 0, ["element", "degree"]].to_numpy())
                yield from parts(labels, found)

    def edges(self) -> Iterator[Part]:
        starts, degrees = np.concatenate([np.empty((0, 2), np.int64), *self._degrees]).T
        for ids in np.split(starts, np.flatnonzero(np.diff(np.cumsum(degrees) // BATCH_ROWS)) + 1):
            found = ask(self._store, EDGES, ["type(x) AS type", *ENDS], ids=ids.tolist())
            for kind, edges in found.groupby("type"):
                yield from parts([str(kind)], edges)
