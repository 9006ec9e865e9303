import pandas as pd
import pytest

import lineagraph
from lineagraph.model.jobs.catalog import analyses_in_order
from tests.report.pages import sections
from tests.support.commands import Cli
from tests.support.embryos import write_tracks
from tests.support.graphs import count, snapshot

ANALYSES = set(analyses_in_order())


def test_every_analysis_is_run_and_has_a_panel(demo):
    with lineagraph.open(demo.copy()) as graph:
        runs = graph.runs()
    assert set(runs["analysis"]) == ANALYSES
    assert not runs["stale"].any()
    panels = sections(demo.report)
    assert {id for id, section in panels.items() if 'class="missing"' in section} <= {"findings", "notes", "claims"}
    for run in runs["id"].dropna():
        assert any(f"<code>{run}</code>" in section for section in panels.values()), run


def test_it_says_that_the_data_are_simulated_and_ends_with_the_report_and_the_explorer(demo):
    lines = demo.messages.splitlines()
    assert lines[0].startswith("All data in this demo are simulated")
    assert lines[-2].endswith("/demo-report.html") and lines[-1].endswith("/lineagraph.db explore`.")
    assert "Simulated data" in demo.report.read_text(encoding="utf-8")
    assert {file.name for file in demo.folder.iterdir()} == {"lineagraph.db", "demo-report.html"}


def test_what_was_planted_is_found(demo):
    found = {row["planted"]: row for row in demo.found}
    assert found["MS becomes E"]["transformation"] == "MS to E in 4 of 4"
    assert found["E becomes MS"]["transformation"] == "E to MS in 4 of 4"
    assert (found["ABa is slowed 1.3 times"]["focus"], found["ABa is slowed 1.3 times"]["defective"]) == ("ABa", 4)
    assert [planted for planted, row in found.items() if not row["affected"]] == ["nothing"]
    assert (found["nothing"]["defective"], found["nothing"]["transformation"]) == (0, None)


def test_a_second_run_doubles_nothing_and_keeps_notes(demo, tmp_path, monkeypatch):
    (temporary := tmp_path / "tmp").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(temporary))
    with lineagraph.open(demo.copy()) as graph:
        graph.add_note("Worth a look", embryo="SIM013")
        before = count(graph, "(n) WHERE NOT n:HistoryEntry"), count(graph, "()-->()")
        found = graph.demo(tmp_path / "again.html")
        assert (count(graph, "(n) WHERE NOT n:HistoryEntry"), count(graph, "()-->()")) == before
        assert graph.notes()["text"].tolist() == ["Worth a look"]
        assert not graph.runs()["stale"].any()
        assert not graph.check()["violations"].any()
    assert found["defective"].tolist() == [row["defective"] for row in demo.found]
    assert not list(temporary.iterdir())


@pytest.mark.parametrize("own", ["embryos", "nodes"])
def test_a_graph_with_other_data_is_refused_untouched(location, tmp_path, own):
    with lineagraph.open(location) as graph:
        if own == "embryos":
            graph.load_embryos(write_tracks(tmp_path / "mine.csv"), minutes_per_frame=1)
        else:
            graph.query("CREATE (:Antibody {name: 'mine'})", write=True)
        before = snapshot(graph)
    assert "lineagraph --graph new-demo.db demo" in Cli(location).error("demo", "-o", tmp_path / "demo.html")
    with lineagraph.open(location) as graph:
        assert snapshot(graph) == before
    assert not (tmp_path / "demo.html").exists()


def test_a_demo_graph_that_has_gained_other_data_is_refused(demo, tmp_path):
    with lineagraph.open(demo.copy()) as graph:
        graph.load_embryos(write_tracks(tmp_path / "mine.csv"), minutes_per_frame=1, dataset="simulated")
        with pytest.raises(lineagraph.UsageError, match=r"such as mine\.csv"):
            graph.demo(tmp_path / "demo.html")


def test_a_mammals_files_leave_every_result_fresh(demo):
    pairs = pd.DataFrame({"ligand": ["GLP-1", "HUB-1"], "receptor": ["LIG-2", "FATE-1"]})
    with lineagraph.open(demo.copy()) as graph:
        graph.load_ligands(pairs, species="human")
        graph.load_interactions(pairs.set_axis(["gene1", "gene2"], axis="columns"), species="human")
        graph.load_genes(pd.DataFrame({"id": ["1", "2"], "name": ["glp-1", "apx-1"]}), species="human")
        graph.load_pathways(pd.DataFrame({"gene": ["glp-1"], "pathway": ["GO:0007219"]}), species="human")
        assert graph.runs()["reason"].dropna().tolist() == []
        assert graph.clade_pathways(["muscle"])["pathway"].tolist() == ["muscle program"]
