"""What several panels need, which `Recorder.once` reads a single time."""

from collections import Counter
from collections.abc import Callable
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from lineagraph.model.lineages import Lineages
from lineagraph.queries.lineage.table import pull_lineages
from lineagraph.queries.recording import Recorder
from lineagraph.views.panels.packing import pack, records

Data = dict[str, Any]
# Takes the name of a result, and gives what the panel's script draws, or None if there is nothing to show.
Reader = Callable[[Recorder, str], Data | None]

MOST_LEVELS = 1_000_000
_LEVELS_A_READ = 1_000_000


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
    files = store.aside.ask("annotations")
    parts = 1 + int(files.loc[files["kind"] == "expression", "records"].sum()) // _LEVELS_A_READ
    highest, totals = dict[Any, pd.DataFrame](), Counter[Any]()
    for part in range(parts):
        found = store.ask("levels_by_gene", part=part, parts=parts).fillna("")
        for key, genes in found.groupby(["dataset", "result", "unit"]):
            totals[key] += len(genes)
            genes = pd.concat([highest.get(key), genes.assign(top=-genes["levels"].map(max))])
            genes = genes.sort_values(["top", "gene"], ignore_index=True)
            # The first gene that does not fit stays for now, to keep out those below it.
            highest[key] = genes[genes["levels"].map(len).cumsum().shift(fill_value=0) <= MOST_LEVELS]
    sets = []
    for key, genes in sorted(highest.items()):
        kept = genes[genes["levels"].map(len).cumsum() <= MOST_LEVELS].sort_values("gene", kind="stable")
        codes, paths = pd.factorize(np.array(list(chain.from_iterable(kept["paths"])), dtype=object))
        places = np.split(codes, kept["paths"].map(len).cumsum().tolist())
        values = [[own, np.array(levels, np.float32)] for own, levels in zip(places, kept["levels"], strict=False)]
        sets.append(
            dict(zip(("dataset", "result", "unit"), key, strict=True))
            | {"genes": kept["gene"].tolist(), "total": totals[key], "paths": paths.tolist(), "levels": pack(values)}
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
