"""Notes on the samples of cell-type trees, and their exclusion."""

import pytest

import lineagraph
from lineagraph import UsageError
from tests.support.embryos import write_table
from tests.support.graphs import count, snapshot
from tests.support.runs import stale

ROWS = {"E": "110010", "gut": "110001", "skin": "001110", "a/b": "001100", "nerve": "011101", "eye": "011001"}


def load_matrix(graph, folder, rows=ROWS, **options):
    (path := folder / "m.fa").write_text("".join(f">{name}\n{states}\n" for name, states in rows.items()))
    graph.load_matrix(path, **options)


def load_peaks(graph, folder, end=900):
    """One cell type with two marks and two replicates."""
    rows = [[f"{mark}{rep}.bed", "K562", mark, rep] for mark in "ab" for rep in (1, 2)]
    for file, *_ in rows:
        (folder / file).write_text(f"chr1\t100\t{end}\nchr2\t50\t400\n")
    header = ["file", "cell_type", "mark", "replicate"]
    graph.load_peaks(sheet=write_table(folder / "peaks.csv", header, rows), collection="lab")


def excluded(graph):
    return set(graph.peak_sets().query("excluded")["peak_set"])


def leaves(graph):
    return set(graph.tree_branches("m nj")["sample"].dropna())


def test_an_excluded_sample_leaves_the_trees_outlasts_reloads_and_is_guarded(graph, tmp_path):
    load_matrix(graph, tmp_path)
    graph.analyze_tree(method="nj")
    graph.analyze_tree(method="nj", only=["E", "skin", "nerve", "eye"])
    graph.add_note("Shallow", sample="a/b")
    assert not stale(graph)
    graph.exclude("GUT", reason="Mislabeled")
    graph.exclude(sample="samples/a/b/m/1")
    assert len(stale(graph)) == 1
    graph.refresh()
    assert leaves(graph) == {"E", "skin", "nerve", "eye"}
    with pytest.raises(UsageError, match="Note 2 has made this exclusion already"):
        graph.exclude(sample="gut")

    def states():
        return graph.notes()[["about", "status"]].to_numpy().tolist()

    subjects = ["samples/a/b", "samples/gut", "samples/a/b/m/1"]
    load_matrix(graph, tmp_path, {name: row for name, row in ROWS.items() if name not in ("gut", "a/b")}, replace=True)
    assert states() == [[subject, "subject gone"] for subject in subjects]
    load_matrix(graph, tmp_path, ROWS | {"gut": "100001"})
    assert states() == [[subject, "current"] for subject in subjects]
    assert excluded(graph) == {"samples/gut/m/1", "samples/a/b/m/1"}
    assert graph.notes(sample="a/b")["id"].tolist() == [1, 3]

    graph.undo_note(3)
    graph.refresh()
    assert leaves(graph) == set(ROWS) - {"gut"}
    graph.remove(run="tree")
    with pytest.raises(UsageError, match=r"note 1 on samples/a/b.*note 2 on samples/gut"):
        graph.remove(peaks="m")
    graph.remove(peaks="m", force=True)
    assert graph.notes().empty and count(graph, "(:CellType)") == 0


@pytest.mark.parametrize("engine", ["embedded"])
def test_replicates_are_excluded_by_mark_and_kept_in_a_backup(graph, tmp_path):
    load_peaks(graph, tmp_path)
    graph.exclude("lab/K562/a/2")
    assert graph.exclude("K562(2)")["about"].tolist() == ["lab/K562/b/2"]
    graph.add_note("From another lab", sample="K562")
    load_peaks(graph, tmp_path, end=950)
    assert excluded(graph) == {"lab/K562/a/2", "lab/K562/b/2"}
    assert graph.notes(sample="K562(1)")["id"].tolist() == [3]

    graph.backup(tmp_path / "lab.backup")
    lineagraph.restore(tmp_path / "lab.backup", tmp_path / "restored")
    with lineagraph.open(tmp_path / "restored") as restored:
        assert snapshot(restored) == snapshot(graph)
        restored.undo_note(1)
        assert excluded(restored) == {"lab/K562/b/2"}

    graph.remove(peaks="lab/K562/a/1")
    with pytest.raises(UsageError, match="curators added to lab/K562/a/2"):
        graph.remove(peaks="a")
    graph.remove(peaks="a", force=True)
    assert graph.notes()["id"].tolist() == [2, 3]


@pytest.mark.parametrize("engine", ["embedded"])
def test_a_name_of_several_things_is_told_apart(graph, tmp_path, caplog):
    load_matrix(graph, tmp_path)
    cells = [[cell, frame, 9 * at, 1, 1] for at, cell in enumerate(("E", "MS")) for frame in (1, 2)]
    scales = {"minutes_per_frame": 1, "microns_per_pixel": 1, "microns_per_plane": 1}
    graph.load_embryos(write_table(tmp_path / "gut.csv", ["cell", "time", "x", "y", "z"], cells), **scales)
    assert graph.exclude("gut")["about"].item() == "gut" and not excluded(graph)
    assert "For the sample of that name, give --sample" in caplog.text
    assert graph.exclude(sample="gut")["about"].item() == "samples/gut"
    graph.undo_note(1)
    assert excluded(graph) == {"samples/gut/m/1"} and not graph.embryos()["excluded"].any()
    assert [graph.add_note("?", **{kind: "E"})["about"].item() for kind in ("cell", "sample")] == ["E", "samples/E"]

    load_matrix(graph, tmp_path, collection="other")
    for names, options, message in [
        (["skin"], {}, "Give one of other/skin.*samples/skin"),
        (["skim"], {}, "no embryo or sample 'skim'. Did you mean skin"),
        (["skin", "E"], {}, "no embryo 'skin'"),
        (["gut"], {"sample": "gut"}, "Say what to leave out"),
        ([], {}, "Say what to leave out"),
    ]:
        with pytest.raises(UsageError, match=message):
            graph.exclude(*names, **options)
    assert graph.exclude("other/skin")["about"].item() == "other/skin"


@pytest.mark.parametrize("engine", ["embedded"])
def test_a_tree_whose_options_name_an_excluded_sample_is_refreshed_without_it(graph, tmp_path):
    load_matrix(graph, tmp_path)
    graph.analyze_tree(method="nj", only=list(ROWS), exclude=["eye"], outgroup=["gut", "E"])
    graph.exclude("eye")
    graph.exclude("gut")
    graph.refresh()
    assert not stale(graph) and set(graph.tree_branches()["sample"].dropna()) == set(ROWS) - {"eye", "gut"}
    with pytest.raises(UsageError, match="excluded the outgroup"):
        graph.analyze_tree(method="nj", outgroup=["gut"])
