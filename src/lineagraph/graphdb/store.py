"""An open graph, on either engine."""

import os
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, Self

import pandas as pd

from lineagraph.graphdb import history
from lineagraph.graphdb.effects import Tally
from lineagraph.graphdb.engines import damage
from lineagraph.graphdb.engines.embedded import EmbeddedEngine
from lineagraph.graphdb.engines.folder import (
    DATABASE_NAME,
    FolderHeld,
    files_of,
    is_read_only,
    is_store,
    server_of,
    writable_copy,
)
from lineagraph.graphdb.engines.interface import META, Engine, Parameters, Position, Statements, T
from lineagraph.graphdb.engines.keys import is_served
from lineagraph.graphdb.migrations import migrate
from lineagraph.graphdb.transaction import Transaction
from lineagraph.model.errors import LineagraphError, QueryError, QueryTimeout, StoreError
from lineagraph.model.jobs.job import cypher
from lineagraph.model.wording import listed, log


class Store:
    """The graph in a folder, or at a bolt:// or neo4j:// URI.

    With `create=False`, a folder that holds no graph is left alone and reads as an empty graph. Only with
    `restoring` does a graph open whose restore was cut off. One of an earlier format is migrated as it opens.
    A folder that this user's `serve` has is reached through it. With `held`, the caller has locked the folder.
    """

    is_rehearsal = False
    checks_runs = True  # else a result that a write has put in doubt counts as stale

    def __init__(
        self, location: str | Path, *, create: bool = True, restoring: bool = False, held: bool = False
    ) -> None:
        self.location, self._restoring, self._held = str(location), restoring, held
        self._deadline: float | None = None
        self._prepared, self._process = False, os.getpid()
        self.commits = 0  # the transactions that changed something
        self.jobs: list[str] = []  # the commands of the jobs under way, the innermost last
        self.tally = Tally()  # of the latest load
        self.were_stale: set[str] = set()  # the runs that were known to be stale before those jobs wrote
        self._is_cut_off: Callable[[], bool] = lambda: False
        self._reopening, self._resources = threading.RLock(), ExitStack()
        self._folder = Path(location).expanduser()
        self._absolute = self._folder.absolute()
        self._open(create)

    @property
    def engine(self) -> Engine:
        """Once the server of a folder has stopped, this is the next one, or else the folder itself."""
        with self._reopening:
            if self._is_cut_off():
                if self._folder.absolute() != self._absolute:  # the program has changed its directory
                    self._folder = self._absolute
                if not is_store(self._folder):
                    raise StoreError(f"The graph in {self._folder} is gone, and so is its server. Open it anew.")
                self._open(create=True)
            return self._engine

    @property
    def is_on_server(self) -> bool:
        return not isinstance(self.engine, EmbeddedEngine)

    def _open(self, create: bool) -> None:
        with ExitStack() as resources:
            engine = self._connect(resources, create)
            resources.callback(engine.close)
            if not self._restoring:
                self._upgrade(engine)
            self._resources.close()
            self._engine, self._resources = engine, resources.pop_all()
            self._is_cut_off = getattr(engine, "is_cut_off", lambda: False)

    def _connect(self, resources: ExitStack, create: bool) -> Engine:
        if "://" in self.location:
            from lineagraph.graphdb.engines.bolt import BoltEngine

            return BoltEngine(self.location)
        if self._held:
            return EmbeddedEngine(self._folder, held=True)
        while not (key := server_of(self._folder)):
            try:
                return self._embed(resources, create)
            except FolderHeld:
                if not is_served(self._folder):  # else a server has come meanwhile
                    raise
        from lineagraph.graphdb.engines.through import ThroughServer

        return ThroughServer(self._folder, key)

    def _embed(self, resources: ExitStack, create: bool) -> Engine:
        folder = self._folder
        if not create and not is_store(folder):
            log.info("There is no graph in %s yet.", folder)
            folder = Path(resources.enter_context(tempfile.TemporaryDirectory(prefix="lineagraph-")))
        if not is_read_only(folder):
            return EmbeddedEngine(folder)
        files, opened = files_of(folder), folder
        if damage.was_left_open(files) or not damage.has_sizes(files):  # to be recovered or upgraded, which writes
            opened = resources.enter_context(writable_copy(folder))
            damage.require_whole(opened / DATABASE_NAME, folder)
            log.info("%s is read-only, and must be brought up to date. Reading a temporary copy.", folder)
            Store(opened).close()
        return EmbeddedEngine(opened, read_only=True, shown_as=folder)

    def upgrade(self) -> None:
        self._upgrade(self.engine)

    def _upgrade(self, engine: Engine) -> None:
        for meta in engine.read(f"MATCH {META} RETURN properties(m) AS m", {}, None)["m"]:
            if meta.get("restoring"):
                raise StoreError(
                    f"The restore into {self.location} was not finished. Run the same `lineagraph restore` again."
                )
            migrate(engine, meta, self.location)

    @property
    def aside(self) -> "Store":
        """The graph, for reads that have no bearing on a result, such as those behind a message."""
        return self

    def read(self, cypher: str, parameters: Parameters | None = None) -> pd.DataFrame:
        """Run one of lineagraph's own reading statements."""
        return self.engine.read(cypher, parameters or {}, self._seconds_left())

    def ask(self, name: str, /, **parameters: Any) -> pd.DataFrame:
        """Read with the Cypher file of this name."""
        return self.read(cypher(name), parameters)

    def write(self, work: Callable[[Transaction], T]) -> T:
        """Run `work` in one transaction. After a passing fault on a server, `work` is run again."""
        position = self._position_to_write()
        result, tx = self.engine.write(partial(self._tracked, work, position), self._seconds_left())
        self._take_note(tx)
        return result

    def write_each(self, works: Iterable[Callable[[Transaction], object]], elements: int) -> None:
        """`write` each. The embedded engine commits them together, so that their `elements` can take its bulk path."""
        if self.is_on_server:
            for work in works:
                self.write(work)
            return
        position = self._position_to_write()

        def together(statements: Statements) -> list[Transaction]:
            statements.bulk(elements)
            return [self._tracked(work, position, statements)[1] for work in works]

        for tx in self.engine.write(together, self._seconds_left()):
            self._take_note(tx)

    def _position_to_write(self) -> Position:
        if not self._prepared:
            self.engine.ensure_schema()
            self._prepared = True
        return self.engine.position()

    def _tracked(
        self, work: Callable[[Transaction], T], position: Position, statements: Statements
    ) -> tuple[T, Transaction]:
        result = work(tx := Transaction(statements, position, "".join(self.jobs[-1:])))
        tx.end()
        return result, tx

    def _take_note(self, tx: Transaction) -> None:
        self.commits += bool(tx.changed)
        self.were_stale |= tx.were_stale
        self.tell(tx)

    def tell(self, tx: Transaction) -> None:
        """Pass on what a finished transaction has to say."""
        self.tally.include(tx.effects)
        for message in tx.messages:
            log.warning("%s", message)
        if kept := [what if count == 1 else f"{what} ({count:,})" for what, count in (+tx.retired).items()]:
            log.warning("Retired for what curators added: %s. `lineagraph query retired` lists them.", listed(kept, 20))

    def count_writes(self) -> int | None:
        """The number of writes so far, after those of other clients have been taken note of; None if they cannot be."""
        for may_write in (True, False):
            position = self.engine.position()
            for seen, writes in self.read(f"MATCH {META} RETURN m.seen, coalesce(m.writes, 0)").to_numpy():
                if seen == position.now:
                    return int(writes)
                if may_write and seen != position.next:
                    with suppress(LineagraphError):  # this login may only read
                        self.write(lambda _: None)
        return None

    def answer(self, cypher: str, parameters: Parameters, *, write: bool) -> pd.DataFrame:
        """Neo4j's answer to a statement that a user wrote, on either engine, or a refusal."""

        def run(adapted: str) -> pd.DataFrame:
            if not write:
                return self.engine.read_for_user(adapted, parameters, self._seconds_left(), limited=True)
            self.commits += 1
            record = partial(history.append, entries=[history.entry_of_statement(cypher, parameters)])
            return self.engine.run_for_user(adapted, parameters, self._seconds_left(), record)

        if "ArcadeDB" not in self.engine.name:
            return run(cypher)
        from lineagraph.graphdb.engines import dialect

        try:
            if write:
                dialect.require_safe_index(cypher, lambda search: not self.read(search).empty)
            return run(dialect.adapted(cypher))
        except QueryError as error:
            raise dialect.explained(error, cypher) from None

    def read_for_user(self, cypher: str, parameters: Parameters) -> pd.DataFrame:
        """Run a statement that is not trusted. It can neither change the graph nor read files."""
        return self.engine.read_for_user(cypher, parameters, self._seconds_left(), limited=False)

    @contextmanager
    def time_limit(self, seconds: float | None) -> Iterator[None]:
        """Raise QueryTimeout once the statements in this block have taken `seconds`."""
        self._deadline = None if seconds is None else time.monotonic() + seconds
        try:
            yield
        finally:
            self._deadline = None

    def _seconds_left(self) -> float | None:
        if self._deadline is None:
            return None
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise QueryTimeout
        return left

    def close(self) -> None:
        if self._process == os.getpid():  # a fork leaves the lock and the files to its parent
            self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class View(Store):
    """Stands for an open store, which stays its owner's to close. A subclass watches its reads."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def __getattr__(self, name: str) -> Any:
        return getattr(self._store, name)

    @property
    def engine(self) -> Engine:
        return self._store.engine

    @property
    def aside(self) -> Store:
        return self._store.aside

    def write(self, work: Callable[[Transaction], T]) -> T:
        return self._store.write(work)

    def kept(self, read: Callable[..., T], /, *arguments: Any, **keywords: Any) -> T:
        """What `read` gives, which is slow to read. A plain view keeps nothing."""
        return read(self, *arguments, **keywords)
