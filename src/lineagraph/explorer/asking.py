"""Users' queries. Each has a connection of its own, and ends when its browser stops waiting."""

import asyncio
import threading
from collections.abc import Callable
from typing import TypeVar

from starlette.requests import Request

from lineagraph.explorer.access import Access
from lineagraph.graphdb.engines.interface import Cancellable
from lineagraph.graphdb.engines.jvm import meanwhile
from lineagraph.graphdb.store import Store
from lineagraph.model.errors import QueryTimeout, UsageError

T = TypeVar("T")

MOST_AT_ONCE = 4
_SECONDS_BETWEEN_LOOKS = 0.1


class Asker:
    def __init__(self, access: Access) -> None:
        self._access, self._running, self._is_closed = access, 0, False

    async def ask(self, request: Request, work: Callable[[Store], T]) -> T:
        """The request's body must have been read."""
        if self._running >= MOST_AT_ONCE:
            raise UsageError(f"{MOST_AT_ONCE} queries are running already. Cancel one, or wait for it.")
        stores, unwanted = list[Store](), threading.Event()

        def run() -> T:
            with self._access.connection() as store:
                stores.append(store)
                if unwanted.is_set():
                    raise QueryTimeout
                return work(store)

        self._running += 1
        future = asyncio.wrap_future(meanwhile(run))
        try:
            while not (await asyncio.wait([future], timeout=_SECONDS_BETWEEN_LOOKS))[0]:
                if not unwanted.is_set() and (self._is_closed or await request.is_disconnected()):
                    unwanted.set()
                    for engine in (store.engine for store in stores):
                        if isinstance(engine, Cancellable):
                            engine.cancel()
            return future.result()
        finally:
            self._running -= 1

    def close(self) -> None:
        self._is_closed = True
