"""Figures of the virtual embryo, or of one embryo that is laid on it. All are computed when they are asked for."""

from collections.abc import Sequence
from itertools import cycle, product
from typing import Annotated

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from lineagraph.analytics.space.support import contacts_at
from lineagraph.graphdb.store import Store
from lineagraph.model import space
from lineagraph.model.annotation import CONTACT_SUPPORT
from lineagraph.model.errors import UsageError, unknown
from lineagraph.model.forest import is_named
from lineagraph.model.jobs.options import Option, Result, Seed
from lineagraph.model.names import founder_of, path_of
from lineagraph.model.space import AXES, QUARTERS, Axes, Axis, Collection, Coloring, ExpressionResult, Stage
from lineagraph.model.tracks import spaced_steps, step_of
from lineagraph.queries.lineage.lookup import is_unnamed, require_named_embryo
from lineagraph.queries.space.contacts import canonical_contacts, contacts_in_frame
from lineagraph.queries.space.fates import tissue_shares
from lineagraph.queries.space.profiles import open_atlas
from lineagraph.queries.space.reference import open_reference
from lineagraph.views.figures import BRIGHT, MUTED
from lineagraph.views.space import charts as space_charts
from lineagraph.views.space.sections import Slide, draw_sections
from lineagraph.workflows.jobs import plot
from lineagraph.workflows.space.positions import FEWEST_CELLS, score_positions
from lineagraph.workflows.space.sections import Snapshot, Specimen
from lineagraph.workflows.space.unnamed_embryo import draw_unnamed

Gene = Annotated[str | None, Option("Show this reporter's expression.", "NAME")]
Color = Annotated[Coloring | None, Option("Show the anatomy in these colors; with a gene, as outlines.")]
Stages = Annotated[Sequence[int], Option("A stage to show. Default: five.", "CELLS", "--stage")]
Embryo = Annotated[str | None, Option("Show this embryo instead of the reference.", "ID")]
SectionResult = Annotated[str | None, Option("Of `expression` for a pooled gene, else of `reference`.", "NAME")]

_PIXEL = 0.25
_STAGES_IN_A_SERIES = 5
_FOUNDERS = ("ABa", "ABp", "MS", "E", "C", "D", "germ line", "EMS")
# A progenitor is drawn as the tissue that most of its descendants belong to.
_MOST = 0.5
_NO_GROUP = {"mixed": "#8A8A8A", "unknown": MUTED, "unnamed": "#CCCCCC", "excluded": "#E4E4E4"}


@plot(example='gene="gut-1", color="founder"')
def plot_sections(
    store: Store,
    *,
    gene: Gene = None,
    color: Color = None,
    stage: Stage = None,
    axes: Axes = AXES,
    depths: space.Depths = QUARTERS,
    embryo: Embryo = None,
    collection: Collection = None,
    result: SectionResult = None,
) -> Figure:
    """Virtual sections at one stage: anatomy, a reporter's expression, or one over the other."""
    _check_panels(depths, "--depth")
    stain = _Stain(store, gene, color, embryo, collection, result)
    shots = stain.subject.snapshots([stage])
    title = f"{stain.title}, at {shots[0].stage} cells"
    return stain.draw(shots, axes, depths, "{axis} at {depth:.0%}", title)


@plot(example='gene="gut-1", axes="L-R"')
def plot_series(
    store: Store,
    *,
    gene: Gene = None,
    color: Color = None,
    stages: Stages = (),
    axes: Axes = AXES,
    depth: Annotated[float, Option("Cut here, from 0 to 1.", "SHARE", least=0, most=1)] = 0.5,
    embryo: Embryo = None,
    collection: Collection = None,
    result: SectionResult = None,
) -> Figure:
    """A time series of virtual sections, with a row for each axis and a column for each stage."""
    stain = _Stain(store, gene, color, embryo, collection, result)
    shots = _series(stain.subject, stages)
    title = f"{stain.title}, cut at {depth:.0%} of {axes[0] if len(set(axes)) == 1 else 'each axis'}"
    return stain.draw(shots, axes, [depth], "{stage} cells, {time:.0f} min", title)


