"""Trackers' files in a graph: the real ones, and lineagraph's own exports loaded back."""

import pytest

from tests.support.embryos import SPANS, read_one, write_table, write_tracks
from tests.support.trackers import worm, write_trackmate

TREE = """
MATCH (c:Cell {embryo: $embryo}) OPTIONAL MATCH (m:Cell)-[:DIVIDES]->(:Division)-[:PRODUCES]->(c)
RETURN c.name AS name, c.path AS path, m.name AS mother, c.cycle AS cycle, c.frames AS frames, c.times AS times,
       c.x AS x, c.y AS y, c.z AS z, c.diameter AS diameter, c.signal AS signal
ORDER BY name
"""


@pytest.fixture(scope="module")
def engine():
    return "embedded"


def flawed(file):
    movie = worm().add("third", range(13, 20), "ABa").add("joining", range(1, 8))
    movie.cells["joining"][-1].xyz = (900, 900, 900)
    movie.links.append((movie.cells["joining"][-1].id, movie.cells["EMS"][4].id))
    return write_trackmate(file.with_suffix(".xml"), movie)


SOURCES = {
    "named": lambda file: write_tracks(file, SPANS | {"Nuc1": (5, 9), "ABal": (13, 26), "Eal": (29, 30)}),
    "births": lambda file: write_table(file, ["cell", "time"], [[name, span[0]] for name, span in SPANS.items()]),
    "partly": lambda file: write_trackmate(file.with_suffix(".xml"), worm({"AB": "AB", "EMS": "EMS", "C": "it's 1"})),
    "unnamed": flawed,
}


@pytest.mark.parametrize("source", SOURCES)
def test_exports_load_back_to_the_same_tree(source, module_graph, tmp_path):
    graph, calibration = module_graph, {"microns_per_pixel": 0.1, "microns_per_plane": 1}
    graph.load_embryos(SOURCES[source](tmp_path / f"{source}.csv"), minutes_per_frame=1.5, **calibration)
    graph.export_geff(tmp_path / f"{source}-graph.geff", embryo=source)
    for _ in range(2):  # the second must know the first as its own
        graph.export_newick(tmp_path / f"{source}-tree.nwk", embryo=source)
    graph.load_embryos(tmp_path / f"{source}-graph.geff")
    graph.load_embryos(tmp_path / f"{source}-tree.nwk", minutes_per_frame=1)
    own, geff, newick = (
        graph.query(TREE, {"embryo": source + end}).set_index("name") for end in ("", "-graph", "-tree")
    )
    assert own["cycle"].count() >= 3
    assert geff.to_csv() == own.to_csv()
    shape = ["path", "mother", "cycle"]
    assert newick[shape].to_csv() == own[shape].drop("Nuc1", errors="ignore").to_csv()


def test_the_real_folder_loads_whole_and_only_once(data, module_graph):
    loaded = module_graph.load_embryos(data / "trackers", minutes_per_frame=5).set_index("embryo")
    assert loaded["divisions"].to_dict() == {
        "Celegans-5pc-17timepoints": 4,
        "Ecoli_growth_on_agar_pad": 71,
        "Ecoli_growth_on_agar_pad_TMtoCTC": 47,
    }
    assert set(module_graph.load_embryos(data / "trackers", minutes_per_frame=5)["status"]) == {"unchanged"}


def test_the_real_files_have_their_counts(data):
    folder = data / "trackers"
    worms, xml, geff = (
        read_one(folder / name, minutes_per_frame=None)
        for name in (
            "Celegans-5pc-17timepoints.xml",
            "Ecoli_growth_on_agar_pad.xml",
            "Ecoli_growth_on_agar_pad.geff.zip",
        )
    )
    assert sum(len(cell.frames) for cell in worms.cells) == 87
    assert {cell.name for cell in worms.cells if cell.path is None} == {"PB1", "PB2"}
    assert sum(len(cell.frames) for cell in xml.cells) == 526
    assert sum(len(cell.frames) - (cell.mother is None) for cell in xml.cells) == 523
    assert (geff.id, geff.cells) == (xml.id, xml.cells)
    ctc = read_one(folder / "Ecoli_growth_on_agar_pad_TMtoCTC.txt")
    kinds = [finding.kind for finding in ctc.findings]
    assert (kinds.count("three daughters"), kinds.count("lone daughter")) == (1, 1)
    assert len(ctc.cells) == 99
