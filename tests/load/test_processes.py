"""Files that are parsed in other processes."""

import os
import subprocess
import sys

import psutil
import pytest

import lineagraph
from lineagraph import IncompleteLoad
from lineagraph.workflows import parallel
from lineagraph.workflows.load import embryos
from tests.support.graphs import snapshot

# It has no `if __name__ == "__main__"`, as users' scripts have none.
WAITING = """
import os, time
from lineagraph.workflows import parallel

parallel.SECONDS_WORTH_PROCESSES = -1
for process in parallel.map_in_processes(lambda _: os.getpid(), range(4)):
    if process != os.getpid():
        print(process, flush=True)
        time.sleep(60)
"""


@pytest.fixture(autouse=True)
def two_processes(monkeypatch):
    monkeypatch.setenv("LINEAGRAPH_THREADS", "2")


def test_a_load_has_the_same_embryos_errors_and_warnings(tmp_path, new_folder, monkeypatch, caplog):
    sheet = lineagraph.simulate(tmp_path, embryos=6, cells=30)
    *_, cut, empty = sorted((tmp_path / "embryos").glob("SIM*"))
    cut.write_text(cut.read_text().rstrip())
    empty.write_text("")

    def loaded():
        caplog.clear()
        with lineagraph.open(new_folder()) as graph:
            with pytest.raises(IncompleteLoad) as refusal:
                graph.load_embryos(sheet=sheet)
            return snapshot(graph), str(refusal.value), refusal.value.loaded.to_numpy().tolist(), caplog.messages

    here = loaded()
    assert "is empty" in here[1] and len(here[2]) == 5 and any("no line end" in each for each in here[3])
    pools, start = [], parallel._in_processes
    monkeypatch.setattr(parallel, "_in_processes", lambda *given: pools.append(given) or start(*given))
    monkeypatch.setattr(parallel, "SECONDS_WORTH_PROCESSES", -1)
    assert loaded() == here and len(pools) == 1


def test_little_work_starts_no_process():
    assert set(parallel.map_in_processes(lambda _: os.getpid(), range(100))) == {os.getpid()}


def test_the_work_goes_on_when_a_worker_is_killed(monkeypatch):
    here = os.getpid()
    monkeypatch.setattr(parallel, "SECONDS_WORTH_PROCESSES", -1)
    answers = parallel.map_in_processes(lambda task: task if os.getpid() == here or task < 4 else os._exit(9), range(8))
    assert list(answers) == list(range(8))


def test_ctrl_c_does_not_wait_for_the_next_group_of_files(tmp_path, new_folder, monkeypatch):
    def groups(jobs, most, given_up):
        flags.append(given_up)
        yield []
        yield from read_in_groups(jobs, most, given_up)

    def slowly(task):
        read.append(task)
        flags[0].wait(10)
        return task, []

    def interrupted(*_):
        raise KeyboardInterrupt

    flags, read, read_in_groups = [], [], embryos._read_in_groups
    monkeypatch.setattr(embryos, "_read_in_groups", groups)
    monkeypatch.setattr(embryos, "_read", slowly)
    monkeypatch.setattr(embryos._Batch, "load", interrupted)
    sheet = lineagraph.simulate(tmp_path, embryos=3, cells=30)
    with lineagraph.open(new_folder()) as graph, pytest.raises(KeyboardInterrupt):
        graph.load_embryos(sheet=sheet)
    assert len(read) == 1


def test_workers_do_not_outlive_a_killed_command(tmp_path):
    (script := tmp_path / "script.py").write_text(WAITING)
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        worker = psutil.Process(int(process.stdout.readline()))
        process.kill()
        process.communicate(timeout=30)  # which waits for all that hold its output
    assert not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE
