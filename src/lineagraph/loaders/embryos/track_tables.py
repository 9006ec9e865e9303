"""Tables with a row for a nucleus in a frame: AceTree's CD and CA files, and position tables."""

from collections import Counter
from statistics import median

from lineagraph.loaders.embryos.sightings import Sightings
from lineagraph.loaders.tables import Table, has_columns
from lineagraph.model.names import path_of

CELL_COLUMNS = ("cell", "cell_name", "cellname", "name")
FRAME_COLUMNS = ("frame", "time", "timepoint", "time_point", "t")
_MEASURE_COLUMNS = {
    "x": ("x",),
    "y": ("y",),
    "z": ("z",),
    "diameter": ("size",),
    "signal": ("blot", "signal"),
}

is_track_header = has_columns(CELL_COLUMNS, FRAME_COLUMNS)


def lists_births(table: Table) -> bool:
    """A CA file has the header of a CD file, but most of its cells have one row."""
    sightings = set(
        zip(table.text(table.require(*CELL_COLUMNS)), table.text(table.require(*FRAME_COLUMNS)), strict=True)
    )
    return median(Counter(name for name, _ in sightings).values()) < 2


def read_sightings(table: Table, births_only: bool) -> Sightings:
    names = table.text(table.require(*CELL_COLUMNS))
    if "" in names:
        raise table.error("names no cell. Fill it in, or remove the row.", names.index(""))
    if not any(path_of(name) is not None for name in set(names)):
        raise table.error(f"holds no Sulston name such as ABal; its first cell is {names[0][:40]!r}.", 0)
    measures = {
        measure: table.numbers(column, missing_ok=True)
        for measure, columns in _MEASURE_COLUMNS.items()
        if (column := table.find(*columns))
    }
    frames = table.integers(table.require(*FRAME_COLUMNS))
    return Sightings(names, frames, table.lines, measures, births_only)
