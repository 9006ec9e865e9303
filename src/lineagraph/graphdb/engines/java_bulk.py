"""The embedded engine's bulk loader. It commits as it goes, without a log, under the cover of an undo copy."""

import errno
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
import orjson
import pandas as pd

from lineagraph.graphdb.engines import undo
from lineagraph.graphdb.engines.interface import Ids, Parameters, Records
from lineagraph.graphdb.engines.jvm import java_class
from lineagraph.graphdb.engines.records import records, slices
from lineagraph.graphdb.schema import quoted
from lineagraph.model.ahead import one_ahead

T = TypeVar("T")

# The loader saves about 20 microseconds an element. The copy costs about half a second, and 4 s for each gigabyte.
FEWEST_ELEMENTS, BYTES_PER_ELEMENT = 20_000, 5_000
_ELEMENTS_IN_A_TRANSACTION = 500_000
_EDGES_IN_A_FLUSH, _EDGES_IN_A_COMMIT = 25_000, 5_000  # what a transaction holds is copied by each collection
# The loader fails on an edge that does not fit a page of 64 KB, and a byte of JSON may take three there.
_LONGEST_EDGE = 16_000
_LONG_EDGES = (
    "UNWIND $rows AS row MATCH (a) WHERE id(a) = row[0] MATCH (b) WHERE id(b) = row[1] "
    "CREATE (a)-[r:%s]->(b) SET r = row[2]"
)
_POSITION_BITS = 47  # Cypher's id() is a record's bucket, followed by its position there


def is_worth_it(folder: Path, elements: int) -> bool:
    """Without room for the copy, an ordinary transaction does all that it can hold."""
    if elements < FEWEST_ELEMENTS:
        return False
    size = undo.size(folder)
    pays = elements >= FEWEST_ELEMENTS + size // BYTES_PER_ELEMENT
    return elements > _ELEMENTS_IN_A_TRANSACTION or (pays and shutil.disk_usage(folder).free > 2 * size)


