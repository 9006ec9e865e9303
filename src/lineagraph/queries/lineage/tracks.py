"""Cells' tracks, pulled into flat arrays."""

from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from lineagraph.graphdb.store import Store
from lineagraph.model.arrays import Floats, Indices
from lineagraph.model.errors import UsageError
from lineagraph.model.names import lineage_order
from lineagraph.model.tracks import LinkedTracks, Tracks
from lineagraph.queries.lineage.descent import needs_links, pull_descent


def pull_tracks(
    store: Store, embryo: str, *, positions: bool = True, signal: bool = False, excluded: bool = False
) -> Tracks:
    """One embryo's named cells, with those that a curator `excluded` only on request. What is not asked for is NaN."""
    return as_tracks(embryo, store.ask("tracks", embryo=embryo, positions=positions, signal=signal, excluded=excluded))


def pull_every_track(store: Store, embryo: str, *, signal: bool = False) -> tuple[Tracks, list[str]]:
    """All cells of an embryo's lineage that take up room, named or not, and the `paths` of the excluded ones.

    An embryo without names that has no z is a flat movie, and lies at 0.
    """
    if not needs_links(store, embryo):
        tracks = pull_tracks(store, embryo, signal=signal, excluded=True)
        return tracks, excluded_cells(store, embryo)["path"].tolist()
    descent = pull_descent(store, embryo, tracks=True, excluded=True)
    cells = descent.seen(descent.under(None)).dropna(subset="frames")
    tracks = as_tracks(embryo, cells.assign(path=cells.index))
    if cells["path"].isna().all() and cells["z"].isna().all():
        tracks.xyz[:, 2] = 0
    return LinkedTracks(**vars(tracks), forest=descent.forest), cells.index[cells["excluded"].astype(bool)].tolist()


def as_tracks(embryo: str, cells: pd.DataFrame) -> Tracks:
    """From a row a cell with its name and path, and its frames, times, x, y, z and signal as lists."""
    cells = in_lineage_order(cells)
    cell = cell_of_rows(cells["frames"])
    seen = flatten(cells["frames"], cell).astype(np.int64)
    frames, first, step = np.unique(seen, return_index=True, return_inverse=True)
    order = np.argsort(step, kind="stable")
    xyz = np.column_stack([flatten(cells[axis], cell)[order] for axis in "xyz"])
    times, readings = flatten(cells["times"], cell)[first], flatten(cells["signal"], cell)[order]
    paths, names = cells["path"].tolist(), cells["name"].tolist()
    return Tracks(embryo, paths, names, frames, times, step[order], cell[order], xyz, readings)


def excluded_cells(store: Store, embryo: str) -> pd.DataFrame:
    """The `id` and `path` of each of an embryo's cells that a curator excluded."""
    cells = store.ask("cell_names", embryo=embryo)
    return cells.loc[cells["excluded"].astype(bool), ["id", "path"]]


def in_lineage_order(cells: pd.DataFrame) -> pd.DataFrame:
    paths = cells["path"].tolist()
    return cells.iloc[sorted(range(len(paths)), key=lambda row: lineage_order(paths[row]))]


def cell_of_rows(lists: "pd.Series[Any]") -> Indices:
    """For each value in a column of lists, the position of its list."""
    return np.repeat(np.arange(len(lists)), np.array([len(values) for values in lists.tolist()], dtype=np.intp))


def flatten(lists: "pd.Series[Any]", cell: Indices) -> Floats:
    """A column of lists, end to end. A null stands for a list of NaN."""
    known = lists.notna().to_numpy()
    values = np.full(len(cell), np.nan)
    if sum(map(len, lists[known])) != known[cell].sum():
        raise UsageError("A cell's track has lists of unequal length. `lineagraph check` names the cell.")
    values[known[cell]] = np.fromiter(chain.from_iterable(lists[known].tolist()), np.float64)
    return values
