"""Measured contacts: a long table with a row a pair a frame, or CShaper's Stat.csv with a column a pair."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from lineagraph.loaders.tables.dimensions import refuse_further_dimension
from lineagraph.loaders.tables.labels import (
    LENGTHS,
    adopt_headers,
    adopt_missing,
    drop_summary_rows,
    has_headers,
    split_unit,
)
from lineagraph.loaders.tables.numbers import parse_number
from lineagraph.loaders.tables.reader import Table, column_key, read_table
from lineagraph.model import space
from lineagraph.model.wording import listed

_FRAME = ("frame", "time", "t", "timepoint", "time_point")
_CELL = ("cell_a", "cell1", "cell_1", "cella", "cell")
_OTHER = ("cell_b", "cell2", "cell_2", "cellb", "neighbor", "neighbour", "other")
# Words in the header of a column of sizes, which often carries a unit: "Contact area (µm²)", "wall_voxels".
_AREA = {"area", "surface"}
_VOXELS = {"voxels", "voxel", "pixels", "pixel", "px", "px2", "pixel2", "pixels2"}
_EXPECTED = "a table of contacts: no header with `frame`, `cell_a` and `cell_b`, or with CShaper's `cell1`, was found"
_EMBRYO = ("embryo", "embryo_id", "embryo_name")
_SQUARED = re.compile(r"(.*)2([)\]]?)")

_is_long = has_headers(_FRAME, _CELL, _OTHER)


@dataclass(frozen=True)
class ContactTable:
    """`rows` has the columns embryo ("" if the file names none), frame, cell, other, size and line.

    `size` is NaN where the file gives none. With `in_voxels` it is a count, and otherwise an area.
    """

    rows: pd.DataFrame
    in_voxels: bool = False


def read_contacts(path: Path) -> ContactTable:
    """The contacts of a file, without the pairs whose size is 0."""
    table = read_table(path, lambda fields: _is_long(fields) or _is_stat(fields), _EXPECTED)
    read = _read_long(table) if _is_long(table.header) else ContactTable(_read_stat(table))
    rows = read.rows
    if len(negative := rows["line"][rows["size"] < 0]):
        raise table.error("has an area below 0. Give 0 for no contact.", table.lines.index(negative.iloc[0]))
    rows = rows[rows["size"] != 0]
    if rows.empty:
        raise table.error("lists no contact. Check that its areas are filled in.")
    return ContactTable(rows, read.in_voxels)


def _square_microns(header: str) -> float:
    """What one of the header's units is, such as nm² or mm^2."""
    squared = _SQUARED.fullmatch(unicodedata.normalize("NFKC", header))
    return LENGTHS.get(split_unit(squared[1] + squared[2])[1] or "", 1.0) ** 2 if squared else 1.0


def _header_words(key: str) -> set[str]:
    return set(unicodedata.normalize("NFKC", key).split("_"))


def _is_stat(fields: list[str]) -> bool:
    return len(fields) > 1 and column_key(fields[0]) == "cell1"


def _read_long(table: Table) -> ContactTable:
    table.limit(len(table), space.CONTACT_VALUES, "contacts", "Give one embryo a file.")
    adopt_missing(table, _FRAME, _CELL, _OTHER, _EMBRYO, units=dict.fromkeys(_FRAME, ("frame",)))
    if not any((_AREA | _VOXELS) & _header_words(key) for key in table.keys):
        adopt_headers(table, ["area"])
    keys = [key for names in (_FRAME, _CELL, _OTHER, _EMBRYO) if (key := table.find(*names))]
    drop_summary_rows(table, [table.keys.index(key) for key in keys])
    sizes = [key for key in table.keys if (_AREA | _VOXELS) & _header_words(key)]
    size = table.find("area") or next(iter(sizes), None)
    if len(sizes) > 1 and size != "area":
        raise table.error(f"has several columns of sizes ({listed(sizes)}). Name the one to load `area`.")
    refuse_further_dimension(table, keys, sizes, "sets of contacts")
    unit = _square_microns(table.header[table.keys.index(size)]) if size else 1.0
    columns = {
        "embryo": table.optional(*_EMBRYO),
        "frame": table.integers(table.require(*_FRAME)),
        "cell": table.text(table.require(*_CELL)),
        "other": table.text(table.require(*_OTHER)),
        "size": table.numbers(size, missing_ok=True) * unit if size else np.nan,
        "line": table.lines,
    }
    return ContactTable(pd.DataFrame(columns), in_voxels=bool(size and _VOXELS & _header_words(size)))


def _read_stat(table: Table) -> pd.DataFrame:
    """Two header rows of names and a row a frame; or turned on its side, two columns of names and a column a frame."""
    table.limit(len(table) * len(table.header), space.CONTACT_VALUES, "contacts", "Give one embryo a file.")
    width = max(position for position, name in enumerate(table.header) if name) + 1
    if on_its_side := table.keys[1] == "cell2":
        cells, others = table.text(0), table.text(1)
        frames = np.array([parse_number(name, ".") for name in table.header[2:width]], dtype=np.float64)
    else:
        cells, (label, *others) = table.header[1:width], _fields(table, 0, width)
        if column_key(label) != "cell2":
            raise table.error("should start with `cell2`, as the second header row of CShaper's Stat.csv does.", 0)
        table.keep(np.arange(len(table)) > 0)
        frames = table.integers(0).astype(np.float64)
    if len(frames) == 0 or (frames != frames.round()).any():
        raise table.error("needs frames as whole numbers. Add a `frame` column, or give CShaper's Stat.csv whole.")
    areas = np.array(
        [
            table.parse_numbers(_fields(table, row, width)[1 + on_its_side :], "an area", missing_ok=True, row=row)
            for row in range(len(table))
        ]
    )
    row, column = np.nonzero(np.nan_to_num(areas))
    pair, frame = (row, column) if on_its_side else (column, row)
    columns = {"frame": frames[frame].astype(np.int64), "cell": np.array(cells)[pair], "other": np.array(others)[pair]}
    return pd.DataFrame({"embryo": "", **columns, "size": areas[row, column], "line": np.array(table.lines)[row]})


def _fields(table: Table, row: int, width: int) -> list[str]:
    """A workbook does not store the empty cells at the end of a row."""
    fields = [field.strip() for field in table.rows[row][:width]]
    return fields + [""] * (width - len(fields))
