"""How closely a tree holds a known group together, wherever it is rooted."""

import numpy as np

from lineagraph.model.arrays import Ints, Mask


def _clades(sides: Mask, group: Mask) -> tuple[Ints, Ints]:
    """The sizes of both sides of each branch, and how many members of the group each holds."""
    sizes, held = sides.sum(axis=1), sides[:, group].sum(axis=1)
    return np.concatenate([sizes, len(group) - sizes]), np.concatenate([held, group.sum() - held])


def pure_branches(sides: Mask, group: Mask) -> Mask:
    """The rows of `sides` whose branches have only members of the group on one side."""
    sizes, held = _clades(sides, group)
    return np.asarray(sides[(sizes == held).reshape(2, -1).any(axis=0)])


def smallest_holders(sides: Mask, group: Mask) -> Ints:
    """For each k from 1, the size of the smallest clade with k members of the group or more."""
    sizes, held = _clades(sides, group)
    smallest = np.full(group.sum() + 1, len(group))
    np.minimum.at(smallest, held, sizes)
    return np.minimum.accumulate(smallest[::-1])[::-1][1:]
