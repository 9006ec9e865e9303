"""Independent tasks spread over this machine's cores, or over a Dask cluster."""

import gc
import logging
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import Any, TypeVar

import joblib

from lineagraph.model.errors import UsageError
from lineagraph.model.wording import log, warnings_apart

_SECONDS_TO_CONNECT = 10
SECONDS_WORTH_PROCESSES = 4.0  # of work that is left; each process takes one to start
_MOST_PROCESSES = 4  # more would only wait for the engine

Task = TypeVar("Task")
Answer = TypeVar("Answer")


def map_tasks(work: Callable[[Task], Answer], tasks: Iterable[Task], scheduler: str | None = None) -> Iterator[Answer]:
    """`work(task)` for each task, in order. Tasks are drawn a few at a time, on the calling thread.

    Without a `scheduler` they run on threads, so `work` should spend its time outside the interpreter lock.
    With the address of a Dask scheduler they run on its workers: `work` and the tasks must then pickle.
    """
    with _executor(scheduler) as (submit, workers):
        yield from _in_order(partial(submit, work), tasks, 2 * workers)


def _in_order(submit: Callable[[Task], Any], tasks: Iterable[Task], ahead: int) -> Iterator[Any]:
    running: deque[Any] = deque()
    for task in tasks:
        running.append(submit(task))
        if len(running) > ahead:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


def map_in_processes(work: Callable[[Task], Answer], tasks: Sequence[Task]) -> Generator[Answer, None, None]:
    """`work(task)` for each task, in order, for work that holds the interpreter lock, such as parsing.

    The first tasks run here. If they show that the rest would take long, these run in other processes, and then `work`,
    the tasks and the answers must pickle. Where these cannot start, or one is killed, the work goes on here.
    """
    workers, spent, left = min(_threads(), _MOST_PROCESSES), list[float](), deque(tasks)
    while left:
        # The very first also pays for imports.
        if workers > 1 and len(spent) > 1 and min(spent) * len(left) > SECONDS_WORTH_PROCESSES:
            with suppress(BrokenExecutor, OSError), closing(_in_processes(work, list(left), workers)) as answers:
                for answer in answers:
                    left.popleft()
                    yield answer
            workers = 1
            continue
        start = time.thread_time()
        answer = work(left.popleft())
        spent.append(time.thread_time() - start)
        yield answer


def _in_processes(work: Callable[[Task], Answer], tasks: Sequence[Task], workers: int) -> Generator[Answer, None, None]:
    # Unlike the standard library's, these processes neither fork the Java runtime nor run the user's script again.
    from joblib.externals.loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, initializer=_prepare_worker, initargs=(os.getpid(),))
    try:
        for answer, warnings in _in_order(partial(pool.submit, _with_warnings, work), tasks, 4 * workers):
            for warning in warnings:
                log.warning("%s", warning)
            yield answer
    finally:
        pool.shutdown(kill_workers=True)


def _prepare_worker(parent: int) -> None:
    """A worker leaves Ctrl-C and all messages to its parent, and does not outlive it."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    logging.disable()
    gc.set_threshold(500_000)  # or a third of the time goes into searching a table's rows for cycles
    if sys.platform != "win32":  # where a launcher stands between them
        threading.Thread(target=watch, daemon=True).start()


def _with_warnings(work: Callable[[Task], Answer], task: Task) -> tuple[Answer, list[str]]:
    with warnings_apart() as warnings:
        return work(task), warnings


def _threads() -> int:
    threads = os.environ.get("LINEAGRAPH_THREADS") or str(joblib.cpu_count())
    if not threads.isdecimal() or int(threads) == 0:
        raise UsageError(f"LINEAGRAPH_THREADS is {threads!r}; give a whole number above 0.")
    return int(threads)


@contextmanager
def _executor(scheduler: str | None) -> Iterator[tuple[Callable[..., Any], int]]:
    if scheduler is None:
        workers = _threads()
        pool = ThreadPoolExecutor(workers)
        try:
            yield pool.submit, workers
        finally:
            pool.shutdown(cancel_futures=True)
        return
    try:
        from distributed import Client
    except ImportError:
        raise UsageError("--scheduler needs Dask. Install lineagraph with its `cluster` extra.") from None
    try:
        client = Client(scheduler, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError):
        raise UsageError(f"No Dask scheduler answers at {scheduler}. Check --scheduler.") from None
    with client:
        yield partial(client.submit, pure=False), max(sum(client.nthreads().values()), 1)
