"""Calls to a server, given up at Ctrl-C, at a deadline, or when another thread cancels them.

The driver cannot be interrupted, and a server's own timeout is not enough: `lineagraph serve` ignores it, and
Neo4j notices it only when the query next touches the store. So each call runs on a thread of its own, and the
waiting thread ends its transaction over a second connection.
"""

import threading
import time
import uuid
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, InvalidStateError, wait
from contextlib import suppress
from typing import Any

import neo4j
from neo4j import exceptions

from lineagraph.graphdb.engines.interface import T
from lineagraph.graphdb.engines.jvm import meanwhile
from lineagraph.model.errors import QueryTimeout

MARK = "/* lineagraph "
_SECONDS_TO_STOP, _SECONDS_BETWEEN_TRIES = 3.0, 0.2
_LISTED_CHARACTERS = 1000


class Stopper:
    """Ends this client's statements, which it knows by their transactions' `metadata`.

    Neo4j keeps a parsed statement by its text, so the text must be the same for all clients. A served graph lists no
    metadata, so there `mark` adds a comment.
    """

    def __init__(self, *, served: bool = False) -> None:
        client, self._served = uuid.uuid4().hex[:12], served
        self._comment = f"{MARK}{client} */"
        self.metadata = None if served else {"lineagraph": client}
        self._cancelled = Future[Any]()

    def cancel(self) -> None:
        """End the call that is under way, and every later one, as their deadlines would."""
        with suppress(InvalidStateError):
            self._cancelled.set_result(None)

    def mark(self, cypher: str) -> str:
        """At the end, the comment leaves the positions in error messages true.

        But a served graph lists only the start of a long text, and takes nothing after a semicolon.
        """
        if not self._served:
            return cypher
        marked = f"{cypher}\n{self._comment}"
        return marked if len(marked) < _LISTED_CHARACTERS and ";" not in cypher else f"{self._comment} {cypher}"

    def call(
        self, action: Callable[[threading.Event], T], session: Callable[[], neo4j.Session], timeout: float | None
    ) -> T:
        """Run `action`, which must neither start a statement nor commit once its event is set."""
        if self._cancelled.done():
            raise QueryTimeout
        stopped = threading.Event()
        future = meanwhile(lambda: action(stopped))
        try:
            in_time = future in wait([future, self._cancelled], timeout, FIRST_COMPLETED).done
        except BaseException:
            self._stop(future, stopped, session)
            raise
        if not in_time:
            self._stop(future, stopped, session)
            if not future.done() or future.exception():  # else it has committed at the last moment
                raise QueryTimeout
        return future.result()

    def _stop(self, future: Future[T], stopped: threading.Event, session: Callable[[], neo4j.Session]) -> None:
        """A terminated transaction cannot commit, so one that runs on all the same is left behind."""
        stopped.set()
        give_up = time.monotonic() + _SECONDS_TO_STOP
        while not future.done() and (left := give_up - time.monotonic()) > 0:
            wait([meanwhile(lambda: self.terminate(session))], left)
            wait([future], _SECONDS_BETWEEN_TRIES)

    def terminate(self, session: Callable[[], neo4j.Session]) -> None:
        with suppress(exceptions.Neo4jError, exceptions.DriverError), session() as other:
            listed = other.run("SHOW TRANSACTIONS" if self._served else "SHOW TRANSACTIONS YIELD *").data()
            if ours := [each["transactionId"] for each in listed if self._is_running_ours(each)]:
                other.run("TERMINATE TRANSACTIONS $ids", ids=ours).consume()

    def _is_running_ours(self, transaction: dict[str, Any]) -> bool:
        cypher = transaction["currentQuery"] or ""
        return self._comment in cypher if self._served else bool(cypher) and transaction["metaData"] == self.metadata
