"""Each tracker's form of one simulated movie gives the same embryo, and a damaged one says what is wrong."""

import gzip
import importlib.util
import json
import random
import re
import shutil

import pytest

from lineagraph import InputError
from lineagraph.loaders.embryos import xml_elements
from lineagraph.loaders.embryos.discovery import jobs_from_path
from lineagraph.loaders.embryos.reader import read_embryos
from lineagraph.model import limits
from lineagraph.model.embryos import EmbryoOptions
from tests.support import trackers
from tests.support.embryos import (
    CYCLES,
    SPANS,
    cells_of,
    cycles_of,
    findings_of,
    nuclei_texts,
    read_one,
    write_table,
    write_tracks,
    write_zip,
)
from tests.support.trackers import Spot, worm, write_ctc, write_geff, write_trackmate

NAMED = dict(zip(SPANS, SPANS, strict=True))


def zipped(folder):
    return shutil.make_archive(folder, "zip", folder.parent, folder.name)


def in_a_store(folder, movie):
    write_geff(folder / "m.zarr" / "results" / "tracks", movie)
    return folder / "m.zarr"


WRITERS = {
    "xml": lambda folder, movie: write_trackmate(folder / "m.xml", movie),
    "trackmate tables": trackers.write_trackmate_tables,
    "mastodon tables": trackers.write_mastodon_tables,
    "spots with parents": lambda folder, movie: trackers.write_spot_table(folder / "m.csv", movie),
    "geff": lambda folder, movie: write_geff(folder / "m.geff", movie),
    "geff in zarr 3, zipped": lambda folder, movie: zipped(write_geff(folder / "m.geff", movie, 3)),
    "geff in a store": in_a_store,
}


def read_stated(path, **options):
    return read_one(path, **{"minutes_per_frame": None} | options)


def mothers_of(record):
    return {cell.name: record.cells[cell.mother].name for cell in record.cells if cell.mother is not None}


@pytest.mark.parametrize("form", WRITERS)
def test_links_give_the_tree(form, tmp_path):
    movie = worm()
    record = read_one(WRITERS[form](tmp_path, movie))
    assert cycles_of(record) == {movie.name(cell): cycle for cell, cycle in CYCLES.items()}
    assert mothers_of(record) == {movie.name(cell): movie.name(m) for cell, m in movie.mothers.items() if m}
    for key, spots in movie.cells.items():
        cell = cells_of(record)[movie.name(key)]
        assert (cell.path, cell.frames) == (None, [spot.frame for spot in spots])
        assert cell.x + cell.y + cell.z == pytest.approx([spot.xyz[axis] for axis in range(3) for spot in spots])
    assert not record.findings
    assert len(jobs_from_path(tmp_path, EmbryoOptions())[0]) == 1


@pytest.mark.parametrize("form", list(WRITERS)[:5])
def test_neither_the_order_of_rows_nor_the_direction_of_edges_matters(form, tmp_path):
    movie, chance = worm({"ABa": "left/one", "E": "gut", "C": "gut"}), random.Random(1)
    before = read_one(WRITERS[form](tmp_path, movie))
    chance.shuffle(movie.spots)
    chance.shuffle(movie.links)
    if form != "spots with parents":
        movie.links = [link[:: chance.choice((1, -1))] for link in movie.links]
    (again := tmp_path / "again").mkdir()
    assert read_one(WRITERS[form](again, movie)).cells == before.cells
    assert {"left_one", f"gut_{movie.name('E')}", f"gut_{movie.name('C')}"} < cells_of(before).keys()


def test_a_named_movie_is_the_embryo_that_its_table_gives(tmp_path):
    linked, named = (
        read_one(write_trackmate(tmp_path / "m.xml", worm(NAMED))),
        read_one(write_tracks(tmp_path / "m.csv")),
    )
    fields = ("name", "path", "birth", "birth_seen", "lifetime", "cycle", "outcome", "division_time", "times")
    for one, other in zip(linked.cells, named.cells, strict=True):
        assert [getattr(one, field) for field in fields] == [getattr(other, field) for field in fields]


