"""Commands and open graphs that are given a folder while `serve` has it."""

import gzip
import os
import shutil
import socket
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import neo4j
import pandas as pd
import pytest

import lineagraph
from lineagraph import StoreError
from lineagraph.graphdb import engines
from lineagraph.graphdb.engines import bolt
from lineagraph.graphdb.engines.keys import is_served, key_to
from lineagraph.graphdb.engines.server import reserving, serving
from lineagraph.graphdb.writers import bulk
from tests.support.commands import Cli
from tests.support.graphs import count, store_of

# It holds a folder and offers a port as a server does, but has no engine to wait for.
OFFERING = """
import json, sys
from pathlib import Path
from lineagraph.graphdb.engines.keys import Keeper

keeper = Keeper(folder := Path(sys.argv[1]))
(folder / "lock-holder").write_text(json.dumps({"key": str(keeper.file)}))
with keeper.offering(int(sys.argv[2]), True, "a secret"):
    print(flush=True)
    sys.stdin.read()
"""


@pytest.fixture(scope="module")
def original(new_folder, sheet):
    with lineagraph.open(folder := new_folder()) as graph:
        graph.load_embryos(sheet=sheet)
        graph.analyze_births()
    return folder


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "lab.db")


@pytest.fixture(scope="module")
def served(original, tmp_path_factory):
    """A folder that is served read-only."""
    folder = shutil.copytree(original, tmp_path_factory.mktemp("served") / "lab.db")
    with lineagraph.serve(folder, port=0, password="a test password"):
        yield folder


def test_reading_commands_answer_as_on_the_folder(served, original, tmp_path):
    for command in (["info"], ["runs"], ["check"], ["history"], ["query", "subtree", "-p", "embryo=SIM001"]):
        assert Cli(served).rows(*command) == Cli(original).rows(*command)
    shell = Cli(served)("query", "--format", "csv", input="MATCH (e:Embryo) RETURN count(e) AS n;\n")
    assert shell.stdout.split() == ["n", "3"]
    assert Cli(served).rows("backup", tmp_path / "one") == Cli(original).rows("backup", tmp_path / "two")
    assert f"{served} is not empty" in Cli(served).error("restore", tmp_path / "one")


def test_a_server_without_write_refuses_its_owners_writes_too(served, sheet):
    for command in (
        ["note", "exclude", "SIM001"],
        ["analyze", "distances"],
        ["load", "embryos", "--sheet", sheet, "--dry-run"],
        ["query", "--write", "CREATE (:Gene {id: 'new'})"],
    ):
        (said,) = Cli(served).error(*command).splitlines()
        assert str(served) in said and "`lineagraph serve --write`" in said and "bolt" not in said
    key = key_to(served)
    driver = neo4j.GraphDatabase.driver(f"bolt://127.0.0.1:{key.port}", auth=("owner", key.secret))
    with driver, pytest.raises(neo4j.exceptions.Forbidden):
        driver.execute_query("CREATE (:Gene {id: 'new'})")


def test_writing_commands_leave_what_they_would_on_the_folder(folder, original, sheet, tmp_path):
    def work(cli):
        cli.rows("remove", "SIM003")
        assert "dry run" in cli("load", "embryos", "--sheet", sheet, "--dry-run").stderr
        assert cli.rows("query", "MATCH (e:Embryo) RETURN count(e) AS n") == [{"n": 2}]
        cli.rows("load", "embryos", "--sheet", sheet)
        cli.rows("query", "--write", "MATCH (c:Cell {name: 'E'}) SET c.cycle = c.cycle + 1")
        said = cli.error("query", "--write", "UNWIND [1, 0] AS n CREATE (:Part {size: 1 / n})")
        stale = [(run["analysis"], run["stale"]) for run in cli.rows("runs")]
        return said, stale, cli.rows("analyze", "distances"), {row["name"]: row["count"] for row in cli.rows("info")}

    with lineagraph.serve(folder, port=0, write=True):
        through, key = work(Cli(folder)), key_to(folder)
        said = Cli(folder).error("query", "--write", f"LOAD CSV FROM '{sheet.as_uri()}' AS line RETURN line")
        Cli(folder).rows("backup", tmp_path / "backup")
        held = [file.read_bytes() for file in folder.rglob("*") if file.is_file() and file.stat().st_size < 2**20]
    assert through == work(Cli(shutil.copytree(original, tmp_path / "alone"))) and through[1] == [("births", True)]
    assert f"The server of {folder}" in said and "use the folder itself" in said
    assert not any(key.secret.encode() in each for each in (*held, gzip.decompress((tmp_path / "backup").read_bytes())))
    assert not key.file.exists() and not is_served(folder)


def test_results_are_checked_anew_only_once_another_client_has_written(folder):
    with lineagraph.serve(folder, port=0, write=True), lineagraph.open(folder) as graph:
        graph.add_note("seen", cell="E", author="curator")
        assert store_of(graph).count_writes() is not None
    with lineagraph.open(folder) as graph:
        assert store_of(graph).read("MATCH (m:Meta) RETURN m.seen IS NULL").iloc[0, 0]
    with lineagraph.serve(folder, port=0, write=True) as server, lineagraph.open(folder) as graph:
        assert not graph.runs()["stale"].any()
        with neo4j.GraphDatabase.driver(server.uri, auth=(server.user, server.password)) as driver:
            driver.execute_query("MATCH (c:Cell {name: 'E'}) SET c.cycle = c.cycle + 1")
    with lineagraph.open(folder) as graph:
        assert graph.runs()["stale"].all()


