"""The binary matrix of some samples, built from their peaks, their loaded rows or their expression in the graph."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from lineagraph.graphdb.store import Store
from lineagraph.model.arrays import Ints
from lineagraph.model.errors import UsageError
from lineagraph.model.trees import MarkMatrix, Peaks
from lineagraph.queries.trees.cell_matrix import pull_measurements
from lineagraph.queries.trees.peak_matrix import peak_matrix

_ROWS_A_STATEMENT = 100


def pull_matrices(store: Store, leaves: pd.DataFrame, *, window: int | None, as_published: bool) -> list[MarkMatrix]:
    """A matrix for each mark. `leaves` has the columns `sample` and `peak_sets`, the latter with an id a mark.

    A tree of expression has `dataset` and `threshold` in their place, and one matrix, whose columns are genes.
    """
    samples, first = leaves["sample"].tolist(), leaves.iloc[0]
    if isinstance(dataset := first.get("dataset"), str):
        threshold = None if pd.isna(first["threshold"]) else float(first["threshold"])
        return [pull_measurements(store, dataset, threshold).matrix(samples)]
    return [_pull(store, samples, ids, window, as_published) for ids in zip(*leaves["peak_sets"], strict=True)]


def _pull(store: Store, samples: list[str], ids: Sequence[str], window: int | None, as_published: bool) -> MarkMatrix:
    rows, peaks = [], []
    for content in peak_set_contents(store, ids):
        if isinstance(content["states"], str):
            rows.append(np.frombuffer(content["states"].encode(), np.uint8) == ord("1"))
        else:
            peaks.append(stored_peaks(content))
    mark = content["mark"]
    if peaks:
        return peak_matrix(mark, samples, peaks, window, as_published)
    if window is not None:
        raise UsageError(f"{mark} was loaded as a matrix, so it has no positions to cut. Leave out --window.")
    return MarkMatrix(mark, np.array(rows), partial(_feature_names, store, f"{content['collection']}/{mark}"))


def peak_set_contents(store: Store, ids: Sequence[str]) -> Iterator[dict[Any, Any]]:
    """Peak sets come one a statement, since their lists are long. The first tells whether these are a matrix's rows."""
    done, step = 0, 1
    while some := list(ids[done : done + step]):
        found = {row["id"]: row for row in store.ask("peak_set_content", ids=some).to_dict("records")}
        if gone := [id for id in some if id not in found]:
            raise UsageError(f"The peak set {gone[0]} is gone from the graph. Run `lineagraph analyze tree` again.")
        yield from (found[id] for id in some)
        done, step = done + step, _ROWS_A_STATEMENT if isinstance(found[some[0]]["states"], str) else 1


def stored_peaks(content: dict[Any, Any]) -> Peaks:
    counts, starts, ends = (np.array(content[name], dtype=np.int64) for name in ("counts", "starts", "ends"))
    strengths = np.array(content["strengths"], dtype=float) if isinstance(content["strengths"], list) else None
    return Peaks(content["chromosomes"], counts, starts, ends, strengths)


def _feature_names(store: Store, matrix: str, columns: Ints) -> list[str]:
    features = store.ask("matrix_features", id=matrix)["features"].item()
    return [features[column] if isinstance(features, list) else f"column {column + 1}" for column in columns]
