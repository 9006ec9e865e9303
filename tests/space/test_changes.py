"""What the spatial results do when the graph changes. Each test has a graph of its own."""

import json
import shutil

import pandas as pd
import pytest

from lineagraph import UsageError
from lineagraph.workflows.space import contacts
from tests.space.screen import MUTANT, assert_current, expressing
from tests.support.graphs import count, snapshot
from tests.support.runs import stale

CALIBRATION = {"minutes_per_frame": 1.25, "microns_per_pixel": 0.1, "microns_per_plane": 1}
UNTRUSTED_WRITE = "MATCH (e:Embryo) SET e.batch = 'b', e.strain = e.condition + '!'"


@pytest.fixture
def screen(graph, sheet):
    graph.load_embryos(sheet=sheet)
    graph.analyze_reference()
    graph.analyze_contacts()
    graph.analyze_expression()
    return graph


@pytest.fixture
def load_copy(graph, sheet, tmp_path):
    """Loads one of the screen's embryos under a name, after a change to its table."""

    def load(name, change=lambda table: table, number=1, **options):
        change(pd.read_csv(sheet.parent / "embryos" / f"SIM00{number}.csv")).to_csv(
            tmp_path / f"{name}.csv", index=False
        )
        graph.load_embryos(tmp_path / f"{name}.csv", **CALIBRATION | options)

    return load


def shares(graph):
    found = graph.query("MATCH (r:Run {analysis: 'contacts'}) WHERE r.embryo IS NOT NULL RETURN r.embryo, r.id")
    return dict(found.to_numpy())


@pytest.mark.slow_on_neo4j
def test_results_are_outdated_only_by_what_they_read(screen, load_copy, monkeypatch):
    monkeypatch.setattr("lineagraph.analytics.space.prediction._TREES", 3)
    screen.analyze_positions(repeats=1)
    screen.analyze_positions(stage=40, seed=3, repeats=1)
    screen.analyze_reference(dataset="simulated", template="SIM002", last_stage=45)
    screen.analyze_expression(dataset="simulated", reference="dataset=simulated", floor=30)
    screen.query(UNTRUSTED_WRITE, write=True)
    load_copy("flat", lambda table: table[["cell", "time"]], condition="WT", dataset="simulated")
    load_copy("treated", lambda table: table[["cell", "time", "blot"]], condition="heat", dataset="simulated")
    screen.query("MATCH (e:Embryo {id: 'SIM001'})-[:REPORTS]->(g) CREATE (e)-[:REPORTS]->(g)", write=True)
    assert stale(screen) == set()

    # The reference gains a fit, but its cells stay where they were.
    load_copy("placed", condition="heat")
    assert stale(screen) >= {"reference", "contacts"}
    assert sorted(screen.refresh()["analysis"]) == ["contacts", "reference"]
    assert stale(screen) == set()

    screen.query("MATCH (c:Cell {id: 'SIM001/Ea'}) SET c.signal = [value IN c.signal | value + 9000]", write=True)
    assert {name.split()[0] for name in stale(screen)} == {"expression", "positions"}
    screen.query("MATCH (c:Cell {id: 'SIM004/Ea'}) SET c.x = [value IN c.x | value + 2]", write=True)
    assert stale(screen) >= {"reference", "reference dataset=simulated", "contacts"}
    screen.refresh()
    assert_current(screen, "reference", "contacts", "expression", "positions")


def test_a_sheets_own_reporter_group_survives(graph, sheet):
    pd.read_csv(sheet).assign(reporter_group="ours").to_csv(own := sheet.with_name("grouped.csv"), index=False)
    graph.load_embryos(sheet=own)
    graph.analyze_reference()
    graph.analyze_expression()
    assert count(graph, "(e:Embryo {reporter_group: 'ours'}) WHERE e.signal_floor > 0") == 4
    assert stale(graph) == set()
    graph.remove(run="expression")
    assert count(graph, "(e:Embryo {reporter_group: 'ours'}) WHERE e.signal_floor IS NULL") == 5


def test_a_misspelled_kind_of_evidence_changes_nothing(graph, load_copy):
    load_copy("one", condition="WT")
    graph.analyze_contacts()
    before = snapshot(graph)
    with pytest.raises(UsageError, match="one of inferred, measured"):
        graph.analyze_contacts(evidence="Measured")
    assert snapshot(graph) == before


