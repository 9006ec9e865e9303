"""What a table says is read as it is meant, or refused with the cause. It is never dropped or averaged."""

import pytest

from lineagraph import InputError
from lineagraph.loaders.embryos.contacts import read_contacts
from lineagraph.loaders.embryos.discovery import jobs_from_path, jobs_from_sheet
from lineagraph.loaders.embryos.fates import read_fates
from lineagraph.loaders.embryos.reader import read_embryos
from lineagraph.model.embryos import EmbryoOptions
from lineagraph.model.names import name_of, path_of
from tests.support.embryos import CYCLES, SPANS, cells_of, cycles_of, read_one, track_rows, write_table, write_tracks

SCALE = {"microns_per_pixel": 0.5, "microns_per_plane": 2.0}
SIGHTINGS = [row[:2] for row in track_rows()]


@pytest.fixture
def table(tmp_path):
    return lambda header, rows, name="t.csv": write_table(tmp_path / name, header, rows)


def test_units_in_a_header_win_over_the_calibration(table):
    rows = [[name, 90 * frame, x, 1000 * y, z] for name, frame, x, y, z, _ in track_rows()]
    record = read_one(table(["Cell name", "Time (s)", "X [µm]", "y_nm", "Position Z"], rows), **SCALE)
    first = cells_of(record)["AB"]
    assert cycles_of(record) == {name: 1.5 * frames for name, frames in CYCLES.items()}
    assert (first.x, first.y, first.z) == ([101, 102], [200, 200], [1, 1])
    rows = [[name, frame, 2 * frame] for name, frame in SIGHTINGS]
    assert cycles_of(read_one(table(["cell", "frame", "time_min"], rows), minutes_per_frame=None))["ABa"] == 20
    with pytest.raises(InputError, match=r"'x \(inch\)' is not in"):
        read_one(table(["cell", "time", "x (inch)"], rows))
    with pytest.raises(InputError, match="line 2: is a row of units"):
        read_one(table(["cell", "time", "x"], [["", "(min)", "µm"], *rows]))


def test_units_and_summaries_in_a_table_of_times(table):
    header = ["Cells", "a (min)", "b [s]", "c (frames)", "Mean of WT", "S.D.", "N"]
    rows = [["AB", 4, 240, 2, 4, 0, 3], ["ABa", 16, 960, 8, 16, 0, 3], ["ABal", "n.d.", "?", "-", "", "", 0]]
    path = table(header, [*rows, ["Average", "#DIV/0!", 600, 5]], "DivTime.csv")
    records = read_embryos(path, EmbryoOptions(minutes_per_frame=2))
    assert {record.id: cycles_of(record) for record in records} == {id: {"ABa": 12} for id in "abc"}


def test_placeholders_are_no_measurements(table):
    header = ["cell", "time", "x", "y", "z", "size", "blot"]
    cell = read_one(table(header, [[*row, 3, 4, 5, -1, -1] for row in SIGHTINGS]), **SCALE).cells[0]
    assert (cell.x, cell.diameter, cell.signal, cell.signal_mean) == ([1.5, 1.5], None, None, None)
    rows = [["AB", 1, 0, 0, 0, 0, 0], ["AB", 2, 3, 4, 5, 8, 6], ["P1", 1, -1, 0, 5, 8, -1], ["P1", 2, 0, 0, 0, 8, 0]]
    padded, real = read_one(table(header, rows), **SCALE).cells
    assert (padded.x, padded.signal_mean, real.x, real.signal) == (None, 6, [-0.5, 0], [-1, 0])


@pytest.mark.parametrize("lost", ["Capppa", "ABprpppaaa"])
def test_a_lost_track_is_no_death(lost, tmp_path):
    spans = {lost[:-1]: (1, 10), lost: (11, 40), lost[:-1] + "p": (11, 90)}
    assert cells_of(read_one(write_tracks(tmp_path / "e.csv", spans)))[lost].outcome == "lost"


