"""Keeps the names in step with the graph. They are slow to read, and most writes change none."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future

from lineagraph.explorer.names import Names
from lineagraph.graphdb.engines.jvm import meanwhile

_SECONDS_FOR_THE_PAGE = 3  # that shows a write, before the names compete with it


class Index:
    """A `state` is that of a snapshot."""

    def __init__(self, read: Callable[[Names | None], Names]) -> None:
        self._read, self._lock, self._hurry, self._is_closed = read, threading.Lock(), threading.Event(), False
        self._names: Names | None = None
        self._coming: tuple[Hashable, Future[Names]] | None = None

    def usable(self, state: Hashable) -> Names:
        """After a write, the former names serve while the new ones are read."""
        _, coming = self._reading(state)
        return self._names or coming.result()

    def current(self, state: Hashable) -> Names:
        """Those of this state or a later one."""
        for _ in range(2):  # the first may have begun before the write
            its, coming = self._reading(state)
            self._hurry.set()
            names = coming.result()
            if its == state:
                break
        return names

    def _reading(self, state: Hashable) -> tuple[Hashable, Future[Names]]:
        with self._lock:
            if not self._coming or (
                self._coming[1].done() and (self._coming[0] != state or self._coming[1].exception())
            ):
                self._hurry.clear()
                self._coming = state, meanwhile(self._renew)
            return self._coming

    def _renew(self) -> Names:
        if former := self._names:
            self._hurry.wait(_SECONDS_FOR_THE_PAGE)
        self._names = former if former and self._is_closed else self._read(former)
        return self._names

    def close(self) -> None:
        self._is_closed = True
        self._hurry.set()
