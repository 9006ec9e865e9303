"""A set of genes against random genes of like expression."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from lineagraph.model.arrays import Floats, Indices, Mask

SILENT = -1
_MOST_STRATA, _LEAST_STRATUM = 20, 100
_FIRST_DRAWS, _MOST_DRAWS, _ENOUGH_AS_HIGH = 500, 1_000_000, 200
_SUMS_AT_ONCE = 2_000_000
_UNTRIMMED = 0.9


def measured_mean(values: Floats, axis: int = 0) -> Floats:
    """NaN where nothing was measured."""
    if values.shape[axis] and not np.isnan(sums := values.sum(axis=axis)).any():
        return np.asarray(sums / np.float64(values.shape[axis]))
    counts = (~np.isnan(values)).sum(axis=axis)
    return np.asarray(np.nansum(values, axis=axis) / np.where(counts > 0, counts, np.nan))


def well_measured(z: Floats) -> Mask:
    """The genes, one a row, that have a value in at least half of the cells."""
    return np.asarray(np.isfinite(z).mean(axis=1) >= 0.5)


def strata_of(values: Floats) -> Indices:
    """Each gene's stratum, by its mean over the cells. A gene that is on nowhere tells nothing, and is SILENT."""
    means, strata = measured_mean(values), np.full(values.shape[1], SILENT, dtype=np.intp)
    means = means[on := np.flatnonzero(means > 0)]
    count = int(np.clip(len(on) // _LEAST_STRATUM, 1, _MOST_STRATA))
    # Genes of one mean share a stratum, so that their order does not matter.
    strata[on] = np.searchsorted(np.sort(means), means) * count // max(len(on), 1)
    return strata


def _columns(values: NDArray[np.float32], wanted: Mask) -> NDArray[np.float32]:
    return values if wanted.all() else values.compress(wanted, axis=1)


class RandomGenes:
    """Tests sets of genes in `values`, which is tests by genes, with NaN for what was not measured."""

    def __init__(self, values: Floats, strata: Indices, seed: int = 0) -> None:
        self._values, self._strata, self._seed = values, strata, seed
        self._pools = {stratum: np.flatnonzero(strata == stratum) for stratum in np.unique(strata[strata != SILENT])}
        self._centered = np.zeros(values.shape[::-1], dtype=np.float32)
        for pool in self._pools.values():
            # What was not measured counts as an ordinary gene: neither for the set nor against it.
            self._centered[pool] = np.nan_to_num(values[:, pool].T - measured_mean(values[:, pool], axis=1))

    def test(self, members: Indices, smallest_p: float = 0, damping: Floats | float = 1) -> tuple[Floats, Floats]:
        """The members' mean in each test, and the chance that as many genes from their strata have as high a sum.

        Both are NaN where no member was measured. Sets are drawn until 200 are as high, or p can be `smallest_p`.
        The members' excess over such genes is divided by `damping`.
        """
        mean = measured_mean(self._values[:, members], axis=1)
        members = members[self._strata[members] != SILENT]
        observed = self._centered[members].sum(axis=0) / damping - 1e-5 * len(members)  # rounding must not break a tie
        as_high, drawn = np.zeros(len(mean)), np.zeros(len(mean))
        open_tests, rng = np.flatnonzero(~np.isnan(mean)), np.random.default_rng(self._seed)
        total, most = 0, min(_MOST_DRAWS, 1 / max(smallest_p, 1 / _MOST_DRAWS))
        values = _columns(self._centered, ~np.isnan(mean))
        while len(open_tests) and total < most:
            draws = int(min(max(_FIRST_DRAWS, 3 * total), max(_SUMS_AT_ONCE // len(open_tests), 1), most - total + 1))
            sums = np.zeros((draws, len(open_tests)), dtype=np.float32)
            for genes in self._draw(members, draws, rng):
                sums += values[genes]
            total += draws
            as_high[open_tests] += (sums >= observed[open_tests]).sum(axis=0)
            drawn[open_tests] = total
            is_open = as_high[open_tests] < _ENOUGH_AS_HIGH
            open_tests, values = open_tests[is_open], _columns(values, is_open)
        return mean, np.where(np.isnan(mean), np.nan, (as_high + 1) / (drawn + 1))

    def excess_noise(self, members: Indices, tests: Indices) -> float:
        """How many times as widely the members scatter over these tests as the genes of their strata do; at least 1.

        Each gene's largest tenth is left out, since that is where its true differences are.
        """
        members = members[self._strata[members] != SILENT]
        squares = np.sort(self._centered[:, tests] ** 2, axis=1)[:, : int(_UNTRIMMED * len(tests))].sum(axis=1)
        usual = sum(squares[self._pools[stratum]].mean() for stratum in self._strata[members])
        return max(float(np.sqrt(squares[members].sum() / usual)), 1) if usual else 1

    def _draw(self, members: Indices, draws: int, rng: np.random.Generator) -> Iterator[Indices]:
        """For each member, its stand-in in each draw. None is drawn twice (Floyd's algorithm)."""
        for stratum, count in zip(*np.unique(self._strata[members], return_counts=True), strict=True):
            pool, chosen = self._pools[stratum], np.empty((count, draws), dtype=np.intp)
            for step, last in enumerate(range(len(pool) - count, len(pool))):
                places = rng.integers(0, last + 1, draws)
                chosen[step] = np.where((chosen[:step] == places).any(axis=0), last, places)
            yield from pool[chosen]
