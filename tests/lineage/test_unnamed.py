"""Embryos with no names, or only some, beside named ones. The tests of one graph leave it as they found it."""

import logging
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest

from lineagraph import UsageError
from lineagraph.model.names import name_of, path_of
from tests.support.embryos import SPANS, track_rows, write_table, write_tracks
from tests.support.graphs import count

ODD = "=1+1 (it's [x], y:z;)"
# A label, its mother, its first and last frame, and its place. C has three daughters, and P1 has one.
COLONY = [
    ("C", "", 0, 2, 0, 0),
    ("E", "C", 3, 5, 0, 0),
    (ODD, "C", 3, 8, 2, 0),
    ("10", "C", 3, 8, 1, 2),
    ("11", "E", 6, 8, 0, 0),
    ("12", "E", 6, 8, -2, 0),
    ("P1", "", 0, 3, 90, 0),
    ("21", "P1", 4, 8, 90, 0),
]
# The worm of the other tests, in which an ancestor and the descendants of ABal have only labels.
LABELS = {"P1": "5", "ABala": "6", "ABalp": "7"}
CALIBRATION = {"minutes_per_frame": 1.5, "microns_per_pixel": 0.2, "microns_per_plane": 1.0}


def write_worm(path, labels):
    def mother(name):
        return labels.get(own, own) if (own := name_of(path_of(name)[:-1])) in SPANS else ""

    rows = [[labels.get(name, name), mother(name), *rest] for name, *rest in track_rows()]
    return write_table(path, ["cell", "parent", "frame", "x", "y", "z", "signal"], rows)


def load(graph, file, embryo, **more):
    row = {"file": str(file), "embryo": embryo, "dataset": "lab", "condition": "wild type", **CALIBRATION, **more}
    graph.load_embryos(sheet=pd.DataFrame([row]), replace=True)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("unnamed")


@pytest.fixture(scope="module")
def lab(module_graph, folder):
    rows = [
        [name, mother, t, 5 * x, 5 * y] for name, mother, first, last, x, y in COLONY for t in range(first, last + 1)
    ]
    file = write_table(folder / "colony.tsv", ["cell", "parent", "frame", "x", "y"], rows, "\t")
    load(module_graph, file, "colony", species="Escherichia coli")
    module_graph.analyze_contacts()
    with pytest.raises(UsageError, match=r"there are none in colony.*lineagraph name"):
        module_graph.analyze_distances()
    load(module_graph, write_tracks(folder / "named.csv"), "named")
    load(module_graph, write_worm(folder / "partly.csv", LABELS), "partly")
    module_graph.analyze_contacts()
    return module_graph


@contextmanager
def undone(graph, note):
    yield note
    graph.undo_note(*note["id"])


def tree_of(graph, embryo):
    cypher = (
        "MATCH (c:Cell {embryo: $e}) RETURN c AS cell, head([(c)<-[:PRODUCES]-()<-[:DIVIDES]-(m) | m.name]) AS mother"
    )
    rows = graph.query(cypher, {"e": embryo}).to_numpy()
    return {cell["name"]: cell | {"mother": mother if isinstance(mother, str) else None} for cell, mother in rows}


def only(tree, *properties):
    return {name: [cell.get(each) for each in properties] for name, cell in tree.items()}


def contacts_of(graph, embryo):
    cypher = "MATCH (a:Cell {embryo: $e})-[r:CONTACTS]->(b) RETURN a.name, b.name, r.frames, r.area"
    return {frozenset((a, b)): (frames, area) for a, b, frames, area in graph.query(cypher, {"e": embryo}).to_numpy()}


def excluded(graph, embryo):
    return {name for name, cell in tree_of(graph, embryo).items() if cell.get("excluded")}


def test_descent_follows_the_links(lab):
    assert dict(lab.embryos()[["embryo", "named"]].to_numpy()) == {"colony": False, "named": True, "partly": True}
    whole = lab.subtree("colony")
    assert dict(whole[["cell", "mother"]].fillna("").to_numpy()) == {name: mother for name, mother, *_ in COLONY}
    assert lab.subtree("colony", "E")["cell"].tolist() == ["E", "11", "12"]
    assert lab.ancestors("12", "colony")[["ancestor", "birth"]].to_numpy().tolist() == [["C", 0], ["E", 4.5]]
    assert lab.ancestors("C", "colony").empty
    joined = lab.common_ancestor("12", "11", "colony").iloc[0]
    assert joined.drop("generation").tolist() == ["E", 1, 1, 9]
    assert lab.common_ancestor("12", ODD, "colony")["ancestor"].item() == "C"
    assert lab.common_ancestor("12", "21", "colony").empty
    assert set(lab.cells_alive("colony", 5)["cell"]) == {"E", ODD, "10", "P1"}


