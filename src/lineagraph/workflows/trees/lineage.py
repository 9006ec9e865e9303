"""A tree of worm cells, set against their true lineage and their tissues."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from lineagraph.analytics.trees.concordance import fair_steps, follows_lineage
from lineagraph.analytics.trees.tree import Tree
from lineagraph.graphdb.store import Store
from lineagraph.model.arrays import Mask
from lineagraph.model.names import path_of
from lineagraph.model.wording import log
from lineagraph.queries.trees.worm_cells import cells_named, tissues_of

_STORED = {"measure": "measures", "cases": "cases", "share": "shares", "shuffled": "shuffled", "p": "p"}
_SENTENCES = {
    "lineage": "It follows the lineage in {} of the quartets",
    "tissue": "It follows the tissues in {} of the quartets",
    "lineage against tissue": "Where the two disagree, it sides with the lineage in {}",
    "tissue against lineage": "Where the two disagree, it sides with the tissues in {}",
    "lineage within tissue": "Within a tissue, it follows the lineage in {}",
    "generation": "It groups cells by their generation in {} of the quartets",
    "sisters": "It puts {} of the sister cells side by side",
}


def judge_lineage(store: Store, tree: Tree, states: Mask, leaves: pd.DataFrame) -> dict[str, list[Any]]:
    """The Run's properties, or none if the leaves are no worm cells. A leaf's group is its tissue, if any has one."""
    cells = leaves["cells"].tolist() if "cells" in leaves else cells_named(store, leaves["cell_type"].tolist())
    if len(known := np.flatnonzero(list(map(bool, cells)))) < 4:
        return {}
    cells, leaves = [cells[leaf] for leaf in known], leaves.iloc[known]
    tissues = leaves["group"]
    if "cells" not in leaves:
        asked = {"collection": leaves["key"].iloc[0].partition("/")[0], "cell_types": leaves["cell_type"].tolist()}
        tissues = leaves["cell_type"].map(dict(store.ask("leaf_groups", **asked).to_numpy()))
    names = [None if pd.isna(tissue) else str(tissue) for tissue in tissues]
    names = names if any(names) or "cells" in leaves else tissues_of(store, cells)
    paths = [[path_of(cell) or "" for cell in own] for own in cells]
    measures = follows_lineage(fair_steps(tree, states)[np.ix_(known, known)], paths, names)
    stored = {f"agreement_{name}": [getattr(each, field) for each in measures] for field, name in _STORED.items()}
    return stored if measures else {}


def report_lineage(summary: Mapping[str, Any]) -> None:
    for measure, _, share, shuffled, p in zip(
        *(summary.get(f"agreement_{n}", ()) for n in _STORED.values()), strict=True
    ):
        log.info("%s (shuffled: %.0f%%, p = %.3g).", _SENTENCES[measure].format(f"{share:.0%}"), 100 * shuffled, p)
    if "agreement_measures" in summary and "tissue" not in summary["agreement_measures"]:
        log.info("Too few of the cells have a known tissue to judge that. `lineagraph load fates` gives tissues.")