def test_another_clients_write_right_after_a_restore_is_noticed(original, new_folder, tmp_path):
    Cli(original).rows("backup", tmp_path / "backup")
    with lineagraph.serve(folder := new_folder(), port=0, write=True) as server:
        lineagraph.restore(tmp_path / "backup", folder)
        with neo4j.GraphDatabase.driver(server.uri, auth=(server.user, server.password)) as driver:
            driver.execute_query("MATCH (c:Cell {name: 'E'}) SET c.cycle = c.cycle + 1, c.doubted = true")
    with lineagraph.open(folder) as graph:
        assert graph.info().set_index("name").loc["Cell", "added"] == "doubted" and graph.runs()["stale"].all()


def test_a_key_that_was_cleared_away_is_named(served):
    (file := key_to(served).file).rename(aside := file.with_suffix(".aside"))
    try:
        said = Cli(served).error("info")
    finally:
        aside.rename(file)
    assert f"its key {file} is gone" in said and "Start it anew" in said


def test_the_key_is_private_and_not_the_password(served):
    key = key_to(served)
    assert stat.S_IMODE(key.file.stat().st_mode) == 0o600 and served not in key.file.parents
    assert len(key.secret) > 40 and b"a test password" not in key.file.read_bytes() and key.secret not in repr(key)


def test_a_copy_of_a_served_folder_is_a_graph_of_its_own(served, tmp_path):
    with lineagraph.open(shutil.copytree(served, tmp_path / "copy")) as copy, lineagraph.open(served) as graph:
        copy.query("CREATE (:Part)", write=True)
        assert (count(copy, "(:Part)"), count(graph, "(:Part)")) == (1, 0)
    (tmp_path / "link").symlink_to(served)
    assert is_served(tmp_path / "link")


def test_a_moved_folder_is_not_followed(served):
    served.rename(moved := served.with_name("moved.db"))
    try:
        said = Cli(moved).error("info")
    finally:
        moved.rename(served)
    assert f"It serves the graph as {served}" in said


def test_another_user_is_told_the_process_and_the_address(served, monkeypatch):
    port = key_to(served).port
    monkeypatch.setattr(os, "geteuid", lambda: served.stat().st_uid + 1)
    (said,) = Cli(served).error("info").splitlines()
    assert f"process {os.getpid()} of" in said and f"--graph bolt://127.0.0.1:{port} with its password" in said


def test_a_port_that_is_taken_while_the_server_starts_is_named(new_folder, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port, claim = taken.getsockname()[1], engines.server._claim
        monkeypatch.setattr(engines.server, "_claim", lambda wanted: wanted or claim(0))
        with pytest.raises(StoreError, match=f"on port {port}: .*(in use|listen)"):
            lineagraph.serve(new_folder(), port=port).__enter__()


def test_a_second_server_names_the_first(served):
    with pytest.raises(
        StoreError, match=f"process {os.getpid()} .* already, at bolt://127.0.0.1:{key_to(served).port}"
    ):
        lineagraph.serve(served).__enter__()


@pytest.mark.parametrize("fault", ["killed", "readable by others"])
def test_a_key_that_is_dead_or_not_private_is_never_followed(folder, fault):
    (folder / "lock").touch()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = [sys.executable, "-c", OFFERING, folder, str(listener.getsockname()[1])]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as offering:
            offering.stdout.readline()
            file = key_to(folder).file
            if fault == "killed":
                offering.kill()
                offering.wait()
            else:
                file.chmod(0o644)
            assert Cli(folder).rows("query", "MATCH (e:Embryo) RETURN count(e) AS n") == [{"n": 3}]
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert file.exists() == (fault != "killed")
    file.unlink(missing_ok=True)


def test_an_open_graph_goes_on_when_its_server_stops_or_restarts(folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    with ExitStack() as first, ExitStack() as second:
        first.enter_context(lineagraph.serve(folder, port=0))
        with lineagraph.open(folder.name) as graph:
            assert store_of(graph).is_on_server
            first.close()
            monkeypatch.chdir(folder)
            second.enter_context(lineagraph.serve(folder, port=0, write=True))
            graph.query("CREATE (:Part)", write=True)

            def cut_off(tx):
                tx.write("*", "CREATE (:Part)")
                second.close()
                tx.write("*", "CREATE (:Part)")

            with pytest.raises(StoreError, match=r"lab\.db .* stopped in the middle of this step"):
                store_of(graph).write(cut_off)
            assert count(graph, "(:Part)") == 1 and not store_of(graph).is_on_server
    with pytest.raises(StoreError, match="has been closed"):
        graph.info()


def test_a_command_waits_for_a_server_that_is_starting_or_stopping(folder):
    def engine():
        with lineagraph.open(folder) as graph:
            return store_of(graph).engine.name

    with ThreadPoolExecutor(1) as commands:
        with reserving(folder) as reserved:
            early = commands.submit(engine)
            with serving(reserved, 0, "a test password", write=False):
                assert early.result() == "ArcadeDB (served)"
            late = commands.submit(engine)
            with pytest.raises(TimeoutError):
                late.result(0.3)
        assert late.result() == "ArcadeDB (embedded)"


def test_a_write_past_the_limit_is_refused_whole(folder, monkeypatch):
    monkeypatch.setattr(bolt, "_LARGEST_SERVED_WRITE", 10)

    def in_parts(tx):
        for _ in range(2):
            tx.write("*", "UNWIND range(1, 6) AS n CREATE (:Part)")

    with lineagraph.serve(folder, port=0, write=True), lineagraph.open(folder) as graph:
        assert store_of(graph).engine.largest_write == 10
        for work in (in_parts, lambda tx: bulk.create_nodes(tx, "Part", pd.DataFrame({"size": range(11)}))):
            with pytest.raises(StoreError, match=r"up to 10 nodes and edges.*folder itself takes more"):
                store_of(graph).write(work)
        assert count(graph, "(:Part)") == 0
