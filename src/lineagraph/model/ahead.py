"""Making the next item while this one is used."""

from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from typing import Any, TypeVar

T = TypeVar("T")
_END: Any = object()


def one_ahead(items: Iterable[T], give_up: Callable[[], None] = lambda: None) -> Generator[T, None, None]:
    """The same items, drawn on another thread. That gains time while their user waits, as for the engine.

    At an early end, as by Ctrl-C, the item in the making is waited for. `give_up` may cut that short.
    """
    iterator = iter(items)
    with ThreadPoolExecutor(1) as thread:
        try:
            item = next(iterator, _END)
            while item is not _END:
                following = thread.submit(copy_context().run, lambda: next(iterator, _END))
                yield item
                item = following.result()
        except BaseException:
            give_up()
            if isinstance(iterator, Generator):
                with suppress(RuntimeError):  # Python is exiting
                    thread.submit(iterator.close)  # it may be running there
            raise