@pytest.mark.parametrize(("unit", "interval"), [("sec", 90), ("s", 90), ("ms", 90_000), ("min", 1.5), ("h", 0.025)])
def test_a_stated_time_is_used_unless_the_user_gives_one(unit, interval, tmp_path):
    file = write_trackmate(tmp_path / "m.xml", worm(NAMED), time=unit, interval=interval)
    assert cycles_of(read_stated(file))["ABa"] == 15
    overruled = read_one(file, minutes_per_frame=2)
    assert (cycles_of(overruled)["ABa"], findings_of(overruled)) == (
        20,
        {("calibration", "its own frame of 1.5 minutes")},
    )


def test_imagejs_default_second_is_pointed_out(tmp_path):
    (finding,) = read_stated(write_trackmate(tmp_path / "m.xml", worm(), time="sec")).findings
    assert "is one second" in finding.detail


def test_trackmates_table_may_be_given_a_parent_column(tmp_path):
    file, parents = trackers.write_trackmate_tables(tmp_path, movie := worm()), {b: a for a, b in movie.links}
    expected, column = read_stated(file), ["PARENT_ID", "", "", "", *(parents.get(s.id, "") for s in movie.spots)]
    file.write_text("".join(f"{row},{add}\n" for row, add in zip(file.read_text().splitlines(), column, strict=True)))
    record = read_stated(file)
    assert (record.properties["format"], cycles_of(record)) == ("links", cycles_of(expected))
    assert record.cells[0].x == expected.cells[0].x


def test_a_label_is_one_in_any_encoding_of_its_accents(tmp_path):
    rows = [["\u00e9", "", 1], ["e\u0301\0", "", 2], ["a", "e\u0301", 3], ["b", "\u00e9", 3]]
    record = read_one(write_table(tmp_path / "m.csv", ["cell", "parent", "frame"], rows))
    assert mothers_of(record) == {"a": "\u00e9", "b": "\u00e9"}


@pytest.mark.parametrize("unit", ["frame", "", "tick"])
def test_a_time_is_never_guessed(unit, tmp_path):
    with pytest.raises(InputError, match="--minutes-per-frame"):
        read_stated(write_trackmate(tmp_path / "m.xml", worm(), time=unit))


def test_lengths_need_a_unit_or_a_calibration(tmp_path):
    movie, calibration = worm(NAMED), {"microns_per_pixel": 0.5, "microns_per_plane": 2}

    def first(unit, **options):
        cell = read_one(write_trackmate(tmp_path / "m.xml", movie, space=unit), **options).cells[0]
        return [track[0] for track in (cell.x, cell.z, cell.diameter) if track]

    x, _, z = movie.spots[0].xyz
    assert first("µm") == first("micron", **calibration) == pytest.approx([x, z, 5])
    assert first("mm") == pytest.approx([1000 * x, 1000 * z, 5000])
    assert first("pixel", **calibration) == pytest.approx([x / 2, 2 * z, 2.5])
    assert first("pixel") == first("inch", **calibration) == []
    for spot in movie.spots:
        spot.xyz = (*spot.xyz[:2], 0)
    assert first("pixel", microns_per_pixel=0.5) == pytest.approx([x / 2, 2.5])


def test_geff_axes_are_scaled_only_into_a_stated_unit(tmp_path):
    movie, axes = worm(NAMED), {"units": ("frame", "pixel"), "scales": (30, 0.25)}
    cell = read_stated(write_geff(tmp_path / "a.geff", movie, **axes, scaled_units=("second", "micrometer"))).cells[0]
    assert (cell.frames, cell.times, cell.x[0]) == ([1, 2], [0, 0.5], pytest.approx(movie.spots[0].xyz[0] / 4))
    with pytest.raises(InputError, match="--minutes-per-frame"):
        read_stated(write_geff(tmp_path / "b.geff", movie, **axes))


