"""What the controls' cells do, and how far an embryo's cells lie from that."""

from dataclasses import dataclass

import numpy as np

from lineagraph.analytics.timing.clocks import clocks, log_cycles, medians
from lineagraph.analytics.timing.conflicts import Divisions
from lineagraph.model.arrays import Floats, Indices
from lineagraph.model.lineages import Lineages

MAD_TO_SD = 1.4826
_FOLDS = 32
_LEAST_SD = 0.02  # about what whole frames alone add to a cycle
_PRIOR_CONTROLS = 3
_OUTLIER_SDS = 3.0


@dataclass(frozen=True)
class Norms:
    """Each cell's typical log cycle, and the variance of a new embryo's around it."""

    typical: Floats
    variance: Floats


class Baseline:
    """Embryos against their controls, on log cycles with each embryo's clock divided out.

    A cell's norm is the controls' median. Its variance is their winsorized variance, shrunk toward that of all
    cells by the weight of 3 controls, plus the uncertainty of the median. A control is never judged by itself:
    `folds` gives each group of rows the norms to use, which for a control come from the other controls.
    """

    def __init__(self, lineages: Lineages, controls: Indices) -> None:
        self.lineages, self.controls = lineages, controls
        self.clocks = clocks(lineages.cycle, lineages.cycle[controls])
        self.logs = log_cycles(lineages.cycle / self.clocks[:, None])
        self.conflicts = Divisions(lineages, self.clocks).against(controls)

        self._pooled_sd = _pooled_sd(self.logs[controls])
        self.folds = [(np.setdiff1d(np.arange(len(self.logs)), controls), self._norms(controls))]
        for first in range(min(_FOLDS, len(controls))):
            left_out = controls[first::_FOLDS]
            self.folds.append((left_out, self._norms(np.setdiff1d(controls, left_out))))

        self.residuals, self.variances = np.empty_like(self.logs), np.empty_like(self.logs)
        for rows, norms in self.folds:
            self.residuals[rows], self.variances[rows] = self.logs[rows] - norms.typical, norms.variance

    @property
    def z(self) -> Floats:
        """Embryos by cells: how many standard deviations longer than the controls' a cycle is."""
        scores: Floats = self.residuals / np.sqrt(self.variances)
        return scores

    def norms_for(self, row: int) -> Norms:
        return next(norms for rows, norms in self.folds if row in rows)

    def _norms(self, controls: Indices) -> Norms:
        logs = self.logs[controls].T
        counts = np.count_nonzero(~np.isnan(logs), axis=1)
        typical = np.where(counts >= min(2, len(controls)), medians(logs), np.nan)
        deviations = np.abs(logs - typical[:, None])
        cap = _OUTLIER_SDS * np.maximum(MAD_TO_SD * medians(deviations), self._pooled_sd)
        squares = np.nansum(np.minimum(deviations, cap[:, None]) ** 2, axis=1)
        variance = (squares + _PRIOR_CONTROLS * self._pooled_sd**2) / (counts - 1 + _PRIOR_CONTROLS)
        return Norms(typical, np.where(np.isnan(typical), np.nan, variance * (1 + np.pi / 2 / counts.clip(1))))


def _pooled_sd(logs: Floats) -> float:
    """From differences between controls, which unlike deviations from a median are fair to a handful of them."""
    differences = np.abs(logs - np.roll(logs, 1, axis=0)).reshape(1, -1)
    return float(np.fmax(MAD_TO_SD * medians(differences)[0] / np.sqrt(2), _LEAST_SD))
