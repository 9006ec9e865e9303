"""Virtual sections, cut on demand from the reference or from one embryo that is aligned to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Annotated

import numpy as np
import pandas as pd

from lineagraph.analytics.space.alignment import EmbryoAlignment, align
from lineagraph.analytics.space.reporters import normalize_embryo
from lineagraph.analytics.space.sections import Section, cut
from lineagraph.analytics.space.volumes import cell_radii
from lineagraph.graphdb.store import Store
from lineagraph.model.arrays import Floats, Mask
from lineagraph.model.errors import UsageError
from lineagraph.model.forest import is_named, name_in_key
from lineagraph.model.jobs.options import Option
from lineagraph.model.space import AXES, QUARTERS, Axes, Axis, Depths, ExpressionResult, Stage
from lineagraph.model.tracks import Reference, Tracks, step_of
from lineagraph.queries.lineage.lookup import require_named_embryo
from lineagraph.queries.lineage.tracks import pull_every_track
from lineagraph.queries.space.profiles import open_atlas
from lineagraph.workflows.jobs import job


@dataclass(frozen=True)
class Snapshot:
    """The cells of the reference, or of one embryo, at one step and in body axes.

    `frame` and `z` are that embryo's own frame and signal. Cells that a curator `excluded` only keep their room.
    A cell without a name has its key among the `paths`.
    """

    step: int
    stage: int
    time: float
    frame: int
    paths: list[str]
    xyz: Floats
    radii: Floats
    z: Floats
    excluded: Mask

    @property
    def names(self) -> list[str]:
        return list(map(name_in_key, self.paths))

    def section(self, axis: Axis, depth: float, pixel: float) -> Section:
        return cut(self.xyz, self.radii, axis, depth, pixel)


class Specimen:
    """The reference, or one embryo laid on it. `steps` are the reference's steps at which it can be shown."""

    def __init__(self, store: Store, reference: Reference, embryo: str | None = None) -> None:
        self.reference, self.title = reference, embryo or "The virtual embryo"
        self._tracks: Tracks = reference
        self._excluded = np.zeros(len(reference.step), dtype=bool)
        self._z = reference.signal
        self._alignment: EmbryoAlignment | None = None
        self.steps = list(range(len(reference.times)))
        if embryo is not None:
            self._lay_on_reference(store, require_named_embryo(store, embryo))
        self._radii = cell_radii(self._tracks)

    def _lay_on_reference(self, store: Store, embryo: str) -> None:
        if store.ask("embryos", dataset=None).set_index("embryo").loc[embryo, "excluded"]:
            raise UsageError(f"{embryo} was excluded by a curator. Undo that with `lineagraph note` to show it.")
        self._tracks, excluded = pull_every_track(store, embryo, signal=True)
        self._excluded = np.isin(self._tracks.cell, self._tracks.cells_of(excluded))
        matched = ~self._excluded & np.array(list(map(is_named, self._tracks.paths)), dtype=bool)[self._tracks.cell]
        kept = self._tracks.only(matched)
        if not kept.placed.any():
            raise UsageError(f"{embryo} has no positions in microns. Load it with x, y, z and a spatial calibration.")
        self._z = np.full(len(self._excluded), np.nan)
        self._z[matched] = normalize_embryo(kept)
        self._alignment = align(self.reference, kept, robust=True)
        self.steps = np.flatnonzero(self._alignment.aligned).tolist()
        if not self.steps:
            raise UsageError(f"{embryo} shares too few cells with the reference to be laid on it. Name another.")

    def snapshots(self, stages: Sequence[int | None]) -> list[Snapshot]:
        """At each stage, where None is the last that it reaches."""
        first, last = self.reference.stages[[self.steps[0], self.steps[-1]]].tolist()
        shots = []
        for stage in stages:
            wanted = step_of(self.reference.stages, last if stage is None else stage)
            alike = [step for step in self.steps if self.reference.stages[step] == self.reference.stages[wanted]]
            if not alike:
                raise UsageError(f"{self.title} is not traced at {stage} cells. Give a stage from {first} to {last}.")
            shots.append(self.snapshot(min(alike, key=lambda step: abs(step - wanted))))
        return shots

    def snapshot(self, step: int) -> Snapshot:
        """At one of `steps`."""
        tracks, alignment = self._tracks, self._alignment
        frame = int((alignment or tracks).frames[step])
        rows = tracks.placed_rows_at(int(np.searchsorted(tracks.frames, frame)))
        xyz, radii = tracks.xyz[rows], self._radii[tracks.cell[rows]]
        if alignment:
            xyz, scale = alignment.place(xyz, self.reference, step)
            radii = radii * scale
        when = step, int(self.reference.stages[step]), float(self.reference.times[step]), frame
        paths = [tracks.paths[cell] for cell in tracks.cell[rows]]
        return Snapshot(*when, paths, xyz, radii, self._z[rows], self._excluded[rows])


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


@job(returns="A GeneSections, with the arrays `z` and `images`.", example='stage=100, axes="L-R"')
def gene_sections(
    store: Store,
    *,
    stage: Stage = None,
    genes: Annotated[Sequence[str], Option("Only these reporters, in this order.")] = (),
    axes: Axes = AXES,
    depths: Depths = QUARTERS,
    pixel: Annotated[float, Option("A pixel's side in microns.", least=0.05, most=10)] = 1.0,
    result: ExpressionResult = None,
) -> GeneSections:
    """Every pooled gene's image in a section at each depth across each axis: by default, nine sections."""
    atlas = open_atlas(store, result)
    (shot,) = Specimen(store, atlas.reference).snapshots([stage])
    pooled, sections = atlas.at(shot.step, genes or None), [shot.section(*at, pixel) for at in product(axes, depths)]
    cells, images = (shot.names, shot.paths, pooled.z), [section.images(pooled.z) for section in sections]
    return GeneSections(atlas.result, shot.stage, shot.time, pooled.genes, *cells, sections, images)
