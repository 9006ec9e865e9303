"""What several panels need, which `Recorder.once` reads a single time."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from lineagraph.model.lineages import Lineages
from lineagraph.queries.lineage.table import pull_lineages
from lineagraph.queries.recording import Recorder
from lineagraph.views.report.packing import pack, records

Data = dict[str, Any]
# Takes the name of a result, and gives what the panel's script draws, or None if there is nothing to show.
Reader = Callable[[Recorder, str], Data | None]

MOST_LEVELS = 1_000_000


def all_embryos(store: Recorder) -> pd.DataFrame:
    return store.ask("embryos", dataset=None)


def changed_cells(store: Recorder, analysis: str, result: str) -> pd.DataFrame:
    """The cells that one result finds changed."""
    return store.ask("cell_defects", results=[f"{analysis}/{result}"], dataset=None, condition=None, kind=None, root="")


def surest_first(changes: pd.DataFrame) -> pd.DataFrame:
    return changes.sort_values("q", kind="stable")


def tally(kinds: pd.Series) -> str:
    return " · ".join(f"{kind}: {count:,}" for kind, count in kinds.value_counts().items())


def all_lineages(store: Recorder) -> Lineages:
    """A row for each of `all_embryos`."""
    return pull_lineages(store, store.once(all_embryos)["embryo"].tolist())


def embryo_labels(store: Recorder) -> list[Data]:
    """What names an embryo on the page. Its `genes` are under their public names and under the sample sheet's."""
    public = dict(store.ask("embryo_gene_names").to_numpy())
    labels = records(store.once(all_embryos))
    for label in labels:
        as_loaded = filter(None, (label["perturbed_gene"], label["reporter"]))
        label["genes"] = sorted({*public.get(label["embryo"], ()), *as_loaded})
    return labels


def expression_sets(store: Recorder) -> list[Data]:
    """Each data set's levels by gene and cell. A very large one keeps the genes that reach the highest levels."""
    sets = []
    for key, genes in store.ask("levels_by_gene").fillna("").groupby(["dataset", "result", "unit"]):
        highest_first = genes.loc[genes["levels"].map(max).sort_values(ascending=False, kind="stable").index]
        kept = highest_first[highest_first["levels"].map(len).cumsum() <= MOST_LEVELS].sort_index()
        place: dict[str, int] = {}
        values = [
            [[place.setdefault(path, len(place)) for path in paths], np.array(levels, dtype=np.float32)]
            for paths, levels in kept[["paths", "levels"]].to_numpy()
        ]
        sets.append(
            dict(zip(("dataset", "result", "unit"), key, strict=True))
            | {"genes": kept["gene"].tolist(), "total": len(genes), "paths": list(place), "levels": pack(values)}
        )
    return sets


def tissue_maps(store: Recorder) -> list[Data]:
    """For each table of fates, the tissue that most of each cell's descendants join."""
    fates = store.ask("cell_fates", cell=None, collection=None)
    chief = fates[fates["share"] > 0.5].drop_duplicates(["collection", "path"])
    return [
        {"name": collection, "cells": dict(cells[["path", "tissue"]].to_numpy())}
        for collection, cells in chief.groupby("collection")
    ]


def cell_colorings(store: Recorder) -> Data:
    """What the lineage tree and the virtual embryo can both color cells by."""
    return {"expression": expression_sets(store), "tissues": tissue_maps(store)}
