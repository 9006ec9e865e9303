"""What a command is told of the process that keeps it out of a folder."""

import getpass
import json
import os
import socket
import sys
import time

import filelock
import pytest

import lineagraph
from lineagraph import StoreError
from lineagraph.graphdb.engines.folder import reading, writing
from tests.support.commands import Cli


@pytest.fixture
def folder(new_folder):
    return new_folder()


def noted(folder, **changes):
    note = folder / "lock-holder"
    note.write_text(json.dumps(json.loads(note.read_text()) | changes))


def test_a_command_is_named_without_its_arguments(folder):
    start = time.time()
    with Cli(folder).start("query", "-p", "private=value", stdin=-1) as shell:
        while not (folder / "lock-holder").exists():
            assert shell.poll() is None
            time.sleep(0.05)
        (said,) = Cli(folder).error("info").splitlines()
        assert "private" not in said + (folder / "lock-holder").read_text()
        shell.kill()
    named = f"`lineagraph query` (process {shell.pid} of {getpass.getuser()} on {socket.gethostname()}, since "
    since = time.mktime(time.strptime(said.partition(named)[2][:19], "%Y-%m-%d %H:%M:%S"))
    assert start - 1 <= since <= time.time()
    assert "locked by another process" in said and "Wait for it to end" in said


def test_a_second_open_in_one_process_and_a_notebook_elsewhere(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "ipykernel", sys)
    monkeypatch.setenv("JPY_SESSION_NAME", "/home/someone/figure 2.ipynb")
    with writing(folder):
        with pytest.raises(StoreError, match=r"open already in this process: a notebook figure 2\.ipynb .* close\(\)"):
            lineagraph.open(folder)
        noted(folder, host="node17")
        with pytest.raises(
            StoreError, match=r"another process: a notebook figure 2\.ipynb .* on node17, .* its kernel"
        ):
            lineagraph.open(folder)
    assert not (folder / "lock-holder").exists()


def test_readers_are_named_and_not_the_writer_that_was_killed_before(folder):
    with writing(folder):
        noted(folder, program="`lineagraph load embryos`")
        left = (folder / "lock-holder").read_text()
    (folder / "lock-holder").write_text(left)
    with reading(folder):
        said = Cli(folder).error("info")
    assert "open read-only in" in said and f"process {os.getpid()} of" in said and "load embryos" not in said


def test_a_reader_is_told_of_the_writer(folder):
    with writing(folder):
        noted(folder, host="node17")
        with pytest.raises(StoreError, match=f"process {os.getpid()} of .* on node17"), reading(folder):
            pass


@pytest.mark.parametrize("note", ["Wait for that command to end.", '{"process": "x", "key": 3}', "[]"])
def test_a_holder_without_a_note_of_ours_is_still_named(folder, note):
    with filelock.FileLock(folder / "lock"):
        (folder / "lock-holder").write_text(note)
        assert f"process {os.getpid()} of" in Cli(folder).error("info")
