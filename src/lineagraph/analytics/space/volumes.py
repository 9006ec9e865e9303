"""How large each cell is expected to be, from its place in the lineage."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy.spatial import KDTree

from lineagraph.model.arrays import Floats
from lineagraph.model.forest import is_named
from lineagraph.model.names import FOUNDER_PATHS
from lineagraph.model.tracks import LinkedTracks, Tracks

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


def cell_shares(tracks: Tracks) -> Floats:
    return np.exp2(doublings(tracks)) if isinstance(tracks, LinkedTracks) else volume_shares(tracks.paths)


def doublings(tracks: LinkedTracks) -> Floats:
    """The logarithm to base 2 of each cell's share, which in a deep tree is too small for a number.

    Daughters without names share their mother equally, and a lone one has lost her sister. A tree without any name
    starts as large as the cells beside it.
    """
    forest, keys = tracks.forest, tracks.forest.under(None)
    sizes = {key: math.log2(_share(key)) for key in keys if is_named(key)}

    def step_down(mother: str) -> float:
        return math.log2(max(2, len(forest.daughters(mother))))

    for key in reversed(keys):
        if key in sizes and (mother := forest.mothers[key]) is not None:
            sizes.setdefault(mother, sizes[key] + step_down(mother))
    offsets, trees = list[float](), dict[str, int]()
    for key in keys:
        if (mother := forest.mothers[key]) is None:
            offsets.append(0.0 if key in sizes else np.nan)
        sizes.setdefault(key, 0.0 if mother is None else sizes[mother] - step_down(mother))
        trees[key] = len(offsets) - 1
    own, offset = np.array([sizes[key] for key in tracks.paths]), np.array(offsets)
    tree = np.array([trees[key] for key in tracks.paths], dtype=np.intp)
    for step in range(len(tracks.times)):
        cells = tracks.cell[tracks.rows_at(step)]
        present = own[cells] + offset[tree[cells]]
        if (new := np.isnan(present)).any():
            level = -math.log2(len(cells)) if new.all() else np.median(present[~new])
            offset[tree[cells[new]]] = level - own[cells[new]]
    return np.asarray(own + offset[tree])


def cell_radii(tracks: Tracks) -> Floats:
    """Radii in proportion to the cube roots of the cells' shares, at which a typical cell meets its nearest neighbor.

    One scale serves the whole movie, as one eggshell does. A frame's own would shrink after each round of divisions,
    when sisters' nuclei lie close together.
    """
    sizes, scales = np.cbrt(cell_shares(tracks)), []
    for step in range(len(tracks.times)):
        rows = tracks.placed_rows_at(step)
        if len(rows) > 1:
            distance, nearest = map(np.asarray, KDTree(tracks.xyz[rows]).query(tracks.xyz[rows], [2]))
            own = sizes[tracks.cell[rows]]
            ratios = distance[:, 0] / (own + own[nearest[:, 0]])
            scales += [np.median(ratios[ratios > 0])] if ratios.any() else []
    return np.asarray(sizes * np.median(scales or [1.0]))
