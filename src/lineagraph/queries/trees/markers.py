"""The regions that mark a clade."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from lineagraph.analytics.trees import regions
from lineagraph.analytics.trees.markers import best_first, peak_levels
from lineagraph.graphdb.store import Store
from lineagraph.model.arrays import Ints, Mask
from lineagraph.model.errors import UsageError
from lineagraph.model.jobs.options import Limit, Result
from lineagraph.model.trees import FIRM_SUPPORT, MarkMatrix, rounded_support
from lineagraph.model.wording import listed, log
from lineagraph.queries.catalog import named_query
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
    leaves = store.ask("clade_markers", result=result)
    within, window = leaves["sample"].isin(members).to_numpy(), leaves["window"].iloc[0]
    marks = pull_marks(store, leaves)
    found = pd.concat(_markers(mark, within, None if pd.isna(window) else int(window), limit) for mark in marks)
    best = best_first(found["difference"].to_numpy(), found["strength"].to_numpy())
    return found.iloc[best[:limit]].reset_index(drop=True)


def _markers(mark: CalledPeaks | MarkMatrix, within: Mask, window: int | None, limit: int) -> pd.DataFrame:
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
    present, levels = np.zeros((2, 2, columns))
    for row, side in zip(rows, within.astype(int), strict=True):
        present[side] += row > 0
        levels[side] += row
    sizes = np.bincount(within)[:, None]
    (outside, inside), strength = present / sizes, np.diff(levels / sizes, axis=0)[0]
    marks = np.flatnonzero((inside > outside) & (outside < 0.5))
    best = marks[best_first((inside - outside)[marks], strength[marks])[:limit]]
    values = {"inside": inside, "outside": outside, "difference": inside - outside, "strength": strength}
    return pd.DataFrame({"mark": mark.mark, "region": name_columns(best)} | {k: v[best] for k, v in values.items()})


def _columns(layout: regions.Layout, window: int | None) -> tuple[Ints, Ints]:
    if window is None:
        return regions.components(np.concatenate(layout.starts), np.concatenate(layout.ends))
    return regions.windows(regions.window_spans(layout, window, empty_too=False), window)
