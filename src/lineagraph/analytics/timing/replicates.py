"""A condition's replicates against the controls, cell by cell, on any measure.

Two tests are made, and the better p is doubled. One finds a shift that most replicates share:

    t = (median of the replicates - median of the controls) / (s * sqrt(v(replicates) + v(controls)))

v(n) is the variance of the median of n standard normal values. s is the controls' deviation in that cell, moderated by
that of all cells (Smyth 2004), so that a handful of controls that happen to agree make no finding. The other finds a
gross change in some replicates only: it is the chance that k of n stray as far, for the best k from 2 up.
"""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
import scipy

from lineagraph.analytics.genes.enrichment import false_discovery_rates
from lineagraph.analytics.timing.clocks import MAD_TO_SD, means, medians, ratio
from lineagraph.model.arrays import Floats, Indices, Mask
from lineagraph.model.timing import LEAST_REPLICATES, SIGNIFICANT

LEAST_CONTROLS_A_CELL = 3
SHOWS = 2.0
GROSS = 3.0
_PRIOR_DEGREES = 8.0
_OUTLIER_SDS = 4.0
_STRAY_DEGREES = 4.0  # mistraced cells give single values tails like those of this t distribution

Side = Literal["both", "greater"]


@dataclass(frozen=True)
class CellTests:
    """A value per cell; `p` and `q` are NaN where replicates or controls are too few.

    `z` is cells by replicates, in the controls' standard deviations. `judged` counts the replicates with a value, and
    `embryos` those that lie 2 deviations or more to the effect's side.
    """

    effect: Floats
    p: Floats
    embryos: Indices
    judged: Indices
    z: Floats

    @property
    def q(self) -> Floats:
        return false_discovery_rates(self.p)

    @property
    def significant(self) -> Mask:
        """The verdict. One embryo alone never makes it, since it may be mistraced."""
        return (self.q <= SIGNIFICANT) & (self.embryos >= LEAST_REPLICATES)


@dataclass(frozen=True)
class Spread:
    """Each cell's median and moderated deviation in the `known` controls that have a value."""

    usual: Floats
    sd: Floats
    known: Indices

    @classmethod
    def of(cls, controls: Floats, least_sd: float = 0.0) -> Self:
        known = _count(controls)
        usual = np.where(known >= LEAST_CONTROLS_A_CELL, medians(controls), np.nan)
        deviations, degrees = controls - usual[:, None], np.where(np.isnan(usual), np.nan, known - 1)
        variances = _squares(deviations) / degrees
        # A mean of logarithms, with their bias taken out, is not swayed by the few cells that are hard to trace.
        logs = (
            np.log(np.where(variances > 0, variances, np.nan))
            - scipy.special.digamma(degrees / 2)
            + np.log(degrees / 2)
        )
        prior = np.fmax(np.exp(means(logs)), least_sd**2)
        cap = _OUTLIER_SDS * np.maximum(MAD_TO_SD * medians(np.abs(deviations)), np.sqrt(prior))[:, None]
        variances = (_squares(deviations.clip(-cap, cap)) + _PRIOR_DEGREES * prior) / (degrees + _PRIOR_DEGREES)
        return cls(usual, np.maximum(np.sqrt(variances), least_sd), known)

    @property
    def degrees(self) -> Floats:
        return np.maximum(self.known - 1, 0) + _PRIOR_DEGREES

    def z(self, values: Floats) -> Floats:
        """Cells by embryos: how many deviations each lies from the controls."""
        return ratio(values - self.usual[:, None], (self.sd * np.sqrt(1 + median_variance(self.known)))[:, None])

    def test(self, replicates: Floats, side: Side = "both") -> CellTests:
        judged, z = _count(replicates), self.z(replicates)
        deviations = replicates - self.usual[:, None]
        shift = medians(deviations)
        t = ratio(shared_shift(deviations), self.sd * np.sqrt(median_variance(judged) + median_variance(self.known)))
        signs = [1.0, -1.0] if side == "both" else [1.0]
        shared = scipy.special.stdtr(self.degrees, -(np.abs(t) if side == "both" else t))
        tests = [(shared, shift)]
        for sign in signs:
            far = sign * z >= GROSS
            tests.append((self.some_stray(sign * z), medians(np.where(far, deviations, np.nan))))
        ps, effects = np.array(tests).transpose(1, 0, 2)
        effect = effects[np.nan_to_num(ps, nan=1).argmin(axis=0), np.arange(len(z))]
        embryos = np.count_nonzero(z * np.sign(effect)[:, None] >= SHOWS, axis=1)
        p = np.where(judged >= LEAST_REPLICATES, np.minimum(ps.min(axis=0) * 2 * len(signs), 1), np.nan)
        return CellTests(effect, p, embryos, judged, z)

    def some_stray(self, z: Floats, least_rate: Floats | None = None) -> Floats:
        """Each cell's chance that two replicates or more have so high a z. `least_rate` is the least for any one."""
        p, judged = np.ones(len(z)), _count(z)
        cells = np.flatnonzero(np.count_nonzero(z >= GROSS, axis=1) >= LEAST_REPLICATES)
        falling = -np.sort(-z[cells], axis=1)[:, LEAST_REPLICATES - 1 :]
        k, n = np.arange(LEAST_REPLICATES, z.shape[1] + 1), judged[cells, None]
        rate = scipy.special.stdtr(_STRAY_DEGREES, -falling)
        rate = rate if least_rate is None else np.maximum(rate, least_rate[cells, None])
        # All replicates share any error in the controls' spread, so their number is no help against that.
        chances = np.maximum(
            scipy.special.bdtrc(k - 1, n, rate) * (n - 1), scipy.special.stdtr(self.degrees[cells, None], -falling)
        )
        p[cells] = np.where(falling >= GROSS, chances, 1).min(axis=1, initial=1)
        return p


def cell_tests(replicates: Floats, controls: Floats, *, least_sd: float = 0.0, side: Side = "both") -> CellTests:
    """Both arrays are cells by embryos, with NaN for unknown. `least_sd` is the measure's resolution.

    The noise should be roughly symmetric, so take a root or logarithm of a distance. A control's value must not have
    been fitted to that control itself.
    """
    return Spread.of(controls, least_sd).test(replicates, side)


def shared_shift(deviations: Floats) -> Floats:
    """Each row's median. Of two values it is the nearer to 0, or 0 if they disagree, so that one never decides."""
    padding = np.where(_count(deviations) == 2, 0.0, np.nan)
    return medians(np.column_stack([deviations, padding]))


def median_variance(count: Indices) -> Floats:
    """The variance of the median of `count` standard normal values, to within 4%."""
    return np.where(count <= 2, ratio(np.ones(()), count), np.pi / 2 / (count + np.where(count % 2, 0.5, 1.3)))


def _count(values: Floats) -> Indices:
    counts: Indices = np.count_nonzero(~np.isnan(values), axis=1)
    return counts


def _squares(values: Floats) -> Floats:
    sums: Floats = np.nansum((values - means(values)[:, None]) ** 2, axis=1)
    return sums
