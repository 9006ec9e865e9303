"""Branch distances between sublineages, within one embryo and across embryos."""

import numpy as np

from lineagraph.analytics.timing.alignment import Alignment
from lineagraph.analytics.timing.clocks import log_cycles, medians, ratio
from lineagraph.analytics.timing.distances import pair_distances
from lineagraph.model.lineages import Floats

BRANCH_DISTANCES = ("branch_intersection", "branch_union", "branch_rms")


def within_embryos(cycles: Floats, alignment: Alignment, first: int, second: int) -> dict[str, np.ndarray]:
    """Two roots compared in each embryo. `clock_ratio` is the median of the second's cycles over the first's.

    All are NaN where either root has no cycle below it, and all but the union where they share no position.
    """
    a, b = (alignment.of_root(cycles, root) for root in (first, second))
    shared = np.count_nonzero(~np.isnan(a - b), axis=1)
    intersection = np.where(shared > 0, np.sqrt(np.nansum((a - b) ** 2, axis=1)), np.nan)
    union = np.sqrt(((np.fmax(a, 0) - np.fmax(b, 0)) ** 2).sum(axis=1))
    return {
        "branch_intersection": intersection,
        "branch_union": np.where(np.isnan(a).all(axis=1) | np.isnan(b).all(axis=1), np.nan, union),
        "branch_rms": ratio(intersection, np.sqrt(shared)),
        "shared_cells": shared,
        "clock_ratio": np.exp(medians(log_cycles(b) - log_cycles(a))),
    }


def across_embryos(cycles: Floats, alignment: Alignment) -> dict[str, Floats]:
    """Each branch distance between every root of every embryo, indexed by root, root, embryo, embryo."""
    embryos, roots = len(cycles), len(alignment.roots)
    stacked = alignment.values(cycles).reshape(embryos * roots, -1)
    known = ~np.isnan(stacked)
    distances = pair_distances(known, stacked)
    unseen = known.sum(axis=1) == 0
    distances.branch_union[unseen[:, None] | unseen] = np.nan
    matrices = {name: getattr(distances, name) for name in BRANCH_DISTANCES}
    return {name: m.reshape(embryos, roots, embryos, roots).transpose(1, 3, 0, 2) for name, m in matrices.items()}
