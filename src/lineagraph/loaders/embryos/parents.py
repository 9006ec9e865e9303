"""Tables whose rows name a cell and its parent."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lineagraph.loaders.embryos.linked_cells import NO_MOTHER, CellLinks, check_spot_count
from lineagraph.loaders.embryos.records import linked_record
from lineagraph.loaders.embryos.sightings import Sightings
from lineagraph.loaders.tables.reader import Table
from lineagraph.model.arrays import Indices
from lineagraph.model.embryos import EmbryoOptions, EmbryoRecord


def link_rows(table: Table, ids: list[str], parents: list[str]) -> tuple[CellLinks, Indices]:
    """The cells, and each row's cell. A parent that is blank, or the cell itself, is none."""
    cell_of_row, distinct = pd.factorize(np.array(ids, dtype=object))
    cells: list[str] = distinct.tolist()
    position = {id: cell for cell, id in enumerate(cells)}
    lines = [table.lines[row] for row in np.unique(cell_of_row, return_index=True)[1].tolist()]
    linked = CellLinks(Path(table.file), cells, [""] * len(cells), [NO_MOTHER] * len(cells), lines)
    for id, parent in sorted(set(zip(ids, parents, strict=True))):
        cell = position[id]
        if parent in ("", id):
            continue
        if parent not in position:
            linked.flaws.append((cell, "link", f"has the parent {parent[:40]}, which is not in the file"))
        elif linked.mothers[cell] == NO_MOTHER:
            linked.mothers[cell] = position[parent]
        else:
            linked.doubt(cell, "merge", f"has {parent[:40]} as a second parent")
            linked.doubt(position[parent], "merge", f"joins {id[:40]}")
    return linked, cell_of_row


def spans_record(
    table: Table,
    linked: CellLinks,
    cell_of_row: Indices,
    firsts: NDArray[np.int64],
    lasts: NDArray[np.int64],
    options: EmbryoOptions,
) -> EmbryoRecord:
    """For a table that gives each track's first and last frame."""
    counts = lasts - firsts + 1
    if len(bad := np.flatnonzero(counts < 1)):
        row = int(bad[0])
        raise table.error(f"has a track that ends in frame {lasts[row]}, before it begins. Correct its frames.", row)
    check_spot_count(linked.file, sum(counts.tolist()))
    rows = np.repeat(np.arange(len(counts)), counts)
    frames = firsts[rows] + np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]
    seen = Sightings([], frames, np.array(table.lines)[rows].tolist(), {})
    return linked_record(linked, seen, cell_of_row[rows], options)
