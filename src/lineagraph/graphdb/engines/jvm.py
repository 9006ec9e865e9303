"""The Java runtime under the embedded engine, and the one thread that talks to it."""

import os
import queue
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from lineagraph.graphdb.engines import class_archive
from lineagraph.graphdb.engines.java_runtime import OPTIONS_VARIABLE, Runtime, our_options, users_options
from lineagraph.model.errors import StoreError
from lineagraph.model.interrupts import ctrl_c_put_off

T = TypeVar("T")

_started_by: list[int] = []
_starting = threading.Lock()


def require_own_runtime() -> None:
    """A fork has the runtime's memory without its threads, and would hang in it."""
    if _started_by and _started_by != [os.getpid()]:
        raise StoreError(
            "A process that was forked after a graph was opened cannot open one. "
            "Start workers with multiprocessing.get_context('spawn')."
        )


def is_started() -> bool:
    return bool(_started_by)


def start() -> None:
    """A runtime that is half started can be neither used nor started again, so other threads and Ctrl-C wait."""
    with _starting:
        if not _started_by:
            with ctrl_c_put_off():
                _start()
                _started_by.append(os.getpid())


def _start() -> None:
    runtime = Runtime.installed()
    archive = meanwhile(lambda: class_archive.options(runtime))  # which reads it all
    import jpype

    if not jpype.isJVMStarted():
        crash_log = f"-XX:ErrorFile={Path(tempfile.gettempdir()) / 'lineagraph-crash-%p.log'}"
        options = (*our_options(), *archive.result(), crash_log, *users_options())
        try:
            jpype.startJVM(str(runtime.library), *options, classpath=list(map(str, runtime.jars[:-1])), interrupt=False)
        except RuntimeError:
            raise StoreError(f"The embedded engine's Java runtime did not start. Check {OPTIONS_VARIABLE}.") from None
    # The engine's own logger writes to the console and to ./log. Its failures reach us as exceptions.
    logs = jpype.JClass("com.arcadedb.log.LogManager").instance()
    logs.setLogger(jpype.JClass("com.arcadedb.log.Slf4jLogger")())
    jpype.JClass("java.util.logging.LogManager").getLogManager().reset()


@cache
def java_class(name: str) -> Any:
    """A Java class by its full name. The first call starts the runtime."""
    start()
    import jpype

    return jpype.JClass(name)


class DaemonThread:
    """Runs calls in order on one thread.

    The embedded engine ties a transaction to its thread, and Python sees Ctrl-C only between Java calls.
    With the calls here, the main thread stays free to notice Ctrl-C or a deadline.
    """

    def __init__(self) -> None:
        self._calls: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = queue.SimpleQueue()
        # A daemon, unlike an executor's thread, lets the process end during a call that cannot be stopped.
        threading.Thread(target=self._serve, name="lineagraph-engine", daemon=True).start()

    def submit(self, call: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        self._calls.put((call, future))
        return future

    def stop(self) -> None:
        self._calls.put(None)

    def _serve(self) -> None:
        for call, future in iter(self._calls.get, None):
            try:
                future.set_result(call())
            except BaseException as error:
                future.set_exception(error)


def meanwhile(call: Callable[[], T]) -> Future[T]:
    future = (thread := DaemonThread()).submit(call)
    thread.stop()
    return future
