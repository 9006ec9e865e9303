"""Verdicts on conditions, from files to queries and figures, on both engines."""

import numpy as np
import pandas as pd
import pytest

import lineagraph
from lineagraph import UsageError
from tests.space.screen import assert_current
from tests.support.commands import Cli
from tests.support.graphs import count
from tests.support.runs import stale
from tests.support.transcripts import assert_shown, examples

FATE = "fate-1 RNAi"  # MS becomes E, and lies half way to it


@pytest.fixture(scope="module")
def screen(module_graph, tmp_path_factory):
    """Six controls, four of a knock-down, and one of another, all of which report gut-1."""
    folder = tmp_path_factory.mktemp("conditions")
    module_graph.load_embryos(sheet=lineagraph.simulate(folder, embryos=11, controls=6, cells=70, reporter="gut-1"))
    module_graph.analyze_reference()
    module_graph.analyze_contacts()
    module_graph.analyze_reporters()
    return module_graph


def test_each_condition_has_a_verdict_on_each_measure(screen):
    verdicts = screen.change_verdicts().groupby("condition")
    assert verdicts["verdict"].agg(list).to_dict() == {FATE: ["changed"] * 4, "slow-2 RNAi": ["too few embryos"] * 4}
    (row,) = screen.change_verdicts(FATE, measure="reporter").itertuples()
    assert (row.reporter, row.embryos, row.controls, row.found, row.surest) == ("gut-1", 4, 6, 1, "gain in MS")
    with pytest.raises(UsageError, match="no result named 'other'"):
        screen.change_verdicts(result="other")


def test_the_cells_that_were_moved_are_the_ones_found(screen):
    cells, contacts = screen.cell_defects(), screen.contact_defects()
    assert set(cells["kind"]) == {"angle", "displaced"} and set(cells["condition"]) == {FATE}
    assert cells["cell"].str.startswith(("MS", "EMS")).all() and cells["q"].max() <= 0.05
    assert set(contacts["change"]) == {"gained", "lost"} and contacts["q"].max() <= 0.05
    assert (contacts["cell"].str.startswith("MS") | contacts["other"].str.startswith("MS")).mean() > 0.8
    edges = "(:Cell {embryo: 'SIM007'})-[:DEVIATES {kind: '%s'}]->()"
    assert count(screen, edges % "displaced") == len(screen.position_defects("SIM007")) > 0
    assert count(screen, edges % "angle") > 0


def test_divisions_have_their_axes_in_the_bodys_coordinates(screen):
    """The simulator mounts each embryo anyhow, and divides ABa from left to right."""
    found = screen.division_angles(cell="ABa")
    assert len(found) == 11 and (found["y"] > 0.6).all() and found["angle"].max() < 25
    stored = screen.query("MATCH (d:Division {id: 'SIM001/ABa'}) RETURN d.axis AS axis, d.angle AS angle").iloc[0]
    assert [*stored["axis"], stored["angle"]] == found.set_index("embryo").loc["SIM001", [*"xyz", "angle"]].tolist()
    assert np.linalg.norm(stored["axis"]) == pytest.approx(1, abs=0.002)
    every = screen.division_angles()
    for wanted in ({"cell": "ABa"}, {"embryo": "SIM002"}, {"embryo": "SIM002", "cell": "MS"}):
        own = every[(every[list(wanted)] == list(wanted.values())).all(axis=1)]
        assert len(own) > 0 and screen.division_angles(**wanted).equals(own.reset_index(drop=True))


def test_the_perturbed_gene_affects_the_reporter(screen, caplog):
    (call,) = screen.reporter_changes("gut-1", FATE).itertuples()
    assert (call.root, call.change, call.embryos) == ("MS", "gain", 4) and call.level > 10 * abs(call.control_level)
    edges = screen.query(
        "MATCH (a)-[r:AFFECTS_EXPRESSION]->(b) RETURN a.name, r.condition, r.root, r.change, r.q, b.name"
    )
    assert edges.to_numpy().tolist() == [["fate-1", FATE, "MS", "gain", call.q, "gut-1"]]
    with caplog.at_level("INFO", "lineagraph"):
        assert screen.reporter_changes("gut-1", "slow-2 RNAi").empty
    assert "Too few embryos to judge reporters: gut-1 under slow-2 RNAi (1 against 6)" in caplog.text
    with pytest.raises(UsageError, match="no reporter 'fate-1'"):
        screen.reporter_changes("fate-1")


