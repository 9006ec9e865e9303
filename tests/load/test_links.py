"""What links and labels mean, whichever tracker wrote them."""

import random

import networkx as nx
import pytest

from lineagraph import InputError
from lineagraph.loaders.embryos.discovery import jobs_from_sheet
from lineagraph.model import limits
from lineagraph.model.embryos import EmbryoOptions
from lineagraph.model.names import path_of
from tests.support.embryos import CYCLES, SPANS, cells_of, cycles_of, findings_of, read_one, write_table, write_tracks
from tests.support.trackers import Tracked, growing, worm, write_trackmate

NAMED = dict(zip(SPANS, SPANS, strict=True))


@pytest.fixture
def read(tmp_path):
    return lambda movie, **options: read_one(write_trackmate(tmp_path / "m.xml", movie), **options)


def paths_of(record):
    return {cell.name for cell in record.cells if cell.path is not None}


def lost_cycles(movie, record):
    return {cell for cell in CYCLES if movie.name(cell) not in cycles_of(record)}


def test_three_daughters_give_no_cycles(read):
    movie = worm().add("third", range(13, 20), "ABa")
    record = read(movie)
    assert findings_of(record) == {("three daughters", movie.name("ABa"))}
    assert lost_cycles(movie, record) == {"ABa", "ABal", "ABar"}


def test_a_merge_keeps_the_nearer_link(read):
    movie = worm().add("far", range(1, 8))
    movie.cells["far"][-1].xyz = (900, 900, 900)
    movie.links.append((movie.cells["far"][-1].id, movie.cells["EMS"][4].id))
    record = read(movie)
    assert findings_of(record) == {("merge", movie.name("EMS")), ("merge", movie.name("far"))}
    assert lost_cycles(movie, record) == {"EMS"}
    assert cells_of(record)[movie.name("far")].frames == list(range(1, 8))


def test_a_gap_costs_a_cycle_only_where_it_hides_a_division(read):
    movie = worm(spans=SPANS | {"MSa": (30, 30), "MSp": (30, 30)})
    gone = movie.cells["ABa"][3].id
    movie.spots = [spot for spot in movie.spots if spot.id != gone]
    movie.links = [link for link in movie.links if gone not in link] + [(gone - 1, gone + 1)]
    record = read(movie)
    assert findings_of(record) == {("gap", movie.name("ABa")), ("gap", movie.name("MS"))}
    assert lost_cycles(movie, record) == {"MS"}


