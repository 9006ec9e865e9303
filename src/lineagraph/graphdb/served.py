"""What a client must do for itself when the server is `lineagraph serve`.

That server lets a read transaction write, ignores timeouts, and goes on with a query whose client has left.
"""

import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import neo4j
from neo4j import exceptions

from lineagraph.model.errors import QueryTimeout

READER = "reader"  # a second login with the same password, which the server never lets write
_SECONDS_BETWEEN_TRIES = 0.2


def is_served(agent: str) -> bool:
    return "ArcadeDB" in agent


class Stopper:
    """Ends this client's statements, which it knows by a comment that `mark` adds to them."""

    def __init__(self) -> None:
        self._comment = f"/* {uuid.uuid4().hex[:12]} */"

    def mark(self, cypher: str) -> str:
        return f"{cypher}\n{self._comment}"

    @contextmanager
    def watching(self, driver: neo4j.Driver, timeout: float | None) -> Iterator[None]:
        """Stop the statements of this block at Ctrl-C, or after `timeout` seconds with QueryTimeout."""
        finished, late = threading.Event(), threading.Event()

        def watch() -> None:
            pause = timeout
            while not finished.wait(pause):
                late.set()
                self._stop(driver)
                pause = _SECONDS_BETWEEN_TRIES

        if timeout is not None:
            threading.Thread(target=watch, daemon=True).start()
        try:
            yield
        except KeyboardInterrupt:
            self._stop(driver)
            raise
        except exceptions.Neo4jError:
            if late.is_set():
                raise QueryTimeout from None
            raise
        finally:
            finished.set()

    def _stop(self, driver: neo4j.Driver) -> None:
        with suppress(exceptions.Neo4jError, exceptions.DriverError), driver.session() as session:
            running = session.run("SHOW TRANSACTIONS").values("transactionId", "currentQuery")
            if ours := [id for id, cypher in running if self._comment in cypher]:
                session.run("TERMINATE TRANSACTIONS $ids", ids=ours).consume()