def test_what_trackmate_hides_is_left_out_and_counted(tmp_path):
    movie = worm().add("dust", range(3, 6))
    movie.spots += [Spot(901, 4, (1, 1, 1), "hidden", False), Spot(902, 4, (1, 1, 1)), Spot(903, 4, (2, 2, 2), "PB")]
    record = read_one(write_trackmate(tmp_path / "m.xml", movie, hidden=[movie.cells["dust"][0].id]))
    assert cells_of(record).keys() == {*map(movie.name, SPANS), "PB"}
    assert findings_of(record) == {("left out", "4 spots"), ("left out", "1 spot"), ("orphan", "PB")}


def test_curation_cuts_a_movie_before_its_late_divisions(tmp_path):
    record = read_one(write_trackmate(tmp_path / "m.xml", worm(NAMED)), curated_until=15)
    assert cycles_of(record) == {"ABa": 10, "ABp": 10}
    assert cells_of(record)["EMS"].outcome == "lost"


@pytest.mark.parametrize(
    ("old", "new", "is_scanned"),
    [
        ("", "", True),
        ('name="ABa"', 'name="Aß>a"', True),
        ('name="ABa"', 'name="A&amp;B"', False),
        ('name="ABa"', "name='ABa'", False),
        ("<AllTracks>", '<AllTracks><!-- <Edge SPOT_SOURCE_ID="1" SPOT_TARGET_ID="9" /> -->', False),
        (' VISIBILITY="1"', "", False),
        ("\n", "\r\n", True),
    ],
)
def test_the_scan_of_a_large_file_agrees_with_the_parser(old, new, is_scanned, tmp_path, monkeypatch):
    file = write_trackmate(tmp_path / "m.xml", worm(NAMED).add("late", [9, 10]).add("dust", [3, 4]), hidden=[1])
    file.write_bytes(file.read_bytes().replace(old.encode(), new.encode()))
    parsed = read_one(file)
    monkeypatch.setattr(xml_elements, "SCANNED_FROM_BYTES", 0)
    if is_scanned:
        monkeypatch.setattr(xml_elements, "_parse", None)
    assert read_one(file) == parsed


@pytest.mark.parametrize("scanned_from", [0, xml_elements.SCANNED_FROM_BYTES])
@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[: len(text) // 2], r"line \d+: is not valid XML.*cut short"),
        (lambda text: text.replace("<Log>", "<!DOCTYPE a><Log>"), "not valid XML"),
        (lambda text: text.replace("?>", '?><!DOCTYPE TrackMate [<!ENTITY a "b">]>'), "line 1: has a DOCTYPE"),
        (lambda text: text.replace('FRAME="1"', 'FRAME="one"', 1), "line 8: FRAME is 'one'"),
        (lambda text: text.replace('Spot ID="2"', 'Spot ID="1"'), "two spots the id 1"),
        (lambda text: "<a>" * 200, "nested deeper"),
        (lambda text: "<embryo><end index='9'/></embryo>", "holds no model"),
    ],
)
def test_damaged_xml_is_refused(damage, message, scanned_from, tmp_path, monkeypatch):
    monkeypatch.setattr(xml_elements, "SCANNED_FROM_BYTES", scanned_from)
    file = write_trackmate(tmp_path / "m.xml", worm())
    file.write_text(damage(file.read_text()))
    with pytest.raises(InputError, match=message):
        read_one(file)


def test_a_damaged_or_vast_geff_is_refused(tmp_path, monkeypatch):
    folder = write_geff(tmp_path / "m.geff", worm())
    with monkeypatch.context() as patch:
        patch.setattr(importlib.util, "find_spec", lambda name: None)
        with pytest.raises(InputError, match="pip install geff"):
            read_one(folder)
    (folder / "edges/ids/0.0").write_bytes(b"cut")
    with pytest.raises(InputError, match="not a readable GEFF"):
        read_one(folder)
    (folder / "edges/ids/0.0").unlink()
    with pytest.raises(InputError, match="lacks"):
        read_one(folder)
    array = folder / "nodes/ids/.zarray"
    array.write_text(json.dumps(json.loads(array.read_text()) | {"shape": [10**12]}))
    with pytest.raises(InputError, match="limit"):
        read_one(folder)


