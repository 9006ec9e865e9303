"""The command line: parse arguments, call a job, print."""

import atexit
import gc
import sys
from functools import cache

from lineagraph.cli.app import app


def main() -> None:
    # Imports and loads make many objects and few cycles, so frequent collections, and one at exit, only cost time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # Each of Java's collections sets off a full one here. What outlives the first is spared the others.
    freeze_once = cache(gc.freeze)
    gc.callbacks.append(lambda phase, about: phase == "stop" and about["generation"] == 2 and freeze_once())
    sys.setswitchinterval(0.0005)  # the engine's thread waits this long for the interpreter after each call into Java
    app(prog_name="lineagraph")
