"""Judging a tree by known groups, and against another tree.

A tree is given as its `sides`: branches by leaves, true on one side of each branch. A clade is either side of any
branch, so nothing here depends on where a tree is rooted.
"""

import numpy as np

from lineagraph.analytics.trees.tree import steps_between
from lineagraph.model.arrays import Floats, Mask

_ROGUE_DEVIATIONS, _ROGUE_EXCESS = 3.0, 0.05


def clades(sides: Mask) -> Mask:
    """Both sides of every branch, and the whole tree, smallest first."""
    both = np.unique(np.vstack([sides, ~sides, np.ones_like(sides[:1])]), axis=0)
    return both[np.argsort(both.sum(axis=1), kind="stable")]


def splits(sides: Mask) -> frozenset[bytes]:
    """The splits with two leaves or more on each side, in a form that compares equal between trees."""
    sizes = sides.sum(axis=1)
    inner = sides[(sizes > 1) & (sizes < sides.shape[1] - 1)]
    return frozenset(side.tobytes() for side in inner ^ inner[:, :1])


def pure_clades(sides: Mask, group: Mask) -> list[int]:
    """The sizes of the maximal clades that hold only members of the group, largest first."""
    sizes, covered = [], np.zeros_like(group)
    for clade in clades(sides)[::-1]:
        if clade.any() and not (clade & (covered | ~group)).any():
            sizes.append(int(clade.sum()))
            covered |= clade
    return sizes


def robinson_foulds(sides: Mask, other: Mask) -> int:
    """The number of splits that only one of two trees has (Robinson and Foulds 1981)."""
    return len(splits(sides) ^ splits(other))


def quartet_distance(sides: Mask, other: Mask) -> int:
    """The number of quartets that two trees resolve differently, or that only one of them resolves."""
    from lineagraph.analytics.trees.quartets import agreement, closest_quartets

    first, second = closest_quartets(steps_between(sides)), closest_quartets(steps_between(other))
    return int(np.count_nonzero(first.weights | second.weights) - agreement(first, second)[0].sum() // 4)


def rogues(satisfied: Floats) -> Mask:
    """The leaves whose share of satisfied quartets is far below the median: by 3 robust deviations, and by 0.05."""
    known = satisfied[np.isfinite(satisfied)]
    if not len(known):
        return np.zeros(len(satisfied), dtype=bool)
    deviation = 1.4826 * np.median(np.abs(known - np.median(known)))
    return np.asarray(np.median(known) - satisfied > max(_ROGUE_DEVIATIONS * deviation, _ROGUE_EXCESS))
