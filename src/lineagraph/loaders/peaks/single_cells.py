"""An AnnData as a binary matrix: a sample for each observation, or for each label that its cells share."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lineagraph.loaders.tables.annotated import read_anndata, unscaled
from lineagraph.loaders.tables.labels import is_placeholder
from lineagraph.loaders.tables.sentinels import sentinel_in
from lineagraph.model import trees
from lineagraph.model.arrays import Floats, Indices, Mask
from lineagraph.model.errors import InputError
from lineagraph.model.memory import require_memory
from lineagraph.model.trees import GROUP_HEADERS, Matrix
from lineagraph.model.wording import listed, log

_SHARE_OF_HIGHEST = 0.25
_DETECTED_IN, _DETECTIONS = 0.1, 3
_HIGHEST_LOGARITHM = 20  # log2 of a million
_EVEN = 0.01


def read_cells(path: Path, cell_column: str | None, threshold: float | None, *, turned: bool) -> Matrix:
    """With a `threshold`, 1 is a mean of X above it. Without, labels' values are judged by `_call`."""
    data = read_anndata(path).T if turned else read_anndata(path)
    labels = _labels(path, data, cell_column)
    rows = np.flatnonzero(labels.notna())
    sample_of, samples = pd.factorize(labels.iloc[rows].to_numpy(), sort=cell_column is not None)
    if len(samples) > trees.MATRIX_SAMPLES:
        problem = f"has more than the limit of {trees.MATRIX_SAMPLES:,} samples."
        raise InputError(path, f"{problem} Pool its cells by a label with --cell-column{_offer(data)}.")
    job = f"A matrix of {len(samples):,} samples by {data.n_vars:,} genes"
    require_memory(30 * len(samples) * data.n_vars, job, "Give a --cell-column with fewer labels.")
    groups = _groups(data.obs.iloc[rows], sample_of)
    sizes = np.bincount(sample_of)
    means = sparse.csr_array((1 / sizes[sample_of], (sample_of, rows)), shape=(len(samples), data.n_obs))
    values, genes = _checked(path, data.X, threshold), data.var_names
    if threshold is not None:
        states = _pooled(means, values) > np.float32(threshold)
    elif cell_column is None:
        if not _is_binary(values):
            problem = "has values other than 0 and 1. Pool its cells by a label with --cell-column"
            raise InputError(path, f"{problem}{_offer(data)}, or give a --threshold above which a value is 1.")
        states = _pooled(means, values) > 0
    else:
        if values.min() < 0:
            values, genes = _in_place_of_scaled(path, data)
        states, judged = _call(path, means, values, sizes)
        states, genes = states[:, judged], genes[judged]
    if cell_column is not None:
        text = "%s: pooled %s cells by %s, %d to %d per label."
        log.info(text, path.name, f"{len(rows):,}", cell_column, sizes.min(), sizes.max())
    return Matrix(samples.tolist(), np.ascontiguousarray(states), list(map(str, genes)), groups)


def _texts(column: Any) -> "pd.Series[Any]":
    """Null for a blank, and for a placeholder such as NA."""
    codes, values = pd.factorize(column)
    texts = [str(int(value) if isinstance(value, float) and value.is_integer() else value).strip() for value in values]
    known = [None if not text or is_placeholder(text) else text for text in texts]
    return pd.Series(np.array([*known, None], dtype=object)[codes], dtype=object)


def _labels(path: Path, data: Any, cell_column: str | None) -> "pd.Series[Any]":
    if cell_column is None:
        names = pd.Series(list(map(str, data.obs_names)), dtype=object)
        if len(twice := names[names.duplicated()]):
            raise InputError(path, f"names the sample {twice.iloc[0]!r} twice. Give each its own name.")
        return names
    if cell_column not in data.obs:
        raise InputError(path, f"has no obs column {cell_column!r}. It has {listed(data.obs, 20) or 'none'}.")
    labels = _texts(data.obs[cell_column])
    if labels.isna().all():
        raise InputError(path, f"has no label in its obs column {cell_column!r}. Give another --cell-column.")
    if unlabeled := int(labels.isna().sum()):
        log.info("%s: %s cells have no %s, and are left out.", path.name, f"{unlabeled:,}", cell_column)
    return labels


def _offer(data: Any) -> str:
    names = [
        name for name, column in data.obs.items() if column.dtype.kind != "f" and 3 < column.nunique() < len(column)
    ]
    return f" (obs has {listed(names)})" if names else ""


