"""A program opens a folder by a relative path, and moves to a directory that has another graph of that name."""

import pandas as pd
import pytest

import lineagraph
from lineagraph.graphdb.engines.folder import writing
from lineagraph.graphdb.writers import bulk
from tests.support.bulk import always_in_bulk
from tests.support.graphs import count, store_of


def state(folder):
    return {file: (file.stat().st_size, file.stat().st_mtime_ns) for file in (folder, *folder.rglob("*"))}


@pytest.fixture
def folders(new_folder, monkeypatch):
    ours, other = new_folder(), new_folder()
    monkeypatch.chdir(ours.parent)
    return ours, other


def test_a_large_write_and_its_undoing_stay_in_the_folder_that_was_opened(folders, monkeypatch):
    ours, other = folders
    always_in_bulk(monkeypatch.setattr)
    before = state(other)

    def parts(tx):
        bulk.create_nodes(tx, "Part", pd.DataFrame({"size": range(3)}))

    with lineagraph.open(ours.name) as graph:
        monkeypatch.chdir(other.parent)
        store_of(graph).write(parts)
        with pytest.raises(ZeroDivisionError):
            store_of(graph).write(lambda tx: (parts(tx), 1 / 0))
        assert count(graph, "(:Part)") == 3
    assert state(other) == before


def test_a_server_ends_in_the_folder_that_it_served(folders, monkeypatch):
    ours, other = folders
    with writing(other):
        before = state(other)
        with lineagraph.serve(ours.name, port=0):
            monkeypatch.chdir(other.parent)
        assert state(other) == before
    assert {file.name for file in ours.iterdir()} <= {"lock", "neo4j"}
