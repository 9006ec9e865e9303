"""What a call asked of the embedded engine, and the least time that this takes at the engine's bare rates."""

from contextlib import contextmanager
from dataclasses import dataclass
from unittest.mock import patch

import pandas as pd

import lineagraph
from lineagraph.graphdb.engines.embedded import EmbeddedEngine
from tests.support.graphs import store_of

_WRITES = ("createRecord", "updateRecord", "deleteRecord")


@dataclass
class Work:
    """`rows` and the `items` of their lists came from the engine, which `visited` and `written` records for that."""

    seconds: float = 0
    engine_seconds: float = 0
    statements: int = 0
    rows: int = 0
    items: int = 0
    visited: int = 0
    written: int = 0
    returned: int | None = None


@dataclass
class Rates:
    """Seconds for each."""

    statement: float
    row: float
    item: float
    record: float

    def floor(self, work: Work) -> float:
        return self.statement + work.rows * self.row + work.items * self.item + work.written * self.record

    def __str__(self) -> str:
        return (
            f"{1e3 * self.statement:.2f} ms a statement, {1e6 * self.row:.1f} µs a row read, "
            f"{1e6 * self.item:.2f} µs an item of a list, and {1e6 * self.record:.0f} µs a record written"
        )


@contextmanager
def metered(graph, clock):
    """The work of a block. The engine's time includes that of making its answers into tables."""
    work, counting = Work(), [0.0]
    call, statement = EmbeddedEngine._call, EmbeddedEngine._statement

    def timed_call(*arguments, **keywords):
        start = clock()
        try:
            return call(*arguments, **keywords)
        finally:
            work.engine_seconds += clock() - start

    def counted_statement(*arguments, **keywords):
        found, start = statement(*arguments, **keywords), clock()
        work.statements += 1
        work.rows += len(found)
        work.items += _items(found)
        counting[0] += clock() - start
        return found

    before = _records(graph)
    with patch.multiple(EmbeddedEngine, _call=timed_call, _statement=counted_statement):
        start = clock()
        yield work
        work.seconds = clock() - start - counting[0]
    work.visited, work.written = (now - then for now, then in zip(_records(graph), before, strict=True))


def _items(table: pd.DataFrame) -> int:
    """Eight characters of a long text count as one."""
    columns = (column.tolist() for _, column in table.items() if column.dtype.kind == "O")
    sized = (value for column in columns for value in column if type(value) in (list, dict, str))
    return sum(len(value) // 8 * (len(value) > 1000) if type(value) is str else len(value) for value in sized)


def _records(graph) -> tuple[int, int]:
    counts = store_of(graph).engine._database.getStats()
    return int(counts["readRecord"]), sum(int(counts[name]) for name in _WRITES)


def bare_rates(folder, clock, edges=20_000) -> Rates:
    """Of the simplest statements, in a graph of their own: a row is an edge with its far end, and four values."""
    with lineagraph.open(folder) as graph:
        store = store_of(graph)

        def seconds(action, repeats):
            times = []
            for _ in range(repeats):
                with metered(graph, clock) as work:
                    action()
                times.append(work.seconds / max(work.written, 1))
            return min(times)

        def write(cypher):
            return lambda: store.engine.write(lambda tx: tx.run(cypher, {"count": edges // 4}), None)

        hub = "CREATE (h:Hub) WITH h UNWIND range(1, $count) AS n CREATE (h)-[:TO {level: 0.5 * n}]->(:End {id: n})"
        record = seconds(write(hub), 4)
        write("CREATE (:Long {values: range(1, 40 * $count)})")()
        walk = "MATCH (:Hub)-[r:TO]->(e:End) RETURN e.id AS a, e.id AS b, r.level AS c, r.level AS d"
        row = seconds(lambda: store.read(walk), 8) / edges
        item = seconds(lambda: store.read("MATCH (l:Long) RETURN l.values"), 8) / (10 * edges)
        return Rates(seconds(lambda: store.read("RETURN 1"), 100), row, item, record)
