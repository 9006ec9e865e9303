"""A command starts and imports only what it uses."""

import signal
import subprocess
import sys

import pytest

import lineagraph
from lineagraph.graphdb.engines import opening
from lineagraph.graphdb.engines.java_runtime import users_options
from lineagraph.model.jobs.job import Job
from tests.support.commands import Cli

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


INTERRUPTED = """
import signal, sys, threading
import jpype._core, lineagraph

def open_one(folder):
    with lineagraph.open(folder) as graph:
        print(graph.query("RETURN 1 AS n")["n"].item(), flush=True)

def halfway(finish=jpype._core.initializeResources):
    other.start()
    other.join(0.3)
    signal.raise_signal(signal.SIGINT)
    finish()

signal.signal(signal.SIGINT, signal.default_int_handler)
other, jpype._core.initializeResources = threading.Thread(target=open_one, args=[sys.argv[2]]), halfway
try:
    lineagraph.open(sys.argv[1])
except KeyboardInterrupt:
    other.join()
    open_one(sys.argv[1])
"""


def test_neither_ctrl_c_nor_a_second_thread_meets_a_half_started_runtime(new_folder):
    command = [sys.executable, "-c", INTERRUPTED, new_folder(), new_folder()]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.stdout.split(), done.stderr) == (["1", "1"], "")


def test_users_options_are_split_as_their_shell_would(monkeypatch):
    monkeypatch.setenv("LINEAGRAPH_JAVA_OPTIONS", r"-Xmx8g '-Da=b #c' -Dd=C:\e")
    assert users_options() == ["-Xmx8g", "-Da=b #c", "-Dd=C:e"]
    with monkeypatch.context() as changed:
        changed.setattr(sys, "platform", "win32")
        assert users_options()[-1] == r"-Dd=C:\e"
    monkeypatch.setenv("LINEAGRAPH_JAVA_OPTIONS", "'-Xmx8g")
    with pytest.raises(lineagraph.StoreError, match="LINEAGRAPH_JAVA_OPTIONS cannot be read: no closing quotation"):
        users_options()


def test_ctrl_c_waits_for_a_commands_imports_unless_it_is_pressed_again(tmp_path, monkeypatch, request):
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, usual))
    for presses in (1, 2):
        imported = []

        def load(job, presses=presses, imported=imported):
            for _ in range(presses):
                signal.raise_signal(signal.SIGINT)
            imported.append(job.name)

        monkeypatch.setattr(Job, "load", load)
        assert Cli(tmp_path)("query", "--list").exit_code == 130 and imported == ["query"] * (presses == 1)
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