def _groups(obs: pd.DataFrame, sample_of: Indices) -> list[str | None] | None:
    """The group that most of a sample's cells have."""
    named = {str(name).casefold(): name for name in obs}
    if (header := next((named[name] for name in GROUP_HEADERS if name in named), None)) is None:
        return None
    shares = _texts(obs[header]).fillna("").groupby(sample_of).value_counts(normalize=True)
    usual = dict(shares.index[shares > 0.5].tolist())
    return [usual.get(sample) or None for sample in range(sample_of.max() + 1)]


def _stored(values: Any) -> Floats:
    return np.asarray(values if isinstance(values, np.ndarray) else values.data)


def _checked(path: Path, values: Any, threshold: float | None) -> Any:
    if not np.isfinite(_stored(values)).all():
        raise InputError(path, "has missing or infinite values. A matrix has no gaps: remove those genes or cells.")
    if (threshold or 0) >= 0 > values.min() and (sentinel := sentinel_in(_stored(values))) is not None:
        problem = f"has {sentinel:g} as its only negative value, which looks like a placeholder."
        raise InputError(path, f"{problem} A matrix has no gaps: remove those genes or cells.")
    return values


def _is_binary(values: Any) -> bool:
    return bool(((_stored(values) == 0) | (_stored(values) == 1)).all())


def _pooled(means: sparse.csr_array, values: Any) -> Floats:
    """Rounded, so that equal values stay on one side of a cut, however many cells they were summed over."""
    found = means @ values
    return np.asarray((found if isinstance(found, np.ndarray) else found.toarray()).astype(np.float32))


def _in_place_of_scaled(path: Path, data: Any) -> tuple[Any, pd.Index]:
    if (found := unscaled(data)) is None:
        raise InputError(
            path,
            "has negative values in X, as after scaling, and those do not tell whether a gene is on. Keep the counts "
            "in layers['counts'] or in raw, or give a --threshold for the labels' means.",
        )
    log.info("%s: X is scaled, so the values from before scaling are read.", path.name)
    return _checked(path, found.X, None), found.var_names


def _call(path: Path, means: sparse.csr_array, values: Any, sizes: Indices) -> tuple[Mask, Mask]:
    """Labels by genes, on from a share of the gene's highest level; and the genes seen often enough to be judged.

    A fixed cut would turn on more genes in a label of more or deeper cells, and the tree would follow that.
    """
    values = sparse.csr_array(values)
    detected = _pooled(means, values > 0)
    if _is_binary(values):
        levels, share, kind = detected, 2 * _SHARE_OF_HIGHEST, "0s and 1s"
    else:
        values, kind = _linear(values)
        totals = values.sum(axis=1, dtype=np.float64)
        levels = _pooled(means @ sparse.diags_array(1 / np.where(totals > 0, totals, 1)), values)
        share = _SHARE_OF_HIGHEST
    # A gene must be common enough somewhere for the smaller labels to have shown it too.
    needed = np.clip(_DETECTIONS / np.minimum(sizes, np.quantile(sizes, 0.25)), _DETECTED_IN, 0.5)
    judged = np.asarray((detected >= needed[:, None].astype(np.float32)).any(axis=0))
    if not judged.any():
        raise InputError(path, "has no gene that enough of a label's cells show. Pool by a label with more cells.")
    text = "%s: read as %s. A gene is on from %.0f%% of its highest label's level; %s of %s are seen enough to judge."
    log.info(text, path.name, kind, 100 * share, f"{judged.sum():,}", f"{len(judged):,}")
    return (levels > 0) & (levels >= share * levels.max(axis=0)), judged


def _linear(values: sparse.csr_array) -> tuple[sparse.csr_array, str]:
    """The values in proportion to the counts, and what they were. Normalizing gives all cells one total."""
    if (values.data == values.data.round()).all():
        return values, "counts"
    if values.max() > _HIGHEST_LOGARITHM or _has_one_total(values):
        return values, "normalized values"
    for base in (2, 10):
        if _has_one_total(undone := (values * np.log(base)).expm1()):
            return undone, f"log{base}(1 + x)"
    return values.expm1(), "log(1 + x)"


def _has_one_total(values: sparse.csr_array) -> bool:
    totals = values.sum(axis=1, dtype=np.float64)
    return bool(totals[totals > 0].std() < _EVEN * totals[totals > 0].mean())