class JavaBulk:
    """One large write. `call` runs an action on the engine's thread, where all methods but `create_*` belong."""

    def __init__(
        self,
        database: Any,
        folder: Path,
        call: Callable[[Callable[[], Any]], Any],
        run: Callable[[str, Parameters], object],
    ) -> None:
        self._database, self._folder, self._call, self._run = database, folder, call, run
        self._pages = database.getPageManager()
        self._batch: Any = None

    def begin(self) -> None:
        """Copy the files without what the open transaction has written, and then commit that."""
        self._write_out()
        undo.keep(self._folder)
        self._commit()

    def create_nodes(self, label: str, rows: Records) -> Ids:
        self._call(lambda: self._database.getSchema().getOrCreateVertexType(label))
        create, found = java_class("com.arcadedb.python.VertexBatcher").createVerticesJson, []
        for text in one_ahead(_nodes_as_json(rows[part]) for part in slices(rows)):
            found.append(str(self._load(create, label, text)).replace("#", "").replace(";", ":"))
        numbers = np.array(":".join(found).split(":") if found else [], dtype=np.int64)
        return numbers[::2] << _POSITION_BITS | numbers[1::2]

    def create_edges(self, kind: str, starts: Ids, ends: Ids, rows: Records | None = None) -> None:
        self._call(lambda: self._database.getSchema().getOrCreateEdgeType(kind))
        batcher = java_class("com.arcadedb.python.EdgeBatcher")
        if rows is None:
            joined = ((";".join(_rids(starts[part])), ";".join(_rids(ends[part]))) for part in slices(starts))
            for first, second in one_ahead(joined):
                self._load(batcher.newEdgesJoined, first, kind, second)
        else:
            for text, long in one_ahead(_edges_as_json(starts[part], ends[part], rows[part]) for part in slices(rows)):
                self._load(batcher.newEdgesJson, kind, text)
                if long:
                    self._run(_LONG_EDGES % quoted(kind), {"rows": long})
        self._load(lambda batch: batch.flush())  # edges of one type at a time are written as one block

    def _load(self, action: Callable[..., T], *arguments: object) -> T:
        def loading() -> T:
            self._require_written()
            if self._batch is None:
                builder = self._database.batch().withBatchSize(_EDGES_IN_A_FLUSH).withCommitEvery(_EDGES_IN_A_COMMIT)
                self._batch = builder.withParallelFlush(False).withMaxDeferredIncomingEdges(2_000_000).build()
            return action(self._batch, *arguments)

        return self._call(loading)  # type: ignore[no-any-return]

    @property
    def is_loading(self) -> bool:
        return self._batch is not None

    def stop_loading(self) -> None:
        """Join the new edges to their ends, which may take seconds. No statement may run before that."""
        if (batch := self._batch) is not None:
            self._batch = None
            batch.close()

    def apart(self, statement: Callable[[], T]) -> T:
        """Run a statement in a transaction of its own, so that memory does not grow with the write."""
        self._database.begin()
        try:
            result = statement()
        except BaseException:
            self._database.rollbackAllNested()
            raise
        self._commit()
        return result

    def finish(self) -> None:
        self.stop_loading()
        self._write_out()
        if not self._database.getFileManager().syncFiles():
            raise OSError(errno.EIO, "its files could not be written out")
        undo.discard(self._folder)

    def abandon(self) -> None:
        """Close the engine, and put the copy in place of its files."""
        self._database.rollbackAllNested()
        if self._batch is not None:
            self._batch.abandon()
        self._database.closeForDrop()
        undo.go_back(self._folder)

    def _commit(self) -> None:
        self._database.getTransaction().setUseWALForThisTransaction(False)
        self._database.commit()
        self._require_written()

    def _write_out(self) -> None:
        self._database.waitForAsyncCompletion()  # an index may be being rewritten
        self._require_written(self._pages.waitAllPagesOfDatabaseAreFlushed(self._database))

    def _require_written(self, in_time: bool = True) -> None:
        """Pages are written in the background, and the engine only counts those that fail."""
        if not in_time or self._pages.getStats().pagesFailedToFlush:
            raise OSError(errno.ENOSPC, "No space left on its disk, or the disk cannot be written")


def _json(rows: Any) -> bytes:
    return orjson.dumps(rows, option=orjson.OPT_SERIALIZE_NUMPY)


def _nodes_as_json(rows: Records) -> str:
    if not isinstance(rows, pd.DataFrame) and b":null" not in (text := _json(rows)):
        return text.decode()
    return _json(records(rows, nulls=False)).decode()


def _rids(ids: Ids) -> list[str]:
    codes, distinct = pd.factorize(ids)
    buckets, positions = (part.tolist() for part in np.divmod(distinct, 1 << _POSITION_BITS))
    return np.array(list(map("#{}:{}".format, buckets, positions)), dtype=object)[codes].tolist()  # type: ignore[no-any-return]


def _edges_as_json(starts: Ids, ends: Ids, rows: Records) -> tuple[str, list[list[Any]]]:
    """The edges for the loader, and apart from them those that are too long for it."""
    edges = cast(list[dict[str, Any]], records(rows, nulls=False))
    for edge, start, end in zip(edges, _rids(starts), _rids(ends), strict=True):
        edge["_src"], edge["_dst"] = start, end
    sizes = list(map(len, (text := _json(edges)).split(b'"_dst":')))[:-1]
    if max(sizes) <= _LONGEST_EDGE:
        return text.decode(), []
    short, long = [], []
    for edge, size, start, end in zip(edges, sizes, starts.tolist(), ends.tolist(), strict=True):
        if size <= _LONGEST_EDGE:
            short.append(edge)
        else:
            del edge["_src"], edge["_dst"]
            long.append([start, end, edge])
    return _json(short).decode(), long
