"""Keeps one client's statement from using up a server's memory.

Left to itself, the engine would run out in whichever thread came next, and that ends the process.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from lineagraph.graphdb.engines.bolt import SHORT_OF_MEMORY
from lineagraph.graphdb.engines.jvm import java_class

# Shares of the heap. A statement notices its end only every 20,000 rows, which need room too.
_WORTH_A_COLLECTION, _TOO_MUCH = 0.85, 0.75
_SECONDS_BETWEEN_LOOKS = 0.05


@contextmanager
def guarding_memory(server: Any) -> Iterator[None]:
    """If the heap stays nearly full after a collection, running statements are stopped, and so rolled back."""
    runtime, ended = java_class("java.lang.Runtime").getRuntime(), threading.Event()

    pools = java_class("java.lang.management.ManagementFactory").getMemoryPoolMXBeans()
    lasting = max(
        (pool for pool in pools if str(pool.getType()).startswith("Heap")), key=lambda p: p.getUsage().getMax()
    )

    def may_be_full() -> bool:
        usage = lasting.getUsage()
        return bool(usage.getUsed() > _WORTH_A_COLLECTION * usage.getMax()) and used() > _WORTH_A_COLLECTION

    def used() -> float:
        return float((runtime.totalMemory() - runtime.freeMemory()) / runtime.maxMemory())

    def running() -> list[Any]:
        return [query for query in server.getRunningQueries().getRunning() if not query.isTerminated()]

    def watch() -> None:
        while not ended.wait(_SECONDS_BETWEEN_LOOKS):
            if may_be_full() and running():
                runtime.gc()
                for query in running() if used() > _TOO_MUCH else ():
                    query.terminate(SHORT_OF_MEMORY)

    (watcher := threading.Thread(target=watch, name="lineagraph-memory", daemon=True)).start()
    try:
        yield
    finally:
        ended.set()
        watcher.join()
