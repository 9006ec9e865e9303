"""Making the next item while this one is used."""

from collections.abc import Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Any, TypeVar

T = TypeVar("T")
_END: Any = object()


def one_ahead(items: Iterable[T]) -> Generator[T, None, None]:
    """The same items, drawn on another thread. That gains time while their user waits, as for the engine."""
    iterator = iter(items)
    with ThreadPoolExecutor(1) as thread:
        item = next(iterator, _END)
        while item is not _END:
            following = thread.submit(copy_context().run, lambda: next(iterator, _END))
            yield item
            item = following.result()
