"""What a tree's samples show before their depth is evened out."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from lineagraph.graphdb.store import Store
from lineagraph.model.trees import MarkMatrix, Peaks
from lineagraph.queries.trees.character_matrix import peak_set_contents, pull_matrices, stored_peaks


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
        for row in peak_set_contents(store, ids):
            if isinstance(row["states"], str):
                break
            samples.append(stored_peaks(row))
            if isinstance(row["assembly"], str):
                assemblies.add(row["assembly"])
        if samples:
            yield CalledPeaks(row["mark"], assemblies, samples)
        else:
            own = leaves.assign(peak_sets=pd.Series([[id] for id in ids], leaves.index))
            yield from pull_matrices(store, own, window=None, as_published=True)
