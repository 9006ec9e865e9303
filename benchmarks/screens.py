"""The simulated screen that several benchmarks share, made once in a scratch folder."""

import shutil
from functools import cache

from benchmarks.harness import run_lineagraph

EMBRYOS = 1352


def screen_sheet(scratch):
    """The sample sheet of 1,352 simulated embryos of 700 cells, without tracks."""
    folder = scratch / "screen"
    if not (folder / "simulated.csv").exists():
        shutil.rmtree(folder, ignore_errors=True)
        run_lineagraph(scratch / "unused.db", "simulate", folder, "--embryos", EMBRYOS, "--no-tracks")
    return folder / "simulated.csv"


@cache
def load_screen(scratch):
    """Load the screen anew, once in a run, and return what that took."""
    draft, graph = scratch / "loading.db", scratch / "screen.db"
    shutil.rmtree(draft, ignore_errors=True)
    usage = run_lineagraph(draft, "load", "embryos", "--sheet", screen_sheet(scratch))
    shutil.rmtree(graph, ignore_errors=True)
    draft.rename(graph)
    return usage


def screen_graph(scratch):
    """The folder of the loaded screen. Copy it before writing to it."""
    if not (scratch / "screen.db").exists():
        load_screen(scratch)
    return scratch / "screen.db"
