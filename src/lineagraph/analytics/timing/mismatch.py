"""How badly a sublineage fits a fate, in a measure that does not grow or shrink with its number of cells.

With r a cell's log cycle less the fate's norm, v its variance, and n the cells that have both:

    pace      = sum(r / v) / sum(1 / v)
    mismatch  = sqrt((sum(huber((r - pace) / sqrt(v))) + pace^2 / (t^2 + 1 / sum(1 / v))) / n)

This is the Mahalanobis distance per cell, for cells that share a random sublineage pace of deviation t, so a
normal sublineage scores about 1. huber(z) is z^2 up to 3 and linear beyond, to blunt a mistraced cell.
"""

from dataclasses import dataclass

import numpy as np

from lineagraph.analytics.timing.baseline import Baseline
from lineagraph.analytics.timing.clocks import MAD_TO_SD, median, ratio
from lineagraph.model.arrays import Floats, Indices, Mask

LEAST_CELLS = 5
PACE_SD = 0.03
UNUSUAL = 4.0
_HUBER_BEND = 3.0
_BETWEEN_EMBRYOS = 0.1


@dataclass(frozen=True)
class CycleFit:
    """`pattern` is the mismatch without its term for the pace."""

    cells: Indices
    pace: Floats
    pace_z: Floats
    pattern: Floats
    mismatch: Floats


def fit(residuals: Floats, variances: Floats) -> CycleFit:
    """The fit of each sublineage, whose cells run along the last axis."""
    known = ~np.isnan(residuals)
    weights, residuals = np.where(known, 1 / variances, 0.0), np.where(known, residuals, 0.0)
    cells, weight = known.sum(axis=-1), weights.sum(axis=-1)
    pace = ratio((weights * residuals).sum(axis=-1), weight)
    pace_z = pace / np.sqrt(PACE_SD**2 + ratio(np.ones(1), weight))
    z = np.abs(residuals - pace[..., None]) * np.sqrt(weights)
    bent = np.minimum(z, _HUBER_BEND)
    losses = (bent * (2 * z - bent)).sum(axis=-1)
    return CycleFit(cells, pace, pace_z, np.sqrt(ratio(losses, cells)), np.sqrt(ratio(losses + pace_z**2, cells)))


def chance_spread(cells: Indices) -> Floats:
    """The standard deviation of log mismatch, were `cells` cells independent and normal."""
    return np.sqrt(ratio(np.ones(1), 2 * cells))


@dataclass(frozen=True)
class Verdict:
    """`score` is in standard deviations of the left-out controls, and NaN with too few cells."""

    fit: CycleFit
    score: Floats
    conflicts: Indices
    conflicted: Mask
    abnormal: Mask


def judge(baseline: Baseline, columns: Indices) -> Verdict:
    """Whether each embryo's cells in `columns` are within the range of left-out controls.

    The score is the larger of two: the mismatch, and the size of the pace. Each is centered and scaled by the
    controls' own, with a scale that is never under what chance gives for that embryo's number of cells.
    """
    own = fit(baseline.residuals[:, columns], baseline.variances[:, columns])
    enough = own.cells >= LEAST_CELLS
    controls = baseline.controls[enough[baseline.controls]]
    excess, chance = _excess(own)
    between = np.fmax(_spread(excess[controls]) ** 2 - median(chance[controls]), 0.0)
    pattern = (excess - np.fmax(median(excess[controls]), 0.0)) / np.sqrt(chance + between)
    pace = np.abs(own.pace_z) / np.fmax(_spread(own.pace_z[controls]), 1.0)
    score = np.where(enough, np.maximum(pattern, pace), np.nan)

    conflicts = baseline.conflicts[:, columns].sum(axis=1)
    abnormal = beyond_controls(score, baseline.controls, UNUSUAL)
    conflicted = beyond_controls(conflicts, baseline.controls, 0)
    return Verdict(own, score, conflicts, conflicted, abnormal | conflicted)


def departure(own: CycleFit) -> Floats:
    """The score on a scale that is not fitted to the controls, and so treats them and other embryos alike."""
    excess, chance = _excess(own)
    score = np.maximum(excess / np.sqrt(chance + _BETWEEN_EMBRYOS**2), np.abs(own.pace_z))
    return np.where(own.cells >= LEAST_CELLS, score, np.nan)


def _excess(own: CycleFit) -> tuple[Floats, Floats]:
    """The cube root of a chi-square is close to normal (Wilson and Hilferty 1931). With its variance by chance."""
    chance = ratio(np.full(1, 2 / 9), own.cells)
    return own.mismatch ** (2 / 3) - (1 - chance), chance


def beyond_controls(values: np.ndarray, controls: Indices, least: float) -> Mask:
    """Where a value is above `least`, and above the controls' 95th percentile."""
    usual = values[controls][~np.isnan(values[controls])]
    beyond: Mask = values > max(least, np.quantile(usual, 0.95) if len(usual) else least)
    return beyond


def _spread(values: Floats) -> float:
    return MAD_TO_SD * median(np.abs(values - median(values)))
