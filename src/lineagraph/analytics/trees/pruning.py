"""Felsenstein's pruning algorithm, as short programs that one kernel runs over blocks of columns.

A slot holds a subtree's likelihoods (L0, L1) for each rate category, as their mean pi_0 L0 + pi_1 L1 and their
gap L1 - L0. Passing along a branch only multiplies the gap by exp(-r t / (2 pi_0 pi_1)).
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lineagraph.analytics.kernels import relaxed_kernel
from lineagraph.analytics.trees.substitution import CATEGORIES, Model, gamma_rates
from lineagraph.analytics.trees.tree import Tree
from lineagraph.model.arrays import Bytes, Floats, Ints, Mask

# Each leaf's likelihood is doubled, which keeps products over hundreds of leaves far from underflow.
LEAF_SCALE = 2.0
_BLOCK = 64
_JOIN, _READ = 0, 1

# A slot, and the length of the branch along which it is seen.
Subtree = tuple[int, float]


@dataclass(frozen=True)
class Columns:
    """Distinct columns, as leaves by columns, and how often each occurs."""

    states: Bytes
    counts: Floats

    @classmethod
    def of(cls, states: Mask) -> Self:
        packed = np.ascontiguousarray(np.packbits(np.ascontiguousarray(states.T), axis=1))
        _, first, counts = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_index=True, return_counts=True)
        return cls(np.ascontiguousarray(states[:, first], dtype=np.uint8), counts.astype(np.float64))

    @classmethod
    def all_zero(cls, leaves: int, count: float = 1.0) -> Self:
        return cls(np.zeros((leaves, 1), dtype=np.uint8), np.array([count]))

    def chunks(self, size: int) -> list["Columns"]:
        starts = range(0, len(self.counts), size)
        return [Columns(self.states[:, at : at + size], self.counts[at : at + size]) for at in starts]


class Program:
    """Steps on slots. The leaves have the first slots, and `nothing` is a subtree without leaves.

    `facing[node, neighbor]` is the slot of all that lies on `node`'s side of their branch.
    """

    def __init__(self, tree: Tree, model: Model) -> None:
        self.model, self.rates = model, gamma_rates(model.alpha)
        self.nothing, self.slots, self.rows = tree.leaves, tree.leaves + 1, 0
        self._steps: list[tuple[int, int, int, int]] = []
        self._factors: list[Floats] = []
        self._arrays: tuple[Ints, Floats] | None = None
        self.facing: dict[tuple[int, int], int] = {}
        for node, neighbor in tree.directions():
            behind = [(self.facing[other, node], tree.lengths[edge]) for other, edge in tree.onward(node, neighbor)]
            self.facing[node, neighbor] = self.join(behind[0], behind[1]) if behind else node

    def decay(self, length: float) -> Floats:
        return np.asarray(np.exp(self.rates * (-length / self.model.saturation)))

    def new_slot(self) -> int:
        self.slots += 1
        return self.slots - 1

    def join(self, one: Subtree, other: Subtree, into: int | None = None) -> int:
        """The slot of the node at which two subtrees meet."""
        into = self.new_slot() if into is None else into
        self._steps.append((_JOIN, into, one[0], other[0]))
        self._factors.append(np.array([self.decay(one[1]), self.decay(other[1]), np.zeros(CATEGORIES)]))
        return into

    def read(
        self,
        row: int,
        a: int,
        b: int,
        *,
        means: Floats | float = 0,
        gaps: Floats | float = 0,
        mixed: Floats | float = 0,
    ) -> None:
        """Add to a row of the output the categories' average of three weighted products of the slots a and b.

        They are mean(a) mean(b), pi_0 pi_1 gap(a) gap(b), and mean(a) gap(b).
        """
        factors = np.empty((3, CATEGORIES))
        factors[0], factors[1], factors[2] = means, gaps * self.model.saturation / 2, mixed
        self._steps.append((_READ, row, a, b))
        self._factors.append(factors / CATEGORIES)
        self.rows = max(self.rows, row + 1)

    def read_likelihood(self, row: int, slot: int, across: Subtree) -> None:
        self.read(row, slot, across[0], means=1, gaps=self.decay(across[1]))

    def read_slope(self, row: int, slot: int, across: Subtree) -> None:
        """The likelihood's derivative by the length of the branch between the two."""
        self.read(row, slot, across[0], gaps=-self.rates * self.decay(across[1]) / self.model.saturation)

    def run(self, columns: Columns) -> Floats:
        """Output rows by columns. No step may be added after the first run."""
        if self._arrays is None:
            self._arrays = np.array(self._steps, dtype=np.int64), np.array(self._factors)
        width = len(columns.counts)
        states = np.zeros((len(columns.states), width + -width % _BLOCK), dtype=np.uint8)
        states[:, :width] = columns.states
        output = np.zeros((self.rows, states.shape[1]))
        _run(*self._arrays, self.model.share, states, np.zeros((self.slots, 2, CATEGORIES, _BLOCK)), output)
        return output[:, :width]


@relaxed_kernel
def _run(steps: Ints, factors: Floats, share: float, states: Bytes, slots: Floats, output: Floats) -> None:
    leaves, variance, skew = len(states), share * (1 - share), 1 - 2 * share
    for k in range(CATEGORIES):
        for i in range(_BLOCK):
            slots[leaves, 0, k, i] = 1.0
    for block in range(states.shape[1] // _BLOCK):
        first = block * _BLOCK
        for leaf in range(leaves):
            marked = states[leaf, first : first + _BLOCK]
            for k in range(CATEGORIES):
                for i in range(len(marked)):
                    slots[leaf, 0, k, i] = LEAF_SCALE * (1 - share - skew * marked[i])
                    slots[leaf, 1, k, i] = LEAF_SCALE * (2.0 * marked[i] - 1)
        for step in range(len(steps)):
            target, a, b = steps[step, 1], steps[step, 2], steps[step, 3]
            for k in range(CATEGORIES):
                x, y, z = factors[step, 0, k], factors[step, 1, k], factors[step, 2, k]
                if steps[step, 0] == _JOIN:
                    for i in range(slots.shape[3]):
                        mean_a, gap_a = slots[a, 0, k, i], x * slots[a, 1, k, i]
                        mean_b, gap_b = slots[b, 0, k, i], y * slots[b, 1, k, i]
                        slots[target, 0, k, i] = mean_a * mean_b + variance * gap_a * gap_b
                        slots[target, 1, k, i] = mean_a * gap_b + gap_a * (mean_b + skew * gap_b)
                else:
                    for i in range(slots.shape[3]):
                        mean_a, gap_b = slots[a, 0, k, i], slots[b, 1, k, i]
                        product = mean_a * (x * slots[b, 0, k, i] + z * gap_b) + y * slots[a, 1, k, i] * gap_b
                        output[target, np.uint64(first + i)] += product