@plot(example="stage=28")
def plot_embryo(
    store: Store,
    embryo: Embryo = None,
    *,
    stage: Stage = None,
    color: Annotated[Coloring, Option("What the colors show.")] = "founder",
    min_support: space.MinSupport = CONTACT_SUPPORT,
    evidence: space.EvidenceKind = "inferred",
    collection: Collection = None,
    result: space.ReferenceResult = None,
    contacts: space.ContactsResult = None,
) -> Figure:
    """The nuclei in three dimensions, with a line for each contact: the canonical ones, or an embryo's own.

    An embryo without Sulston names needs no reference. It is drawn in its movie's axes, and flat if that is.
    """
    if embryo is not None and color == "founder" and is_unnamed(store, embryo):
        return draw_unnamed(store, embryo, stage, evidence)
    if embryo is not None:
        require_named_embryo(store, embryo)
    subject = Specimen(store, open_reference(store, result), embryo)
    (shot,) = subject.snapshots([stage])
    if embryo is None:
        contacts = contacts or ("evidence=measured" if evidence == "measured" else None)
        usual = canonical_contacts(store, min_support, contacts).query("support >= @min_support")  # no mere claim
        pairs = contacts_at(usual, shot.stage)
        pairs = pd.DataFrame({"path": pairs["cell"].map(path_of), "other_path": pairs["other"].map(path_of)})
    else:
        pairs = contacts_in_frame(store, embryo, shot.frame, evidence)
    pairs = pairs[pairs.isin(shot.paths).all(axis=1)]
    (groups,), colors = _groups(store, [shot], color, collection)
    cells = pd.DataFrame(shot.xyz, shot.paths, ["x", "y", "z"])
    cells = cells.assign(name=shot.names, group=groups, radius=shot.radii)
    title = f"{subject.title}, at {shot.stage} cells, with {len(pairs)} contacts"
    return space_charts.draw_embryo(cells[~shot.excluded], pairs, title, colors)


@plot(example='"gut"')
def plot_tissue(
    store: Store,
    tissue: Annotated[str, Option("A tissue of `load fates`.")],
    *,
    stages: Stages = (),
    embryo: Embryo = None,
    collection: Collection = None,
    result: space.ReferenceResult = None,
) -> Figure:
    """A tissue's movement over time. In an embryo, its cells are those that make it normally."""
    embryo = embryo and require_named_embryo(store, embryo)
    subject = Specimen(store, open_reference(store, result), embryo)
    shown, frames = [shot.step for shot in _series(subject, stages)], []
    for shot in map(subject.snapshot, subject.steps):
        cells = pd.DataFrame(shot.xyz, columns=["x", "y", "z"]).assign(path=shot.paths)
        frames.append(cells[~shot.excluded].assign(step=shot.step, stage=shot.stage, time=shot.time))
    nuclei = pd.concat(frames, ignore_index=True)
    shares = tissue_shares(store, list(filter(is_named, nuclei["path"].unique())), collection)
    name = next((name for name in shares.columns if name.casefold() == tissue.strip().casefold()), None)
    if name is None:
        raise unknown("tissue", tissue, shares.columns)
    nuclei["share"] = nuclei["path"].map(shares[name]).fillna(0)
    if not nuclei["share"].any():
        raise UsageError(f"No cell of {name}, and none of its progenitors, is traced here. Name another tissue.")
    return space_charts.draw_tissue(nuclei, shown, f"{subject.title}: {name}")


@plot(example="stages=[50, 100]")
def plot_positions(
    store: Store,
    *,
    stages: Stages = (),
    expression: ExpressionResult = None,
    repeats: space.Repeats = space.REPEATS,
    seed: Seed = 0,
) -> Figure:
    """How well expression predicts position, beside kinship, across stages. The forests are trained anew for each."""
    atlas = open_atlas(store, expression)
    counts = atlas.reference.stages
    if stages:
        _check_panels(stages, "--stage")
        steps = sorted({step_of(counts, stage) for stage in stages})
    else:
        steps = spaced_steps(counts, _STAGES_IN_A_SERIES)
        steps = [step for step in steps[:-1] if counts[step] >= FEWEST_CELLS] + steps[-1:]
    scores = [score_positions(atlas, step, seed, repeats).assign(stage=counts[step]) for step in steps]
    return space_charts.draw_accuracy(pd.concat(scores))


