"""The explorer's hold on a graph. A folder is served, so that pages, queries and commands can use it at once."""

import secrets
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, wait
from contextlib import ExitStack, contextmanager
from pathlib import Path

from lineagraph.explorer.indexing import Index
from lineagraph.explorer.names import Names
from lineagraph.explorer.pages.page import Visit
from lineagraph.explorer.snapshot import Snapshot
from lineagraph.graphdb.engines.folder import is_read_only, is_store, server_of
from lineagraph.graphdb.engines.jvm import meanwhile
from lineagraph.graphdb.results.freshness import StoredRun, checked_runs
from lineagraph.graphdb.store import Store
from lineagraph.model.errors import UsageError
from lineagraph.workflows.curation.serve import serve

_SECONDS_FOR_A_CHECK = 1


class Access:
    def __init__(self, location: str, *, write: bool) -> None:
        self.write, self._lock, self._resources = write, threading.RLock(), ExitStack()
        self._folder = None if "://" in location else Path(location).expanduser().absolute()
        self.location, self._is_serving = str(self._folder or location), False
        self.title = self._folder.name if self._folder else "Neo4j"
        self._snapshot: Snapshot | None = None
        self._jobs, self._checked, self._check = threading.Lock(), object(), Future[list[StoredRun]]()
        self._check.set_result([])
        self.names = Index(lambda former: Names.read(self._store, former))
        if self._folder and not server_of(self._folder):
            if not is_store(self._folder):
                raise UsageError(
                    f"There is no graph in {location}. Name one with --graph, or make one with `lineagraph demo`, "
                    "`lineagraph atlas` or `lineagraph load`."
                )
            if write and is_read_only(self._folder):
                raise UsageError(f"The graph in {location} is read-only. Leave out --write, or copy it first.")
        self._servers = self._resources.enter_context(ExitStack())
        try:
            self._store = self._resources.enter_context(self._open())
            if write:
                self._store.engine.require_writable()
        except BaseException:
            self.close()
            raise

    def _require_server(self) -> None:
        """Of its own, unless `lineagraph serve` has the folder. If that stops, the explorer takes its place."""
        with self._lock:
            if self._folder and not self._is_serving and not server_of(self._folder):
                # Only the owner's commands get in, since nobody is told this password.
                writable, password = not is_read_only(self._folder), secrets.token_urlsafe(32)
                server = self._servers.enter_context(serve(self._folder, port=0, write=writable, password=password))
                self.location, self._is_serving = str(server.folder), True

    def _open(self) -> Store:
        self._require_server()
        return Store(self.location, create=False)

    @contextmanager
    def connection(self) -> Iterator[Store]:
        """One of its own, for what may write or be cancelled."""
        with self._open() as store:
            yield store

    @contextmanager
    def job(self) -> Iterator[Store]:
        """A connection for a job that writes. It checks the results itself, so the pages need not."""
        with self._jobs, self.connection() as store:
            yield store

    def snapshot(self) -> Snapshot:
        """The graph as it is now. Until a slow check of its results ends, those in doubt are shown as stale."""
        with self._lock:
            self._require_server()
            writes = self._store.count_writes()
            state = self._store.engine.position().now if writes is None else writes
            if writes is not None and not self._jobs.locked() and self._checked != state and self._check.done():
                self._checked, self._check = state, meanwhile(lambda: checked_runs(self._store))
                wait([self._check], _SECONDS_FOR_A_CHECK)
            is_checked = writes is None or (self._checked == state and self._check.done())
            if self._snapshot is None or (self._snapshot.state, self._snapshot.checks_runs) != (state, is_checked):
                self._snapshot = Snapshot(self._store, writes, state, is_checked)
            return self._snapshot

    def visit(self, query: Mapping[str, str]) -> Visit:
        return Visit(graph := self.snapshot(), self.names.usable(graph.state), query, self.write)

    def close(self) -> None:
        self.names.close()
        self._resources.close()
