"""Tables with a row for a nucleus in a frame: AceTree's CD files, and position tables."""

import re
from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lineagraph.loaders.embryos import acetree
from lineagraph.loaders.embryos.declaration import TableFormat
from lineagraph.loaders.embryos.lineage import MOST_DEATHS_IN_A_FRAME
from lineagraph.loaders.embryos.records import movie_record
from lineagraph.loaders.embryos.sightings import Sightings
from lineagraph.loaders.embryos.track_columns import (
    CELL_COLUMNS,
    EMBRYO_COLUMNS,
    FRAME_COLUMNS,
    TREATMENT_COLUMNS,
    frames_of,
    is_track_header,
    measures_of,
    name_columns,
)
from lineagraph.loaders.embryos.worm_names import check_names, drop_summaries
from lineagraph.loaders.tables import files
from lineagraph.loaders.tables.dimensions import refuse_further_dimension, refuse_several
from lineagraph.loaders.tables.labels import named_column
from lineagraph.loaders.tables.reader import Table
from lineagraph.model.embryos import EmbryoOptions, EmbryoRecord
from lineagraph.model.findings import Finding
from lineagraph.model.names import path_of

_ACETREE_COLUMNS = ("celltime", *acetree.CORRECTIONS, "x", "y", "z", "size", "gweight")

Reread = Callable[[Table, Sightings], None]


def named_like(start: str) -> Callable[[Path], bool]:
    return lambda path: files.is_table(path) and re.match(start, path.name) is not None


def has_one_row_a_cell(table: Table) -> bool:
    """Only named cells count, since raw tracking has many unnamed specks that last one frame."""
    cells, names = pd.factorize(np.array(_column(table, CELL_COLUMNS), dtype=object))
    frames, distinct = pd.factorize(np.array(_column(table, FRAME_COLUMNS), dtype=object))
    counts = np.bincount(pd.unique(cells * len(distinct) + frames) // max(len(distinct), 1), minlength=len(names))
    named = [count for name, count in zip(names, counts.tolist(), strict=True) if path_of(name) is not None]
    return bool(named) and median(named) < 2


def _column(table: Table, names: tuple[str, ...]) -> list[str]:
    meant = (position for position, header in enumerate(table.header) if named_column(header, names))
    return table.text(table.find(*names) or next(meant))


def _is_aligned(table: Table) -> bool:
    """An ACD file has a CD file's header, but is centered on 0, and a daughter starts in her mother's last frame."""
    if not all(map(table.find, ("cell", "time", *_ACETREE_COLUMNS))):
        return False
    if not all(any(text[:1] == "-" for text in table.text(axis)) for axis in "xyz"):
        return False
    rows = set(zip(map(path_of, table.text("cell")), table.text("time"), strict=True))
    paths = {path for path, _ in rows}
    beside_mothers = {path for path, time in rows if path and (path[:-1], time) in rows}
    return 2 * len(beside_mothers) > sum(path[:-1] in paths for path in paths if path)


def read_movie(table: Table, options: EmbryoOptions, *, as_births: Reread | None = None) -> list[EmbryoRecord]:
    """`as_births` is for a table with one row a cell, and makes its frames those of the births."""
    path = Path(table.file)
    if re.fullmatch(acetree.WARPED, files.unpacked_name(path).stem) or table.find("zraw") or _is_aligned(table):
        raise table.error(
            "is on the clock of Sulston's reference, as SCD, SCA and ACD files are, so its times are no embryo's own. "
            "Load the movie's CD file or its nuclei instead."
        )
    units = name_columns(table)
    cell_column = table.require(*CELL_COLUMNS)
    drop_summaries(table, cell_column)
    table.check_widths()
    names = table.filled(cell_column, "cell")
    check_names(table, names)
    refuse_several(table, cell_column, EMBRYO_COLUMNS + TREATMENT_COLUMNS, "embryos")
    refuse_further_dimension(table, [cell_column, table.require(*FRAME_COLUMNS)], _ACETREE_COLUMNS, "sets of tracks")
    config = acetree.find_config(path)
    frames, clock, renumbered = frames_of(table)
    measures, scales = measures_of(table, units, config.correction if config else None)
    seen = Sightings(names, frames, table.lines, measures, as_births is not None, scales=scales, clock=clock)
    seen.renumbered = renumbered
    if as_births:
        as_births(table, seen)
    else:
        seen.findings += _unfinished_frame(table, frames)
    return [movie_record(path, seen, options, config)]


def _unfinished_frame(table: Table, frames: NDArray[np.int64]) -> list[Finding]:
    """A table in the order of time that is cut at a line end has too few nuclei in its last frame."""
    if (np.diff(frames) < 0).any():
        return []
    counts = np.unique(frames, return_counts=True)[1]
    if len(counts) < 2 or counts[-1] >= counts[-2] - MOST_DEATHS_IN_A_FRAME:
        return []
    detail = f"has {counts[-1]} nuclei after {counts[-2]} in the frame before. Is the file cut short?"
    return [Finding(Path(table.file).name, "last frame", f"frame {frames[-1]}", detail, table.lines[-1])]


FORMAT = TableFormat(
    header=is_track_header,
    resembles=lambda table: not has_one_row_a_cell(table),
    read=read_movie,
    owns=named_like(r"CD\d"),
    companions=r".*AuxInfo.*",
    by_products=acetree.WARPED,
    copy_of=(r"^(?:SCD|SCA|ACD)", "CD"),
)
