"""The long waits, as ratios to version 0.1.0 in the same run. Each side builds its own graphs from the same files.

python -m benchmarks.since_release [PART ...] [--scratch FOLDER] [--neo4j]

With --neo4j, a throwaway server takes the place of the folders, and a tenth of the screen that of the whole.
"""

import argparse
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pandas as pd

from benchmarks.genes import ANNOTATION_LOADS, DATA
from benchmarks.harness import report, run_lineagraph
from benchmarks.screens import screen_sheet
from lineagraph.graphdb.engines import class_archive
from tests.support.graphs import wipe
from tests.support.neo4j_server import Neo4jServer

RELEASE = "257ac76"
SMALL_QUERY = ("query", "MATCH (e:Embryo) RETURN count(e)")
# Prints the seconds of one call for each embryo, in a graph that is open.
CONTACT_CHANGES = """
import sys, time, lineagraph
with lineagraph.open(sys.argv[1]) as graph:
    for embryo in sorted(graph.query("MATCH (e:Embryo) RETURN e.id AS id")["id"])[:3]:
        start = time.perf_counter()
        graph.contact_changes(embryo)
        print(time.perf_counter() - start)
"""


class Side:
    """One version of lineagraph, and what its jobs took."""

    def __init__(self, folder, environment, server):
        self.folder, self.environment, self.server = folder, environment, server
        self.taken = {}
        folder.mkdir()

    def new_graph(self):
        if self.server:
            wipe(self.server.uri)
        else:
            shutil.rmtree(self.folder / "graph.db", ignore_errors=True)
        self.graph = self.server.uri if self.server else self.folder / "graph.db"

    def run(self, *command):
        with (self.folder / "log").open("a") as log:
            return run_lineagraph(self.graph, *command, env=self.environment, stderr=log)

    def time(self, job, *commands):
        used = [self.run(*command) for command in commands]
        self.taken[job] = sum(each.seconds for each in used), max(each.gigabytes for each in used)


def warm_up(side):
    """What is done once for an installation: compiling Python and the kernels."""
    side.run("simulate", side.folder / "few", "--embryos", 6, "--controls", 6, "--cells", 40)
    side.run("load", "embryos", "--sheet", side.folder / "few" / "simulated.csv")
    for analysis in ("contacts", "distances", "defects", "transformations"):
        side.run("analyze", analysis)


def start(side, sheet):
    pd.read_csv(sheet, nrows=8).to_csv(few := sheet.with_name("few.csv"), index=False)
    side.run("load", "embryos", "--sheet", few)
    used = [side.run(*SMALL_QUERY) for _ in range(7)]
    side.taken["A command with one small query"] = sorted((each.seconds, each.gigabytes) for each in used)[3]


def screen(side, sheet):
    side.time("Loading the screen", ("load", "embryos", "--sheet", sheet))
    side.time("Backup", ("backup", backup := side.folder / "screen.backup"))
    for analysis in ("distances", "defects", "transformations"):
        side.time(f"analyze {analysis}", ("analyze", analysis))
    side.new_graph()
    side.time("Restore", ("restore", backup))


def epic(side, _):
    side.time("Loading EPIC", ("load", "embryos", "--sheet", DATA / "embryos" / "epic.csv"))


def genes(side, _):
    side.time("Loading Tintori with the genes, pathways and interactions", *ANNOTATION_LOADS)


def contacts(side, _):
    side.time("Loading li2019", ("load", "embryos", "--sheet", DATA / "embryos" / "li2019.csv"))
    side.time("analyze contacts on li2019", ("analyze", "contacts"))
    script = [sys.executable, "-c", CONTACT_CHANGES, side.graph]
    first, *later = map(float, subprocess.check_output(script, env=side.environment).split())
    side.taken["contact_changes, the first call in an open graph"] = first, None
    side.taken["contact_changes, for another embryo after it"] = min(later), None


PARTS = {part.__name__: part for part in (start, screen, epic, genes, contacts)}


def compare(scratch, sheet, parts, server):
    archive = subprocess.check_output(["git", "archive", RELEASE, "src"], cwd=Path(__file__).parents[1])
    subprocess.run(["tar", "-x"], input=archive, cwd=scratch, check=True)
    now = Side(scratch / "now", os.environ, server)
    then = Side(scratch / "then", os.environ | {"PYTHONPATH": str(scratch / "src")}, server)
    class_archive.provide()
    for side in (now, then):
        side.new_graph()
        warm_up(side)
    for part in parts:
        # A server that is still warming up counts against this version, which goes first.
        for side in (now, then):
            side.new_graph()
            PARTS[part](side, sheet)
        for job in list(now.taken):
            (ours, gigabytes), (theirs, _) = now.taken.pop(job), then.taken.pop(job)
            note = f"{ours:.3g} s against {theirs:.3g} s" + (f", in {gigabytes:.1f} GB" if gigabytes else "")
            report(job, ours / theirs, "x", note=note)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.since_release", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--scratch", type=Path, help="a folder that keeps the simulated screen between runs")
    parser.add_argument("--neo4j", action="store_true", help="needs `make neo4j`")
    arguments = parser.parse_args()
    with ExitStack() as stack:
        scratch, server = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="lineagraph-bench-"))), None
        sheet = screen_sheet((arguments.scratch or scratch).resolve())
        if arguments.neo4j:
            os.environ.update(NEO4J_USERNAME="neo4j", NEO4J_PASSWORD=secrets.token_hex(12))
            server = stack.enter_context(Neo4jServer(scratch / "neo4j", os.environ["NEO4J_PASSWORD"]))
            rows = pd.read_csv(sheet)
            rows[: len(rows) // 10].to_csv(sheet := sheet.with_name("tenth.csv"), index=False)
        compare(scratch, sheet, arguments.parts or PARTS, server)


if __name__ == "__main__":
    main()
