"""An embedded graph whose folder is damaged or read-only, or whose process forks."""

import os
import shutil
import subprocess
import sys

import pytest
import urllib3

import lineagraph
from lineagraph import StoreError
from tests.support.commands import Cli
from tests.support.exploring import explorer_process
from tests.support.graphs import count

FORKING = """
import os, sys, lineagraph

with lineagraph.open(sys.argv[1]) as graph:
    if os.fork() == 0:
        for use in (lambda: graph.query("RETURN 1"), lambda: lineagraph.open(sys.argv[1] + "-other")):
            try:
                use()
            except lineagraph.StoreError as error:
                print(error, flush=True)
        graph.close()
        os._exit(0)
    os.wait()
    print(graph.query("MATCH (c:Cell) RETURN count(c)").iloc[0, 0])
"""


@pytest.fixture(scope="module")
def states(new_folder, tmp_path_factory):
    """One graph as closed, as a killed process leaves it, and without the note of sizes that 0.1.0 did not write."""
    cells = "UNWIND range($first, $first + 299) AS n CREATE (:Cell {id: toString(n), x: range(1000, 1400)})"
    copies = tmp_path_factory.mktemp("states")
    with lineagraph.open(folder := new_folder()) as graph:
        graph.query(cells, {"first": 0}, write=True)
    with lineagraph.open(folder) as graph:
        graph.query(cells, {"first": 300}, write=True)
        shutil.copytree(folder, copies / "killed")
    shutil.copytree(folder, copies / "closed")
    shutil.copytree(folder, copies / "unnoted", ignore=shutil.ignore_patterns("sizes.json"))
    return copies


@pytest.mark.parametrize(
    ("state", "file", "size"),
    [
        ("closed", "Cell_0.*.bucket", 65536),
        ("closed", "Cell_0.*.bucket", None),
        ("closed", "Cell_0_*.umtidx", 0),
        ("closed", "schema.json", 900),
        ("killed", "Cell_0.*.bucket", 65536),
        ("unnoted", "Cell_0.*.bucket", 100_000),
        ("unnoted", "Cell_0.*.bucket", 0),
        ("unnoted", "Cell_0.*.bucket", None),
    ],
)
def test_a_cut_or_missing_file_is_refused_each_time(states, state, file, size, tmp_path):
    (damaged,) = (shutil.copytree(states / state, tmp_path / "graph") / "neo4j").glob(file)
    damaged.unlink() if size is None else os.truncate(damaged, size)
    for _ in range(2):
        said = Cli(tmp_path / "graph").error("query", "MATCH (c:Cell) RETURN count(c)")
        assert "is damaged" in said and file[:6] in said


@pytest.mark.parametrize("state", ["closed", "killed", "unnoted"])
def test_a_read_only_folder_can_be_queried(states, state, disk):
    folder = shutil.copytree(states / state, disk.folder / state)
    with disk.read_only(), lineagraph.open(folder) as graph:
        assert count(graph, "(c:Cell) WHERE c.x[0] = 1000") == 600 and count(graph, "(:Cell {id: '450'})") == 1
        assert graph.runs().empty and "Cell" in graph.info()["name"].tolist()
        with pytest.raises(StoreError, match=f"{state} is read-only"):
            graph.query("CREATE (:Cell)", write=True)
    with lineagraph.open(folder) as graph:
        assert count(graph, "(:Cell)") == 600


def test_a_forked_process_raises_and_leaves_the_graph_to_its_parent(states, tmp_path):
    folder = shutil.copytree(states / "closed", tmp_path / "graph")
    done = subprocess.run([sys.executable, "-c", FORKING, folder], capture_output=True, text=True, timeout=120)
    inherited, opened, cells = done.stdout.splitlines()
    assert "before a fork" in inherited and "'spawn'" in opened and cells == "600"


def test_a_read_only_folder_can_be_explored_but_not_with_write(new_folder, disk):
    folder = shutil.copytree(new_folder(), disk.folder / "graph")
    with disk.read_only():
        with explorer_process(folder) as (_, address):
            page = urllib3.request("GET", address)
        assert page.status == 200 and b"The graph is empty" in page.data
        with (
            pytest.raises(RuntimeError, match=r"is read-only\. Leave out --write"),
            explorer_process(folder, "--write"),
        ):
            pass
