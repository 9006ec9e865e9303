"""The embedded engine's bulk path gives what Cypher gives, and is as whole. Its kills are in test_kills.py."""

import math
import shutil
import threading

import numpy as np
import pandas as pd
import pytest

import lineagraph
from lineagraph import StoreError
from lineagraph.graphdb.engines import embedded, java_bulk, undo
from lineagraph.graphdb.store import Store
from lineagraph.graphdb.writers import bulk, curated
from lineagraph.workflows.load import embryos
from tests.support.bulk import always_in_bulk
from tests.support.graphs import count, snapshot, store_of

GENES = pd.DataFrame({"id": ["a", "b", 'c";#:\x01é🧬'], "aliases": [["x", "y"], None, []], "rank": [2**40, 0, -1]})
EDGES = pd.DataFrame(
    {
        "start": pd.Categorical(["a", "b", "nowhere", "a", "b"]),
        "end": ["b", GENES["id"][2], "a", "a", None],
        "score": [0.1 + 0.2, math.nan, 1.0, 1e-300, math.inf],
        "whole": [1.0, 2.0, 3.0, 4.0, 5.0],
        "count": pd.array([1, None, 3, 4, 5], dtype="Int64"),
        "never": None,
        "sources": pd.Categorical.from_codes([0] * 5, pd.Index([("file",)], tupleize_cols=False)),
        "frames": [np.array([1.5, 2.0])] * 5,
    }
)


@pytest.fixture
def copies(monkeypatch):
    """Notes each undo copy that is made."""
    made, keep = [], undo.keep
    monkeypatch.setattr(undo, "keep", lambda folder: made.append(keep(folder)))
    return made


def write_genes(tx):
    bulk.create_nodes(tx, "Gene", GENES)
    bulk.create_nodes(tx, "Gene", [{"id": "d", "name": None, "note": '":null'}])
    bulk.create_edges(tx, "Gene", "INTERACTS_WITH", "Gene", EDGES)
    bulk.create_edges(tx, "Gene", "REGULATES", "Gene", [{"start": "d", "end": "a"}, {"start": "d", "end": "gone"}])
    bulk.create_edges(tx, "Gene", "LIGAND_OF", "Gene", [{"start": "a", "end": "d", "n": 1}, {"start": "b", "end": "d"}])
    longer_than_a_page = {"text": "é" * 40_000, "numbers": [1.1] * 7000}
    bulk.create_nodes(tx, "Pathway", [{"id": "long", **longer_than_a_page}])
    sizes = [{}, *({name: value} for name, value in longer_than_a_page.items()), {"numbers": [1.1] * 3900}]
    bulk.create_edges(tx, "Gene", "IN_PATHWAY", "Pathway", [{"start": "b", "end": "long", **each} for each in sizes])
    bulk.update_nodes(tx, "Gene", [{"id": "a", "name": "seen by the next statement"}])


def test_odd_values_are_stored_as_cypher_stores_them(new_folder, monkeypatch, copies):
    with Store(new_folder()) as store:
        store.write(write_genes)
        expected = snapshot(store)
        assert count(store, "()-[]->()") == 10 and not copies
    always_in_bulk(monkeypatch.setattr)
    with Store(folder := new_folder()) as store:
        store.write(write_genes)
        assert snapshot(store) == expected and len(copies) == 1
        assert count(store, "(:Gene {id: 'a'})<-[]-()") == 2
    assert not (folder / "undo").exists()


def test_many_edges_find_their_ends_by_id_to_the_same_effect(graph, new_folder, monkeypatch):
    with Store(new_folder()) as store:
        store.write(write_genes)
        expected = snapshot(store)
    monkeypatch.setattr(bulk, "_FEWEST_BY_ID", 1)
    store_of(graph).write(write_genes)
    assert snapshot(graph) == expected


def test_embryos_are_the_same_alone_together_and_in_bulk(new_folder, screens, monkeypatch, copies):
    def loaded():
        with lineagraph.open(new_folder()) as graph:
            rows = graph.load_embryos(sheet=screens[0])
            told = graph.history()[["action", "subject", "detail"]]
            assert set(graph.load_embryos(sheet=screens[0])["status"]) == {"unchanged"}
            return snapshot(graph), rows.to_numpy().tolist(), told.to_numpy().tolist()

    together = loaded()
    assert len(together[2]) == 8 and not copies
    with monkeypatch.context() as patch:
        patch.setattr(embryos, "GROUP_BYTES", 0)
        assert loaded() == together
    always_in_bulk(monkeypatch.setattr)
    assert loaded() == together and len(copies) == 1


@pytest.mark.parametrize("cause", [KeyboardInterrupt, StoreError])
def test_a_failed_write_leaves_nothing_and_the_graph_goes_on(cause, new_folder, monkeypatch, copies):
    def failing(tx):
        tx.write("Pathway", "MATCH (p:Pathway) SET p.name = 'changed before the copy'")
        write_genes(tx)
        if cause is StoreError:
            bulk.create_nodes(tx, "Gene", [{"id": "a"}])
        else:
            raise cause

    with Store(folder := new_folder()) as store:
        store.write(lambda tx: tx.write("Pathway", "CREATE (:Pathway {id: 'committed just before'})"))
        before = snapshot(store)
        always_in_bulk(monkeypatch.setattr)
        with pytest.raises(cause):
            store.write(failing)
        assert snapshot(store) == before and count(store, "(:Gene)") == 0 and len(copies) == 1
        store.write(write_genes)
        after = snapshot(store)
    with Store(folder) as store:
        assert snapshot(store) == after != before


