"""A command starts and imports only what it uses."""

import subprocess
import sys

import pytest

import lineagraph
from lineagraph.graphdb.engines import opening

HEAVY = ["jinja2", "joblib", "matplotlib", "neo4j", "networkx", "numba", "pooch", "prompt_toolkit", "pydantic"]
HEAVY += ["requests", "scipy", "sklearn", "arcadedb_embedded", "openpyxl"]
COMMANDS = """
import sys
from lineagraph.cli import app
def run(*words):
    app(["--graph", sys.argv[1], *words], standalone_mode=False)
def note(*names):
    print("imported:", *sorted(set(names) & set(sys.modules)), file=sys.stderr)

import lineagraph.graphdb.engines.opening
note("pandas", "numpy", "jpype")
run("query", "--list")
run("query", "subtree", "--show")
note("jpype")
for words in (["query", "MATCH (n:Cell) RETURN n"], ["query", "findings"], ["info"], ["runs"], ["history"]):
    run(*words)
lineagraph.open(sys.argv[1]).close()
note("jpype", *sys.argv[2:])
"""


def test_usual_commands_import_no_library_that_they_do_not_use(new_folder):
    done = subprocess.run([sys.executable, "-c", COMMANDS, new_folder(), *HEAVY], capture_output=True, text=True)
    notes = [line for line in done.stderr.splitlines() if line.startswith("imported:")]
    assert notes == ["imported:", "imported:", "imported: jpype"], done.stderr


@pytest.fixture
def first_start(monkeypatch):
    """As in a new process. It has the starts of the runtime."""
    monkeypatch.setattr(opening, "is_started", lambda: False)
    start, starts = opening.start, []
    monkeypatch.setattr(opening, "start", lambda: starts.append(start()))
    return starts


def test_a_head_start_that_is_not_taken_up_frees_the_folder(new_folder, first_start):
    with pytest.raises(KeyboardInterrupt), opening.head_start(folder := new_folder(), create=False):
        raise KeyboardInterrupt
    assert first_start and not (folder / "neo4j" / "database.lck").exists()
    lineagraph.open(folder).close()


def test_a_served_folder_needs_no_runtime(new_folder, request):
    with lineagraph.serve(folder := new_folder(), port=0):
        starts = request.getfixturevalue("first_start")
        with lineagraph.open(folder) as graph:
            assert graph.query("RETURN 1 AS n")["n"].item() == 1 and not starts


def test_a_head_start_makes_no_folder_for_a_reader_and_no_runtime_for_a_server(tmp_path, first_start):
    with opening.head_start("bolt://127.0.0.1:7687", create=True):
        assert not first_start
    with opening.head_start(tmp_path / "new", create=False):
        assert first_start and not (tmp_path / "new").exists()