def test_the_arrows_are_the_stored_offsets(screen):
    (arrows,) = (each for each in screen.plot_displacements(FATE).axes[0].collections if hasattr(each, "U"))
    stored = screen.query("MATCH (d:CellDefect {kind: 'displaced'}) RETURN d.dx, d.dy").to_numpy().tolist()
    assert len(arrows.U) > 1 and all([u, v] in stored for u, v in zip(arrows.U, arrows.V, strict=True))
    assert arrows.U.mean() > 2  # E lies behind MS
    assert screen.plot_displacements("SIM007", stage=4).get_suptitle().startswith("SIM007: 0 of")
    with pytest.raises(UsageError, match="too few embryos"):
        screen.plot_displacements("slow-2 RNAi")
    with pytest.raises(UsageError, match="no verdict on wild type"):
        screen.plot_displacements("wild type")


def test_the_mirrored_trees_show_the_gain(screen):
    above, below = screen.plot_reporter("gut-1", FATE, root="MS").axes[:2]
    assert "gain in MS" in [text.get_text() for text in below.texts]
    greens = [panel.collections[1].get_colors()[:, 1].max() for panel in (above, below)]
    assert greens[0] < 0.2 < 0.8 < greens[1]
    with pytest.raises(UsageError, match="No embryo but a control"):
        screen.plot_reporter("gut-1", "wild type")


@pytest.mark.slow_on_neo4j
def test_a_data_set_without_controls_is_undecided_until_some_are_named(screen, caplog):
    move = "MATCH (e:Embryo {condition: $condition}) SET e.dataset = $dataset"
    screen.query(move, {"condition": FATE, "dataset": "apart"}, write=True)
    try:
        with caplog.at_level("INFO", "lineagraph"):
            assert screen.analyze_reporters(dataset="apart").empty
        assert "Too few embryos to judge reporters: gut-1 under fate-1 RNAi (4 against 0)" in caplog.text
        assert screen.analyze_reporters(dataset="apart", controls=["simulated"])["root"].tolist() == ["MS"]
        screen.analyze_reference(controls=["simulated"])
        assert set(screen.cell_defects(result="controls=simulated")["dataset"]) == {"apart"}
    finally:
        screen.query(move, {"condition": FATE, "dataset": "simulated"}, write=True)
        for run in screen.runs().query("result != 'default'")["id"]:
            screen.remove(run=run)
        screen.refresh()


@pytest.mark.slow_on_neo4j
def test_verdicts_follow_the_conditions_and_the_cells(screen):
    assert stale(screen) == set()
    relabel = "MATCH (e:Embryo) WHERE e.id IN ['SIM007', 'SIM008', 'SIM009'] SET e.condition = $condition"
    screen.query(relabel, {"condition": "renamed"}, write=True)
    try:
        assert stale(screen) >= {"reference", "contacts", "reporters"}
        screen.refresh()
        assert set(screen.reporter_changes()["condition"]) == set(screen.cell_defects()["condition"]) == {"renamed"}
    finally:
        screen.query(relabel, {"condition": FATE}, write=True)
        screen.refresh()
    assert_current(screen, "reporters")
    assert not screen.check()["violations"].any()


def test_the_page_on_reporters_shows_what_is_printed(new_folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli = Cli(new_folder())
    for commands, shown in examples("reporters"):
        results = [cli(*arguments) for arguments in commands]
        assert [result.stderr for result in results if result.exit_code] == []
        assert_shown(shown, results)
    assert set(pd.read_csv("screen/simulated.csv")["reporter"]) == {"gut-1"}
