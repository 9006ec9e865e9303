"""`plot condition`: a condition's averaged tree with its defects, mirrored against the controls'."""

from typing import Annotated

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from lineagraph.analytics.timing.averaging import averaged_tree
from lineagraph.graphdb.store import Store
from lineagraph.model.errors import UsageError
from lineagraph.model.jobs.options import Controls, Dataset, Option, Result, Root
from lineagraph.model.names import path_of
from lineagraph.queries.lineage.controls import pair_with_controls
from lineagraph.queries.lineage.lookup import require_cell, select_embryos
from lineagraph.queries.lineage.table import pull_lineages
from lineagraph.queries.results import choose_result
from lineagraph.views.timing.lineage_tree import LineagePanel, draw_defect_trees
from lineagraph.workflows.jobs import plot


@plot(example='"fate-1 RNAi"')
def plot_condition(
    store: Store,
    condition: Annotated[str, Option("The condition to draw.", "CONDITION")],
    *,
    root: Root = "P0",
    dataset: Dataset = None,
    controls: Controls = (),
    result: Result = None,
) -> Figure:
    """A condition's averaged tree with its early, late, missed and extra cells, mirrored against the controls' tree.

    Branches are median minutes as seen, while early and late are against each embryo's own pace. A missed or extra
    division is drawn as in the embryos that show it.
    """
    result, top = choose_result(store, "defects", result), require_cell(store, root)
    subjects = select_embryos(store, dataset, condition, "perturbed_gene")
    if subjects["dataset"].nunique() > 1:
        raise UsageError(f"{condition} is in the data sets {', '.join(subjects['dataset'].unique())}. Give --dataset.")
    if subjects["perturbed_gene"].nunique(dropna=False) > 1:
        raise UsageError(f"The embryos of {condition} perturb different genes. Give each gene a condition of its own.")
    if store.ask("embryo_defects", result=result, condition=condition).merge(subjects[["embryo"]]).empty:
        raise UsageError(f"The result {result!r} has no embryo of {condition}. Run `lineagraph analyze defects`.")
    filters = {"dataset": subjects["dataset"].iloc[0], "condition": condition, "kind": None, "root": top.path}
    defects = store.ask("cell_defects", results=[f"defects/{result}"], **filters)
    defects["path"] = defects["cell"].map(path_of).astype(object)
    missed = set(defects.loc[defects["kind"] == "missed", "path"])

    [comparison] = pair_with_controls(store, subjects, controls)
    lineages = pull_lineages(store, comparison.embryos["embryo"].tolist(), ["birth", "lifetime"])
    own = averaged_tree(
        lineages.of_embryos(np.flatnonzero(comparison.subjects)), top.path, {*defects["path"]} - missed, missed
    )
    if own.empty:
        raise UsageError(f"Most embryos of {condition} have no cells under {top.name}. Give another --root.")
    # The surest verdict comes first, but a missed or extra division says more than a late one.
    shown = defects.sort_values("kind", key=lambda kinds: kinds.isin(["early", "late"]), kind="stable")
    shown = shown.drop_duplicates("path")
    shown = shown.set_axis(pd.Index([path.removeprefix(top.path) for path in shown["path"]], dtype=object))
    counts = shown["embryos"].astype(str) + "/" + shown["judged"].astype(str)
    verdicts = store.ask("gene_defects", result=result)
    verdict = verdicts[(verdicts["dataset"] == filters["dataset"]) & (verdicts["condition"] == condition)].iloc[0]
    title = f"{condition}, {len(subjects)} embryo{'s' * (len(subjects) > 1)}"
    if pd.isna(verdict["cells"]):
        title += ", cells not judged"
    elif shown["kind"].isin(["early", "late"]).any():
        title += f", early or late for a clock of {verdict['clock']:.2f}"
    trees = [LineagePanel(title, own.assign(value=shown["kind"], note=counts))]
    usual = averaged_tree(lineages.of_embryos(comparison.controls), top.path)
    if len(comparison.controls) and len(usual):
        trees.append(LineagePanel(f"{len(comparison.controls)} controls", usual.assign(value=None, note=None)))
    return draw_defect_trees(trees)
