"""`name` and `suspect_names` in a graph, on simulated movies."""

import shlex

import numpy as np
import pandas as pd
import pytest

import lineagraph
from lineagraph import UsageError
from lineagraph.model.names import path_of
from tests.support.commands import Cli
from tests.support.graphs import count
from tests.support.namings import AXES, disguised, simulated_movies, swapped, truth_of, write_movie


@pytest.fixture(scope="module")
def movies():
    return simulated_movies(6, cells=60)


@pytest.fixture(scope="module")
def controls(movies, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    for number, movie in enumerate(movies[2:]):
        write_movie(folder / f"wt{number}.csv", movie)
    return folder


@pytest.fixture(scope="module")
def lab(module_graph, controls):
    module_graph.load_embryos(controls, dataset="lab", condition="wild type")
    return module_graph


@pytest.fixture
def load(lab, tmp_path):
    def load(movie, embryo="new", **options):
        lab.load_embryos(write_movie(tmp_path / f"{embryo}.csv", movie), dataset="tracked", **options)
        return movie

    yield load
    if "tracked" in lab.embryos()["dataset"].tolist():
        lab.remove(dataset="tracked", force=True)


@pytest.fixture
def tracked(movies):
    return disguised(movies[0], np.random.default_rng(2), mirrored=True)


def names(graph, embryo="new"):
    """By label."""
    found = graph.query(
        "MATCH (c:Cell {embryo: $id})-[:INSTANCE_OF]->(k) WHERE k.name = c.name AND k.path = c.path "
        "AND c.id = $id + '/' + c.name RETURN coalesce(c.name_in_file, c.name) AS label, c.name AS name",
        {"id": embryo},
    )
    return dict(found.to_numpy())


def content(graph):
    found = graph.query(
        "MATCH (e:Embryo {id: 'new'})-[:HAS_CELL]->(c) RETURN c.id, properties(c), e.unnamed, e.cells_to_name, "
        "[(c)-[:DIVIDES]->(d) | d.id], [(c)<-[:PRODUCES]-(d) | d.id], size([(c)-[:INSTANCE_OF]->(k) | k]) ORDER BY c.id"
    )
    return found.to_json()


def label_of(movie, name):
    return movie["cell"][movie["path"] == path_of(name)].iloc[0]


def assert_sound(graph):
    assert graph.check()["violations"].sum() == 0


def test_names_are_given_kept_through_reloads_and_undone(lab, load, tracked):
    load(tracked)
    before, truth = content(lab), truth_of(tracked)
    assert lab.name(dry_run=True)["named"].tolist() == [len(truth)] and content(lab) == before
    row = lab.name().iloc[0]
    assert (row["named"], row["unnamed"], row["mirrored"], row["controls"]) == (len(truth), 0, True, 4)
    assert names(lab) == truth and lab.name().empty
    listed = lab.cell_namings()
    assert dict(listed[["label", "cell"]].to_numpy()) == truth and listed["confidence"].between(0.9, 1).all()
    assert "name" in lab.history("new")["action"].tolist()

    named = content(lab)
    load(tracked.assign(blot=1), replace=True), load(tracked, replace=True)
    assert content(lab) == named
    assert_sound(lab)

    lab.undo_note(row["note"])
    assert content(lab) == before


@pytest.mark.slow_on_neo4j
def test_names_go_with_their_nuclei_into_a_changed_file(lab, load, tracked, caplog):
    load(tracked), lab.name("new")
    lab.add_note("Watch this one", embryo="new", cell="MSa")
    labels = tracked["cell"].unique()
    others = dict(zip(labels, np.roll(labels, 1), strict=True))
    renumbered = tracked.assign(cell=tracked["cell"].map(others), parent=tracked["parent"].map(others))
    assert names_after(lab, load, renumbered.assign(x=renumbered["x"] + 0.3)) == truth_of(renumbered)
    assert count(lab, "(:Note {text: 'Watch this one'})-[:ABOUT]->(:Cell {name: 'MSa'})") == 1
    assert names_after(lab, load, tracked.assign(z=tracked["z"] * -2, frame=tracked["frame"] + 9)) == truth_of(tracked)

    early = tracked[tracked["frame"] < 20]
    assert names_after(lab, load, early) == truth_of(early) and "no longer has the nuclei" in caplog.text
    assert names_after(lab, load, tracked) == truth_of(tracked)

    kept = names_after(lab, load, relinked(tracked))
    assert kept == {label: name for label, name in truth_of(tracked).items() if not name.startswith(("Ea", "MSa"))}
    assert count(lab, f"(:Note)-[:ABOUT]->(:Cell {{name: '{label_of(tracked, 'MSa')}'}})") == 1
    assert_sound(lab)
    assert names_after(lab, load, tracked) == truth_of(tracked)
    assert count(lab, "(:Note {text: 'Watch this one'})-[:ABOUT]->(:Cell {name: 'MSa'})") == 1
    assert_sound(lab)


def relinked(movie):
    """Ea and MSa have each other's mothers."""
    mothers = {label_of(movie, cell): label_of(movie, mother) for cell, mother in (("Ea", "MS"), ("MSa", "E"))}
    return movie.assign(parent=movie["cell"].map(mothers).fillna(movie["parent"]))


def test_a_cell_that_is_linked_anew_has_one_mother(lab, load, tracked):
    load(tracked), load(relinked(tracked))
    mothers = "MATCH (m)-[:DIVIDES]->()-[:PRODUCES]->(:Cell {id: $id}) RETURN m.name AS name"
    found = lab.query(mothers, {"id": f"new/{label_of(tracked, 'Ea')}"})
    assert found["name"].tolist() == [label_of(tracked, "MS")]


@pytest.mark.slow_on_neo4j
def test_a_new_naming_takes_over_from_one_that_lost_its_cells(lab, load, tracked):
    load(tracked)
    first, swap = lab.name()["note"].item(), lab.swap("new", "Ea")["id"].item()
    another = disguised(tracked.drop(columns=["cell", "parent"]), np.random.default_rng(9))
    assert names_after(lab, load, another) == {}
    with pytest.raises(UsageError, match=f"note undo {swap}"):
        lab.name()
    lab.undo_note(swap), lab.name(), lab.undo_note(first)
    assert names(lab) == truth_of(another)


def names_after(graph, load, movie):
    load(movie, replace=True)
    return names(graph)


def test_other_corrections_build_on_the_names(lab, load, tracked):
    load(tracked)
    before, note = content(lab), lab.name()["note"].item()
    others = [lab.swap("new", "ABal")["id"].item(), lab.exclude("new", "MS")["id"].item()]
    corrected = content(lab)
    assert names(lab)[label_of(tracked, "ABalp")] == "ABarp"
    load(tracked.assign(blot=1), replace=True), load(tracked, replace=True)
    assert content(lab) == corrected
    with pytest.raises(UsageError, match=f"note undo {note} {others[0]} {others[1]}$"):
        lab.undo_note(note)
    lab.undo_note(note, *others)
    assert content(lab) == before


@pytest.mark.slow_on_neo4j
def test_a_files_own_names_are_kept_even_if_wrong(lab, load, movies, caplog):
    kept = [path_of(name) for name in ("ABa", "ABp", "EMS", "P2", "MSa")]
    movie = load(disguised(swapped(movies[0], path_of("MS"))[0], np.random.default_rng(3), keep=kept))
    lab.name()
    assert names(lab).items() >= {label_of(movie, name): name for name in ("MSa", "MSp", "MS", "Ea", "ABalp")}.items()
    assert "the daughters of MS keep their names" in caplog.text


@pytest.mark.slow_on_neo4j
def test_an_uncertain_division_is_listed_and_a_curator_settles_it(lab, load, tracked, caplog):
    sisters = tracked["path"].str.match(f"{path_of('MS')}.")
    tracked.loc[sisters, AXES] = tracked[sisters].groupby("frame")[AXES].transform("mean")
    load(tracked)
    first = lab.name().iloc[0]
    listed = lab.cell_namings("new").query("cell.isna()")
    assert set(listed["label"]) == set(tracked["cell"][sisters]) and set(listed["under"]) == {"MS"}
    assert listed["reason"].str.contains("either daughter").all() and "under MS" in caplog.text
    assert (first["unnamed"], first["uncertain_divisions"]) == (len(listed), 1)

    with pytest.raises(UsageError, match="do not allow both"):
        lab.name("new", given=[f"{label_of(tracked, 'MSa')}=Ea"])
    second = lab.name("new", given=[f"{label_of(tracked, 'MSa')}=MSa"]).iloc[0]
    assert names(lab)[label_of(tracked, "MSp")] == "MSp"
    with pytest.raises(UsageError, match="Undo them together"):
        lab.undo_note(first["note"])
    lab.undo_note(second["note"])
    assert len(names(lab)) == first["named"]


@pytest.mark.slow_on_neo4j
def test_a_label_that_is_another_cells_name_steps_aside(lab, load, tracked):
    polar = tracked[tracked["path"] == "00"].assign(cell="E", path="polar", x=lambda rows: rows["x"] + 5)
    load(pd.concat([tracked, polar]))
    before, note = content(lab), lab.name()["note"].item()
    assert names(lab) == truth_of(tracked) and count(lab, "(:Cell {id: 'new/E?', name_in_file: 'E'})") == 1
    lab.undo_note(note)
    assert content(lab) == before


@pytest.mark.slow_on_neo4j
def test_a_named_embryo_joins_the_analyses_and_its_cd_file_takes_the_names_over(lab, load, tracked, tmp_path):
    load(tracked)
    lab.analyze_distances()
    assert count(lab, "(:Embryo {id: 'new'})-[:DISTANCE]-()") == 0
    lab.name(), lab.swap("new", "Ea")
    assert lab.runs()["stale"].all()
    lab.refresh()
    assert count(lab, "(:Embryo {id: 'new'})-[:DISTANCE]-()") == 4

    cells = lab.subtree("new")
    lab.export_cd(file := tmp_path / "new.csv", force=True, embryo="new")
    loaded = lab.load_embryos(file, dataset="tracked", replace=True, microns_per_pixel=1, microns_per_plane=1)
    assert loaded[["embryo", "status"]].to_numpy().tolist() == [["new", "updated"]]
    pd.testing.assert_frame_equal(lab.subtree("new"), cells, atol=0.01)
    assert lab.notes("new")["status"].tolist() == ["now in the file"] * 2
    lab.remove(run="distances")


@pytest.mark.slow_on_neo4j
def test_what_cannot_be_named_is_said_and_left_as_it_is(lab, load, tracked, caplog):
    load(tracked, "fish", species="zebrafish"), load(tracked.drop(columns="z").assign(z=0.0), "flat")
    load(tracked.assign(**{axis: np.roll(tracked[axis], 7 * len(axis)) for axis in AXES}), "noise")
    for embryo, message in (("fish", "Not C. elegans"), ("flat", "No positions in three"), ("nose", "Did you mean")):
        with pytest.raises(UsageError, match=message):
            lab.name(embryo)
    found = lab.name()
    assert (
        found[["embryo", "named"]].to_numpy().tolist() == [["noise", 0]] and "do not lie as" in found["problem"].item()
    )
    load(tracked, "misled")
    assert lab.name("misled", given=[f"{label_of(tracked, 'ABa')}=P2"])["named"].item() == 0
    assert "fish" in caplog.text and lab.notes().empty and not names(lab, "noise")


def test_a_suspect_comes_with_the_swap_that_mends_it(lab, load, movies):
    assert lab.suspect_names().empty
    load(swapped(movies[0], path_of("ABp"), path_of("ABpl"))[0], "it's")
    found = lab.suspect_names("it's")
    assert found[["cell", "sister"]].to_numpy().tolist() == [["ABpra", "ABprp"], ["ABpl", "ABpr"]]
    assert (found["angle"] > 150).all() and (found["controls"] == 4).all()
    pd.testing.assert_frame_equal(found, lab.suspect_names())
    for command in found["mend"]:
        lab.swap(*shlex.split(command)[3:])
    assert lab.suspect_names(dataset="tracked").empty


@pytest.mark.slow_on_neo4j
def test_a_phenotype_is_no_suspect(lab, load, movies, caplog):
    caplog.set_level("INFO")
    for number in range(2):
        load(swapped(movies[number], path_of("ABp"))[0], f"mutant{number}", condition="spin-1 RNAi")
    assert lab.suspect_names().empty and lab.suspect_names("mutant1").empty
    assert "ABp divides another way in mutant0, mutant1" in caplog.text


def test_the_command_needs_controls_and_fails_where_it_names_nothing(controls, tracked, new_folder, tmp_path):
    cli = Cli(new_folder())
    with lineagraph.open(cli.location) as graph:
        graph.load_embryos(write_movie(tmp_path / "late.csv", tracked[tracked["frame"] > 30]))
        with pytest.raises(UsageError, match="no named control"):
            graph.name()
        graph.load_embryos(controls, condition="wild type")
    assert "starts with more than 8 cells" in cli.error("name", "late")
