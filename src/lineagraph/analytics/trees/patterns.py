"""How often each of a quartet's 16 column patterns occurs, from rows packed into bits.

Quartets a < b < c < d are numbered C(a, 1) + C(b, 2) + C(c, 3) + C(d, 4). In a pattern, bit 0 is a's state.
"""

from math import comb

import numpy as np
from numpy.typing import NDArray

from lineagraph.analytics.kernels import relaxed_kernel
from lineagraph.analytics.trees.bits import Words, pack, shared_ones
from lineagraph.model.arrays import Floats, Ints, Mask

# The rows in which each pattern has a 1, as a triple that repeats its last member if need be.
_ONES = [[row for row in range(4) if pattern >> row & 1] or [0] for pattern in range(16)]
_ROWS_OF = np.array([(rows + 2 * rows[-1:])[:3] for rows in _ONES])


def quartets_between(start: int, stop: int, leaves: int) -> Ints:
    """The members of the quartets with these numbers, a row each."""
    left = np.arange(start, stop)
    members = np.empty((len(left), 4), dtype=np.int64)
    for size in (4, 3, 2, 1):
        firsts = np.array([comb(leaf, size) for leaf in range(leaves)])
        members[:, size - 1] = np.searchsorted(firsts, left, side="right") - 1
        left = left - firsts[members[:, size - 1]]
    return members


class PatternCounter:
    """`unseen` all-zero columns are added to the matrix.

    If `tabled`, the 1s shared by all singles, pairs and triples are counted once, and a quartet then needs one
    four-way AND. Otherwise it needs fifteen, and its members may come in any order.
    """

    def __init__(self, states: Mask, unseen: float = 0.0, *, tabled: bool = True) -> None:
        self.leaves, self._columns, self._words = len(states), states.shape[1] + unseen, pack(states)
        self._triples = np.empty(comb(self.leaves + 2, 3) if tabled else 0, dtype=np.uint32)
        if tabled:
            _count_triples(self._words, self._triples)

    def count(self, quartets: Ints) -> Floats:
        """Quartets by patterns."""
        counts = np.empty((len(quartets), 16))
        _count_patterns(self._words, self._triples, float(self._columns), quartets, counts)
        return counts


@relaxed_kernel
def _triple(a: int, b: int, c: int) -> int:
    """The place of a <= b <= c in the table. A repeated member makes it a pair or a single."""
    return c * (c + 1) * (c + 2) // 6 + b * (b + 1) // 2 + a


@relaxed_kernel
def _count_triples(words: Words, triples: NDArray[np.uint32]) -> None:
    for c in range(len(words)):
        for b in range(c + 1):
            for a in range(b + 1):
                triples[_triple(a, b, c)] = shared_ones(words, a, b, c, c)


@relaxed_kernel
def _count_patterns(words: Words, triples: NDArray[np.uint32], columns: float, quartets: Ints, counts: Floats) -> None:
    for row in range(len(quartets)):
        a, b, c, d = quartets[row, 0], quartets[row, 1], quartets[row, 2], quartets[row, 3]
        # First the columns with a 1 in at least the pattern's rows; inclusion-exclusion then makes that "exactly".
        counts[row, 0] = columns
        for pattern in range(1, 15):
            x, y = quartets[row, _ROWS_OF[pattern, 0]], quartets[row, _ROWS_OF[pattern, 1]]
            z = quartets[row, _ROWS_OF[pattern, 2]]
            counts[row, pattern] = triples[_triple(x, y, z)] if len(triples) else shared_ones(words, x, y, z, z)
        counts[row, 15] = shared_ones(words, a, b, c, d)
        for position in range(4):
            for pattern in range(16):
                if not pattern >> position & 1:
                    counts[row, pattern] -= counts[row, pattern | 1 << position]
