"""Tables with a row for a nucleus in a frame: AceTree's CD and CA files, and position tables."""

import numpy as np
import pandas as pd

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


def read_sightings(table: Table, births_only: bool | None) -> Sightings:
    """With `births_only` None the content decides: a CA file has a CD file's header, but one row a cell."""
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
    if births_only is None:
        sightings = pd.DataFrame({"name": pd.factorize(np.array(names, dtype=object))[0], "frame": frames})
        births_only = bool(np.median(np.bincount(sightings.drop_duplicates()["name"])) < 2)
    return Sightings(names, frames, table.lines, measures, births_only)
