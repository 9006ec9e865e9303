"""The nuclei of one embryo, or of the virtual embryo, frame by frame."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lineagraph.model.arrays import Floats, Indices, Mask
from lineagraph.model.errors import UsageError
from lineagraph.model.forest import Forest, is_named


@dataclass(frozen=True)
class Tracks:
    """A row is one named cell in one frame. Rows are sorted by step, and then by cell.

    A step is a position among the frames: `frames` and `times` have one entry a step. `step`, `cell`, `xyz` and
    `signal` have one a row, and `cell` is a position in `paths` and `names`. NaN was not measured.
    """

    embryo: str
    paths: list[str]
    names: list[str]
    frames: NDArray[np.int64]
    times: Floats
    step: Indices
    cell: Indices
    xyz: Floats
    signal: Floats

    @cached_property
    def bounds(self) -> Indices:
        """The first row of each step, and then the number of rows."""
        return np.searchsorted(self.step, np.arange(len(self.times) + 1))

    def rows_at(self, step: int) -> slice:
        return slice(int(self.bounds[step]), int(self.bounds[step + 1]))

    def placed_rows_at(self, step: int) -> Indices:
        return np.asarray(self.bounds[step] + np.flatnonzero(self.placed[self.rows_at(step)]))

    def paths_at(self, step: int) -> list[str]:
        return [self.paths[cell] for cell in self.cell[self.rows_at(step)]]

    @cached_property
    def counts(self) -> Indices:
        """The number of cells at each step."""
        return np.diff(self.bounds)

    @cached_property
    def stages(self) -> Indices:
        """The most cells seen by each step. Unlike a count, it does not fall when cells die or tracing ends."""
        return np.maximum.accumulate(self.counts)

    @cached_property
    def placed(self) -> Mask:
        """The rows that have a position."""
        return np.asarray(np.isfinite(self.xyz).all(axis=1))

    @cached_property
    def row_table(self) -> NDArray[np.int32]:
        """The row of each step and cell, or -1. A last column of -1 answers for the cell -1."""
        table = np.full((len(self.times), len(self.paths) + 1), -1, dtype=np.int32)
        table[self.step, self.cell] = np.arange(len(self.step))
        return table

    def cells_of(self, paths: list[str]) -> Indices:
        """The position of each path in `self.paths`, or -1."""
        position = {path: cell for cell, path in enumerate(self.paths)}
        return np.array([position.get(path, -1) for path in paths], dtype=np.intp)

    def rows_by_cell(self) -> list[Indices]:
        """Each cell's rows, in order of time."""
        sizes = np.bincount(self.cell, minlength=len(self.paths))
        return np.split(np.argsort(self.cell, kind="stable"), np.cumsum(sizes)[:-1])

    def only(self, rows: Mask) -> "Tracks":
        """Some of the rows, without the steps and cells that this leaves empty."""
        steps, step = np.unique(self.step[rows], return_inverse=True)
        cells, cell = np.unique(self.cell[rows], return_inverse=True)
        paths, names = [self.paths[c] for c in cells], [self.names[c] for c in cells]
        frames, times = self.frames[steps], self.times[steps]
        return Tracks(self.embryo, paths, names, frames, times, step, cell, self.xyz[rows], self.signal[rows])


@dataclass(frozen=True)
class LinkedTracks(Tracks):
    """With the cells that have links but no Sulston names. `paths` has the keys of `forest`."""

    forest: Forest

    @property
    def has_names(self) -> bool:
        return any(map(is_named, self.forest.mothers))


@dataclass(frozen=True)
class Reference(Tracks):
    """The virtual embryo, with the cells and clock of its template, which `embryo` names.

    x runs from anterior to posterior, y from left to right, and z from ventral to dorsal. A row's `spread` is the
    root mean square distance of the controls from its position, and `embryos` is their number.
    """

    spread: Floats
    embryos: Indices

    @property
    def layout(self) -> str:
        """A digest of which cell and step each row is. Values that were pooled on one layout fit no other."""
        return hashlib.sha256(repr([self.paths, self.counts.tolist(), self.cell.tolist()]).encode()).hexdigest()[:16]


def step_of(stages: Indices, stage: int | None, subject: str = "The reference") -> int:
    """The middle one of the steps whose number of cells is nearest to `stage`, which defaults to the last."""
    first, last = int(stages[0]), int(stages[-1])
    stage = last if stage is None else stage
    # A template seldom ends at a round number, so 350 also names a last stage of 345.
    if not first <= stage <= last * 1.05:
        raise UsageError(f"{subject} runs from {first} to {last} cells. Give a stage in that range.")
    nearest = np.flatnonzero(stages == stages[np.abs(stages - stage).argmin()])
    return int(nearest[len(nearest) // 2])


def spaced_steps(stages: Indices, count: int) -> list[int]:
    """The steps of up to `count` stages that are evenly spaced in their numbers of cells, and end with the last."""
    wanted = np.linspace(stages[0], stages[-1], count + 1)[1:]
    return sorted({step_of(stages, round(stage)) for stage in wanted})
