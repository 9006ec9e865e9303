"""Where each cell of an embryo lies and along which axis it divides, in a form that all embryos share."""

from dataclasses import dataclass

import numpy as np

from lineagraph.analytics.space.alignment import EmbryoAlignment, robust_refit
from lineagraph.analytics.space.procrustes import MIRROR
from lineagraph.analytics.timing.clocks import ratio
from lineagraph.model.arrays import Floats, Indices
from lineagraph.model.tracks import Tracks

FEWEST_STEPS = 3
_FRAMES_OF_AN_AXIS = 2
_FRAMES_FROM_A_MATCH = 3


@dataclass(frozen=True)
class Vectors:
    """A vector for each of some cells, and the template's step in whose coordinates it is given."""

    paths: list[str]
    steps: Indices
    xyz: Floats

    def turned(self, axes: Floats) -> "Vectors":
        """In other coordinates, of which `axes` has a matrix for each step."""
        return Vectors(self.paths, self.steps, np.einsum("ni,nij->nj", self.xyz, axes[self.steps]))


@dataclass(frozen=True)
class Geometry:
    """`offsets` are the cells' mean positions less the template's, in microns.

    `axes` are unit vectors from each mother's anterior, left or dorsal daughter to the other.
    """

    offsets: Vectors
    axes: Vectors

    def turned(self, axes: Floats) -> "Geometry":
        return Geometry(self.offsets.turned(axes), self.axes.turned(axes))


def measure_geometry(template: Tracks, embryo: Tracks, alignment: EmbryoAlignment) -> Geometry:
    """Controls and others are measured alike, so that either can stand in for the other."""
    xyz, rotation = robust_refit(template, alignment)
    return Geometry(_offsets(template, xyz), _division_axes(embryo, alignment, rotation))


def stacked(embryos: list[Vectors]) -> tuple[list[str], Floats]:
    """All their paths, and an array of embryos by paths by coordinates with NaN in the gaps."""
    paths = sorted({path for each in embryos for path in each.paths})
    column_of = {path: column for column, path in enumerate(paths)}
    table = np.full((len(embryos), len(paths), 3), np.nan)
    for row, each in zip(table, embryos, strict=True):
        row[[column_of[path] for path in each.paths]] = each.xyz
    return paths, table


def _offsets(template: Tracks, xyz: Floats) -> Vectors:
    seen, size = np.isfinite(xyz[:, 0]), len(template.paths)
    counts = np.bincount(template.cell[seen], minlength=size)
    sums = np.column_stack([np.bincount(template.cell[seen], axis, size) for axis in (xyz - template.xyz)[seen].T])
    middles = np.bincount(template.cell, template.step) // np.bincount(template.cell)
    cells = np.flatnonzero(counts >= FEWEST_STEPS)
    paths = [template.paths[cell] for cell in cells]
    return Vectors(paths, middles[cells].astype(np.intp), sums[cells] / counts[cells, None])


def _division_axes(embryo: Tracks, alignment: EmbryoAlignment, rotation: Floats) -> Vectors:
    """From the daughters' first two frames, where the mother was there in the frame before and the frame is aligned."""
    aligned = np.flatnonzero(alignment.aligned)
    if len(aligned) == 0:
        return Vectors([], aligned, np.empty((0, 3)))
    rows, mothers = embryo.row_table, np.arange(len(embryo.paths))
    first, second = (embryo.cells_of([path + digit for path in embryo.paths]) for digit in "01")
    births = ((rows[:, first] >= 0) & (rows[:, second] >= 0)).argmax(axis=0)
    apart = np.zeros((len(mothers), 3))
    for later in range(_FRAMES_OF_AN_AXIS):
        start, end = (rows[(births + later).clip(max=len(rows) - 1), daughter] for daughter in (first, second))
        apart += np.nan_to_num(embryo.xyz[end] - embryo.xyz[start]) * ((start >= 0) & (end >= 0))[:, None]
    apart = ratio(apart * (MIRROR if alignment.mirrored else 1), np.linalg.norm(apart, axis=1, keepdims=True))
    away = np.abs(alignment.match.steps[aligned] - births[:, None])
    # An embryo that is filmed more often than the template has frames between the matched ones.
    reach = max(_FRAMES_FROM_A_MATCH, np.median(np.diff(alignment.match.steps[aligned])) if len(aligned) > 1 else 0)
    seen = (births > 0) & (rows[births - 1, mothers] >= 0) & (away.min(axis=1) <= reach) & np.isfinite(apart[:, 0])
    own = Vectors([embryo.paths[cell] for cell in mothers[seen]], aligned[away.argmin(axis=1)][seen], apart[seen])
    return own.turned(rotation)