@pytest.mark.parametrize(
    ("write", "links"), [(WRITERS["trackmate tables"], "edges"), (WRITERS["mastodon tables"], "Link")]
)
def test_a_table_of_spots_needs_its_links(write, links, tmp_path):
    spots = write(tmp_path, worm())
    (beside,) = tmp_path.glob(f"*{links}.csv")
    assert [source.file for source in read_one(spots).sources] == [spots.name, beside.name]
    with pytest.raises(InputError, match="which is the one to load"):
        read_one(beside)
    beside.unlink()
    with pytest.raises(InputError, match="no table of their links"):
        read_one(spots)


def test_ctc_tracks_are_cells_and_a_lone_daughter_gives_no_cycle(tmp_path):
    movie = trackers.Tracked().add("a", [0, 1]).add("b", [2, 3], "a").add("c", [2, 3, 4], "a").add("b2", [6, 7], "b")
    movie.add("d", [8], "b2").add("e", [8], "b2").add("only", [5, 6], "c").add("f", [7], "only").add("g", [7], "only")
    record = read_one(write_ctc(tmp_path / "01_GT" / "TRA" / "man_track.txt", movie))
    assert (record.id, cycles_of(record), cells_of(record)["2"].frames) == ("01_GT", {}, [2, 3])
    assert findings_of(record) == {("lone daughter", "2"), ("lone daughter", "3")}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 0 5 0\n1 6 9 0\n", "line 2: lists the track 1 again"),
        ("1 0 5 0\n2 9 6 1\n", "line 2: has a track that ends in frame 6"),
        ("1 0 5 2\n2 6 9 1\n", "form a loop"),
        ("1 0 9000000000000 0\n", "limit of"),
        ("1 0 20 30\n2 0 21 31\n", "line 1: is no Cell Tracking Challenge table"),
        ("1 0 5 0\n2 6 9\n", "line 2: has 3 fields"),
    ],
)
def test_a_wrong_ctc_table_is_refused(text, message, tmp_path):
    (file := tmp_path / "res_track.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        read_one(file)


def by_cell(movie):
    number = {key: at for at, key in enumerate(movie.cells, 1)}
    return [(number[key], number.get(movie.mothers[key]), spots) for key, spots in movie.cells.items()]


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("cell mother frame", lambda cell, mother, spots: [[cell, mother or "NA", s.frame] for s in spots]),
        ("ID parent t", lambda cell, mother, spots: [[cell, mother or cell, s.frame] for s in spots]),
        ("id track_id parent t", lambda cell, mother, spots: [[s.id, cell, mother or 0, s.frame] for s in spots]),
        ("track_id parent_track_id t", lambda cell, m, spots: [[cell, float(m or "nan"), s.frame] for s in spots]),
        ("cell parent start end", lambda cell, mother, spots: [[cell, mother or "", spots[0].frame, spots[-1].frame]]),
        ("cell parent birth end", lambda cell, m, spots: [[cell, m or "root", spots[0].frame, spots[-1].frame + 1]]),
        ("cell parent birth_time lifetime", lambda cell, m, spots: [[cell, m or -2, spots[0].frame, len(spots)]]),
        ("cell parent time t", lambda cell, m, spots: [[cell, m or "", 90 * s.frame, s.frame] for s in spots]),
        ("track parent t label", lambda cell, m, spots: [[cell, m or "", s.frame, s.id % 7] for s in spots]),
        ("cell parent birth_min", lambda cell, mother, spots: [[cell, mother or -1, spots[0].frame]]),
        ("cell parent frame", lambda cell, mother, spots: [[cell, mother or -1, spots[0].frame]]),
    ],
)
def test_tables_of_cells_with_parents(header, rows, tmp_path):
    file = write_table(tmp_path / "m.csv", header.split(), [row for cell in by_cell(worm()) for row in rows(*cell)])
    assert cycles_of(read_one(file)) == {str(list(SPANS).index(cell) + 1): cycle for cell, cycle in CYCLES.items()}


