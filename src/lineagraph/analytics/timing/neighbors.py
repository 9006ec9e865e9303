"""Which pairs of a large screen are worth an edge."""

import numpy as np

from lineagraph.model.arrays import Floats, Indices, Mask


def nearest(distances: Floats, eligible: Mask, count: int) -> Mask:
    """In each row, the `count` eligible columns at the least distance. NaN is never near."""
    ranked = np.where(eligible & ~np.isnan(distances), distances, np.inf)
    chosen = np.zeros(ranked.shape, dtype=bool)
    count = min(count, ranked.shape[1])
    np.put_along_axis(chosen, np.argpartition(ranked, count - 1, axis=1)[:, :count], True, axis=1)
    return chosen & np.isfinite(ranked)


def near_pairs(distances: Floats, rows: Indices, groups: Indices, controls: Mask, count: int) -> Mask:
    """Each row's nearest embryos, and its nearest controls: of its own group, unless that has none."""
    others = rows[:, None] != np.arange(len(groups))
    own_controls = (groups[rows, None] == groups) & controls
    eligible = np.where(own_controls.any(axis=1, keepdims=True), own_controls, controls) & others
    return nearest(distances, others, count) | nearest(distances, eligible, count)
