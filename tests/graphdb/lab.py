"""A small simulated lab, and ways to tell whether a graph holds only whole parts of it."""

import json
import subprocess
import sys
from pathlib import Path

import lineagraph
from tests.support.graphs import store_of

_CELLS = """
MATCH (e:Embryo) OPTIONAL MATCH (e)-[:HAS_CELL]->(c:Cell) OPTIONAL MATCH (c)-[:DIVIDES]->(:Division)-[p:PRODUCES]->()
WITH e, c, count(p) AS daughters ORDER BY c.id
RETURN e.id AS id, collect([c.name, coalesce(c.cycle, 0.0), coalesce(c.x, []), daughters]) AS cells
"""
_DISTANCES = "MATCH (a:Embryo)-[d:DISTANCE]->(b) RETURN a.id, b.id, d.branch_union, d.shared_cells"


def sound_state(location):
    """Each embryo's cells, and the distances, of a graph that must open and pass `check`."""
    with lineagraph.open(location) as graph:
        checked = graph.check()
        assert not checked["violations"].any(), checked
        embryos = {id: json.dumps(cells) for id, cells in store_of(graph).read(_CELLS).to_numpy()}
        return embryos, sorted(map(tuple, store_of(graph).read(_DISTANCES).round(6).to_numpy()))


def start_victim(location, *arguments, in_bulk=False):
    command = [sys.executable, "-m", "tests.graphdb.victim", *["--in-bulk"] * in_bulk, "--graph", location, *arguments]
    root = Path(__file__).parents[2]
    return subprocess.Popen(map(str, command), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, cwd=root)


def await_commits(process, count):
    for _ in range(count):
        assert "committed\n" in process.stdout, process.stderr.read()