@pytest.mark.parametrize(
    ("header", "rows", "message"),
    [
        ("frame x y z", [[1, 2, 3, 4], [2, 2, 3, 4]], "Positions alone give no lineage"),
        ("cell frame x", [[7, 1, 3], [7, 2, 3]], "need links"),
        ("id parent frame", [[1, "x", 1], [2, "y", 2]], "line 2: most values of its parent column"),
        ("id parent time", [[1, "", 0.5], [2, 1, 1.5]], "line 2: has the time 0.5, which is no whole frame"),
        ("id parent frame", [[1, "", 1], [2, "", 2]], "no linked or named spots"),
    ],
)
def test_a_table_that_gives_no_tree_is_refused(header, rows, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read_one(write_table(tmp_path / "m.csv", header.split(), rows))


def test_a_lifetime_ends_its_cell_or_is_reported(tmp_path):
    rows = [[1, "", 0, 2], [2, 1, 2, 1], [3, 1, 2, 9], [4, 2, 7, 4], [5, 2, 7, 4]]
    record = read_one(write_table(tmp_path / "m.csv", ["cell", "parent", "birth", "lifetime"], rows))
    assert (cycles_of(record), findings_of(record)) == ({}, {("gap", "2")})
    record = read_one(write_table(tmp_path / "m.csv", ["cell", "parent", "birth", "lifetime (h)"], rows))
    assert findings_of(record) == {("left out", "lifetime (h)")}


def test_zero_may_be_both_an_id_and_the_mark_of_a_root(tmp_path):
    rows = [[0, 0, 0, 2], [1, 0, 3, 6], [2, 0, 3, 6], [3, 0, 0, 6], [4, 0, 5, 6]]
    record = read_one(write_table(tmp_path / "m.csv", ["cell", "parent", "start", "end"], rows))
    assert mothers_of(record) == {"1": "0", "2": "0"}


def test_frames_that_may_be_times_are_reported(tmp_path):
    record = read_one(write_table(tmp_path / "m.csv", ["id", "parent", "time"], [[1, "", 0], [2, 1, 90], [3, 2, 180]]))
    assert findings_of(record) == {("calibration", "its frames")}


def test_trackmates_pixels_are_freed_of_the_images_voxel_size(tmp_path):
    image = '<ImageData pixelwidth="1.0" pixelheight="1.0" voxeldepth="4.0" /></TrackMate>'
    depths = []
    for space, options in (("micron", {}), ("pixel", {"microns_per_plane": 2})):
        file = write_trackmate(tmp_path / "m.xml", worm(), space=space)
        file.write_text(file.read_text().replace("</TrackMate>", image))
        depths.append(read_one(file, microns_per_pixel=1, **options).cells[-1].z[0])
    assert depths[0] == 2 * depths[1] != 0


def test_mastodons_headers_may_be_merged(tmp_path):
    file = trackers.write_mastodon_tables(tmp_path, worm())
    cells = read_one(file).cells
    file.write_text(file.read_text().replace("Spot position," * 3, "Spot position,,,"))
    assert read_one(file).cells == cells


def test_acetrees_xml_is_read_without_entities(tmp_path):
    (tmp_path / "m.xml").write_text('<!DOCTYPE embryo [<!ENTITY last "9">]><embryo><end index="&last;"/></embryo>')
    with pytest.raises(InputError, match="has a DOCTYPE"):
        read_one(write_tracks(tmp_path / "m.csv"))


def test_a_geff_folder_has_the_id_of_its_movie_and_yields_to_its_xml(tmp_path):
    assert read_one(write_geff(tmp_path / "m.geff", worm())).id == "m"
    xml = write_trackmate(tmp_path / "m.xml", worm())
    assert [job.path for job in jobs_from_path(tmp_path, EmbryoOptions())[0]] == [xml]


def newick(tmp_path, text, **options):
    (file := tmp_path / "m.nwk").write_text(text)
    return read_one(file, **options)


def test_newick_in_its_dialects(tmp_path):
    text = "[&R] (('it''s (a)':2,b_1 [note, 1]:3)m:4[&&NHX:S=x],\n(c,d:1e1):5)top:1;\n(e:1,f:1)\"other one\":2;"
    record = newick(tmp_path, text, minutes_per_frame=2)
    assert cycles_of(record) == {"m": 8, "c-up1": 10}
    births = {cell.name: cell.birth for cell in record.cells if cell.outcome == "lost"}
    assert births == {"it's (a)": 10, "b_1": 10, "c": 12, "d": 12, "e": 4, "f": 4}
    assert newick(tmp_path, "((d,c),(b,a));").cells == newick(tmp_path, "((a,b),(c,d));").cells


def test_newick_needs_a_unit_only_for_lengths(tmp_path):
    with pytest.raises(InputError, match="--minutes-per-frame 1"):
        newick(tmp_path, "(a:1,b:1)m:1;", minutes_per_frame=None)
    with pytest.raises(InputError, match="several units"):
        newick(tmp_path, "(a:1[&&NHX:unit=hour],b:1)m:1[&&NHX:unit=minute];")
    assert newick(tmp_path, "(a:1,b:1)m:2[&&NHX:unit=hour];", minutes_per_frame=7).cells[0].lifetime == 120
    assert mothers_of(newick(tmp_path, "(a,b)m;", minutes_per_frame=None)) == {"a": "m", "b": "m"}


def test_newick_of_any_depth_up_to_the_limit(tmp_path, monkeypatch):
    text = "(" * 3000 + "a:1" + "".join(f",b{n}:1):1" for n in range(3000)) + ";"
    assert len(cycles_of(newick(tmp_path, text))) == 2999
    monkeypatch.setattr(limits, "CELLS_PER_EMBRYO", 100)
    with pytest.raises(InputError, match="limit of 100 cells"):
        newick(tmp_path, text)


@pytest.mark.parametrize(
    "text", ["", "(a,b)", "((a,b);", "(a,b));", "(a,'b);", "(a,b[);", "(a:-1,b);", "(a:1:2,b);", "a(b);"]
)
def test_wrong_newick_is_refused(text, tmp_path):
    with pytest.raises(InputError, match="line 1"):
        newick(tmp_path, text)


def test_a_folder_tells_trackers_from_acetree(tmp_path):
    movie = worm()
    write_zip(tmp_path / "old.zip", nuclei_texts())
    (tmp_path / "old.xml").write_text('<embryo><nuclei file="old.zip"/></embryo>')
    (tmp_path / "new.xml.gz").write_bytes(gzip.compress(write_trackmate(tmp_path / "plain.xml", movie).read_bytes()))
    (tmp_path / "tree.nwk").write_text("(a,b)m;")
    write_ctc(tmp_path / "01_RES" / "res_track.txt", movie)
    trackers.write_trackmate_tables(tmp_path, movie)
    write_table(tmp_path / "movie_branches.csv", ["LABEL", "TRACK_ID", "N_SUCCESSORS"], [["a", 0, 2]])
    with pytest.raises(InputError, match="which is the one to load"):
        read_one(tmp_path / "movie_branches.csv")
    jobs, _ = jobs_from_path(tmp_path, EmbryoOptions(minutes_per_frame=1))
    found = {record.id: record.properties["format"] for job in jobs for record in read_embryos(job.path, job.options)}
    assert found == {
        "old": "nuclei",
        "new": "trackmate",
        "plain": "trackmate",
        "tree": "newick",
        "01_RES": "ctc",
        "movie_spots": "trackmate-csv",
    }


def test_starrynite_nuclei_without_names_go_by_their_links(tmp_path):
    texts = {name: re.sub(r", (AB|EMS|MS|P\d|E|C)[aplr]*, ", ", , ", text) for name, text in nuclei_texts().items()}
    record = read_one(write_zip(tmp_path / "raw.zip", texts))
    assert {cell.path for cell in record.cells} == {None} and len(record.cells) == len(SPANS)
    assert sorted(cycles_of(record).values()) == sorted(CYCLES.values()) and "Nuc1_1" in cells_of(record)
