"""`plot lineage` and `plot pair`: figures of one embryo or two, which need no analysis first."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from lineagraph.analytics.timing.correlations import agreement, timing_views
from lineagraph.graphdb.contents import Holder, usual_properties
from lineagraph.graphdb.store import Store
from lineagraph.model.errors import UsageError, unknown
from lineagraph.model.forest import is_named
from lineagraph.model.jobs.options import Controls, EmbryoId, Option, OwnRoot, Root, Seed
from lineagraph.model.names import founder_of
from lineagraph.queries.lineage.descent import EmbryoTree, pull_descent
from lineagraph.queries.lineage.lookup import require_cell, require_cell_in, require_embryo, require_named_embryo
from lineagraph.queries.lineage.table import pull_lineages
from lineagraph.queries.timing.explanations import cells_and_controls
from lineagraph.views.figures import DESCENT
from lineagraph.views.timing.charts import draw_pair
from lineagraph.views.timing.lineage_tree import LineagePanel, draw_lineage
from lineagraph.workflows.jobs import plot

_FOUNDERS_IN_COLOR = ("AB", "MS", "E", "C", "D")
_LABELS = {"z": "cycle against the controls (SDs)", "cycle": "cycle (minutes)", "birth": "birth (minutes)"}


@plot(example='"SIM001", color="z"')
def plot_lineage(
    store: Store,
    embryo: EmbryoId,
    *,
    root: OwnRoot = None,
    color: Annotated[str, Option("founder, z (against the controls), or any property of cells.", "VALUE")] = "founder",
    against: Annotated[str | None, Option("Mirror it against this embryo.", "EMBRYO")] = None,
    against_root: Annotated[str | None, Option("Mirror it against this sublineage.", "CELL")] = None,
    controls: Controls = (),
) -> Figure:
    """An embryo's lineage tree, with branch lengths in minutes. A property that is a list colors by its mean.

    Without Sulston names, the founders are the first cells of the tracking, and there is nothing to mirror.
    """
    sides = [(embryo, root)]
    if against or against_root:
        sides.append((against or embryo, against_root or root))
        for id, _ in sides:
            require_named_embryo(store, id)
    trees = [_tree(store, *side, color, controls, str(number)) for number, side in enumerate(sides)]
    if color not in ("founder", "z") and all(tree.cells["value"].isna().all() for tree in trees):
        properties = usual_properties(store, Holder("node", "Cell"))
        if color not in properties:
            raise unknown("value to color by named", color, ["founder", "z", *properties])
    by_labels = color == "founder" and not any(map(is_named, trees[0].cells.index))
    return draw_lineage(trees, DESCENT if by_labels else _LABELS.get(color, color), centered=color == "z")


def _tree(store: Store, embryo: str, root: str | None, color: str, controls: Sequence[str], side: str) -> LineagePanel:
    top = None if root is None else require_cell_in(store, embryo, root)
    descent, path = pull_descent(store, require_embryo(store, embryo), value=color), (top and top.path) or ""
    cells = descent.seen(keys := descent.under(top.key if top else None))
    if cells.empty:
        raise UsageError(f"{embryo} has no cells under {top.name if top else 'P0'}. Give another --root.")
    if color == "founder":
        values = cells.index.map(_founders(descent, keys))
    elif color == "z":
        z = cells_and_controls(store, embryo, path, controls)[0]["z"]
        values = pd.Index(z.rename(path.__add__).reindex(cells.index))
    else:
        values = pd.Index(cells["value"].map(_one_value))
    # Two sides share the positions of named cells, and never a label.
    at = {key: key.removeprefix(path) if is_named(key) else key + side for key in cells.index}
    mothers = {at[key]: at[mother] for key in at if (mother := descent.forest.mothers.get(key)) in at}
    cells = cells.assign(cell=cells["name"], lifetime=cells["lifetime"].fillna(cells["cycle"]), value=values)
    cells = cells[["cell", "birth", "birth_seen", "lifetime", "outcome", "value"]].rename(index=at)
    return LineagePanel(f"{embryo}, {top.name}" if top and top.key else embryo, cells, mothers=mothers)


def _founders(descent: EmbryoTree, keys: list[str]) -> dict[str, str | None]:
    """A cell without a name has its mother's."""
    if not any(map(is_named, keys)):
        return dict(descent.forest.clones(keys))
    founders: dict[str, str | None] = {}
    for key in keys:
        founder = founder_of(key) if is_named(key) else founders.get(descent.forest.mothers.get(key) or key)
        founders[key] = founder if founder in _FOUNDERS_IN_COLOR else None
    return founders


def _one_value(value: object) -> object:
    if not isinstance(value, list):
        return value
    return np.mean(value) if value and not isinstance(value[0], str) else ", ".join(value) or None


@plot(example='"SIM001", "SIM002"')
def plot_pair(store: Store, embryo: EmbryoId, other_embryo: EmbryoId, *, root: Root = "P0", seed: Seed = 0) -> Figure:
    """Two embryos' birth and cycle times against each other, as seen and shuffled (Natesan et al., Fig. 2)."""
    if embryo == other_embryo:
        raise UsageError("Name two different embryos.")
    pair = [require_named_embryo(store, embryo), require_named_embryo(store, other_embryo)]
    views = timing_views(pull_lineages(store, pair).under(require_cell(store, root).path), np.random.default_rng(seed))
    times = {measure: pd.DataFrame(values.T, columns=pair).dropna() for measure, values in views.items()}
    if times["cycle"].empty:
        raise UsageError(f"{embryo} and {other_embryo} share no complete cycles under {root}. Give another --root.")
    for measure in ("birth", "shuffled birth"):
        times[measure] -= times[measure].iloc[0]  # movies start at different stages
    found = {measure: agreement(values, np.array([0]), np.array([1])) for measure, values in views.items()}
    fits = {measure: (fit.r2[0], fit.slope[0]) for measure, fit in found.items()}
    return draw_pair(times, fits)