@pytest.mark.parametrize("order", [1, -1])
def test_results_with_another_min_traced_leave_each_others_contacts_alone(graph, load_copy, caplog, order):
    def partly_traced(table):
        return table[~table["cell"].str.startswith("ABa") | (table["time"] < 40)]

    load_copy("a", partly_traced, dataset="A", condition="WT")
    load_copy("b", number=2, dataset="B", condition="WT")
    first, second = [{}, {"dataset": "A", "min_traced": 0.5}][::order]
    counted = graph.analyze_contacts(**first)["contacts"][0]
    stored = shares(graph)["a"]
    assert graph.analyze_contacts(**second)["contacts"][0] != counted
    assert "another --min-traced: a." in caplog.text
    assert (shares(graph)["a"], count(graph, "(:Cell {embryo: 'a'})-[:CONTACTS]->()")) == (stored, counted)
    graph.query(UNTRUSTED_WRITE, write=True)
    assert stale(graph) == set()

    before = shares(graph)
    load_copy("a", partly_traced, number=4, dataset="A", condition="WT")
    assert stale(graph) == {"contacts", "contacts dataset=A"}
    graph.refresh()
    assert stale(graph) == set()
    assert {embryo for embryo, run in shares(graph).items() if run != before[embryo]} == {"a"}

    refreshed = [graph.canonical_contacts(0, name) for name in ("default", "dataset=A")]
    for options, table in zip([{}, {"dataset": "A", "min_traced": 0.5}], refreshed, strict=True):
        graph.remove(run="contacts")
        graph.analyze_contacts(**options)
        pd.testing.assert_frame_equal(graph.canonical_contacts(0), table)


def test_shares_written_in_groups_are_whole_fresh_and_as_if_read_back(graph, engine, load_copy, monkeypatch):
    for number, name in enumerate("abcd", 1):
        load_copy(name, lambda table: table[table["time"] < 30], number, dataset="A", condition="WT")
    graph.exclude("a", "MS")
    monkeypatch.setattr("lineagraph.graphdb.results.runs._SHARES_IN_A_GROUP", 2)
    monkeypatch.setattr("lineagraph.graphdb.engines.embedded.is_worth_it", lambda folder, elements: True)

    def failing_at_the_last(min_traced, pulled, infer=contacts._infer):
        if pulled[0].embryo == "d":
            raise UsageError("no more")
        return infer(min_traced, pulled)

    with monkeypatch.context() as patch, pytest.raises(UsageError, match="no more"):
        patch.setattr(contacts, "_infer", failing_at_the_last)
        graph.analyze_contacts()
    kept = shares(graph)
    assert set(kept) == set("ab" if engine == "embedded" else "abc")
    assert set(graph.query("MATCH (:Cell)-[r:CONTACTS]->() RETURN DISTINCT r.run AS run")["run"]) == {*kept.values()}

    graph.remove(run="contacts")
    assert graph.analyze_contacts()["contacts"].sum() == count(graph, "(:Cell)-[:CONTACTS]->()") > 0
    recalled, written = graph.canonical_contacts(0), shares(graph)
    graph.query(UNTRUSTED_WRITE, write=True)
    assert stale(graph) == set()
    graph.analyze_contacts()
    assert shares(graph) == written
    pd.testing.assert_frame_equal(graph.canonical_contacts(0), recalled)


def test_a_share_that_no_result_uses_is_refreshed_by_itself(graph, load_copy):
    for name in "ab":
        load_copy(name, dataset="A", condition="WT")
    graph.analyze_contacts(dataset="A", min_traced=0.5)
    graph.query("MATCH (e:Embryo {id: 'b'}) SET e.dataset = 'B'", write=True)
    graph.query("MATCH (c:Cell {id: 'b/Ea'}) SET c.x = [value IN c.x | value + 2]", write=True)
    graph.refresh()
    assert stale(graph) == set()
    runs = graph.query("MATCH (r:Run) RETURN coalesce(r.embryo, r.result) AS name, r.parameters AS options")
    assert sorted(runs["name"]) == ["a", "b", "dataset=A"]
    assert {json.loads(options)["min_traced"] for options in runs["options"]} == {0.5}


def test_measured_contacts_are_counted_apart(graph, load_copy, tmp_path):
    load_copy("a", condition="WT")
    frame = graph.query("MATCH (c:Cell {id: 'a/EMS'}) RETURN c.frames[2] AS frame")["frame"].item()

    def measure(other):
        (tmp_path / "walls.csv").write_text(f"frame,cell_a,cell_b\n{frame},EMS,{other}\n")
        graph.load_contacts(tmp_path / "walls.csv", embryo="a")

    measure("P2")
    assert graph.analyze_contacts(evidence="measured")["contacts"].tolist() == [1]
    load_copy("b", condition="WT")
    graph.analyze_contacts()
    graph.query(UNTRUSTED_WRITE, write=True)
    assert stale(graph) == set()
    measure("ABa")
    assert stale(graph) == {"contacts evidence=measured"}
    graph.refresh()
    assert graph.cell_neighbors("EMS", result="evidence=measured")["neighbor"].tolist() == ["ABa"]


