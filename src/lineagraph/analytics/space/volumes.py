"""How large each cell is expected to be, from its place in the lineage."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy.spatial import KDTree

from lineagraph.model.arrays import Floats
from lineagraph.model.names import FOUNDER_PATHS
from lineagraph.model.tracks import Tracks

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


def cell_radii(tracks: Tracks) -> Floats:
    """Radii in proportion to the cube roots of the cells' shares, at which a typical cell meets its nearest neighbor.

    One scale serves the whole movie, as one eggshell does. A frame's own would shrink after each round of divisions,
    when sisters' nuclei lie close together.
    """
    sizes, scales = np.cbrt(volume_shares(tracks.paths)), []
    for step in range(len(tracks.times)):
        rows = tracks.placed_rows_at(step)
        if len(rows) > 1:
            distance, nearest = map(np.asarray, KDTree(tracks.xyz[rows]).query(tracks.xyz[rows], [2]))
            own = sizes[tracks.cell[rows]]
            ratios = distance[:, 0] / (own + own[nearest[:, 0]])
            scales += [np.median(ratios[ratios > 0])] if ratios.any() else []
    return np.asarray(sizes * np.median(scales or [1.0]))
