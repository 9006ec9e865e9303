"""An embryo's linked cells, prepared so that it can be compared with another before its names are known."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lineagraph.analytics.timing.clocks import ratio
from lineagraph.model.arrays import Floats, Indices
from lineagraph.model.links import LinkedCells

_MOST_STEPS = 400
_LEAST_TRACED = 0.7  # of a sublineage, for its center to be known
_EARLY_CYCLES = 24

Places = NDArray[np.float32]


@dataclass(frozen=True)
class Pedigree:
    """Arrays have a row for each cell and then an empty one, which answers for the cell -1.

    `daughters` is -1 unless there are just two. `centers` has, for each of the `times`, the position of the cell,
    or later the center of its descendants, or earlier its ancestor's position. None of these depends on names.
    """

    cells: LinkedCells
    daughters: Indices
    births: Floats
    times: Floats
    centers: Places

    @cached_property
    def divisions(self) -> Floats:
        """When each cell's two daughters appear, if she was seen herself."""
        return np.where(np.isnan(self.births), np.nan, self.births[self.daughters].max(axis=1))

    @cached_property
    def cycles(self) -> Floats:
        return np.asarray(self.divisions - self.divisions[np.append(self.cells.mothers, -1)])

    @cached_property
    def lifetimes(self) -> Floats:
        """From each cell's first frame to its last."""
        ends = np.full_like(self.births, np.nan)
        np.fmax.at(ends, self.cells.cell, self.cells.times)
        return ends - self.births

    @cached_property
    def early_cycle(self) -> float:
        """The embryo's own unit of time, so that no pace need be known. About 20 minutes at 20 degrees."""
        cycles = self.cycles[np.argsort(self.divisions)]
        known = cycles[cycles > 0][:_EARLY_CYCLES]
        return float(np.median(known) if len(known) else np.ptp(self.times) or 1)

    @cached_property
    def roots(self) -> Indices:
        """Each cell's earliest ancestor."""
        roots = np.arange(len(self.cells.mothers))
        for level in generations(self.cells.mothers)[1:]:
            roots[level] = roots[self.cells.mothers[level]]
        return roots

    @cached_property
    def tree_sizes(self) -> Indices:
        """The number of cells in the tree of each root."""
        return np.bincount(self.roots, minlength=len(self.roots))

    @cached_property
    def cell_at(self) -> dict[str, int]:
        return {path: cell for cell, path in enumerate(self.cells.paths) if path is not None}

    @cached_property
    def handedness(self) -> float:
        """1 or -1, from where the named lineages of the eight-cell stage lie, or 0 if they are never all there."""
        centers = self.centers[[self.cell_at.get(f"{number:03b}", -1) for number in range(8)]]
        al, ar, pl, pr, ms, e, c, p3 = centers
        volumes = (np.cross(c + p3 - al - ar, ar + pr - al - pl) * (pl + pr - ms - e)).sum(axis=1)
        steps = np.flatnonzero(np.isfinite(volumes) & (centers[0::2] != centers[1::2]).any(axis=2).all(axis=0))
        return float(np.sign(volumes[steps[self.times[steps] <= self.times[steps[:1]] + self.early_cycle]].sum()))

    def generation_times(self, cells: Indices, depth: int) -> Floats:
        """Cells by generations: the mean time at which that generation under the cell divides, if it all does."""
        times, under = np.full((len(cells), depth), np.nan), cells[:, None]
        for generation in range(depth):
            times[:, generation] = self.divisions[under].mean(axis=1)
            under = self.daughters[under].reshape(len(cells), -1)
        return times

    def separations(self, mothers: Indices, lags: Floats) -> Floats:
        """From each first daughter's lineage to the second's, averaged between successive lags after the division."""
        first, second = self.daughters[mothers].T
        apart = self.centers[second] - self.centers[first]
        seen = np.isfinite(apart[:, :, :1])
        running = np.zeros((len(mothers), len(self.times) + 1, 4))
        np.cumsum(np.dstack([np.where(seen, apart, 0), seen]), axis=1, out=running[:, 1:])
        bounds = np.searchsorted(self.times, self.divisions[mothers, None] + lags - self.early_cycle / 1000)
        sums = np.diff(running[np.arange(len(mothers))[:, None], bounds], axis=1)
        return ratio(sums[:, :, :3], sums[:, :, 3:])


def nearest(ordered: Floats, values: Floats) -> Indices:
    """The position in `ordered` that is closest to each value."""
    return np.searchsorted((ordered[1:] + ordered[:-1]) / 2, values)


def pedigree(cells: LinkedCells) -> Pedigree:
    count, mothers = len(cells.names), cells.mothers
    times = np.unique(cells.times)
    if len(times) > _MOST_STEPS:
        times = np.unique(np.quantile(times, np.linspace(0, 1, _MOST_STEPS), method="nearest"))
    births = np.full(count + 1, np.nan)
    np.fmin.at(births, cells.cell, cells.times)
    daughters = _pairs(mothers)
    step = np.searchsorted(times, cells.times)
    rows = (times[step] == cells.times) & np.isfinite(cells.xyz).all(axis=1)
    weighted = np.zeros((count + 1, len(times), 4), dtype=np.float32)
    weighted[cells.cell[rows], step[rows]] = np.column_stack([cells.xyz[rows], np.ones(rows.sum())])
    levels = generations(mothers)
    for level in reversed(levels):
        own = weighted[level]
        weighted[level] = np.where(own[:, :, 3:] > 0, own, weighted[daughters[level]].mean(axis=1))
    centers = weighted[:, :, :3] / np.where(weighted[:, :, 3:] >= _LEAST_TRACED, weighted[:, :, 3:], np.float32("nan"))
    for level in levels[1:]:
        centers[level] = np.where((times < births[level, None])[:, :, None], centers[mothers[level]], centers[level])
    return Pedigree(cells, daughters, births, times, centers.astype(np.float32, copy=False))


def _pairs(mothers: Indices) -> Indices:
    daughters = np.full((len(mothers) + 1, 2), -1)
    paired = np.flatnonzero((np.bincount(mothers + 1)[mothers + 1] == 2) & (mothers >= 0))
    pairs = paired[np.argsort(mothers[paired], kind="stable")].reshape(-1, 2)
    daughters[mothers[pairs[:, 0]]] = pairs
    return daughters


def generations(mothers: Indices) -> list[Indices]:
    """The cells without mothers, their daughters, and so on."""
    levels, level = [], np.flatnonzero(mothers < 0)
    while len(level):
        levels.append(level)
        level = np.flatnonzero(np.isin(mothers, level))
    return levels