def _check_panels(values: Sequence[object], option: str) -> None:
    if len(values) > space.MOST_PANELS:
        raise UsageError(f"Give {option} 1 to {space.MOST_PANELS} times.")


def _series(subject: Specimen, stages: Sequence[int]) -> list[Snapshot]:
    if not stages:
        spaced = spaced_steps(subject.reference.stages[subject.steps], _STAGES_IN_A_SERIES)
        return [subject.snapshot(subject.steps[position]) for position in spaced]
    _check_panels(stages, "--stage")
    return subject.snapshots(sorted(set(stages)))


class _Stain:
    """What sections show of their subject: expression, anatomy, or both."""

    def __init__(self, store: Store, gene: Gene, color: Color, embryo: Embryo, collection: Collection, result: Result):
        self._store, self._gene, self._collection = store, gene, collection
        if embryo is not None:
            require_named_embryo(store, embryo)
        self._color: Color = color or (None if gene else "founder")
        self._atlas = open_atlas(store, result) if gene and embryo is None else None
        self.subject = Specimen(store, self._atlas.reference if self._atlas else open_reference(store, result), embryo)
        if gene and embryo is not None:
            _require_reporter(store, embryo, gene)
        self.title = f"{self.subject.title}: {' over '.join(filter(None, [gene, self._color and f'{self._color}s']))}"

    def draw(self, shots: list[Snapshot], axes: Axes, depths: space.Depths, caption: str, title: str) -> Figure:
        groups, colors = _groups(self._store, shots, self._color, self._collection) if self._color else (None, {})
        rows: dict[Axis, list[Slide]] = {axis: [] for axis in axes}
        for number, shot in enumerate(shots):
            z = self._atlas.at(shot.step, [self._gene]).z[0] if self._atlas and self._gene else shot.z
            own = groups[number] if groups else None
            for axis, depth in product(rows, depths):
                words = caption.format(axis=axis, depth=depth, stage=shot.stage, time=shot.time)
                rows[axis].append(Slide(words, shot.section(axis, depth, _PIXEL), own, z if self._gene else None))
        return draw_sections(list(rows.values()), title, colors)


def _require_reporter(store: Store, embryo: str, gene: str) -> None:
    own = store.ask("reporter_genes", embryos=[embryo])
    embryos = store.ask("embryos", dataset=None).set_index("embryo")
    if own.empty or not embryos.loc[embryo, "has_signal"]:
        raise UsageError(f"{embryo} has no reporter with a signal. Leave out --gene to draw its anatomy.")
    names = [*own["name"], *own["gene"], embryos.loc[embryo, "reporter"]]
    if gene.strip().casefold() not in {str(name).casefold() for name in names}:
        raise UsageError(f"{embryo} reports {names[0]!s}, not {gene}. Leave out --embryo for the pooled expression.")


def _groups(
    store: Store, shots: list[Snapshot], color: Coloring, collection: str | None
) -> tuple[list[list[str]], dict[str, str]]:
    """Each cell's founder or tissue in each snapshot, and a color for each that is the same in every figure."""
    paths = sorted({path for shot in shots for path in shot.paths if is_named(path)})
    if color == "founder":
        names, group = list(_FOUNDERS), {path: _founder(path) for path in paths}
    else:
        shares = tissue_shares(store, paths, collection)
        most = shares.max(axis=1)
        tissues = np.where(most > _MOST, shares.idxmax(axis=1), np.where(most > 0, "mixed", "unknown"))
        names, group = list(shares.columns), dict(zip(paths, map(str, tissues), strict=True))
    groups = [
        [
            "excluded" if excluded else group.get(path, "unnamed")
            for path, excluded in zip(shot.paths, shot.excluded, strict=True)
        ]
        for shot in shots
    ]
    return groups, dict(zip(names, cycle(BRIGHT), strict=False)) | _NO_GROUP


def _founder(path: str) -> str:
    """AB is half of the embryo, so its daughters are told apart. P1 to P4, Z2 and Z3 are the germ line."""
    founder = founder_of(path)
    if founder == "AB":
        return _FOUNDERS[int(path[1])] if len(path) > 1 else "mixed"
    return founder if founder in _FOUNDERS else "germ line"