def test_a_name_covers_its_unnamed_kin(lab):
    assert lab.subtree("partly", "ABal")["cell"].tolist() == ["ABal", "6", "7"]
    assert len(lab.subtree("partly")) == len(SPANS)
    assert set(lab.subtree("partly", "P1")["cell"]) | {"5"} == set(lab.subtree("partly", "5")["cell"])
    assert lab.ancestors("7", "partly")["ancestor"].tolist() == ["P0", "AB", "ABa", "ABal"]
    assert lab.ancestors("MS", "partly")["ancestor"].tolist() == ["5", "EMS"]
    assert lab.common_ancestor("MS", "C", "partly")["ancestor"].item() == "5"
    assert lab.common_ancestor("MS", "ABa", "partly")["ancestor"].item() == "P0"


def test_a_label_is_never_the_worms_cell(lab):
    assert lab.cell_across_embryos("C")["embryo"].tolist() == ["named", "partly"]
    with pytest.raises(UsageError, match="colony has no cell 'MS'"):
        lab.subtree("colony", "MS")
    with undone(lab, lab.add_note("large", embryo="colony", cell="C")) as note:
        assert note["about"].item() == "colony/C"
    legend = lab.plot_lineage("colony").legends[0]
    assert [text.get_text() for text in (legend.get_title(), *legend.texts)] == ["descends from", "C", "P1"]


@pytest.mark.parametrize(
    "call",
    [
        lambda graph: graph.aligned_subtrees("named", other_embryo="colony"),
        lambda graph: graph.explain_distance("colony", "named"),
        lambda graph: graph.contact_changes("colony"),
        lambda graph: graph.plot_pair("named", "colony"),
        lambda graph: graph.plot_lineage("named", against="colony"),
        lambda graph: graph.plot_sections(embryo="colony"),
        lambda graph: graph.analyze_defects(controls="colony"),
        lambda graph: graph.swap("colony", "E"),
        lambda graph: graph.export_cd(embryo="colony"),
    ],
)
def test_what_aligns_by_name_refuses_an_unnamed_embryo(lab, call):
    with pytest.raises(UsageError, match=r"colony has no Sulston names.*`lineagraph name`"):
        call(lab)


@pytest.mark.slow_on_neo4j
def test_an_analysis_says_once_whom_it_leaves_out_and_follows_their_names(lab, folder, caplog):
    def stale():
        return set(lab.runs().query("stale")["analysis"])

    numbers = {name: str(number) for number, name in enumerate(SPANS, 1)}
    load(lab, write_worm(folder / "later.csv", numbers), "later")
    lab.refresh()
    with caplog.at_level(logging.WARNING):
        caplog.clear()
        assert len(lab.analyze_distances()) == 1
    assert [line for line in caplog.messages if "Sulston" in line] == [
        "No Sulston names (left out): colony, later. `lineagraph name` names the cells of worm embryos."
    ]
    assert set(lab.canonical_contacts()["traced"]) <= {1, 2} and not stale()
    for labels, pairs in (({}, 3), (numbers, 1)):
        load(lab, write_worm(folder / "later.csv", labels), "later")
        assert stale() == {"contacts", "distances"}
        lab.refresh()
        assert count(lab, "(:Embryo)-[:DISTANCE]->()") == pairs
    assert lab.check()["violations"].sum() == 0
    lab.remove("later")
    lab.refresh()


def test_contacts(lab):
    colony = contacts_of(lab, "colony")
    assert colony[frozenset(("11", "12"))][0] == [6, 7, 8] and frozenset((ODD, "12")) not in colony
    assert not {"P1", "21"} & set().union(*colony)
    assert set(lab.embryo_neighbors("colony", "E")["neighbor"]) == {ODD, "10"}
    relabelled = {frozenset(LABELS.get(name, name) for name in pair) for pair in contacts_of(lab, "named")}
    assert set(contacts_of(lab, "partly")) == relabelled and any("6" in pair for pair in relabelled)
    support = lab.canonical_contacts(min_support=0)
    assert set(support.query("cell == 'ABala' or other == 'ABala'")["traced"]) == {1}
    touching = sum(7 in frames for frames, _ in colony.values())
    assert f"frame 7, with 5 cells and {touching} contacts" in lab.plot_embryo("colony").get_suptitle()


def test_an_exclusion_covers_the_linked_descendants(lab, folder):
    with undone(lab, lab.exclude("partly", "ABal")):
        assert excluded(lab, "partly") == {"ABal", "6", "7"}
    with undone(lab, lab.exclude("partly", "5")):
        assert excluded(lab, "partly") == set(lab.subtree("partly", "5")["cell"]) > {"5", "MSa"}
    with undone(lab, lab.exclude("colony", "E")) as note:
        assert note["cells"].item() == "E" and not lab.embryos()["excluded"].any()
        with pytest.raises(UsageError, match="already"):
            lab.exclude("colony", "E")
        with undone(lab, lab.exclude("colony")), undone(lab, lab.exclude("colony", "11")):
            load(lab, folder / "colony.tsv", "colony", species="Escherichia coli", minutes_per_frame=3)
        load(lab, folder / "colony.tsv", "colony", species="Escherichia coli")
        assert excluded(lab, "colony") == {"E", "11", "12"} and "'11'" not in lab.export_newick(embryo="colony")
    assert not excluded(lab, "colony") | excluded(lab, "partly")


