"""The explorer's view of a graph while its results are being checked."""

import threading
from contextlib import closing

import lineagraph
from lineagraph.explorer import access
from lineagraph.graphdb.transaction import UNCHECKED
from tests.support.commands import Cli


def test_a_slow_check_holds_up_no_page_and_a_result_is_stale_until_it_is_cleared(new_folder, tmp_path, monkeypatch):
    with lineagraph.open(folder := new_folder()) as graph:
        graph.load_embryos(sheet=lineagraph.simulate(tmp_path / "few", embryos=2, controls=2, cells=30, tracks=False))
        graph.analyze_distances()
    release, check = threading.Event(), access.checked_runs
    monkeypatch.setattr(access, "checked_runs", lambda store: (release.wait(), check(store)))
    monkeypatch.setattr(access, "_SECONDS_FOR_A_CHECK", 0)
    with closing(access.Access(str(folder), write=True)) as held:
        with held.connection() as store:
            store.write(lambda tx: tx.write("Cell", "MATCH (c:Cell {name: 'E'}) SET c.cycle = c.cycle"))
        try:
            assert held.snapshot().runs[["stale", "reason"]].to_numpy().tolist() == [[True, UNCHECKED]]
        finally:
            release.set()
        held._check.result()
        assert held.snapshot().runs["stale"].tolist() == [row["stale"] for row in Cli(folder).rows("runs")] == [False]
