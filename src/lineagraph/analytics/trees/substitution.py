"""The binary substitution model with gamma-distributed rates (RAxML's BINGAMMA).

P(i to j in t) = pi_j + (delta_ij - pi_j) exp(-r t / (2 pi_0 pi_1)), where the rate r is the mean of one of
four equally likely parts of a gamma distribution with shape alpha and mean 1 (Yang 1994).
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammainc, gammaincinv

from lineagraph.model.arrays import Floats

CATEGORIES = 4
MIN_ALPHA, MAX_ALPHA = 0.02, 1000.0
MIN_LENGTH, MAX_LENGTH = 1e-6, 34.54
MIN_SHARE = 1e-4


@dataclass(frozen=True)
class Model:
    """`share` is pi_1. `unseen` is the number of all-zero columns that the matrix is taken to lack."""

    share: float
    alpha: float
    unseen: float = 0.0

    @property
    def saturation(self) -> float:
        """2 pi_0 pi_1: the share of columns in which two unrelated rows differ."""
        return 2 * self.share * (1 - self.share)

    def distances(self, differing: Floats) -> Floats:
        """The path lengths at which rows are expected to differ in these shares of the columns."""
        # Near saturation a distance is mostly noise, so it is capped.
        return self.path_lengths(np.maximum(1 - differing / self.saturation, 0.05))

    def path_lengths(self, correlations: Floats) -> Floats:
        """The path lengths at which rows are expected to have these correlations."""
        grid = np.geomspace(MAX_LENGTH, MIN_LENGTH, 2000)
        kept = np.exp(-np.outer(grid, gamma_rates(self.alpha)) / self.saturation).mean(axis=1)
        return np.asarray(np.interp(correlations, kept, grid))


def gamma_rates(alpha: ArrayLike) -> Floats:
    """The categories' mean rates, along a new last axis."""
    shape = np.asarray(alpha, dtype=np.float64)[..., None]
    borders = gammaincinv(shape, np.linspace(0, 1, CATEGORIES + 1))
    return np.asarray(CATEGORIES * np.diff(gammainc(shape + 1, borders)))


def spread_of(alpha: float) -> float:
    """log(1 + 1 / alpha). Likelihoods are far closer to quadratic in this than in alpha, so it is what is fitted."""
    return float(np.log1p(1 / alpha))


def alpha_of(spread: ArrayLike) -> Floats:
    return np.asarray(1 / np.expm1(spread))


MIN_SPREAD, MAX_SPREAD = spread_of(MAX_ALPHA), spread_of(MIN_ALPHA)
