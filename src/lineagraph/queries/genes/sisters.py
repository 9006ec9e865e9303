"""How a cell's sublineage differs from its sister's in expression."""

from collections.abc import Collection
from typing import Annotated

import numpy as np
import pandas as pd

from lineagraph.graphdb.store import Store
from lineagraph.loaders.genes.panel import read_panel
from lineagraph.model.annotation import FALSE_DISCOVERY_RATE, TARGET, ExpressionData, MinLevel
from lineagraph.model.errors import UsageError
from lineagraph.model.jobs.options import CellName, Option
from lineagraph.model.names import name_of, path_of, sister_of
from lineagraph.model.wording import log
from lineagraph.queries.catalog import named_query
from lineagraph.queries.genes.expression import pull_expression
from lineagraph.queries.genes.panel import core_genes
from lineagraph.queries.lineage.lookup import require_cell

_COLUMNS = "dataset sister pathway role gene level sister_level effect p q"
_TWOFOLD, _OF_REPORTERS = 1, 0.5  # a reporter's level is a logarithm already

MostGenes = Annotated[int, Option("The most genes per data set, beside those of the panel.", least=0)]


@named_query(returns=_COLUMNS, example='"ABp"')
def sister_differences(
    store: Store, cell: CellName, dataset: ExpressionData = None, min_level: MinLevel = None, limit: MostGenes = 30
) -> pd.DataFrame:
    """The pathways and genes in which a cell's sublineage differs from its sister's.

    effect is the mean difference in log2(1 + level), above 0 where the cell's side is higher. Rows without a gene test
    a pathway's targets, or its other core genes, against random genes. Single genes differ twofold or more, untested.
    """
    from lineagraph.analytics.genes.sisters import Sublineages, compare_sets

    name, path = require_cell(store, cell)
    if not path or store.ask("sister_differences", cell=name, sister=(sister := name_of(sister_of(path)))).empty:
        raise UsageError(f"{name} has no sister in the graph.")
    core = core_genes(store, read_panel())
    parts = core.groupby(["pathway", np.where(core["role"] == TARGET, TARGET, "core")])["gene"]
    rows = []
    for data in pull_expression(store, dataset, min_level, only=_compared_cells(store, dataset, path).__contains__):
        own, other = Sublineages(data.paths, data.logs, data.reporters, data.denied).means(path)
        if not np.nan_to_num(own - other).any():
            reason = "were not both measured" if np.isnan(own).all() else "have the same values, as in one pool"
            log.warning("%s: not assayed: the sublineages of %s and %s %s.", data.dataset, name, sister, reason)
            continue
        sets = compare_sets(own, other, {part: data.columns_of(genes) for part, genes in parts})
        levels = ((data.threshold or 1) * (2**side - 1) for side in (own, other))
        genes = data.genes.assign(**dict(zip(("level", "sister_level"), levels, strict=True)), effect=own - other)
        genes = genes[genes["effect"].abs() >= (_OF_REPORTERS if data.reporters else _TWOFOLD)].sort_values(
            ["effect", "name"], key=_largest_first
        )
        genes = genes[genes["gene"].isin(core["gene"]) | (np.arange(len(genes)) < limit)]
        genes = genes.astype({"gene": object}).merge(core[["gene", "pathway", "role"]], how="left")
        for table in (sets[sets["q"] <= FALSE_DISCOVERY_RATE], genes.assign(gene=genes["name"])):
            rounded = table.round({"level": 2, "sister_level": 2, "effect": 3})
            rows += rounded.assign(dataset=data.dataset, sister=sister).to_dict("records")
    return pd.DataFrame(rows, columns=_COLUMNS.split())


def _compared_cells(store: Store, dataset: str | None, path: str) -> set[str]:
    """The loaded tables' cells from the mother on, down to the last generation in which the sisters are compared."""
    from lineagraph.analytics.genes.sisters import Sublineages

    def layers(paths: Collection[str]) -> list[list[int]]:
        return Sublineages(list(paths), np.empty((len(paths), 0)), reporters=False).layers(path)

    tables = [
        {own: cell for cell in cells if (own := path_of(cell) or "").startswith(path[:-1])}
        for cells in store.ask("expression_sets", dataset=dataset)["cells"]
    ]
    whole = list(map(layers, tables))
    last = max((layer[-1] for own in whole for layer in own), default=len(path))
    first = [{own: cell for own, cell in table.items() if len(own) <= last} for table in tables]
    return {cell for table in (first if list(map(layers, first)) == whole else tables) for cell in table.values()}


def _largest_first(column: pd.Series) -> pd.Series:
    return -column.abs() if column.name == "effect" else column
