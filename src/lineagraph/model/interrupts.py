"""Ctrl-C, for steps that would be left broken by it."""

import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager


@contextmanager
def ctrl_c_put_off() -> Iterator[None]:
    """The first Ctrl-C waits for the block's end. Java and pandas, once half started, fail in ways of their own."""
    with ExitStack() as afterwards:
        if threading.current_thread() is threading.main_thread() and callable(usual := signal.getsignal(signal.SIGINT)):
            put_off = afterwards.enter_context(ExitStack())

            def note(*_: object) -> None:
                signal.signal(signal.SIGINT, usual)
                put_off.callback(signal.raise_signal, signal.SIGINT)

            afterwards.callback(signal.signal, signal.SIGINT, usual)
            signal.signal(signal.SIGINT, note)
        yield
