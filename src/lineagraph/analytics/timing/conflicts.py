"""Real disagreements in topology, as opposed to cells that a movie did not reach.

A cell is in conflict when it divides in one embryo, and in the other it dies, or is watched undivided for
over 1.5 times that cycle and over 15 minutes longer. Times are divided by each embryo's clock first.
"""

import numpy as np

from lineagraph.analytics.timing.clocks import medians
from lineagraph.model.arrays import Floats, Indices, Mask
from lineagraph.model.lineages import Lineages

_TIMES_LONGER, _MINUTES_LONGER = 1.5, 15.0
_PAIRS_A_CHUNK = 1024
_ONLY_DEATH_CONFLICTS = float(np.finfo(np.float32).max)


def can_show_arrests(lineages: Lineages) -> bool:
    """Whether any cell is watched undivided for long. Files with one row a cell lose each at its birth."""
    return bool((lineages.lifetime[~lineages.divided] > _MINUTES_LONGER).any())


class Divisions:
    """For each cell, how long it `waited` undivided, or if it divided, when another would be `overdue`."""

    def __init__(self, lineages: Lineages, clocks: Floats) -> None:
        pace = np.nan_to_num(clocks, nan=1.0)[:, None]
        cycle = lineages.cycle / pace
        overdue = np.maximum(cycle * _TIMES_LONGER, cycle + _MINUTES_LONGER)
        overdue = np.where(lineages.divided, np.nan_to_num(overdue, nan=_ONLY_DEATH_CONFLICTS), np.nan)
        waited = np.where(lineages.died, np.inf, np.where(lineages.divided, np.nan, lineages.lifetime / pace))
        self.overdue, self.waited = overdue.astype(np.float32), waited.astype(np.float32)

    def conflicts(self, first: Indices, second: Indices) -> Indices:
        """The number of cells in conflict, for each pair of rows."""
        soonest = np.fmin.reduce(self.overdue, axis=0)
        disputed = (self.waited > soonest).any(axis=0)
        waited, overdue = self.waited.compress(disputed, axis=1), self.overdue.compress(disputed, axis=1)
        counts = np.zeros(len(first), dtype=np.intp)
        for start in range(0, len(first), _PAIRS_A_CHUNK):
            chunk = np.s_[start : start + _PAIRS_A_CHUNK]
            a, b = first[chunk], second[chunk]
            counts[chunk] = np.count_nonzero((waited[a] > overdue[b]) | (waited[b] > overdue[a]), axis=1)
        return counts

    def against(self, controls: Indices) -> Mask:
        """Embryos by cells: where an embryo is in conflict with what most controls do."""
        overdue, waited = self.overdue[controls].astype(float), self.waited[controls].astype(float)
        usual_limit = medians(overdue.T)
        dividing = np.count_nonzero(~np.isnan(overdue), axis=0)
        # A control that was lost early says nothing; one that outlasted the dividing ones is a dissenter.
        usually_divides = dividing > np.count_nonzero(waited > usual_limit, axis=0)
        usually_waits = np.count_nonzero(~np.isnan(waited), axis=0) > dividing
        late = usually_divides & (self.waited > usual_limit)
        early = usually_waits & (medians(waited.T) > self.overdue)
        conflicts: Mask = late | early
        return conflicts
