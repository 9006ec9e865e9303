"""Every job's time on the demo and on a large graph of real data, listed by how far it is above its floor.

The floor of a call is one statement, and the rows that it read and the records that it wrote, at the engine's bare
rates in the same run. It grants nothing for arithmetic, drawing, parsing or writing files: those show under `python`.
Nor can it tell whether a row was needed, so set `rows` and `visited`, the records that the engine fetched, beside
`returned`. A job that changes the graph is called once, on a copy. Any other is called again, and `warm` is its best.
That includes what an open graph keeps between questions (queries/kept.py), so a command's call is nearer to `first`.
"""

import argparse
import json
import logging
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import chdir, contextmanager
from dataclasses import asdict
from fnmatch import fnmatch
from pathlib import Path

import pandas as pd

import lineagraph
from benchmarks import sweep_graphs
from benchmarks.genes import DATA
from benchmarks.harness import report, run_lineagraph
from benchmarks.sweep_cases import demo_cases, real_cases
from benchmarks.sweep_meter import bare_rates, metered
from lineagraph.model.jobs.catalog import analyses_in_order, entries

KINDS = ("query", "plot", "other", "edit", "analysis", "load")  # in the order in which they run
MOST_WARM_SECONDS = 0.3  # of a named query
_REPEATS, _SECONDS_TO_REPEAT = 3, 4
_EDITS = ("add_note", "add_claim", "exclude", "swap", "undo_note", "retract_claim", "remove")
_NOT_TIMED = {
    "atlas": "it builds the large graph; the area `knowledge` times it",
    "demo": "it builds the small graph; the area `report` times it",
    "fetch": "it needs the network",
    "serve": "it runs until it is stopped",
}


def main(scratch: Path, large: bool) -> None:
    if not large:
        sweep(scratch, ["demo", "real"], chosen_jobs(["*"], KINDS))


def kind_of(job):
    kinds = {"named_query": "query", "plot": "plot", "analysis": "analysis"}
    return kinds.get(job.kind) or (
        "load" if job.name.startswith("load_") else "edit" if job.name in _EDITS else "other"
    )


def chosen_jobs(patterns, kinds):
    """Those that read come first, so that they find the graph as it was built."""
    order = [*(job.name for job in analyses_in_order().values()), *_EDITS]
    jobs = [entry.job for name, entry in entries().items() if any(fnmatch(name, each) for each in patterns)]
    jobs.sort(key=lambda job: (KINDS.index(kind_of(job)), order.index(job.name) if job.name in order else -1))
    return [job for job in jobs if kind_of(job) in kinds]


def sweep(scratch, graphs, jobs, *, ready=None, clock=time.perf_counter, commands=True):
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory(dir=scratch) as temporary:
        added = command_seconds(Path(temporary) / "empty.db", jobs) if commands else {}
        for name in graphs:
            if name == "real" and not DATA.is_dir():
                print(f"The large graph was not timed: it needs the real data in {DATA}.")
                continue
            (files := Path(temporary) / name).mkdir()
            location = sweep_graphs.demo(scratch, files) if name == "demo" else sweep_graphs.real(scratch, files, ready)
            if any(kind_of(job) != "query" for job in jobs):
                location = shutil.copytree(location, files / "graph.db")
            with lineagraph.open(location) as graph, chdir(files):
                table, untimed = time_jobs(graph, jobs, demo_cases if name == "demo" else real_cases, clock)
            rates = bare_rates(files / "bare.db", clock)  # last, so that it warms no first call
            print(f"\n### {name}\nBare rates: {rates}.")
            if table:
                show(pd.DataFrame([row(call, rates, added) for call in table]))
            for call, reason in untimed:
                print(f"Not timed: {call}: {reason}", flush=True)
    logging.disable(logging.NOTSET)


def command_seconds(empty, jobs):
    """A command takes the time of the smallest one, and what its job adds to that, and its job's first call."""
    lineagraph.open(empty).close()
    smallest = min((run_lineagraph(empty, "query", "RETURN 1") for _ in range(3)), key=lambda used: used.seconds)
    report("the smallest command", smallest.seconds, "s", note=f"{smallest.cpu_seconds:.1f} CPU-seconds")
    names = [job.name for job in jobs if job.command or job.kind == "named_query"]
    return json.loads(subprocess.check_output([sys.executable, "-m", "benchmarks.sweep_commands", *names]))


