"""The command line: parse arguments, call a workflow, print.

Commands import their workflows when they run, so that --help answers at once.
"""

import atexit
import gc
import importlib
import pkgutil

from lineagraph.cli import commands
from lineagraph.cli.app import app

for _module in pkgutil.iter_modules(commands.__path__):
    importlib.import_module(f"{commands.__name__}.{_module.name}")


def main() -> None:
    # Imports and loads make many objects and few cycles, so frequent collections, and one at exit, only cost time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    app(prog_name="lineagraph")
