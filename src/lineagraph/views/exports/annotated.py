"""Lineages and expression as AnnData. Needs the extra `anndata`."""

import anndata
import numpy as np
import pandas as pd
from scipy import sparse

from lineagraph.model.lineages import Lineages
from lineagraph.model.names import founder_of, name_of


def lineages_anndata(lineages: Lineages, embryos: pd.DataFrame) -> anndata.AnnData:
    """Embryos by cells, with the cycle in minutes as X. `embryos` has their properties, in the same order."""
    layers = {name: getattr(lineages, name) for name in ("birth", "lifetime", "signal", "present", "divided", "died")}
    obs = pd.DataFrame({str(name).replace("/", "_"): _storable(column) for name, column in embryos.items()})
    obs.index = pd.Index(lineages.embryos, dtype=object)
    return anndata.AnnData(lineages.cycle, obs, _cells(lineages.paths), {"unit": "minutes"}, layers=layers)


def expression_anndata(cells: pd.DataFrame, dataset: str) -> anndata.AnnData:
    """Canonical cells by genes, from rows with parallel lists of `genes`, `names` and `levels`."""
    columns, genes = pd.factorize(np.concatenate(cells["genes"].tolist()).astype(object), sort=True)
    rows = np.repeat(np.arange(len(cells)), cells["genes"].map(len))
    levels = sparse.csr_matrix((np.concatenate(cells["levels"].tolist()).astype(float), (rows, columns)))
    names = np.concatenate(cells["names"].tolist())[np.unique(columns, return_index=True)[1]]
    var = pd.DataFrame({"name": names}, index=pd.Index(genes, dtype=object), dtype=object)
    about = {"dataset": dataset, "unit": ", ".join(sorted(set(cells["unit"].dropna())))}
    return anndata.AnnData(levels, _cells(cells["path"].tolist()), var, about)


def _cells(paths: list[str]) -> pd.DataFrame:
    names = pd.Index(list(map(name_of, paths)), dtype=object)
    table = pd.DataFrame({"path": paths, "founder": list(map(founder_of, paths))}, index=names, dtype=object)
    return table.assign(generation=list(map(len, paths)))


def _storable(column: pd.Series) -> pd.Series:
    """HDF5 takes a column of numbers or of text, but no mixture."""
    if column.dtype.kind in "biuf":
        return column
    texts = column.map(str, na_action="ignore")
    return texts.astype(pd.CategoricalDtype(pd.Index(sorted(set(texts.dropna())), dtype=object)))
