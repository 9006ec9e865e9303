"""The default engine: ArcadeDB inside this process, in one folder."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from lineagraph.graphdb.engines import damage, java_scan, undo
from lineagraph.graphdb.engines.folder import DATABASE_NAME
from lineagraph.graphdb.engines.interface import (
    META,
    UNSEEN,
    Bulk,
    Elements,
    Lifetime,
    Parameters,
    Position,
    Record,
    Statements,
    T,
    duplicate,
)
from lineagraph.graphdb.engines.java_bulk import JavaBulk, is_worth_it
from lineagraph.graphdb.engines.java_parameters import for_java
from lineagraph.graphdb.engines.java_results import collect
from lineagraph.graphdb.engines.jvm import DaemonThread, java_class
from lineagraph.graphdb.engines.opening import Opening, create_schema, open_database
from lineagraph.graphdb.engines.rows import Rows
from lineagraph.model.errors import LineagraphError, QueryError, QueryTimeout, ReadOnlyError, StoreError

_SECONDS_TO_STOP = 3.0
WRAPPERS = ("Error executing Cypher", "Parallel scan failed")


class _Duplicate(StoreError):
    """Found at the commit, when no one statement is to blame."""


class EmbeddedEngine:
    name = "ArcadeDB (embedded)"
    largest_write: int | None = None

    def __init__(
        self, folder: Path, *, read_only: bool = False, shown_as: Path | None = None, held: bool = False
    ) -> None:
        """With `held`, the caller has locked the folder."""
        self._folder, self._read_only = shown_as or folder, read_only
        self._files = folder.absolute() / DATABASE_NAME  # the program may change its directory
        self._lifetime, self._turn = Lifetime(), threading.RLock()
        self._bulk: JavaBulk | None = None
        with ExitStack() as resources:
            opening = Opening.begun(folder) or Opening(folder, read_only=read_only, shown_as=shown_as, held=held)
            resources.push(opening.lock)
            self._thread = opening.thread
            resources.callback(lambda: self._thread.stop())
            try:
                self._registry = java_class("com.arcadedb.query.RunningQueryRegistry")()
                self._database = self._call(lambda _: opening.database.result())
            except BaseException:
                opening.abandon()
                raise
            self._resources = resources.pop_all()

    def read(self, cypher: str, parameters: Parameters, timeout: float | None) -> pd.DataFrame:
        return self._statement("query", cypher, parameters, timeout)

    def read_for_user(self, cypher: str, parameters: Parameters, timeout: float | None, limited: bool) -> pd.DataFrame:
        """`query` refuses writes, and LOAD CSV is off."""
        return self._statement("query", cypher, parameters, timeout, limited)

    def count_nodes(self) -> int:
        return self._call(lambda _: java_scan.count_nodes(self._database))

    def scan(self, *, edges: bool) -> Iterator[Elements]:
        found = java_scan.scan(self._database, edges)
        return iter(lambda: self._call(lambda _: next(found, None)), None)

    def write(self, work: Callable[[Statements], T], timeout: float | None) -> T:
        self.require_writable()
        with self._turn:
            try:
                self._call(lambda _: self._database.begin())
                result = work(_Transaction(self, timeout))
                self._call(lambda _: self._bulk.finish() if self._bulk else self._database.commit())
            except BaseException:
                self._thread.submit(self._database.rollbackAllNested)
                if bulk := self._bulk:  # a further Ctrl-C may end this wait, but not the going back
                    self._call(lambda _: self._go_back(bulk))
                raise
            finally:
                self._bulk = None
            return result

    def _begin_bulk(self, tx: Statements) -> None:
        self._bulk = bulk = JavaBulk(
            self._database, self._files.parent, lambda action: self._call(lambda _: action()), tx.run
        )
        self._call(lambda _: bulk.begin())

    def _go_back(self, bulk: JavaBulk) -> None:
        if undo.stands(self._files.parent):
            try:
                bulk.abandon()
                self._database = open_database(self._files, self._folder, self._read_only)
            except BaseException:
                self._lifetime.end()  # nothing may be written to files that the copy is yet to replace
                self._resources.close()
                raise

    def require_writable(self) -> None:
        self._lifetime.require_open()
        if self._read_only:
            raise StoreError(
                f"The graph in {self._folder} is read-only. To change it, copy it to a folder of your own."
            )

    def run_for_user(self, cypher: str, parameters: Parameters, timeout: float | None, record: Record) -> pd.DataFrame:
        def marked(tx: Statements) -> pd.DataFrame:
            found = self._statement("command", cypher, parameters, timeout, limited=True)
            record(tx)
            tx.run(f"MATCH {META} SET m.seen = $seen", {"seen": UNSEEN})
            return found

        with suppress(ReadOnlyError):  # a statement that only reads casts no doubt on any result
            return self.read_for_user(cypher, parameters, timeout, limited=True)
        setting = java_class("com.arcadedb.GlobalConfiguration").OPENCYPHER_LOAD_CSV_ALLOW_FILE_URLS
        configuration, boolean = self._database.getConfiguration(), java_class("java.lang.Boolean")
        with self._turn:
            configuration.setValue(setting, boolean.TRUE)
            try:
                return self.write(marked, timeout)
            except _Duplicate as duplicate:
                raise QueryError(str(duplicate), cypher) from None
            finally:
                configuration.setValue(setting, boolean.FALSE)

    def position(self) -> Position:
        """The folder's lock keeps other clients out."""
        return Position()

    def ensure_schema(self) -> None:
        self.require_writable()
        self._call(lambda _: create_schema(self._database))

    def close(self) -> None:
        if self._lifetime.is_open:
            with self._turn, self._resources:
                try:
                    self._call(lambda _: self._database.close())
                finally:
                    self._lifetime.end()
                if not self._read_only:
                    damage.note_sizes(self._files)

    def _statement(
        self,
        method: Literal["query", "command"],
        cypher: str,
        parameters: Parameters,
        timeout: float | None,
        limited: bool = False,
    ) -> pd.DataFrame:
        try:
            values = for_java(parameters, exactly=limited)
        except TypeError as error:
            raise QueryError(f"A parameter is not a number, text, time, list or map ({error}).", cypher) from None

        def execute(stopped: threading.Event) -> pd.DataFrame:
            def answer() -> pd.DataFrame:
                run = getattr(self._database, method)  # only now, since going back opens the database anew
                return collect(run("opencypher", cypher, values()), Rows(cypher, stopped, limited))

            return self._bulk.apart(answer) if self._bulk else answer()

        self._lifetime.require_open()  # a fork may have inherited a turn that never ends
        with self._turn:
            if (bulk := self._bulk) and bulk.is_loading:  # unlike a statement, the loader is never left behind
                self._call(lambda _: bulk.stop_loading())
            return self._call(execute, cypher, timeout)

    def _call(
        self, action: Callable[[threading.Event], T], cypher: str | None = None, timeout: float | None = None
    ) -> T:
        """Run `action` on the Java thread, and stop it at Ctrl-C or at the timeout."""
        self._lifetime.require_open()
        running: list[Any] = []
        stopped = threading.Event()

        def stoppable() -> T:
            client = java_class("com.arcadedb.query.RunningQuery$Client").NONE
            running.append(self._registry.register(DATABASE_NAME, "", "embedded", None, None, client))
            try:
                return action(stopped)
            except java_class("java.lang.Throwable") as error:
                raise self._explain(error, cypher) from None
            except OSError as error:
                raise self._failure(error.strerror) from None
            finally:
                running[0].close()

        with self._turn:
            self._lifetime.require_open()
            future = self._thread.submit(stoppable)
            try:
                if not wait([future], timeout).done:
                    raise QueryTimeout
            except BaseException:
                if cypher is None:
                    wait([future])  # a commit or a close is never abandoned
                else:
                    stopped.set()
                    self._stop(future, running)
                raise
            return future.result()

    def _stop(self, future: Future[Any], running: list[Any]) -> None:
        """A statement inside one long expression runs on. It holds no lock, so it is left behind with its thread."""
        give_up = time.monotonic() + _SECONDS_TO_STOP
        try:
            while not future.done() and time.monotonic() < give_up:
                for query in running:
                    query.terminate("the user")
                wait([future], 0.05)
        finally:
            if not future.done():
                self._thread.submit(self._database.rollbackAllNested)
                self._thread.stop()
                self._thread = DaemonThread()

    def _explain(self, error: Any, cypher: str | None) -> LineagraphError:
        causes = [error]
        while causes[-1].getCause() is not None:
            causes.append(causes[-1].getCause())
        kinds = {str(cause.getClass().getSimpleName()) for cause in causes}
        messages = [str(cause.getMessage()) for cause in causes if cause.getMessage()] or [", ".join(kinds)]
        # The outermost message may only repeat the statement.
        message = next((text for text in messages if not text.startswith(WRAPPERS)), messages[-1])
        if "QueryNotIdempotentException" in kinds or "LOAD CSV file:/// URLs are disabled" in message:
            return ReadOnlyError()
        if "DuplicatedKeyException" in kinds:
            return QueryError(duplicate(message), cypher) if cypher else _Duplicate(duplicate(message))
        if "OutOfMemoryError" in kinds:
            return StoreError("The engine ran out of memory. Give it more: LINEAGRAPH_JAVA_OPTIONS=-Xmx8g.")
        if cypher is None or "IOException" in kinds:
            return self._failure(messages[-1])
        return QueryError(message, cypher)

    def _failure(self, cause: str | None) -> StoreError:
        room = " A large write needs room for a copy of the graph." if self._bulk else ""
        return StoreError(f"The graph in {self._folder} failed: {cause}. Check its disk, and try again.{room}")


class _Transaction:
    def __init__(self, engine: EmbeddedEngine, timeout: float | None) -> None:
        self._engine, self._timeout, self._elements = engine, timeout, 0

    def run(self, cypher: str, parameters: Parameters | None = None) -> pd.DataFrame:
        return self._engine._statement("command", cypher, parameters or {}, self._timeout)

    def read_for_user(self, cypher: str, parameters: Parameters) -> pd.DataFrame:
        return self._engine.read_for_user(cypher, parameters, self._timeout, limited=False)

    def bulk(self, elements: int) -> Bulk | None:
        engine, self._elements = self._engine, self._elements + elements
        if elements and engine._bulk is None and is_worth_it(engine._files.parent, self._elements):
            engine._begin_bulk(self)
        return engine._bulk
