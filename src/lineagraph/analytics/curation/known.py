"""Averages that pass over NaN, and are NaN without a warning where nothing is known."""

import numpy as np

from lineagraph.analytics.timing.clocks import ratio
from lineagraph.model.arrays import Floats


def known_mean(values: Floats) -> Floats:
    """Along the first axis."""
    return ratio(np.nansum(values, axis=0), np.isfinite(values).sum(axis=0))


def known_median(values: Floats) -> float:
    known = values[np.isfinite(values)]
    return float(np.median(known)) if len(known) else np.nan
