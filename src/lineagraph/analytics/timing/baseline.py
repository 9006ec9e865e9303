"""What the controls' cells do, and how far an embryo's cells lie from that."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lineagraph.analytics.timing.alignment import of_mothers
from lineagraph.analytics.timing.clocks import MAD_TO_SD, clocks, log_cycles, means, medians
from lineagraph.analytics.timing.conflicts import Divisions
from lineagraph.analytics.timing.slowing import early_pace, embryo_slowing
from lineagraph.model.arrays import Floats, Indices
from lineagraph.model.lineages import Lineages

_FOLDS = 32
LEAST_SD = 0.02  # about what whole frames alone add to a cycle
LEAST_SLOWING_SD = 0.005
_SLOWS = 3.0
OPENING_MINUTES = 4.0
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
        self.logs = log_cycles(trusted_cycles(lineages) / self.clocks[:, None])
        self.conflicts = Divisions(lineages, self.clocks).against(controls)

        self._pooled_sd = _pooled_sd(self.logs[controls])
        self.folds = [(np.setdiff1d(np.arange(len(self.logs)), controls), self._norms(controls))]
        for first in range(min(_FOLDS, len(controls))):
            left_out = controls[first::_FOLDS]
            self.folds.append((left_out, self._norms(np.setdiff1d(controls, left_out))))

        self.residuals, self.variances = np.empty_like(self.logs), np.empty_like(self.logs)
        for rows, norms in self.folds:
            self.residuals[rows], self.variances[rows] = self.logs[rows] - norms.typical, norms.variance
        self.slowing, self.slowing_sd = embryo_slowing(self.residuals, lineages.paths)
        self.slowing_z = self.against_other_controls(self.slowing, np.fmax(self.slowing_sd, LEAST_SLOWING_SD))

    @cached_property
    def z(self) -> Floats:
        """Embryos by cells: how many standard deviations longer than the controls' a cycle is.

        An embryo that slows progressively has no one pace, and by its clock its normal early cycles would be short.
        There, a cycle is short only by as much as it is under the pace of those early cycles.
        """
        early = np.where(self.slowing_z > _SLOWS, np.fmin(early_pace(self.residuals), 0), 0)[:, None]
        scores: Floats = (self.residuals - self.residuals.clip(early, 0)) / np.sqrt(self.variances)
        return scores

    def against_other_controls(self, values: Floats, least_sd: Floats | float) -> Floats:
        """A z for each embryo's value, by the controls' mean and deviation, which keep two batches both in range."""
        z, known = np.empty_like(values), self.controls[~np.isnan(values[self.controls])]
        for rows, _ in self.folds:
            others = values[np.setdiff1d(known, rows)]
            spread = np.maximum(others.std(ddof=1) if len(others) > 1 else 0, np.broadcast_to(least_sd, z.shape)[rows])
            z[rows] = (values[rows] - means(others)) / spread / np.sqrt(1 + 1 / max(len(others), 1))
        return z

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


def trusted_cycles(lineages: Lineages) -> Floats:
    """Without the cycles that begin in a movie's opening minutes.

    Where a movie starts late, curators put earlier cells into its first frames, so that the others can be named. Their
    daughters are then born too late, and would look early.
    """
    unborn = np.where(np.isnan(lineages.cycle), lineages.lifetime, np.nan)
    return np.where(of_mothers(unborn, lineages.paths) <= OPENING_MINUTES, np.nan, lineages.cycle)


def _pooled_sd(logs: Floats) -> float:
    """From differences between controls, which unlike deviations from a median are fair to a handful of them."""
    differences = np.abs(logs - np.roll(logs, 1, axis=0)).reshape(1, -1)
    return float(np.fmax(MAD_TO_SD * medians(differences)[0] / np.sqrt(2), LEAST_SD))
