"""The sizes of cells of which nothing is known but their tracks: they may grow, lie flat, and have no shell."""

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from lineagraph.analytics.space.volumes import doublings
from lineagraph.model.arrays import Floats
from lineagraph.model.tracks import LinkedTracks

# Sisters touch as they are born. Where the nearest cells are this much farther apart than those, they are no measure.
_BEYOND_SISTERS = 2.0


def is_flat(tracks: LinkedTracks) -> bool:
    depths = tracks.xyz[tracks.placed, 2]
    return bool((depths == depths[:1]).all())


def fitted_radii(tracks: LinkedTracks) -> Floats:
    """Radii at which a typical cell meets its nearest neighbor, as `cell_radii` gives them for a worm.

    How much a division shrinks a cell is fitted: from not at all, where cells grow back, to half in a cleavage.
    """
    gaps = np.full(len(tracks.cell), np.nan)
    for step in range(len(tracks.times)):
        if len(rows := tracks.placed_rows_at(step)) > 1:
            gaps[rows] = np.asarray(KDTree(tracks.xyz[rows]).query(tracks.xyz[rows], [2])[0])[:, 0]
    apart = gaps > 0
    if not apart.any():
        return np.ones(len(tracks.paths))
    spacing, sizes = pd.Series(np.log2(gaps[apart])).groupby(tracks.cell[apart]).median(), doublings(tracks)
    sizes = sizes - np.median(sizes[spacing.index])
    generations = spacing.groupby(sizes[spacing.index].round()).agg(["median", "size"])
    slope = 0.0
    if len(generations) > 1:
        slope = np.polyfit(generations.index, generations["median"], 1, w=np.sqrt(generations["size"]))[0]
    relative = np.clip(slope, 0, 1 / 2 if is_flat(tracks) else 1 / 3) * sizes
    scale = np.exp2((spacing - relative[spacing.index]).median())
    if len(sisters := _sister_gaps(tracks, np.exp2(relative))):
        scale = min(scale, _BEYOND_SISTERS * np.median(sisters))
    return np.asarray(np.exp2(relative) * scale / 2)


def _sister_gaps(tracks: LinkedTracks, sizes: Floats) -> Floats:
    """How far apart each two sisters are born, in units of their `sizes`."""
    cells, first = np.unique(tracks.cell[tracks.placed], return_index=True)
    born = dict(zip((tracks.paths[cell] for cell in cells), np.flatnonzero(tracks.placed)[first], strict=True))
    pairs = (tracks.forest.daughters(key)[:2] for key in tracks.forest.mothers)
    rows = [[born[key] for key in pair] for pair in pairs if len(pair) == 2 and all(key in born for key in pair)]
    one, other = np.array(rows, dtype=np.intp).reshape(-1, 2).T
    gaps = np.linalg.norm(tracks.xyz[one] - tracks.xyz[other], axis=1) / sizes[tracks.cell[one]]
    return np.asarray(gaps[(tracks.step[one] == tracks.step[other]) & (gaps > 0)])
