"""Where a pathway's targets come on in one sister's sublineage and not in the other's."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from lineagraph.analytics.genes.enrichment import false_discovery_rates
from lineagraph.analytics.genes.matched import RandomGenes, measured_mean
from lineagraph.analytics.genes.sisters import Sublineages
from lineagraph.model.annotation import FALSE_DISCOVERY_RATE
from lineagraph.model.arrays import Floats, Indices

_CELLS_TO_TELL_NOISE = 20
_LEAST_PART = 0.2  # of the largest difference, for that of another target, generation or cell to count


class Responses:
    """The gains of every cell that can be told from its sister. Sisters that were sequenced as one pool cannot."""

    def __init__(self, sublineages: Sublineages, strata: Indices, seed: int = 0) -> None:
        gains, self._gains = np.empty((len(sublineages.cells), len(strata))), dict[str, Floats]()
        for cell in sublineages.cells:
            (gain := gains[len(self._gains)])[:] = sublineages.gain(cell)
            if (np.abs(gain) > 0).any():
                self._gains[cell] = gain
        self._sublineages, self.cells = sublineages, list(self._gains)
        self._random = RandomGenes(gains[: len(self.cells)], strata, seed)
        # Alike in their noise are the cells of a generation, and those that were followed for equally few generations.
        depths = np.array([len(sublineages.layers(cell)) for cell in self.cells], dtype=int)
        self._groups = np.where(depths == depths.max(initial=0), list(map(len, self.cells)), -depths)

    def test(self, targets: Mapping[str, Indices]) -> pd.DataFrame:
        """A row for each pathway and cell in which a target was measured: pathway, path, effect, p and q.

        Each generation has an equal share of the error rate. Otherwise the hundreds of late divisions, of which a few
        cells tell little, would drown the early ones.
        """
        rows = [
            (pathway, cell, effect, p)
            for pathway, genes in targets.items()
            for cell, effect, p in zip(self.cells, *self._random.test(genes, damping=self._damping(genes)), strict=True)
            if not np.isnan(p)
        ]
        tests = pd.DataFrame(rows, columns=["pathway", "path", "effect", "p"]).astype({"effect": float, "p": float})
        tests["p"] = tests["p"].where(tests["effect"] > 0, 1)
        _, generation, sizes = np.unique(list(map(len, tests["path"])), return_inverse=True, return_counts=True)
        q = false_discovery_rates(tests["p"].to_numpy(), weights=1 / sizes[generation])
        return tests.assign(q=q).sort_values(["q", "p", "effect"], ascending=[True, True, False], ignore_index=True)

    def _damping(self, targets: Indices) -> Floats:
        """Targets that differ between most sisters of a group are noisy, and their gains count for less there."""
        damping = np.ones(len(self.cells))
        for group in set(self._groups):
            if len(tests := np.flatnonzero(self._groups == group)) >= _CELLS_TO_TELL_NOISE:
                damping[tests] = self._random.excess_noise(targets, tests)
        return damping

    def beginnings(self, calls: pd.DataFrame) -> pd.DataFrame:
        """One call for each response, where a cell and a descendant that its call rests on are both called.

        The ancestor's stays, unless it is a faint echo of the descendant's. One that chance can explain displaces no
        surer one.
        """
        rows = {(row["pathway"], row["path"]): row for row in calls.to_dict("records")}
        echoes, repeats = set(), []
        for (pathway, cell), own in rows.items():
            for key in ((pathway, cell[:end]) for end in range(1, len(cell))):
                if (ancestor := rows.get(key)) and len(cell) <= self._sublineages.layers(key[1])[-1][-1]:
                    if own["q"] <= FALSE_DISCOVERY_RATE and ancestor["effect"] < _LEAST_PART * own["effect"]:
                        echoes.add(key)
                    elif ancestor["q"] <= max(own["q"], FALSE_DISCOVERY_RATE):
                        repeats.append((key, (pathway, cell)))
        dropped = echoes | {descendant for ancestor, descendant in repeats if ancestor not in echoes}
        return calls.loc[[key not in dropped for key in rows]]

    def rising(self, cell: str, targets: Indices) -> Indices:
        """The targets behind a response, the strongest first."""
        own, sister = self._sublineages.means(cell)
        differences = np.where(self._gains[cell][targets] > 0, (own - sister)[targets], 0)
        order = np.argsort(-differences, kind="stable")
        return np.asarray(targets[order[differences[order] > _LEAST_PART * differences.max(initial=0)]])

    def lag(self, cell: str, targets: Indices) -> int:
        """The divisions after the cell at which the difference from the sister's side first shows."""
        own, sister = self._sublineages.pair(cell)
        differences: Floats = np.nan_to_num(measured_mean((own - sister)[:, targets], axis=1))
        first = self._sublineages.layers(cell)[np.argmax(differences >= _LEAST_PART * differences.max())]
        return first[0] - len(cell)