@pytest.mark.parametrize("embryo", ["colony", "partly"])
def test_the_plot_has_each_cell_and_each_link(lab, embryo):
    forks, branches = lab.plot_lineage(embryo, color="cycle").axes[0].collections
    tree = tree_of(lab, embryo)
    spans = sorted([cell["birth"], cell["birth"] + cell["lifetime"]] for cell in tree.values())
    assert sorted(line[:, 1].tolist() for line in branches.get_segments()) == spans
    assert len(forks.get_segments()) == sum(cell["mother"] is not None for cell in tree.values())


@contextmanager
def loaded_back(graph, file, **options):
    embryo = graph.load_embryos(file, dataset="back", **options)["embryo"].item()
    yield tree_of(graph, embryo)
    graph.remove(embryo)


@pytest.mark.parametrize("embryo", ["colony", "partly"])
def test_newick_and_geff_load_back(lab, embryo, tmp_path):
    tree, species = tree_of(lab, embryo), {"species": "Escherichia coli"} if embryo == "colony" else {}
    for _ in range(2):  # the second time over its own file
        lab.export_newick(tmp_path / "back.nwk", embryo=embryo)
    with loaded_back(lab, tmp_path / "back.nwk", minutes_per_frame=1, **species) as back:
        assert only(back, "mother", "path", "lifetime", "cycle") == only(tree, "mother", "path", "lifetime", "cycle")
    lab.export_geff(tmp_path / "back.geff", embryo=embryo)
    with loaded_back(lab, tmp_path / "back.geff", **species) as back:
        assert only(back, "mother", "path", "cycle", "times", "x") == only(
            tree, "mother", "path", "cycle", "times", "x"
        )


@pytest.mark.parametrize("embryo", ["named", "partly"])
def test_a_cd_table_loads_back(lab, embryo, tmp_path, caplog):
    with caplog.at_level(logging.INFO, "lineagraph"):
        for _ in range(2):
            rows = lab.export_cd(tmp_path / "back.csv", embryo=embryo)
    options = "--minutes-per-frame 1.5 --microns-per-pixel 0.2 --microns-per-plane 1"
    assert caplog.messages[-1].endswith(options)
    assert ",".join(rows).startswith("cellTime,cell,time,none,global,local,blot,cross,z,x,y,size,gweight")
    assert rows.query("cell == 'AB'")[["cellTime", "x"]].to_numpy().tolist() == [["AB:1", 101], ["AB:2", 102]]
    kept = "path", "cycle", "frames", "x", "y", "z", "diameter", "signal"
    expected = {"Nuc" * name.isdigit() + name: cell for name, cell in only(tree_of(lab, embryo), *kept).items()}
    with loaded_back(lab, tmp_path / "back.csv", **CALIBRATION) as back:
        assert only(back, *kept) == expected
    with pytest.raises(UsageError, match="not an exported CD table"):
        lab.export_cd(write_tracks(tmp_path / "theirs.csv"), embryo=embryo)


def test_a_cd_table_keeps_uneven_times_and_microns_and_starts_at_frame_one(lab, tmp_path):
    rows = [[name, t - 1, t + np.sqrt(t).round(2), x / 7, y / 7, z] for name, t, x, y, z, _ in track_rows()]
    header = ["cell", "frame", "time (min)", "x (um)", "y (um)", "z (um)"]
    with loaded_back(lab, write_table(tmp_path / "uneven.csv", header, rows)) as tree:
        assert lab.export_cd(tmp_path / "back.csv", embryo="uneven")["time"].min() == 1
    with loaded_back(lab, tmp_path / "back.csv", microns_per_pixel=1, microns_per_plane=1) as back:
        assert only(back, "cycle", "times", "x", "z", "signal") == only(tree, "cycle", "times", "x", "z", "signal")


@pytest.mark.parametrize(
    ("damage", "repair", "rule"),
    [
        (
            "MATCH (d:Division {id: 'colony/P1'}), (c:Cell {id: 'colony/11'}) CREATE (d)-[:PRODUCES]->(c)",
            "MATCH (:Division {id: 'colony/P1'})-[r:PRODUCES]->(:Cell {id: 'colony/11'}) DELETE r",
            "divided cells have a division",
        ),
        (
            "MATCH (d:Division {id: 'colony/E'}), (c:Cell {id: 'colony/C'}) CREATE (d)-[:PRODUCES]->(c)",
            "MATCH ()-[r:PRODUCES]->(:Cell {id: 'colony/C'}) DELETE r",
            "divisions join mothers and daughters",
        ),
        (
            "MATCH (e:Embryo {id: 'colony'}) SET e.unnamed = null",
            "MATCH (e:Embryo {id: 'colony'}) SET e.unnamed = true",
            "embryos are whole",
        ),
    ],
)
def test_check_finds_damage_among_unnamed_cells(lab, damage, repair, rule):
    lab.query(damage, write=True)
    broken = lab.check().query("violations > 0")["invariant"].tolist()
    lab.query(repair, write=True)
    assert broken == [rule]
