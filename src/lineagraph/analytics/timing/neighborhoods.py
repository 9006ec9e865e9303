"""The paper's neighborhoods of control sublineages, its diameter rule, and its shuffle bootstrap.

A fate's diameter is the largest intersection branch distance between two controls' examples of it. A control's
example is a neighbor of any sublineage within that diameter, and efficiency is the share that are neighbors.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lineagraph.analytics.timing.alignment import Alignment
from lineagraph.analytics.timing.clocks import ratio
from lineagraph.analytics.timing.distances import pair_distances
from lineagraph.analytics.timing.mismatch import LEAST_CELLS
from lineagraph.analytics.timing.transformations import Calls, name_calls, rank
from lineagraph.model.lineages import Floats, Indices

_FAIR_QUANTILE = 0.95
_ROUNDING = 1e-6
_PAIRS_A_BLOCK = 2_000_000


@dataclass(frozen=True)
class Neighbors:
    """Embryos by fates: how many controls share enough cells to be `compared`, and how many are near."""

    near: Indices
    compared: Indices

    @property
    def efficiency(self) -> Floats:
        return ratio(self.near, self.compared)


class Neighborhoods:
    """The controls' examples of each root's fate.

    With `fair`, a distance is a root mean square over at least 5 cells, and a diameter is the 95th percentile
    among the controls, so that neither depends on the depth of tracing or on one odd control.
    """

    def __init__(self, control_cycles: Floats, alignment: Alignment, *, fair: bool) -> None:
        self.alignment, self.fair = alignment, fair
        self.least_cells = LEAST_CELLS if fair else 1
        self.examples = alignment.values(control_cycles).swapaxes(0, 1)
        self.diameters = np.array([self._diameter(examples) for examples in self.examples])

    def _diameter(self, examples: Floats) -> float:
        distances = pair_distances(~np.isnan(examples), examples)
        pairs = np.triu(distances.shared_cells >= self.least_cells, 1)
        if not pairs.any():
            return np.nan
        if self.fair:
            return float(np.quantile(distances.branch_rms[pairs], _FAIR_QUANTILE))
        return float(distances.branch_intersection[pairs].max())

    def around(self, cycles: Floats, origin: int, controls: Indices | None = None) -> Neighbors:
        """The neighbors of one origin in each embryo. `controls` are the rows that must not count themselves."""
        itself = np.full(len(cycles), -1)
        if controls is not None:
            itself[controls] = np.arange(len(controls))
        blocks = len(cycles) * self.examples.shape[0] * self.examples.shape[1] // _PAIRS_A_BLOCK + 1
        found = [
            NeighborCounter(self, cycles[rows], origin, itself[rows]).count(cycles[rows])
            for rows in np.array_split(np.arange(len(cycles)), blocks)
        ]
        return Neighbors(np.concatenate([f.near for f in found]), np.concatenate([f.compared for f in found]))


class NeighborCounter:
    """Counts one origin's neighbors by one matrix product, for any cycles with the same gaps as `cycles`."""

    def __init__(self, among: Neighborhoods, cycles: Floats, origin: int, itself: Indices | None = None) -> None:
        columns = among.alignment.columns[origin]
        used = np.flatnonzero((columns >= 0) & (np.isfinite(cycles).sum(axis=0)[columns] > 0))
        self._columns = columns[used]
        fates, controls = among.examples.shape[:2]
        self._shape = len(cycles), controls, fates
        examples = among.examples[..., used].swapaxes(0, 1).reshape(controls * fates, len(used)).T
        theirs, own = (~np.isnan(examples)).astype(float), (~np.isnan(cycles[:, self._columns])).astype(float)
        examples = np.nan_to_num(examples)
        shared = (own @ theirs).reshape(self._shape)
        comparable = (shared >= among.least_cells) & ~np.isnan(among.diameters)
        if itself is not None:
            comparable &= (itself[:, None] != np.arange(controls))[..., None]
        reach = among.diameters**2 * (shared if among.fair else 1) + _ROUNDING
        # Of sum (x - y)^2 = sum x^2 - 2 sum xy + sum y^2, the last term depends on the gaps alone.
        self._room = np.where(comparable, reach - (own @ examples**2).reshape(self._shape), -np.inf)
        self._weights = np.vstack([theirs, -2 * examples])
        self._compared = comparable.sum(axis=1)

    def count(self, cycles: Floats) -> Neighbors:
        values = np.fmax(cycles[:, self._columns], 0.0)
        near = (np.hstack([values * values, values]) @ self._weights).reshape(self._shape) <= self._room
        return Neighbors(near.sum(axis=1), self._compared)


def diameter_calls(neighbors: Neighbors, origin: int) -> Calls:
    """Unperturbed with a neighbor of its own fate; else transformed with one of another; else perturbed."""
    enough = neighbors.compared[:, origin] > 0
    strayed = enough & (neighbors.near[:, origin] == 0)
    reached = strayed[:, None] & (neighbors.near > 0)
    return Calls(name_calls(enough, strayed, reached.any(axis=1)), rank(-neighbors.efficiency, reached), {}, {})


def shuffled_among_embryos(cycles: Floats, rng: np.random.Generator) -> Floats:
    """Each cell's cycles dealt anew among the embryos that have one."""
    dealt = rng.permuted(np.ascontiguousarray(cycles.T), axis=1)
    shuffled = np.full(dealt.shape, np.nan)
    shuffled[~np.isnan(cycles.T)] = dealt[~np.isnan(dealt)]
    return shuffled.T


class ShuffleBootstrap:
    """How many sublineages have any neighbor of a new fate, and how many have all, with cycles shuffled.

    `known` has rows of embryo, origin and destination, and confines the count to those. Without it, each
    sublineage that has left its own neighborhood counts, with its nearest other fate.
    """

    def __init__(self, among: Neighborhoods, cycles: Floats, known: Indices | None = None) -> None:
        self._cycles, self._known = cycles, known
        origins = range(len(among.diameters)) if known is None else np.unique(known[:, 1]).tolist()
        self._counters = {origin: NeighborCounter(among, cycles, origin) for origin in origins}

    def observed(self) -> tuple[int, int]:
        return self._tally(self._cycles)

    def rounds(self, count: int, rng: np.random.Generator) -> Iterator[tuple[int, int]]:
        for _ in range(count):
            yield self._tally(shuffled_among_embryos(self._cycles, rng))

    def _tally(self, cycles: Floats) -> tuple[int, int]:
        with_any = with_all = 0
        for origin, counter in self._counters.items():
            found = counter.count(cycles)
            if self._known is None:
                strayed = (found.compared[:, origin] > 0) & (found.near[:, origin] == 0)
                near, compared = found.near[strayed], found.compared[strayed]
            else:
                rows, _, fates = self._known[self._known[:, 1] == origin].T
                near, compared = found.near[rows, fates, None], found.compared[rows, fates, None]
            with_any += int((near > 0).any(axis=1).sum())
            with_all += int(((near > 0) & (near == compared)).any(axis=1).sum())
        return with_any, with_all
