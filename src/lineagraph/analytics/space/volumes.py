"""How large each cell is expected to be, from its place in the lineage."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy.spatial import KDTree

from lineagraph.model.lineages import Floats
from lineagraph.model.names import FOUNDER_PATHS

# The first daughter's share in the unequal divisions of the founders, in round figures. All others are taken as equal.
_FIRST_SHARE = {FOUNDER_PATHS[mother]: 0.6 for mother in ("P0", "P1", "P2", "P3")} | {FOUNDER_PATHS["EMS"]: 0.55}


@cache
def _share(path: str) -> float:
    if not path:
        return 1.0
    first = _FIRST_SHARE.get(path[:-1], 0.5)
    return _share(path[:-1]) * (first if path[-1] == "0" else 1 - first)


def volume_shares(paths: Sequence[str]) -> Floats:
    """Each cell's share of the embryo, which does not grow while it cleaves."""
    return np.array([_share(path) for path in paths])


def cell_radii(xyz: Floats, shares: Floats) -> Floats:
    """Radii in proportion to the cube roots of `shares`, at which a typical cell just meets its nearest neighbor."""
    sizes = np.cbrt(shares)
    if len(xyz) < 2:
        return sizes
    distance, nearest = map(np.asarray, KDTree(xyz).query(xyz, [2]))
    ratios = distance[:, 0] / (sizes + sizes[nearest[:, 0]])
    return sizes * (np.median(ratios[ratios > 0]) if ratios.any() else 1)