def test_founders_and_unnamed_nuclei_do_not_flood_the_findings(tmp_path):
    spans = {name: span for name, span in SPANS.items() if name not in ("AB", "P1")}
    record = read_one(write_tracks(tmp_path / "e.csv", spans | {f"Nuc{n}": (5, 9) for n in range(40)}))
    assert [(finding.kind, finding.detail[:11]) for finding in record.findings] == [("unnamed nucleus", "and 39 more")]


def test_a_parent_column_is_never_contradicted(table):
    rows = [[name, frame, name_of(path_of(name)[:-1])] for name, frame in SIGHTINGS]
    assert cycles_of(read_one(table(["cell", "frame", "Mother"], rows))) == CYCLES
    with pytest.raises(InputError, match="makes E a daughter of P2"):
        read_one(table(["cell", "frame", "Mother"], [[*row[:2], "P2" if row[0] == "E" else row[2]] for row in rows]))
    with pytest.raises(InputError, match="makes D a daughter of ABa"):
        read_one(table(["id", "name", "t", "parent id"], [[1, "ABa", 1, 0], [2, "D", 2, 1]]))


def test_another_animals_cells_are_refused(table):
    rows = [[name, frame] for name in ("AB", "CD", "2d", "2D", "3q") for frame in (1, 2)]
    with pytest.raises(InputError, match="another organism"):
        read_one(table(["cell", "frame"], rows))


@pytest.mark.parametrize(("column", "shift"), [("Genotype", 100), ("laser", 0)])
def test_a_further_dimension_of_tracks_is_refused_by_name(column, shift, table):
    rows = [[name, frame + shift * level, level] for level in (0, 1) for name, frame in SIGHTINGS]
    with pytest.raises(InputError, match=f"by its {column} column"):
        read_one(table(["cell", "time", column], rows))
    per_cell = [[name, frame, name[:2]] for name, frame in SIGHTINGS]
    assert cycles_of(read_one(table(["cell", "time", column], per_cell))) == CYCLES


def test_a_further_dimension_of_other_tables_is_refused_by_name(table):
    with pytest.raises(InputError, match="by its dose column"):
        read_one(
            table(["cell", "dose", "one"], [["AB", 1, 3], ["AB", 2, 4], ["P1", 1, 5], ["P1", 2, 5]], "DivTime.csv")
        )
    with pytest.raises(InputError, match="by its condition column"):
        read_fates(table(["cell", "fate", "condition"], [["MS", "muscle", "WT"], ["MS", "gut", "RNAi"]]), {})
    with pytest.raises(InputError, match="by its movie column"):
        read_contacts(table(["frame", "cell_a", "cell_b", "area", "movie"], [[1, "AB", "P1", n, n] for n in (1, 2)]))


def test_a_contacts_header_gives_its_units(table):
    path = table(["Time (frames)", "Cell A", "Cell B", "Area (nm²)"], [[1, "AB", "P1", 3e6]])
    assert read_contacts(path).rows["size"].tolist() == pytest.approx([3])
    with pytest.raises(InputError, match="a slip for `area`"):
        read_contacts(table(["frame", "cell_a", "cell_b", "aera"], [[1, "AB", "P1", 3]]))
    with pytest.raises(InputError, match="not in frames"):
        read_contacts(table(["time (min)", "cell_a", "cell_b"], [[1, "AB", "P1"]]))


def test_a_sheets_near_misses_are_read_and_its_own_columns_kept(table):
    header = ["file", "Conditions", "Curated to (frame)", "Perturbed genes", "reporter", "min/frame", "stain"]
    rows = [["a.csv", "mom-2 RNAi", 7, "mom-2", "none", 2, "DAPI"], ["b.csv", "MOM-2  rnai", "", "-", "?", "", ""]]
    first, second = (job.options for job in jobs_from_sheet(table(header, rows), EmbryoOptions()))
    shared = {"dataset": "t", "condition": "mom-2 RNAi"}
    assert first == EmbryoOptions(
        **shared, curated_until=7, perturbed_gene="mom-2", minutes_per_frame=2, extra={"stain": "DAPI"}
    )
    assert second == EmbryoOptions(**shared)


