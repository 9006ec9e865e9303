"""Virtual sections, cut on demand from the reference or from one embryo that is aligned to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import pandas as pd

from lineagraph.analytics.space.alignment import align
from lineagraph.analytics.space.reporters import normalize_embryo
from lineagraph.analytics.space.sections import Section, cut
from lineagraph.graphdb.store import Store
from lineagraph.model.errors import UsageError
from lineagraph.model.lineages import Floats
from lineagraph.model.names import name_of
from lineagraph.model.space import AXES, Axis
from lineagraph.model.tracks import Reference, Tracks, step_of
from lineagraph.queries.profiles import open_atlas

QUARTERS = (0.25, 0.5, 0.75)
_PIXELS = (0.05, 10.0)


@dataclass(frozen=True)
class Snapshot:
    """The cells of the reference, or of one embryo, at one step and in body axes. `z` is that embryo's own signal."""

    step: int
    stage: int
    time: float
    paths: list[str]
    xyz: Floats
    z: Floats

    @property
    def names(self) -> list[str]:
        return [name_of(path) for path in self.paths]

    def section(self, axis: Axis, depth: float, pixel: float) -> Section:
        if axis not in AXES:
            raise UsageError(f"There is no axis {axis!r}. Give one of {', '.join(AXES)}.")
        if not 0 <= depth <= 1:
            raise UsageError("A depth is a share of the embryo's extent along the axis. Give a number from 0 to 1.")
        if not _PIXELS[0] <= pixel <= _PIXELS[1]:
            raise UsageError(f"Give a pixel size from {_PIXELS[0]:g} to {_PIXELS[1]:g} microns.")
        return cut(self.xyz, self.paths, axis, depth, pixel)


def snapshots(reference: Reference, stages: Sequence[int | None], embryo: Tracks | None = None) -> list[Snapshot]:
    """The reference at each stage, or an embryo at the frames that match those."""
    steps = [step_of(reference.stages, stage) for stage in stages]
    when = [(step, int(reference.stages[step]), float(reference.times[step])) for step in steps]
    if embryo is None:
        rows = [reference.rows_at(step) for step in steps]
        return [
            Snapshot(*moment, reference.paths_at(moment[0]), reference.xyz[at], reference.signal[at])
            for moment, at in zip(when, rows, strict=True)
        ]
    alignment = align(reference, embryo, robust=True)
    z, shots = normalize_embryo(embryo), []
    for step, stage, time in when:
        if not alignment.aligned[step]:
            reached = reference.stages[alignment.aligned]
            remedy = f"It is from {reached[0]} to {reached[-1]} cells." if len(reached) else "It is at none."
            raise UsageError(f"{embryo.embryo} is not traced with positions at the {stage}-cell stage. {remedy}")
        at = embryo.rows_at(alignment.match.steps[step])
        placed = embryo.placed[at]
        paths = [embryo.paths[cell] for cell in embryo.cell[at][placed]]
        shots.append(Snapshot(step, stage, time, paths, alignment.place(embryo, step)[placed], z[at][placed]))
    return shots


@dataclass(frozen=True)
class GeneSections:
    """Pooled expression at one stage, as images.

    `images[k]` has the shape (genes, rows, columns) and belongs to `sections[k]`, whose `cells` gives each pixel's
    position in `names` and `paths`, or -1 outside the embryo. `z` has a row a gene and a column a cell. NaN is outside
    the embryo, or was not measured. `genes` has the columns gene (its id), name, embryos and expressing.
    """

    result: str
    stage: int
    time: float
    genes: pd.DataFrame
    names: list[str]
    paths: list[str]
    z: Floats
    sections: list[Section]
    images: list[Floats]


def gene_sections(
    store: Store,
    *,
    stage: int | None = None,
    genes: Sequence[str] | None = None,
    axes: Sequence[Axis] = AXES,
    depths: Sequence[float] = QUARTERS,
    pixel: float = 1.0,
    result: str | None = None,
) -> GeneSections:
    """Every pooled gene's image in a section at each of `depths` across each of `axes`: by default, nine sections.

    `stage` is a number of cells, and defaults to the last. `pixel` is in microns. `result` names a result of
    `analyze expression`.
    """
    atlas = open_atlas(store, result)
    (shot,) = snapshots(atlas.reference, [stage])
    pooled = atlas.at(shot.step, genes)
    sections = [shot.section(axis, depth, pixel) for axis, depth in product(axes, depths)]
    images = [section.images(pooled.z) for section in sections]
    cells = shot.names, shot.paths, pooled.z
    return GeneSections(atlas.result, shot.stage, shot.time, pooled.genes, *cells, sections, images)
