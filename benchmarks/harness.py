"""What every benchmark shares: timing, peak memory, and the printing of figures."""

import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil


def best_seconds(action, repeats=3):
    """The shortest of several runs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)


@dataclass
class Usage:
    seconds: float
    cpu_seconds: float
    gigabytes: float


# A child inherits its parent's peak memory, so a small process in between starts the command and measures it.
_MEASURE = """
import os, subprocess, sys, time
start = time.perf_counter()
process = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, used = os.wait4(process.pid, 0)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss)
sys.exit(os.waitstatus_to_exitcode(status))
"""


def run_process(*command, **options):
    """Wall time, CPU time and peak resident memory, with that of its workers, of a command that must succeed."""
    measuring = [sys.executable, "-S", "-c", _MEASURE, *map(str, command)]
    with subprocess.Popen(measuring, stdout=subprocess.PIPE, **options) as process:
        together = 0
        while process.poll() is None:
            with suppress(psutil.Error):
                family = psutil.Process(process.pid).children(recursive=True)
                together = max(together, sum(each.memory_info().rss for each in family))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.5)
        printed = process.stdout.read()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    seconds, cpu_seconds, peak = map(float, printed.split())
    return Usage(seconds, cpu_seconds, max(together, peak * (1 if sys.platform == "darwin" else 1024)) / 1e9)


def run_lineagraph(graph, *arguments, **options):
    return run_process(sys.executable, "-m", "lineagraph", "--graph", graph, *arguments, **options)


def report(name, value, unit, *, note=""):
    """Print one figure. The note holds what it was measured against."""
    figure = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    print(f"{name:<66} {figure:>9} {unit:<3} {note}".rstrip(), flush=True)
