"""Which pairs of a large screen are worth an edge."""

import numpy as np

from lineagraph.model.lineages import Floats, Mask


def nearest(distances: Floats, eligible: Mask, count: int) -> Mask:
    """In each row, the `count` eligible columns at the least distance. NaN is never near."""
    ranked = np.where(eligible & ~np.isnan(distances), distances, np.inf)
    chosen = np.zeros(ranked.shape, dtype=bool)
    count = min(count, ranked.shape[1])
    np.put_along_axis(chosen, np.argpartition(ranked, count - 1, axis=1)[:, :count], True, axis=1)
    return chosen & np.isfinite(ranked)
