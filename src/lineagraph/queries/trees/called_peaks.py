"""What a tree's samples show before their depth is evened out."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lineagraph.graphdb.store import Store
from lineagraph.model.errors import UsageError
from lineagraph.model.trees import Peaks
from lineagraph.queries.trees.character_matrix import MarkMatrix, pull_matrices


@dataclass(frozen=True)
class CalledPeaks:
    """One mark's peaks in each sample. `assemblies` has those that the samples state."""

    mark: str
    assemblies: set[str]
    samples: list[Peaks]


def pull_marks(store: Store, leaves: pd.DataFrame) -> Iterator[CalledPeaks | MarkMatrix]:
    """Each mark's peaks, or its matrix if it has no positions. `leaves` is as clade_markers.cypher gives it."""
    if not isinstance(leaves["peak_sets"].iloc[0], list):
        yield from pull_matrices(store, leaves, window=None, as_published=True)
        return
    for ids in zip(*leaves["peak_sets"], strict=True):
        samples, assemblies = [], set[str]()
        for id in ids:
            if (found := store.ask("called_peaks", id=id)).empty:
                raise UsageError(f"The peak set {id} is gone from the graph. Run `lineagraph analyze tree` again.")
            if not isinstance((row := found.iloc[0])["starts"], list):
                break
            counts, starts, ends = (np.array(row[name], dtype=np.int64) for name in ("counts", "starts", "ends"))
            strengths = np.array(row["strengths"], dtype=float) if isinstance(row["strengths"], list) else None
            samples.append(Peaks(row["chromosomes"], counts, starts, ends, strengths))
            assemblies.update(found["assembly"].dropna())
        if samples:
            yield CalledPeaks(row["mark"], assemblies, samples)
        else:
            own = leaves.assign(peak_sets=pd.Series([[id] for id in ids], leaves.index))
            yield from pull_matrices(store, own, window=None, as_published=True)
