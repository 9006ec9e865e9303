"""Opens an embedded graph's files. It needs no pandas, so the engine can do this on one core while Python imports."""

from collections.abc import Iterator
from concurrent.futures import wait
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from pathlib import Path
from typing import Any

from lineagraph.graphdb import schema
from lineagraph.graphdb.engines import damage, undo
from lineagraph.graphdb.engines.folder import DATABASE_NAME, UNFINISHED, is_read_only, is_store, reading, writing
from lineagraph.graphdb.engines.jvm import DaemonThread, is_started, java_class, meanwhile, require_own_runtime, start
from lineagraph.graphdb.engines.keys import is_served
from lineagraph.model.errors import StoreError

# The parser builds its tables as it meets each kind of clause.
_USUAL_CYPHER = "MATCH (a:A {id: 'a'})-[:B]->(b) WHERE b.c = $c RETURN a.d AS d, count(b) ORDER BY d LIMIT 1"


class Opening:
    """A folder under its `lock`, whose `database` is being opened on the `thread` that is to work with it."""

    def __init__(
        self, folder: Path, *, read_only: bool = False, shown_as: Path | None = None, held: bool = False
    ) -> None:
        require_own_runtime()
        start()
        self.lock = ExitStack()
        if not held:
            self.lock.enter_context(reading(folder) if read_only else writing(folder))
        self.thread = DaemonThread()
        self.database = self.thread.submit(
            partial(open_database, folder / DATABASE_NAME, shown_as or folder, read_only)
        )

    @staticmethod
    def begun(folder: Path) -> "Opening | None":
        """That of a `head_start`, which the caller takes over."""
        return _begun.get({}).pop(folder, None)

    def abandon(self) -> None:
        with self.lock:
            wait([self.thread.submit(lambda: self.database.result().close())])
            self.thread.stop()


_begun: ContextVar[dict[Path, Opening]] = ContextVar("begun")


@contextmanager
def head_start(location: str | Path, *, create: bool) -> Iterator[None]:
    """For a block that imports much and then opens a `Store`, which finds its engine started and its files open.

    Whatever is in the way is left for the store to meet and explain.
    """
    folder, begun = Path(location).expanduser(), dict[Path, Opening]()
    with ExitStack() as afterwards:
        afterwards.callback(_begun.reset, _begun.set(begun))
        afterwards.callback(lambda: begun[folder].abandon() if begun else None)
        if "://" not in str(location) and not is_started() and not is_served(folder):
            start()  # on this thread, since JPype keeps all others waiting meanwhile
            afterwards.callback(wait, [meanwhile(_warm_the_parser)])  # the process must not end under it
            with suppress(StoreError, OSError):
                if (create or is_store(folder)) and not is_read_only(folder):
                    begun[folder] = opening = Opening(folder)
                    opening.thread.submit(lambda: _warm_the_executor(opening.database.result()))
        yield


def _warm_the_parser() -> None:
    java_class("com.arcadedb.query.opencypher.parser.Cypher25AntlrParser")().parse(_USUAL_CYPHER)


def _warm_the_executor(database: Any) -> None:
    values = java_class("com.arcadedb.serializer.json.JSONObject")("{}").toMap()
    with database.query("opencypher", "MATCH (m:Meta) RETURN properties(m) AS m LIMIT 1", values) as results:
        java_class("com.arcadedb.python.TypedRows").nextRows(results, 1)


def open_database(files: Path, shown_as: Path, read_only: bool) -> Any:
    factory = java_class("com.arcadedb.database.DatabaseFactory")
    if not read_only:
        undo.go_back(files.parent)
    if not files.is_dir():
        # Built aside and renamed, so that a kill never leaves half a store.
        unfinished = files.with_name(UNFINISHED)
        database = factory(str(unfinished.resolve())).create()
        try:
            create_schema(database)
        finally:
            database.close()
        unfinished.rename(files)
    damage.require_whole(files, shown_as)
    if damage.was_left_open(files):  # what the log does not mend is damage
        factory(str(files.resolve())).open().close()
        damage.require_whole(files, shown_as)
    modes = java_class("com.arcadedb.engine.ComponentFile$MODE")
    return factory(str(files.resolve())).open(modes.READ_ONLY if read_only else modes.READ_WRITE)


def create_schema(database: Any) -> None:
    types = database.getSchema()
    for name, statement in schema.statements():
        if not types.existsIndex(name):
            database.command("opencypher", statement)
    for relationship in schema.edge_types():
        if not types.existsType(relationship):
            types.createEdgeType(relationship)
