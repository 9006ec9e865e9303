"""Independent tasks spread over this machine's cores, or over a Dask cluster."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

import joblib

from lineagraph.model.errors import UsageError

_SECONDS_TO_CONNECT = 10

Task = TypeVar("Task")
Answer = TypeVar("Answer")


def map_tasks(work: Callable[[Task], Answer], tasks: Iterable[Task], scheduler: str | None = None) -> Iterator[Answer]:
    """`work(task)` for each task, in order. Tasks are drawn a few at a time, on the calling thread.

    Without a `scheduler` they run on threads, so `work` should spend its time outside the interpreter lock.
    With the address of a Dask scheduler they run on its workers: `work` and the tasks must then pickle.
    """
    with _executor(scheduler) as (submit, workers):
        running: deque[Any] = deque()
        for task in tasks:
            running.append(submit(work, task))
            if len(running) > 2 * workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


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