@pytest.mark.parametrize("seed", range(20))
def test_any_links_and_labels_leave_a_sound_tree_of_all_spots(seed, read):
    chance, movie = random.Random(seed), worm(NAMED)
    ids = [spot.id for spot in movie.spots]
    movie.links = chance.sample(movie.links, len(movie.links) - 2) + [tuple(chance.sample(ids, 2)) for _ in range(seed)]
    for spots in chance.sample(list(movie.cells.values()), seed // 2):
        label = chance.choice([*SPANS, "P0", "x"])
        for spot in spots:
            spot.label = label
    cells = read(movie).cells
    assert sorted(x for cell in cells for x in cell.x) == pytest.approx(sorted(spot.xyz[0] for spot in movie.spots))
    assert len({cell.name for cell in cells}) == len(cells)
    tree = nx.DiGraph((cell.mother, at) for at, cell in enumerate(cells) if cell.mother is not None)
    assert nx.is_branching(tree)
    at_path = {cell.path: at for at, cell in enumerate(cells) if cell.path is not None}
    assert len(at_path) == sum(cell.path is not None for cell in cells)
    for path, at in at_path.items():
        assert not path or at_path.get(path[:-1], cells[at].mother) == cells[at].mother
        for above, steps in (nx.shortest_path_length(tree, target=at) if at in tree else {}).items():
            assert cells[above].path in (None, path[: len(path) - steps])
    for at, cell in enumerate(cells):
        if cell.cycle is not None:
            assert cell.cycle == cell.frames[-1] + 1 - cell.frames[0]
            assert cells[cell.mother].frames[-1] + 1 == cell.frames[0]
            assert tree.out_degree(at) <= 2


def test_cells_are_the_runs_that_a_plain_walk_finds(read):
    movie = growing(1500)
    graph = nx.DiGraph(movie.links)
    graph.remove_edges_from([link for link in movie.links if graph.out_degree(link[0]) > 1])
    runs = {f"ID{min(run)}": len(run) for run in nx.weakly_connected_components(graph)}
    assert {cell.name: len(cell.frames) for cell in read(movie).cells} == runs


def test_findings_are_bounded(read):
    movie = worm()
    for number in range(limits.FINDINGS_OF_A_KIND + 7):
        movie.add(number, [5, 6])
    findings = read(movie).findings
    assert (len(findings), findings[-1].subject) == (limits.FINDINGS_OF_A_KIND + 1, "7 more")


@pytest.mark.parametrize(
    "labels",
    [
        {"AB": "AB", "P1": "CD", "ABa": "A", "ABp": "B", "EMS": "C", "P2": "D"},
        {"ABa": "C", "ABp": "D", "EMS": "E"},
        {"P1": "P1", "P2": "P2", "P3": "P3"},
        {"ABal": "Cap", "ABar": "Ear", "E": "Dad", "C": "Abd"},
    ],
)
def test_other_labels_are_not_taken_for_a_worms(labels, read):
    record = read(worm(labels))
    assert not paths_of(record)
    assert set(labels.values()) < cells_of(record).keys()
    assert not record.findings


def test_a_change_of_other_labels_parts_no_cell(read):
    movie = worm({"ABa": "P1"})
    for spot in movie.cells["ABa"][4:]:
        spot.label = "P2"
    assert len(read(movie).cells) == len(SPANS)


def test_a_few_plain_names_are_enough(read):
    spans = {name: span for name, span in SPANS.items() if name not in ("AB", "P1")}
    labels = {"ABa": "AB.a", "ABp": "AB.p", "EMS": "ems", "P2": "P2"}
    assert paths_of(read(worm(labels, spans))) == set(labels)
    assert paths_of(read(worm({"AB": "AB", "P1": "P1"}))) == {"AB", "P1"}


def test_daughters_may_keep_their_mothers_label(read):
    movie = worm({name: "AB" if name.startswith("AB") else "P1" for name in SPANS})
    movie.cells["ABa"][-1].label = "ABa"
    movie.cells["EMS"][3].label = "EMS"
    record = read(movie)
    assert paths_of(record) == {"AB", "P1", "ABa", "EMS"}
    assert movie.name("ABal") in cells_of(record)
    assert not record.findings


def test_a_change_of_name_shows_a_lone_daughter(read):
    record = read(worm(NAMED, {name: span for name, span in SPANS.items() if name != "C"}))
    assert (cycles_of(record), findings_of(record)) == (CYCLES, {("lone daughter", "P2")})


@pytest.mark.parametrize(
    ("wrong", "kind", "dropped"),
    [
        ({"E": "C", "C": "E"}, "name", {"E", "C"}),
        ({"ABal": "ABplp"}, "name", {"ABal"}),
        ({"MSp": "MSa"}, "name", {"MSa", "MSp"}),
    ],
)
def test_a_name_that_the_links_contradict_is_reported_and_gets_no_path(wrong, kind, dropped, read):
    record = read(worm(NAMED | wrong))
    assert paths_of(record) == SPANS.keys() - dropped
    assert [finding.kind for finding in record.findings] == [kind] * len(dropped)


def test_names_are_compared_across_unnamed_cells(read):
    assert paths_of(read(worm({"AB": "AB", "P1": "P1", "ABala": "ABala", "MS": "MS"}))) >= {"ABala", "MS"}
    assert not paths_of(read(worm({"ABal": "ABal", "ABpl": "MS"})))
    assert not paths_of(read(Tracked().add(1, [1, 2], label="EMS").add(2, [1, 2], label="EMS")))


def test_a_species_decides_about_names(read, tmp_path):
    record = read(worm(NAMED), species="Platynereis dumerilii")
    assert (paths_of(record), cycles_of(record)) == (set(), CYCLES)
    assert record.properties["species"] == "Platynereis dumerilii"
    assert paths_of(read(worm({"P1": "P1", "P2": "P2"}), species="worm")) == {"P1", "P2"}
    assert "species" not in read(worm()).properties
    with pytest.raises(InputError, match="looks like a slip"):
        read(worm(), species="C. elegnas")
    with pytest.raises(InputError, match="its species is 'mouse'"):
        read_one(write_tracks(tmp_path / "e.csv"), species="mouse")
    assert paths_of(read(worm(NAMED), species="C. briggsae")) == paths_of(read(worm(NAMED))) != set()
    assert read_one(tmp_path / "e.csv", species="P. pacificus").cells == read_one(tmp_path / "e.csv").cells
    sheet = write_table(tmp_path / "sheet.csv", ["file", "Species"], [["a.xml", "mouse"], ["b.xml", "NA"]])
    assert [job.options.species for job in jobs_from_sheet(sheet, EmbryoOptions(), ["species"])] == ["mouse", None]


def test_a_table_goes_by_its_links_unless_names_say_it_all(tmp_path):
    movie = worm()

    def read_with(names, **options):
        rows = [
            [names.get(key, key), spot.frame, names.get(movie.mothers[key], movie.mothers[key] or "")]
            for key, spots in movie.cells.items()
            for spot in spots
        ]
        return read_one(write_table(tmp_path / "m.csv", ["cell", "frame", "parent"], rows), **options)

    without = write_table(tmp_path / "n.csv", ["cell", "frame"], [[k, s.frame] for k in SPANS for s in movie.cells[k]])
    assert (read_with({}).cells, read_with({}).properties) == (read_one(without).cells, read_one(without).properties)
    assert not paths_of(read_with({}, species="mouse"))
    partly = read_with({"MS": "Nuc1"})
    assert (paths_of(partly), cycles_of(partly)["Nuc1"]) == (SPANS.keys() - {"MS"}, CYCLES["MS"])
    foreign = read_with({name: f"q{path_of(name)}" for name in SPANS if name not in ("AB", "C", "E")})
    assert (paths_of(foreign), len(cycles_of(foreign))) == (set(), len(CYCLES))
