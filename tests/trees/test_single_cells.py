"""Simulated single cells, pooled by label into a matrix."""

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from lineagraph.loaders.peaks.matrices import read_matrix
from lineagraph.loaders.tables.in_memory import as_file
from lineagraph.model.errors import InputError

RNG = np.random.default_rng(0)
ON = RNG.random((6, 300)) < 0.5
ON[0, ~ON.any(axis=0)] = True
LABEL = RNG.permutation(np.repeat(np.arange(6), [15, 30, 30, 60, 200, 500]))
# Labels differ in their cells' number and depth, and genes that are off have a background.
COUNTS = RNG.poisson(np.where(ON, 3, 0.05)[LABEL] * np.array([1, 4, 0.5, 2, 1, 3])[LABEL, None]).astype(np.float32)
NORMALIZED = 1e4 * COUNTS / COUNTS.sum(axis=1, keepdims=True)
SCALED = (NORMALIZED - NORMALIZED.mean(axis=0)) / NORMALIZED.std(axis=0)


def cells(values, **more):
    obs = pd.DataFrame({"type": [f"t{label}" for label in LABEL], "tissue": np.where(LABEL < 2, "gut", "skin")})
    return anndata.AnnData(values, obs.rename(index=str), pd.DataFrame(index=[f"g{n}" for n in range(300)]), **more)


@pytest.fixture
def read(tmp_path):
    return lambda data, cell_column="type", **more: read_matrix(
        as_file(data, None, tmp_path), cell_column=cell_column, **more
    )


@pytest.mark.parametrize(
    "data",
    [
        lambda: cells(sparse.csc_matrix(COUNTS.astype(np.uint16))),
        lambda: cells(NORMALIZED),
        lambda: cells(NORMALIZED / 1e4),
        lambda: cells(sparse.csr_matrix(np.log1p(NORMALIZED))),
        lambda: cells(np.log2(1 + NORMALIZED)),
        lambda: cells(SCALED, layers={"counts": sparse.csr_matrix(COUNTS)}),
        lambda: cells(SCALED, raw=cells(np.log1p(NORMALIZED)))[:, :50],
    ],
)
def test_each_scale_gives_the_genes_that_are_on(read, data):
    matrix = read(data())
    assert matrix.samples == [f"t{label}" for label in range(6)] and matrix.groups == ["gut"] * 2 + ["skin"] * 4
    assert matrix.features[:2] == ["g0", "g1"] and (matrix.states == ON).all()


def test_a_threshold_cuts_the_means_and_cells_without_a_label_are_left_out(read):
    data = cells(SCALED)
    data.obs.loc[LABEL == 3, "type"] = None
    means = pd.DataFrame(SCALED).groupby(LABEL).mean().drop(3).to_numpy()
    assert (read(data, threshold=0.2).states == (means > 0.2)).all()


def test_a_gene_too_rare_for_small_labels_to_show_is_not_judged(read):
    counts = COUNTS.copy()
    counts[:, 0] = np.arange(len(counts)) % 100 == 0
    assert read(cells(counts)).features == [f"g{n}" for n in range(1, 300)]


@pytest.mark.parametrize(
    ("values", "column", "message"),
    [
        (SCALED, "type", r"negative values in X, as after scaling.*layers\['counts'\]"),
        (COUNTS, None, r"--cell-column \(obs has type\)"),
        (COUNTS, "typo", "no obs column 'typo'. It has type, tissue"),
        (np.where(COUNTS > 20, np.nan, COUNTS), "type", "missing or infinite"),
        (np.where(COUNTS > 20, -1, COUNTS), "type", "placeholder"),
        (0 * COUNTS, "type", "no gene that enough"),
    ],
)
def test_a_refusal_names_its_cause(read, values, column, message):
    with pytest.raises(InputError, match=message):
        read(cells(values), column)


def test_sparse_cells_are_never_made_dense(read):
    count = 100_000  # dense, they would take 40 GB
    values = sparse.csr_matrix((np.full(count, 2, np.float32), (np.arange(count), np.arange(count) % 4)), (count,) * 2)
    data = anndata.AnnData(values, pd.DataFrame({"type": np.arange(count) % 4}).rename(index=str))
    assert (read(data).states == np.eye(4)).all()
