"""Judging a tree by known groups, and against another tree.

A tree is given as its `sides`: branches by leaves, true on one side of each branch. A clade is either side of any
branch, so nothing here depends on where a tree is rooted.
"""

from itertools import combinations
from math import comb

import numpy as np

from lineagraph.model.arrays import Floats, Ints, Mask

_ROGUE_DEVIATIONS, _ROGUE_EXCESS = 3.0, 0.05


def clades(sides: Mask) -> Mask:
    """Both sides of every branch, and the whole tree, smallest first."""
    both = np.unique(np.vstack([sides, ~sides, np.ones_like(sides[:1])]), axis=0)
    return both[np.argsort(both.sum(axis=1), kind="stable")]


def split_keys(sides: Mask) -> list[bytes]:
    return [side.tobytes() for side in np.packbits(sides ^ sides[:, :1], axis=1)]


def splits(sides: Mask) -> frozenset[bytes]:
    """The splits with two leaves or more on each side, in a form that compares equal between trees."""
    sizes = sides.sum(axis=1)
    return frozenset(split_keys(sides[(sizes > 1) & (sizes < sides.shape[1] - 1)]))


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
    """The number of quartets that two trees do not resolve alike, in time that grows with the square of the leaves.

    A tree that shows ab|cd has one more branch between ab and cd than it has nodes with each pair behind a branch.
    """
    (first, first_pairs), (second, second_pairs) = _parted(sides), _parted(other)
    shared = (first.astype(np.float32) @ second.T.astype(np.float32)).astype(np.int64)
    twos, (x, y, signs) = shared * (shared - 1) // 2, second_pairs.T
    alike = sum(sign * int((twos[a, x] * twos[b, y] + twos[a, y] * twos[b, x]) @ signs) for a, b, sign in first_pairs)
    return comb(sides.shape[1], 4) - int(alike)


def _parted(sides: Mask) -> tuple[Mask, Ints]:
    """The clades, and pairs of them: the two sides of each branch with 1, and two subtrees at one node with -1."""
    below = np.unique(sides ^ sides[:, :1], axis=0)
    below = below[np.argsort(below.sum(axis=1), kind="stable")]
    below = below[below.sum(axis=1) > 1]  # a single leaf holds no pair
    pairs, tops = [], np.full(sides.shape[1], -1)
    for number, clade in enumerate(below):
        meeting = [*np.unique(tops[clade & (tops >= 0)]).tolist(), len(below) + number]
        pairs += [(number, len(below) + number, 1), *((*pair, -1) for pair in combinations(meeting, 2))]
        tops[clade] = number
    pairs += [(*pair, -1) for pair in combinations(np.unique(tops[tops >= 0]).tolist(), 2)]
    return np.vstack([below, ~below]), np.array(pairs, dtype=np.int64).reshape(-1, 3)


def rogues(satisfied: Floats) -> Mask:
    """The leaves whose share of satisfied quartets is far below the median: by 3 robust deviations, and by 0.05."""
    known = satisfied[np.isfinite(satisfied)]
    if not len(known):
        return np.zeros(len(satisfied), dtype=bool)
    deviation = 1.4826 * np.median(np.abs(known - np.median(known)))
    return np.asarray(np.median(known) - satisfied > max(_ROGUE_DEVIATIONS * deviation, _ROGUE_EXCESS))
