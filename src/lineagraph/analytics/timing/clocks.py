"""Each embryo's overall pace, and cycles with that pace taken out."""

import numpy as np

from lineagraph.model.arrays import Floats, Mask
from lineagraph.model.timing import LEAST_CONTROLS

MAD_TO_SD = 1.4826
_POLISHING_ROUNDS = 3
_CELLS_FOR_A_CLOCK = 3
_WIDELY_SHOWN = 0.75


def medians(values: Floats) -> Floats:
    """The median of each row's known values, or NaN. Many times faster than `np.nanmedian`, and silent."""
    if values.shape[1] == 0:
        return np.full(len(values), np.nan)
    ordered = np.sort(values, axis=1)
    counts, rows = np.count_nonzero(~np.isnan(values), axis=1), np.arange(len(values))
    middle: Floats = (ordered[rows, (counts - 1) // 2] + ordered[rows, counts // 2]) / 2
    return middle


def median(values: Floats) -> float:
    """As `medians`, of one row."""
    return float(medians(values[None, :])[0])


def means(values: Floats, axis: int = -1) -> Floats:
    """The mean of the known values along an axis, or NaN."""
    known = ~np.isnan(values)
    return ratio(values.sum(axis=axis, where=known), known.sum(axis=axis))


def ratio(numerator: np.ndarray, denominator: np.ndarray) -> Floats:
    """The quotient, and NaN where the denominator is 0."""
    quotient: Floats = numerator / np.where(denominator == 0, np.nan, denominator)
    return quotient


def log_cycles(cycles: Floats) -> Floats:
    return np.log(np.where(cycles > 0, cycles, np.nan))


def clocks(cycles: Floats, reference: Floats) -> Floats:
    """Each row's pace against the embryos of `reference`: 1.2 takes 20% longer, and their median is 1.

        clock = median over cells of (cycle / the cell's typical cycle)

    Typical cycles are medians over the reference embryos with their own clocks divided out (Tukey's median
    polish, begun on the cells that most of them show), so that a cell which only the slow embryos show does not
    look slow. Under 3 cells give NaN.
    """
    logs = log_cycles(reference)
    coverage = np.count_nonzero(~np.isnan(logs), axis=0)
    typical = np.where(coverage >= _WIDELY_SHOWN * coverage.max(initial=0), medians(logs.T), np.nan)
    offsets = medians(logs - typical)
    for _ in range(_POLISHING_ROUNDS):
        # An embryo that shares no cell with the others yet counts as typical.
        typical = medians((logs - np.nan_to_num(offsets)[:, None]).T)
        offsets = medians(logs - typical)
    differences = log_cycles(cycles) - typical - medians(offsets[None, :])
    enough = np.count_nonzero(~np.isnan(differences), axis=1) >= _CELLS_FOR_A_CLOCK
    return np.where(enough, np.exp(medians(differences)), np.nan)


def common_clocks(cycles: Floats, controls: Mask) -> Floats:
    """Clocks on one scale for all rows: against all controls together, or without two, against all rows."""
    timed = controls & (np.count_nonzero(~np.isnan(cycles), axis=1) >= _CELLS_FOR_A_CLOCK)
    return clocks(cycles, cycles[timed] if timed.sum() >= LEAST_CONTROLS else cycles)
