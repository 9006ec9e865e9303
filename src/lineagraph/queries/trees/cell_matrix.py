"""A data set of expression as a tree's samples and their binary matrix."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lineagraph.graphdb.store import Store
from lineagraph.model.arrays import Floats, Mask
from lineagraph.model.errors import UsageError
from lineagraph.model.trees import MarkMatrix
from lineagraph.model.wording import listed
from lineagraph.queries.genes.expression import pull_expression


@dataclass(frozen=True)
class Measurements:
    """A row for each cell that was measured alone, or pool. `levels` is 0 where off, and NaN for a gap."""

    dataset: str
    cells: dict[str, list[str]]
    genes: list[str]
    levels: Floats
    rule: str

    def matrix(self, samples: Sequence[str]) -> MarkMatrix:
        """Those samples by the genes that all of them were assayed for."""
        levels = self._rows(samples)
        genes = np.flatnonzero(~np.isnan(levels).any(axis=0))
        if not len(genes):
            raise UsageError(f"No gene of {self.dataset} was assayed in all these cells. Choose fewer with --only.")
        notes = [f"{self.dataset}: a gene is on {self.rule}."]
        if gaps := len(self.genes) - len(genes):
            notes.append(f"{self.dataset}: {gaps:,} genes were not assayed in all these cells, and are left out.")
        if pools := [sample for sample in samples if len(self.cells[sample]) > 1]:
            notes.append(f"{self.dataset}: each pool is one leaf ({listed(pools)}).")
        return MarkMatrix(self.dataset, levels[:, genes] > 0, lambda at: [self.genes[i] for i in genes[at]], notes)

    def well_assayed(self, samples: Sequence[str]) -> Mask:
        """A gap costs a gene or a sample. Samples go, those with most gaps first, so that most values remain."""
        gaps = np.isnan(self._rows(samples))
        counts = gaps.sum(axis=1)
        values = {most: (counts <= most).sum() * (~gaps[counts <= most].any(axis=0)).sum() for most in set(counts)}
        return np.asarray(counts <= max(values, key=lambda most: (values[most], most), default=0))

    def _rows(self, samples: Sequence[str]) -> Floats:
        if gone := [sample for sample in samples if sample not in self.cells]:
            raise UsageError(f"{self.dataset} no longer has {listed(gone)}. Run `lineagraph analyze tree` again.")
        return self.levels[pd.Index(self.cells).get_indexer(pd.Index(samples))]


def pull_measurements(store: Store, dataset: str, threshold: float | None) -> Measurements:
    """A gene is on as in the other analyses of expression: from `threshold` or a level of 1, or where it was called."""
    found = next(each for each in pull_expression(store, dataset, threshold) if each.dataset == dataset)
    if found.reporters and threshold is not None:
        raise UsageError(f"{dataset} has the calls of `analyze expression`, which need no --threshold. Leave it out.")
    if not (found.levels > 0).any():
        raise UsageError(f"{dataset} has no gene that is on {found.rule}. Give a --threshold in its unit.")
    cells = pd.Series(found.cells)
    pools = store.ask("pooled_cells", dataset=dataset, cells=cells[found.pooled].tolist())
    label_of = dict(zip(pools["cell"], pools["label"], strict=True))
    rows = cells.groupby(np.array([label_of.get(cell, cell) for cell in cells])).indices
    return Measurements(
        dataset,
        {str(sample): [found.cells[row] for row in own] for sample, own in rows.items()},
        found.genes["name"].fillna(found.genes["gene"]).tolist(),
        found.levels[[own[0] for own in rows.values()]],
        found.rule,
    )
