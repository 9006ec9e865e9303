"""The odds on which of two sisters is the first: the anterior, left or dorsal one."""

import numpy as np

from lineagraph.analytics.timing.clocks import means, ratio
from lineagraph.model.arrays import Floats

CROSSED = -np.log(100)  # a swap is rare, so it takes odds of 100 to 1 against two names
# The lags mostly say the same, so they share one vote. The first counts most, since it defines the names.
_WEIGHTS_OF_LAGS, _WEIGHT_OF_CYCLES = np.array([0.5, 0.1, 0.1, 0.05, 0.05]), 0.05
_DEGREES_OF_FREEDOM = 8
# The scatter that is assumed before any control is seen, and how many controls that is worth.
_SCATTER_OF_SEPARATIONS, _SCATTER_OF_CYCLES, _PRIOR_CONTROLS = 0.25, 0.05, 3
_OUTLYING_COSINE, _MOST_OUTLIERS = 0.5, 0.25
_ODDS_ALONG_THE_AXIS = 4.0


def by_separations(own: Floats, expected: Floats) -> tuple[Floats, Floats]:
    """Each division's log odds that its daughters are in order, and its cosine with the controls' at their birth.

    `own` is divisions by lags by coordinates, and `expected` has such an array for each control.
    """
    prior_variance = _SCATTER_OF_SEPARATIONS**2 * means((expected**2).sum(axis=-1), axis=0)
    usual = _without_outliers(expected)
    # A control that differs may have wrong names itself, or show that the division varies. Both get half a say.
    log_odds = (_log_odds(own, expected, prior_variance) + _log_odds(own, usual, prior_variance)) / 2
    return log_odds @ _WEIGHTS_OF_LAGS, cosines(own[:, 0], means(usual[:, :, 0], axis=0))


def _without_outliers(expected: Floats) -> Floats:
    """NaN for the few controls whose division points away from the others'."""
    at_birth = expected[:, :, 0]
    is_outlier = cosines(at_birth, means(at_birth, axis=0)) < _OUTLYING_COSINE
    are_few = is_outlier.sum(axis=0) <= _MOST_OUTLIERS * np.isfinite(at_birth[:, :, 0]).sum(axis=0)
    return np.where((is_outlier & are_few)[:, :, None, None], np.nan, expected)


def by_cycles(own: Floats, expected: Floats) -> Floats:
    """The same odds from the logarithm of the second daughter's cycle over the first's."""
    return _WEIGHT_OF_CYCLES * _log_odds(own[:, None], expected[..., None], np.array(_SCATTER_OF_CYCLES**2))


def by_axis(cosine: Floats) -> Floats:
    """The same odds by Sulston's rule alone, from the cosine with the axis that runs to the posterior."""
    return np.nan_to_num(_ODDS_ALONG_THE_AXIS * cosine)


def cosines(a: Floats, b: Floats) -> Floats:
    return ratio((a * b).sum(axis=-1), np.linalg.norm(a, axis=-1) * np.linalg.norm(b, axis=-1))


def _log_odds(own: Floats, expected: Floats, prior_variance: Floats) -> Floats:
    """Student's t about the controls' mean against the same about its opposite. 0 where either is unknown."""
    count, mean, dimensions = np.isfinite(expected[..., 0]).sum(axis=0), means(expected, axis=0), own.shape[-1]
    scatter = np.nansum((expected - mean) ** 2, axis=(0, -1)) / dimensions
    variance = (
        (scatter + _PRIOR_CONTROLS * prior_variance) / (count - 1 + _PRIOR_CONTROLS) * (1 + ratio(np.ones(1), count))
    )
    same, crossed = (ratio(((own - each) ** 2).sum(axis=-1), _DEGREES_OF_FREEDOM * variance) for each in (mean, -mean))
    return np.asarray(np.nan_to_num((_DEGREES_OF_FREEDOM + dimensions) / 2 * (np.log1p(crossed) - np.log1p(same))))
