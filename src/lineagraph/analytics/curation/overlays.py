"""The controls laid over an embryo in time and in space, by those of its cells that have names so far."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lineagraph.analytics.curation.controls import ControlSet
from lineagraph.analytics.curation.pedigrees import Pedigree, nearest
from lineagraph.analytics.space.procrustes import MIRROR, best_rotations
from lineagraph.analytics.timing.clocks import means, median, ratio
from lineagraph.model.arrays import Floats, Indices

# After a division, in early cycles. The daughters' lineages are compared between each lag and the next.
LAGS = np.array([0, 0.15, 0.5, 1.2, 2.5, 5])
_MOMENTS = 32
_GENERATIONS_OF_THE_CLOCK = 7
_TRUST_IN_EARLY_CYCLES = 0.1  # which set the pace where few divisions are shared
_STIFFNESS = 0.1  # of a fit against stretching, such as a cover slip's
_FEWEST_CELLS = 3

Paths = Mapping[int, str]  # by cell


@dataclass(frozen=True)
class Fit:
    """For each control and moment, the matrix that takes its vectors to the embryo's.

    `misfit` is the median RMSD of the rigid fits, as a share of the embryo's radius. It is 1 for no likeness.
    `offsets` has, for each moment and cell, where its lineage is less where the controls have it.
    """

    matrices: Floats
    misfit: float
    offsets: Floats


class Overlay:
    """A control's time is `offsets + paces *` the embryo's, by when each generation under the `first` cells divides.

    `clock_misfit` is how far those times then differ, in early cycles, and `timed` how many there are.
    """

    def __init__(self, embryo: Pedigree, controls: ControlSet, first: Paths) -> None:
        self.embryo, self.controls = embryo, controls
        depth, unit = _GENERATIONS_OF_THE_CLOCK, embryo.early_cycle
        own = embryo.generation_times(np.array(list(first)), depth).ravel()
        cells = zip(controls.embryos, controls.cells(list(first.values())), strict=True)
        theirs = np.array([control.generation_times(each, depth).ravel() for control, each in cells])
        units = np.array([control.early_cycle for control in controls.embryos])
        shared = np.isfinite(own + theirs)
        counts = shared.sum(axis=1)
        middles = [means(np.where(shared, times, np.nan)) for times in (own, theirs)]
        x, y = (np.where(shared, times - at[:, None], 0) for times, at in zip((own, theirs), middles, strict=True))
        self.paces = np.sqrt(
            ((y**2).sum(axis=1) + _TRUST_IN_EARLY_CYCLES * units**2)
            / ((x**2).sum(axis=1) + _TRUST_IN_EARLY_CYCLES * unit**2)
        )
        self.offsets = middles[1] - self.paces * middles[0]
        self.clock_misfit = median(ratio(np.abs(y / self.paces[:, None] - x).sum(axis=1), counts * unit))
        self.timed = int(np.median(counts))
        start = max(embryo.times[0], np.fmin.reduce(embryo.divisions) - unit)
        self.steps = np.unique(nearest(embryo.times, np.linspace(start, embryo.times[-1], _MOMENTS)))
        self.moments = embryo.times[self.steps]
        clocks = zip(controls.embryos, self.offsets, self.paces, strict=True)
        self._their_steps = [nearest(each.times, offset + pace * self.moments) for each, offset, pace in clocks]

    def fit(self, cells: Paths, mirrored: bool) -> Fit:
        """By the centers of these cells' lineages, which need no names of their own."""
        controls, mirror = self.controls, MIRROR if mirrored else np.ones(3)
        theirs = zip(controls.embryos, controls.cells(list(cells.values())), self._their_steps, strict=True)
        x = np.array([control.centers[each, steps[:, None]] for control, each, steps in theirs])
        x *= (controls.flips * mirror).astype(np.float32)[:, None, None]
        y = self.embryo.centers[np.array(list(cells)), self.steps[:, None]]
        shared = np.isfinite(x[..., :1] + y[..., :1]) & np.isfinite(self.offsets)[:, None, None, None]
        counts = shared.sum(axis=2, keepdims=True, dtype=np.float32)
        shares = shared.swapaxes(2, 3) / counts.clip(min=1)
        x, y = (((points := np.where(shared, each, 0)) - shares @ points) * shared for each in (x, y))
        xx, xy = ((x.swapaxes(2, 3) @ each).astype(float) for each in (x, y))
        sizes = np.array([np.trace(xx, axis1=2, axis2=3), np.einsum("cmni,cmni->cm", y, y)])
        usable = (counts[..., 0, 0] >= _FEWEST_CELLS) & (sizes > 0).all(axis=0)
        their_size, own_size = np.where(usable, sizes, 1)
        rotations, explained = best_rotations(xy)
        pull = (_STIFFNESS * their_size)[..., None, None]
        rigid = np.sqrt(own_size / their_size)[..., None, None] * rotations
        matrices = np.linalg.solve(xx + pull * np.eye(3), xy + pull * rigid)
        counted = shared & usable[..., None, None]
        offsets = ratio(((y - x @ matrices.astype(np.float32)) * counted).sum(axis=0), counted.sum(axis=0))
        matrices = np.where(usable[..., None, None], matrices * mirror[:, None], np.nan)
        # Where too few lineages are traced, the embryo is taken to lie as it last did.
        last_usable = np.maximum.accumulate(usable * np.arange(usable.shape[1]), axis=1)
        matrices = matrices[np.arange(len(usable))[:, None], last_usable]
        misfits = np.sqrt((1 - explained**2 / their_size / own_size).clip(min=0))
        return Fit(matrices, median(misfits[usable]), offsets)

    def expected_separations(self, mothers: Indices, paths: Sequence[str], fit: Fit) -> Floats:
        """Controls by mothers by lags: each control's `separations` at these paths, in the embryo's coordinates."""
        controls, lags = self.controls, LAGS * self.embryo.early_cycle
        cells = zip(controls.embryos, controls.cells(paths), self.paces, strict=True)
        theirs = np.array([control.separations(each, lags * pace) for control, each, pace in cells])
        moments = nearest(self.moments, self.embryo.divisions[mothers, None] + (lags[1:] + lags[:-1]) / 2)
        return np.asarray(
            ((theirs * controls.flips[:, None, None])[..., None, :] @ fit.matrices[:, moments])[..., 0, :]
        )
