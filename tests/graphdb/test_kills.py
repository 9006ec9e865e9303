"""Commands killed at seeded random moments. LINEAGRAPH_TEST_KILLS sets the kills for each job and engine."""

import os
import random
import time
from dataclasses import dataclass

import pytest

import lineagraph
from tests.graphdb.lab import await_commits, sound_state, start_victim
from tests.support.graphs import snapshot

KILLS = range(int(os.environ.get("LINEAGRAPH_TEST_KILLS") or 1))
EMBRYOS = 8


@dataclass
class Reference:
    first: tuple
    second: tuple
    backup: object
    content: list


@pytest.fixture(scope="session")
def reference(screens, new_folder, tmp_path_factory):
    """What undisturbed loads and analyses of the two screens give."""
    folder, states = new_folder(), []
    backup = tmp_path_factory.mktemp("backup") / "second.backup"
    for sheet in screens:
        with lineagraph.open(folder) as graph:
            graph.load_embryos(sheet=sheet, replace=True)
            graph.analyze_distances()
            graph.backup(backup)
            content = snapshot(graph)
        states.append(sound_state(folder))
    return Reference(*states, backup, content)


@pytest.fixture(params=KILLS)
def kill(request, location):
    """Kills a command within or just after one of its transactions, and returns the commits that it reported."""
    rng = random.Random(request.node.name)

    def run_and_kill(*arguments, transactions):
        with start_victim(location, *arguments) as process:
            await_commits(process, commits := rng.randrange(transactions))
            assert process.stdout.readline() == "begin\n", process.stderr.read()
            time.sleep(rng.uniform(0, 0.15 if commits else 0.8))  # the first transaction is the slowest
            process.kill()
            return commits + process.stdout.read().count("committed\n")

    return run_and_kill


def prepare(location, sheet):
    with lineagraph.open(location) as graph:
        graph.load_embryos(sheet=sheet)
        graph.analyze_distances()


def test_a_killed_load(kill, cli, location, screens, reference):
    command = ("load", "embryos", "--sheet", screens[0])
    commits = kill(*command, transactions=EMBRYOS - 1)
    embryos, _ = sound_state(location)
    assert embryos.items() <= reference.first[0].items()
    assert len(embryos) in (commits, commits + 1)
    cli.rows(*command)
    assert sound_state(location)[0] == reference.first[0]


def test_a_killed_update(kill, cli, location, screens, reference):
    prepare(location, screens[0])
    command = ("load", "embryos", "--sheet", screens[1], "--replace")
    commits = kill(*command, transactions=EMBRYOS - 1)
    embryos, distances = sound_state(location)
    updated = embryos.items() & reference.second[0].items()
    assert len(embryos) == EMBRYOS and embryos.items() - updated <= reference.first[0].items()
    assert len(updated) in (commits, commits + 1)
    assert distances == reference.first[1]
    assert [run["stale"] for run in cli.rows("runs")] == [bool(updated)]
    cli.rows(*command)
    assert sound_state(location)[0] == reference.second[0]


def test_a_killed_analysis(kill, cli, location, screens, reference):
    prepare(location, screens[0])
    cli.rows("load", "embryos", "--sheet", screens[1], "--replace")
    committed = kill("analyze", "distances", transactions=1)
    assert sound_state(location)[1] in [reference.second[1], *([] if committed else [reference.first[1]])]
    cli.rows("analyze", "distances")
    assert sound_state(location) == reference.second


def test_a_killed_removal(kill, cli, location, screens, reference):
    prepare(location, screens[0])
    command = ("remove", *reference.first[0])
    commits = kill(*command, transactions=EMBRYOS - 1)
    embryos, _ = sound_state(location)
    assert embryos.items() <= reference.first[0].items()
    assert EMBRYOS - len(embryos) in (commits, commits + 1)
    if embryos:
        cli.rows(*command)
    assert sound_state(location) == ({}, [])


def test_a_killed_restore(kill, cli, location, reference):
    command = ("restore", reference.backup)
    kill(*command, transactions=12)
    shown = cli("query", "MATCH (e:Embryo) RETURN e.id")
    assert "SIM" not in shown.stdout or sound_state(location) == reference.second
    if "SIM" not in shown.stdout:
        cli.rows(*command)
    with lineagraph.open(location) as graph:
        assert snapshot(graph) == reference.content


@pytest.mark.parametrize("trial", KILLS)
def test_kills_on_the_bulk_path(trial, new_folder, screens, reference):
    """Each comes while the undo copy stands, or just after it is gone."""
    folder, rng = new_folder(), random.Random(trial)

    def kill(*command):
        with start_victim(folder, *command, in_bulk=True) as process:
            while not (folder / "undo").exists():
                assert process.poll() is None, process.stderr.read()
                time.sleep(0.002)
            time.sleep(rng.uniform(0, 0.6))
            process.kill()
            return "committed" in process.stdout.read()

    committed = kill("load", "embryos", "--sheet", screens[0])
    embryos, _ = sound_state(folder)
    assert embryos.items() <= reference.first[0].items() and (embryos or not committed)
    assert not (folder / "undo").exists()
    prepare(folder, screens[0])
    assert sound_state(folder) == reference.first
    kill("analyze", "distances")
    assert sound_state(folder) == reference.first


@pytest.mark.parametrize("trial", KILLS)
def test_a_kill_while_the_folder_is_created(trial, tmp_path, screens, loaded):
    with start_victim(folder := tmp_path / "graph", "load", "embryos", "--sheet", screens[0]) as process:
        while not (folder / "lock").exists() and process.poll() is None:
            time.sleep(0.01)
        time.sleep(random.Random(trial).uniform(0, 1.5))
        process.kill()
    with lineagraph.open(folder) as graph:
        graph.load_embryos(sheet=screens[0])
    assert sound_state(folder)[0] == loaded