@pytest.mark.parametrize("condition", ["wild t", "wlid type", "contorl", "cont"])
def test_a_condition_that_nearly_names_the_controls_is_refused(condition, table, tmp_path):
    with pytest.raises(InputError, match=r"line 2: .*nearly names the controls"):
        jobs_from_sheet(table(["file", "condition"], [["a.csv", condition]]), EmbryoOptions())
    with pytest.raises(InputError, match="nearly names the controls"):
        jobs_from_path(tmp_path, EmbryoOptions(condition=condition))
    assert jobs_from_sheet(table(["file", "condition", "control"], [["a.csv", condition, "no"]]), EmbryoOptions())


def test_real_conditions_load_and_controls_are_known_in_any_spelling(table, tmp_path):
    controls = ["Wild\N{EN DASH}Type", "wild type (N2)", "Controls", "ctrl"]
    treatments = ["wild type 25 C", "control RNAi", "wrt-2", "cold", "wild isolate", "N2"]
    sheet = table(["file", "condition"], [[write_tracks(tmp_path / "e.csv").name, c] for c in controls + treatments])
    records = [
        read_embryos(job.path, job.options)[0] for job in jobs_from_sheet(sheet, EmbryoOptions(minutes_per_frame=1))
    ]
    assert [record.properties["control"] for record in records] == [True] * 4 + [False] * 6
    sheet.write_text("file,condition\na.csv,mom-2 RNAi\nb.csv,mom-2 RN")
    with pytest.raises(InputError, match="cut short"):
        jobs_from_sheet(sheet, EmbryoOptions())


@pytest.mark.parametrize("placeholder", [-1, -999])
def test_a_signals_only_negative_value_is_no_measurement(placeholder, table):
    rows = [[name, frame, placeholder if frame % 2 else 70] for name, frame in SIGHTINGS]
    assert {cell.signal_mean for cell in read_one(table(["cell", "time", "blot"], rows)).cells} == {70}


def test_more_spellings_of_axes_summaries_and_units(table):
    rows = [[*row, 2, 4, 6] for row in SIGHTINGS]
    assert read_one(table(["cell", "time", "x_coord", "Center Y", "z"], rows), **SCALE).cells[0].y == [2, 2]
    assert read_one(table(["cell", "one", "Ave", "stdv"], [["AB", 3, 3, 1]], "DivTime.csv")).id == "one"
    with pytest.raises(InputError, match="is a row of units"):
        read_one(table(["cell", "one"], [["", "sec"], ["AB", 3]], "DivTime.csv"))


def test_numbered_columns_are_no_slips_and_accents_have_one_spelling(table):
    rows = [["a.csv", "L\u00f6sung", "gfp"], ["b.csv", "Lo\u0308sung", "gfp"]]
    jobs = jobs_from_sheet(table(["file", "condition", "reporter2"], rows), EmbryoOptions())
    assert [(job.options.condition, job.options.extra) for job in jobs] == [("L\u00f6sung", {"reporter2": "gfp"})] * 2


def test_one_repeated_cell_of_a_small_table_is_no_further_dimension(table):
    record = read_one(table(["cell", "one"], [["AB", 4], ["ABa", 17], ["ABa", 19], ["ABp", 18]], "DivTime.csv"))
    assert cycles_of(record) == {"ABp": 14} and "repeated cell" in {finding.kind for finding in record.findings}


def test_a_fate_tables_plurals_are_read_and_unmarked_utf16_is_named(table):
    path = table(["Cells", "Fates"], [["E", "gut"]])
    assert read_fates(path, {}).fates == {path_of("E"): ["gut"]}
    path.write_bytes(path.read_text().encode("utf-16-le"))
    with pytest.raises(InputError, match="UTF-16 without a byte order mark"):
        read_fates(path, {})
