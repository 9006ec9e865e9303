"""Expression in a cell's sublineage, set against its sister's in the same generations."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from lineagraph.analytics.genes.enrichment import false_discovery_rates
from lineagraph.analytics.genes.matched import RandomGenes, measured_mean, strata_of
from lineagraph.model.arrays import Floats, Indices, Mask
from lineagraph.model.names import lineage_order, sister_of

_TABLE_GENERATIONS = 3
_REPORTER_GENERATIONS = 6  # a fluorescent protein shows some three divisions after its transcript
_SMALLEST_P, _HALF = 1e-5, 0.5

Layer = list[int]  # of generations


class Sublineages:
    """`values` is cells by genes, with NaN for not measured. `denied` has, by path, those that a claim withdraws."""

    def __init__(
        self, paths: Sequence[str], values: Floats, reporters: bool, denied: Mapping[str, list[int]] = {}
    ) -> None:
        self._denied = denied
        order = sorted(range(len(paths)), key=lambda cell: lineage_order(paths[cell]))
        self._keys = [lineage_order(paths[cell]) for cell in order]
        self._values = values if order == sorted(order) else values[order]
        self._generations = _REPORTER_GENERATIONS if reporters else _TABLE_GENERATIONS
        self._deepest = max(map(len, paths), default=0)
        measured = set(paths)
        mothers = measured & {path[:end] for path in measured for end in range(len(path))}
        self._nested = {path[:end] for path in mothers for end in range(len(path))}  # above a measured ancestor
        self.layers = cache(self._layers)
        self.cells = sorted({path[:end] for path in paths for end in range(1, len(path) + 1)}, key=lineage_order)

    def _rows(self, root: str, generation: int) -> slice:
        """The root's descendants in a generation, or else its ancestor there."""
        root = root[:generation]
        return slice(*(bisect_left(self._keys, (generation, start)) for start in (root, root + "2")))

    def _coverage(self, root: str, generation: int) -> float:
        """The share of the root's sublineage that was measured in a generation."""
        rows = self._rows(root, generation)
        return float((rows.stop - rows.start) / 2 ** (generation - len(root)))

    def _layers(self, cell: str) -> list[Layer]:
        """The times at which it is set against its sister: the first generations with half of both sides measured.

        Where no measured cell descends from another, as among terminal cells, they are all of one time.
        """
        sides, generations = (cell, sister_of(cell)), range(len(cell), self._deepest + 1)
        coverage = np.array([[self._coverage(root, generation) for generation in generations] for root in sides])
        if cell[:-1] not in self._nested:
            measured = [generation for generation, share in zip(generations, coverage.T, strict=True) if share.any()]
            return [measured] if coverage.sum(axis=1).min() >= _HALF else []
        shared = (generation for generation, share in zip(generations, coverage.T, strict=True) if min(share) >= _HALF)
        return [[generation] for generation in shared][: self._generations]

    def _levels(self, root: str, layers: Sequence[Layer]) -> Floats:
        """Layers by genes. Within a layer, a cell weighs as much as its share of the lineage."""
        levels = []
        for layer in layers:
            blocks = [self._values[self._rows(root, generation)] for generation in layer]
            if len(blocks) == 1:
                levels.append(blocks[0][0] if len(blocks[0]) == 1 else measured_mean(blocks[0]))
                continue
            shares, values = np.repeat(0.5 ** np.array(layer), list(map(len, blocks))), np.concatenate(blocks)
            measured = shares @ ~np.isnan(values)
            levels.append(shares @ np.nan_to_num(values) / np.where(measured > 0, measured, np.nan))
        return np.reshape(levels, (len(layers), self._values.shape[1]))

    def pair(self, cell: str) -> tuple[Floats, Floats]:
        """The levels on its side and on its sister's, as layers by genes. NaN on one side is NaN on both.

        A gene with a denied level in the mother or in these layers is left out, or the gap would pass for a difference.
        """
        layers = self.layers(cell)
        own, sister = (self._levels(root, layers) for root in (cell, sister_of(cell)))
        for path, genes in self._denied.items() if layers else ():
            if path.startswith(cell[:-1]) and len(path) <= layers[-1][-1]:
                own[:, genes] = np.nan
        return np.where(np.isnan(sister), np.nan, own), np.where(np.isnan(own), np.nan, sister)

    def means(self, cell: str) -> tuple[Floats, Floats]:
        own, sister = self.pair(cell)
        return measured_mean(own), measured_mean(sister)

    def highest_below(self, cell: str) -> Floats:
        """Each gene's highest mean in the next generations of a cell."""
        layers = [
            [generation] for generation in range(len(cell) + 1, min(len(cell) + self._generations, self._deepest + 1))
        ]
        return np.asarray(np.fmax.reduce(self._levels(cell, layers), axis=0, initial=0))

    def tells_daughters_apart(self, cell: str, genes: Indices, has_pools: bool) -> bool:
        """Whether these genes were measured below each of its daughters, and not in one pool."""
        later = [layer for layer in self.layers(cell) if layer[-1] > len(cell)]
        first, second = (self._levels(cell + turn, later) for turn in "01")
        kept = np.ones(first.shape[1], dtype=bool)
        kept[[gene for path, own in self._denied.items() if path.startswith(cell) for gene in own]] = False
        is_pool = has_pools and np.array_equal(first[:, kept], second[:, kept], equal_nan=True)
        return not (is_pool or np.isnan(first[:, genes]).all() or np.isnan(second[:, genes]).all())

    def gain(self, cell: str) -> Floats:
        """How far each gene comes on throughout the cell's sublineage, and not in its sister's.

        Of the four lines to its granddaughters the lowest counts, since a response in some of them began further down.
        A level that the mother already had is no gain.
        """
        (own, sister), layers = self.pair(cell), self.layers(cell)
        lines = (self._levels(cell + "".join(turns), layers) for turns in product("01", repeat=2))
        lowest = np.min([measured_mean(np.where(np.isnan(line + own), own, line)) for line in lines], axis=0)
        mother = np.nan_to_num(self._levels(cell, [[len(cell) - 1]])[0])
        return np.asarray(np.minimum(lowest - measured_mean(sister), np.maximum(lowest - mother, 0)))


def not_shining_yet(paths: Sequence[str], levels: Floats) -> Mask:
    """Cells by reporters: dark in the cell, but on in most of a later generation of its, so maybe already made."""
    later = Sublineages(paths, np.where(levels > 0, 1, levels), reporters=True)
    shares = np.reshape([later.highest_below(path) for path in paths], levels.shape)
    return np.asarray((shares > _HALF) & (levels == 0))


def compare_sets(own: Floats, sister: Floats, sets: Mapping[Any, Indices]) -> pd.DataFrame:
    """Sets of genes, keyed by pathway and role, against random ones: their effect, and a two-sided p and q."""
    random = RandomGenes(np.array([own - sister, sister - own]), strata_of(np.array([own, sister])))
    tests = ((*key, *random.test(genes, _SMALLEST_P)) for key, genes in sets.items())
    rows = [(pathway, role, mean[0], min(2 * p[int(mean[0] < 0)], 1)) for pathway, role, mean, p in tests]
    found = pd.DataFrame(rows, columns=["pathway", "role", "effect", "p"]).astype({"p": float})
    return found.assign(q=false_discovery_rates(found["p"].to_numpy())).sort_values(["p", "pathway"])
