"""A loaded table's levels, read by cells or by genes. An open graph keeps those it has read for the next question."""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lineagraph.graphdb.store import Store
from lineagraph.model.arrays import Floats, Mask
from lineagraph.queries.kept import kept_until_a_write

_CELLS_A_STATEMENT = 20
_MOST_KEPT_LEVELS = 2_000_000  # 34 MB
_LEVELS_A_LINE = 40  # as much memory as an empty one takes


class Table(NamedTuple):
    """`levels` is cells by `genes`. `pooled` marks the cells whose levels are those of a pool."""

    genes: pd.DataFrame
    levels: Floats
    pooled: Mask


class _Line(NamedTuple):
    """One cell's levels with their genes, or one gene's with their cells. A cell has one `pooled` for all."""

    names: NDArray[np.object_]
    levels: Floats
    pooled: Mask


@dataclass
class _Shelf:
    assayed: dict[str, pd.DataFrame] = field(default_factory=dict)
    lines: dict[tuple[object, str], _Line] = field(default_factory=dict)
    size: int = 0

    def each(
        self, kind: object, keys: Sequence[str], step: int, read: Callable[[list[str]], pd.DataFrame]
    ) -> Iterator[tuple[str, _Line]]:
        """The line of each key. Those that it lacks are `read`, `step` at a time."""
        held = {key: self.lines.get((kind, key)) for key in keys}
        yield from ((key, line) for key, line in held.items() if line is not None)
        lacking = [key for key, line in held.items() if line is None]
        for some in (lacking[first : first + step] for first in range(0, len(lacking), step)):
            found = {key: columns for key, *columns in read(some).to_numpy()}
            for key in some:
                names, levels, pooled = found.get(key, ([], [], []))
                names = np.fromiter(map(sys.intern, map(str, names)), object, len(names))
                line = _Line(names, np.array(levels, dtype=float), np.array(pooled, dtype=bool))
                if self.size > _MOST_KEPT_LEVELS:
                    self.lines, self.size = {}, 0
                self.lines[kind, key], self.size = line, self.size + len(names) + _LEVELS_A_LINE
                yield key, line


@kept_until_a_write
def _shelf(_: Store) -> _Shelf:
    return _Shelf()


def pull_table(store: Store, dataset: str, cells: list[str], threshold: float, ids: list[str] | None) -> Table:
    """All genes, or those with these ids. A level is 0 below `threshold`, and NaN where the table has a blank.

    Where a curator drew an edge beside the loaded one, the higher level counts.
    """
    shelf = _shelf(store)
    if ids is None and dataset not in shelf.assayed:
        shelf.assayed[dataset] = store.ask("assayed_genes", dataset=dataset)
    assayed = shelf.assayed[dataset] if ids is None else store.ask("assayed_among", dataset=dataset, genes=ids)
    row_of, column_of = pd.Index(cells, dtype=object), pd.Index(assayed["gene"], dtype=object)
    levels, pooled = np.zeros((len(cells), len(assayed))), np.zeros(len(cells), dtype=bool)
    for column, missing in enumerate(assayed["missing"].tolist()):
        if isinstance(missing, list):
            levels[row_of.isin(missing), column] = np.nan

    ask = partial(store.ask, dataset=dataset, min_level=threshold)
    if ids is None:
        kind = "cells", dataset, threshold
        for cell, line in shelf.each(kind, cells, _CELLS_A_STATEMENT, lambda some: ask("table_levels", cells=some)):
            row, columns = row_of.get_loc(cell), _places(column_of, line.names)
            np.fmax.at(levels[row], columns[columns >= 0], line.levels[columns >= 0])
            pooled[row] = line.pooled.any()
    elif cells and ids:  # a few genes are found sooner from their own end
        kind = "genes", dataset, threshold
        lines = dict(shelf.each(kind, ids, len(ids), lambda some: ask("gene_levels", genes=some)))
        names, values, of_pool = map(np.concatenate, zip(*lines.values(), strict=True))
        rows = _places(row_of, names)
        columns = _places(column_of, list(lines)).repeat([len(line.names) for line in lines.values()])
        wanted = (rows >= 0) & (columns >= 0)
        np.fmax.at(levels, (rows[wanted], columns[wanted]), values[wanted])
        pooled[rows[(rows >= 0) & of_pool]] = True
    return Table(assayed.drop(columns="missing"), levels, pooled)


def _places(index: pd.Index, names: Sequence[str] | NDArray[np.object_]) -> NDArray[np.intp]:
    return index.get_indexer(pd.Index(names, dtype=object))