def press_ctrl_c(monkeypatch, times):
    """In each of the next waits for the engine."""
    presses, wait = iter(range(times)), embedded.wait

    def interrupted(*arguments):
        if next(presses, None) is not None:
            raise KeyboardInterrupt
        return wait(*arguments)

    monkeypatch.setattr(embedded, "wait", interrupted)


def test_ctrl_c_again_and_again_does_not_stop_the_going_back(new_folder, monkeypatch):
    def impatient(tx):
        write_genes(tx)
        store.engine._thread.submit(busy.wait)
        press_ctrl_c(monkeypatch, 4)
        bulk.create_nodes(tx, "Gene", [{"id": "never"}])

    always_in_bulk(monkeypatch.setattr)
    with Store(folder := new_folder()) as store:
        busy = threading.Event()
        with pytest.raises(KeyboardInterrupt):
            store.write(impatient)
        busy.set()
        assert count(store, "(:Gene)") == 0
        store.write(lambda tx: tx.write("Gene", "CREATE (:Gene {id: 'later'})"))
    with Store(folder) as store:
        assert count(store, "(:Gene)") == count(store, "(:Gene {id: 'later'})") == 1


def test_ctrl_c_does_not_leave_the_loader_at_work_while_the_files_go_back(new_folder, monkeypatch):
    def interrupted(tx):
        bulk.create_nodes(tx, "Gene", GENES)
        press_ctrl_c(monkeypatch, 1)
        tx.read("RETURN 1")

    def noting_its_thread(method):
        return lambda self: threads.append(threading.current_thread()) or method(self)

    threads = []
    always_in_bulk(monkeypatch.setattr)
    monkeypatch.setattr(embedded, "_SECONDS_TO_STOP", 0)
    for name in ("stop_loading", "abandon"):
        monkeypatch.setattr(java_bulk.JavaBulk, name, noting_its_thread(getattr(java_bulk.JavaBulk, name)))
    with Store(new_folder()) as store:
        with pytest.raises(KeyboardInterrupt):
            store.write(interrupted)
        assert count(store, "(:Gene)") == 0 and threads == [threads[0]] * 2


def test_every_moment_of_a_kill_opens_as_the_graph_before(new_folder, tmp_path, monkeypatch, disk):
    def copied_midway(tx):
        write_genes(tx)
        shutil.copytree(folder, tmp_path / "midway")

    with Store(folder := new_folder()) as store:
        store.write(lambda tx: tx.write("Gene", "CREATE (:Gene {id: 'earlier'})"))
        before = snapshot(store)
        always_in_bulk(monkeypatch.setattr)
        store.write(copied_midway)
        after = snapshot(store)
        shutil.copytree(folder, tmp_path / "finished")
    shutil.copytree(tmp_path / "midway", tmp_path / "going back", ignore=shutil.ignore_patterns("neo4j"))
    shutil.copytree(tmp_path / "midway" / "undo", tmp_path / "finished" / "unfinished")
    archived = shutil.copytree(tmp_path / "midway", disk.folder / "midway")
    with disk.read_only(), Store(archived) as store:
        assert snapshot(store) == before
    for state, expected in (("midway", before), ("going back", before), ("finished", after)):
        with Store(tmp_path / state) as store:
            assert snapshot(store) == expected
            assert count(store, "(:Gene)") == (1 if expected is before else 5)
        assert {"undo", "unfinished"}.isdisjoint(each.name for each in (tmp_path / state).iterdir())


@pytest.mark.parametrize("room_for_the_copy", [False, True])
def test_a_full_disk(room_for_the_copy, new_folder, disk, monkeypatch):
    many = pd.DataFrame({"id": [f"g{number}" for number in range(5000)], "description": "x" * 1000})
    always_in_bulk(monkeypatch.setattr)
    with Store(folder := shutil.copytree(new_folder(), disk.folder / f"bulk-{room_for_the_copy}")) as store:
        store.write(write_genes)
        before = snapshot(store)
        disk.leave(2_000_000 + undo.size(folder) * room_for_the_copy)
        try:
            with pytest.raises(StoreError, match=r"No space left.*room for a copy"):
                store.write(lambda tx: bulk.create_nodes(tx, "Gene", many))
            assert snapshot(store) == before
        finally:
            disk.make_room()
        store.write(lambda tx: bulk.create_nodes(tx, "Gene", many))
    with Store(folder) as store:
        assert count(store, "(:Gene)") == 5004
    shutil.rmtree(folder)


def test_many_edges_are_withdrawn_in_parts(location, monkeypatch):
    def write(tx):
        bulk.create_nodes(tx, "Gene", [{"id": str(number)} for number in range(8)])
        rows = [{"start": "0", "end": str(end), "sources": ["mine" if end < 7 else "other"]} for end in range(8)]
        rows[5]["curators_remark"] = "kept"
        bulk.create_edges(tx, "Gene", "REGULATES", "Gene", rows)

    monkeypatch.setattr(curated, "_EDGES_AT_ONCE", 3)
    with Store(location) as store:
        store.write(write)
        always_in_bulk(monkeypatch.setattr)
        mine = "MATCH (:Gene)-[r:REGULATES]->() WHERE r.sources = ['mine']"
        assert store.write(lambda tx: curated.withdraw_edges(tx, "REGULATES", mine, {})) == 7
        assert count(store, "()-[:REGULATES]->()") == count(store, "()-[:RETIRED {curators_remark: 'kept'}]->()") == 1