def time_jobs(graph, jobs, cases_of, clock):
    """Each timed call as its job, its text and its works; and each other with the reason."""
    timed, untimed = [], []
    for job in jobs:
        calls = [] if job.name in _NOT_TIMED else cases_of(job)
        if not calls:
            untimed.append((job.name, _NOT_TIMED.get(job.name, "it has no case in benchmarks/sweep_cases.py")))
        for call in calls:
            job.load()  # the import is the command's
            try:
                timed.append((job, call, list(works(graph, job, call, clock))))
            except Exception as error:  # one failure must not cost the whole list
                untimed.append((call, f"{type(error).__name__}: {error}".partition("\n")[0][:150]))
    return timed, untimed


def works(graph, job, call, clock):
    """A load reads its files anew, and a plot is drawn into a file."""
    more = {"replace": True} if "replace" in job.signature.parameters else {}
    more |= {"output": "figure.png"} if job.kind == "plot" else {}
    spent = 0
    for _ in range(1 + _REPEATS):
        with _without_new_files(job), metered(graph, clock) as work:
            found = sweep_graphs.perform(call, graph, **more)
        work.returned = len(found) if isinstance(found, pd.DataFrame) else None
        yield work
        spent += work.seconds
        is_repeatable = kind_of(job) in ("query", "plot", "other") and job.name not in ("backup", "restore")
        if not is_repeatable or (spent > _SECONDS_TO_REPEAT and (spent > work.seconds or job.kind != "named_query")):
            return


@contextmanager
def _without_new_files(job):
    """A later call is to find no output in its way. `restore` needs that of `backup`."""
    before = set(Path().iterdir())
    yield
    for path in set(Path().iterdir()) - before if job.name != "backup" else ():
        shutil.rmtree(path) if path.is_dir() else path.unlink()


def row(timed, rates, added):
    job, call, (first, *later) = timed
    best = min(later or [first], key=lambda work: work.seconds)
    floor = rates.floor(best)
    seconds = {
        "over": best.seconds - floor,
        "command": added.get(job.name),
        "first": first.seconds,
        "warm": best.seconds if later else None,
        "engine": best.engine_seconds,
        "python": best.seconds - best.engine_seconds,
        "floor": floor,
    }
    counts = {name: asdict(best)[name] for name in ("statements", "visited", "rows", "written", "returned")}
    milliseconds = {name: value and 1000 * value for name, value in seconds.items()}
    return {"call": call, "kind": kind_of(job), **milliseconds, "times": best.seconds / floor, **counts}


def show(table):
    print("Times are in ms. `over` is the time above the floor, and `command` what the command adds to the smallest.")
    table = table.sort_values("over", ascending=False)
    numbers = table.drop(columns=["call", "kind"]).astype(float)
    numbers.index = [call if len(call) <= 56 else f"{call[:53]}..." for call in table["call"]]
    print(numbers.to_string(float_format="{:,.0f}".format, na_rep="-"))
    if len(queries := table[table["kind"] == "query"]):
        slow = queries[queries["warm"] > 1000 * MOST_WARM_SECONDS].sort_values("warm", ascending=False)
        print(
            f"\n{len(slow)} of {len(queries)} calls of named queries take over {1000 * MOST_WARM_SECONDS:.0f} ms warm."
        )
        for call in slow.itertuples():
            report(call.call[:66], call.warm, "ms", note=f"{call.returned:,.0f} rows; floor {call.floor:,.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sweep", description=__doc__)
    parser.add_argument("names", nargs="*", default=["*"], metavar="NAME", help="of jobs, with wildcards; default: all")
    parser.add_argument("--kind", action="append", choices=KINDS, help="only the jobs of these kinds")
    parser.add_argument("--only", choices=["demo", "real"], help="only this graph")
    parser.add_argument("--graph", type=Path, help="a large graph that an earlier sweep built; implies --only real")
    parser.add_argument("--scratch", type=Path, help="a folder that keeps both graphs between runs")
    parser.add_argument("--no-commands", action="store_true", help="do not time what each command adds")
    parser.add_argument("--cpu", action="store_true", help="take CPU time, of all threads, as on a busy machine")
    given = parser.parse_args()
    if not (selected := chosen_jobs(given.names, given.kind or KINDS)):
        parser.error("no job has such a name and kind")
    with tempfile.TemporaryDirectory(prefix="lineagraph-bench-") as default:
        (folder := (given.scratch or Path(default)).resolve()).mkdir(parents=True, exist_ok=True)
        sweep(
            folder,
            ["real"] if given.graph else [given.only] if given.only else ["demo", "real"],
            selected,
            ready=given.graph and given.graph.resolve(),
            clock=time.process_time if given.cpu else time.perf_counter,
            commands=not given.no_commands,
        )
