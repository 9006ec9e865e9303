"""The regions that mark a clade."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple
from weakref import proxy

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lineagraph.analytics.trees import regions
from lineagraph.analytics.trees.markers import best_first, peak_levels
from lineagraph.graphdb.store import Store
from lineagraph.model.arrays import Floats, Ints, Mask
from lineagraph.model.errors import UsageError
from lineagraph.model.jobs.options import Limit, Result
from lineagraph.model.trees import FIRM_SUPPORT, MarkMatrix, rounded_support
from lineagraph.model.wording import listed, log
from lineagraph.queries.catalog import named_query
from lineagraph.queries.kept import kept_until_a_write
from lineagraph.queries.results import choose_result
from lineagraph.queries.trees.called_peaks import CalledPeaks, pull_marks
from lineagraph.queries.trees.clades import Samples, samples_in_tree


def require_clade(store: Store, tree: str, samples: Samples) -> tuple[str, list[str]]:
    """The name and the members of the smallest clade with these samples or groups, unless that is the whole tree."""
    found = store.ask("smallest_clade", result=tree, samples=samples_in_tree(store, tree, samples))
    name, members = found["clade"].item(), found["members"].item()
    if len(members) == len(store.ask("pure_clades", result=tree)):
        raise UsageError(
            "Only the whole tree holds these samples, so there is nothing to set them against. Give fewer."
        )
    log.info("The clade has %d sample%s: %s", len(members), "s" * (len(members) > 1), listed(members, 30))
    if pd.notna(support := found["support"].item()) and support < FIRM_SUPPORT:
        log.info("Its support is only %s, so these samples may not belong together.", rounded_support(support, 2))
    return name, members


@named_query(returns="mark region inside outside difference strength", example='["blood"]')
def clade_markers(store: Store, samples: Samples, limit: Limit = 20, result: Result = None) -> pd.DataFrame:
    """The regions that mark the smallest clade with some samples or groups, judged on all called peaks.

    `inside` and `outside` are the shares of the clade's samples, and of the others, that have a peak there. A region
    that half of the others have is no marker. The largest differences come first, and of those the strongest.
    """
    result = choose_result(store, "tree", result)
    _, members = require_clade(store, result, samples)
    within = store.ask("clade_markers", result=result)["sample"].isin(members).to_numpy()
    found = pd.concat(_markers(levels, within, limit) for levels in _levels_of_tree(store, result))
    best = best_first(found["difference"].to_numpy(), found["strength"].to_numpy())
    return found.iloc[best[:limit]].reset_index(drop=True)


class _Levels(NamedTuple):
    """One mark. Each sample has a row, as the columns in which it has a peak and its levels there."""

    mark: str
    rows: list[tuple[NDArray[np.uint32], Floats]]
    columns: int
    name_columns: Callable[[Ints], list[str]]


@kept_until_a_write
def _levels_of_tree(store: Store, tree: str) -> list[_Levels]:
    leaves = store.ask("clade_markers", result=tree)
    window = None if pd.isna(window := leaves["window"].iloc[0]) else int(window)
    # A matrix looks up its names later. What is kept must not keep the graph alive for that.
    return [_levels(mark, window) for mark in pull_marks(proxy(store.aside), leaves)]


def _levels(mark: CalledPeaks | MarkMatrix, window: int | None) -> _Levels:
    name_columns: Callable[[Ints], list[str]]
    if isinstance(mark, CalledPeaks):
        layout = regions.lay_out(mark.samples)
        starts, ends = _columns(layout, window)
        rows, locate = peak_levels(layout, starts, ends), partial(regions.locate, layout.chromosomes)
        name_columns, columns = lambda at: locate(starts[at], ends[at]), len(starts)
    else:
        # A 1 says more in a sample that has few.
        rows = (row * (1 - row.mean()) + row * 1e-9 for row in mark.states)
        name_columns, columns = mark.name_columns, mark.states.shape[1]
    sparse = [(np.flatnonzero(row).astype(np.uint32), row[row != 0]) for row in rows]
    return _Levels(mark.mark, sparse, columns, name_columns)


def _markers(mark: _Levels, within: Mask, limit: int) -> pd.DataFrame:
    present, levels = np.zeros((2, 2, mark.columns))
    for (columns, own), side in zip(mark.rows, within.astype(int), strict=True):
        present[side, columns] += 1
        levels[side, columns] += own
    sizes = np.bincount(within)[:, None]
    (outside, inside), strength = present / sizes, np.diff(levels / sizes, axis=0)[0]
    marks = np.flatnonzero((inside > outside) & (outside < 0.5))
    best = marks[best_first((inside - outside)[marks], strength[marks])[:limit]]
    values = {"inside": inside, "outside": outside, "difference": inside - outside, "strength": strength}
    named = {"mark": mark.mark, "region": mark.name_columns(best)}
    return pd.DataFrame(named | {name: column[best] for name, column in values.items()})


def _columns(layout: regions.Layout, window: int | None) -> tuple[Ints, Ints]:
    if window is None:
        return regions.components(np.concatenate(layout.starts), np.concatenate(layout.ends))
    return regions.windows(regions.window_spans(layout, window, empty_too=False), window)
