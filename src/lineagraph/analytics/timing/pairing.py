"""Two trees put on one time axis, with what differs between them. This describes, and tests nothing."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lineagraph.analytics.timing.baseline import trusted_cycles
from lineagraph.analytics.timing.clocks import clocks, ratio
from lineagraph.analytics.timing.conflicts import Divisions
from lineagraph.model.arrays import Floats, Mask
from lineagraph.model.lineages import Lineages


class Pairing(NamedTuple):
    """In `aligned`, time 0 is the birth of the cell at `anchor`: the first that has a whole cycle in both trees.

    `pace` is how many times as long the first tree's cycles are, as a rule, and `ratios` how many times as long each
    is beyond that. `conflicts` are the cells that divide in one tree, and in the other die or are long overdue.
    """

    aligned: Lineages
    anchor: str | None
    pace: float
    ratios: Floats
    conflicts: Mask


def pair_trees(pair: Lineages) -> Pairing:
    cycles = trusted_cycles(pair)
    pace = float(clocks(cycles[:1], cycles[1:])[0])
    scale = 1.0 if np.isnan(pace) else pace
    conflicts = Divisions(pair, np.array([scale, 1.0])).against(np.array([1]))[0]
    shared = np.flatnonzero(np.isfinite(cycles + pair.birth).all(axis=0))
    aligned = replace(pair, birth=pair.birth - pair.birth[:, shared[:1]]) if len(shared) else pair
    anchor = pair.paths[shared[0]] if len(shared) else None
    return Pairing(aligned, anchor, pace, ratio(cycles[0] / scale, cycles[1]), conflicts)
