"""Refusing a job that cannot fit in memory, before it starts."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from lineagraph.model.errors import UsageError

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
_BYTES_ELSEWHERE = 16 * 2**30


def installed_bytes() -> int:
    """The machine's memory, or its container's share. Windows, which does not tell, is taken to have 16 GB."""
    sizes = [_BYTES_ELSEWHERE if sys.platform == "win32" else os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    for limit in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            sizes.append(int(Path(limit).read_text(encoding="ascii")))
    return min(sizes)


def require_memory(needed: int, job: str, remedy: str) -> None:
    if needed > (installed := installed_bytes()):
        raise UsageError(
            f"{job} needs {needed / 1e9:,.1f} GB of memory, and there are {installed / 1e9:,.1f} GB. {remedy}"
        )