@pytest.mark.slow_on_neo4j
def test_curators_exclusions_are_honored(screen):
    def contacts(embryo):
        cypher = "MATCH (a:Cell {embryo: $embryo})-[r:CONTACTS]->(b) RETURN a.name, b.name, r.first_stage, r.area"
        return set(map(tuple, screen.query(cypher, {"embryo": embryo}).to_numpy()))

    def analyze():
        screen.analyze_reference(template="SIM004")
        screen.analyze_contacts()
        screen.analyze_expression()

    before = contacts("SIM001")
    notes = [screen.exclude("SIM002"), screen.exclude("SIM001", "E"), screen.exclude(MUTANT, "MS")]
    analyze()
    assert "SIM002" not in set(screen.alignments()["embryo"])
    cells = screen.reference_positions(28)
    assert cells["embryos"][cells["path"].str.startswith("101")].max() == 2
    assert cells["embryos"].max() == 3
    assert not screen.position_defects()["cell"].str.startswith("MS").any()
    assert contacts("SIM002") == set()
    # The other cells' contacts are as they were: none is made across the room of the excluded ones.
    assert contacts("SIM001") == {row for row in before if not any(n[0] == "E" and n != "EMS" for n in row[:2])}
    assert set(screen.cell_neighbors("E")["traced"]) == {2}
    assert expressing(screen, "gut-1").empty
    assert expressing(screen, "myo-0").empty
    legend = screen.plot_sections(embryo=MUTANT, axes=["L-R"]).legends[0]
    assert {"MS", "excluded"} & {text.get_text() for text in legend.texts} == {"excluded"}
    with pytest.raises(UsageError, match="excluded by a curator"):
        screen.plot_sections(embryo="SIM002")

    screen.undo_note(*pd.concat(notes)["id"])
    analyze()
    assert contacts("SIM001") == before
    assert not screen.check()["violations"].any()


@pytest.mark.slow_on_neo4j
def test_a_movie_that_ends_early_has_not_lost_the_contacts_that_come_later(screen, sheet):
    table = pd.read_csv(sheet.parent / "embryos" / "SIM001.csv")
    short = table[table.groupby("time")["cell"].transform("size") <= 28]
    short[short["time"] < short["time"].max() - 6].to_csv(file := sheet.parent / "short.csv", index=False)
    screen.load_embryos(file, **CALIBRATION)
    screen.analyze_contacts()
    own = screen.query(
        "MATCH (a:Cell {embryo: 'short'})-[r:CONTACTS]-(b) RETURN a.name AS a, b.name AS b, r.last_stage AS s"
    )
    usual = screen.canonical_contacts(0.9)
    later = usual[usual[["cell", "other"]].isin(set(own["a"])).all(axis=1) & (usual["first_stage"] >= own["s"].max())]
    lacking = set(map(frozenset, later[["cell", "other"]].to_numpy())) - set(map(frozenset, own[["a", "b"]].to_numpy()))
    assert lacking
    with pytest.raises(UsageError, match="no controls with inferred contacts"):
        screen.contact_changes("short")
    changes = screen.contact_changes("short", controls="simulated")
    assert lacking.isdisjoint(map(frozenset, changes[["cell", "other"]].to_numpy()))

    # The packed walls give what the edges give, and yield to an edit of those.
    changes = screen.contact_changes(MUTANT)
    gained = changes[changes["change"] == "gained"].iloc[0][["cell", "other"]].tolist()
    contact = "(a:Cell {embryo: $embryo})-[r:CONTACTS]->(b) WHERE a.name IN $pair AND b.name IN $pair"
    others = "MATCH (e:Embryo)-[w:HAS_WALLS]->() WHERE e.id <> $embryo DELETE w RETURN count(*)"
    assert screen.query(others, {"embryo": MUTANT}, write=True).iloc[0, 0] == 5
    pd.testing.assert_frame_equal(screen.contact_changes(MUTANT), changes)
    screen.query(f"MATCH {contact} DELETE r", {"embryo": MUTANT, "pair": gained}, write=True)
    assert gained not in screen.contact_changes(MUTANT)[["cell", "other"]].to_numpy().tolist()


@pytest.mark.slow_on_neo4j
def test_an_embryo_is_judged_by_the_controls_of_its_own_data_set(screen, sheet, caplog):
    """Another lab's embryos are so flattened that by the screen's controls all of them would be abnormal."""

    def load(number, condition, microns_per_plane=0.4):
        file = shutil.copy(sheet.parent / "embryos" / f"SIM00{number}.csv", sheet.parent / f"{condition}{number}.csv")
        calibration = {"minutes_per_frame": 1.25, "microns_per_pixel": 0.1, "microns_per_plane": microns_per_plane}
        screen.load_embryos(file, dataset="flat", condition=condition, curated_until=45, **calibration)

    def displaced():
        return screen.analyze_reference(template="SIM004").set_index("embryo")["displaced"]["mock1"]

    load(1, "mock")
    assert displaced() > 0
    assert "flat has under 3 controls" in caplog.text
    for number in (1, 2, 4):
        load(number, "WT")
    assert displaced() == 0
    screen.analyze_contacts()
    assert screen.contact_changes("mock1").empty
    assert len(screen.contact_changes("mock1", controls="simulated")) > 0
    load(1, "mock", microns_per_plane=1)
    screen.embryo_neighbors("mock1", "MS")
    assert "contacts of mock1 are stale" in caplog.text
