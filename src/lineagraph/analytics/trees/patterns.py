"""How often each of a quartet's 16 column patterns occurs, from rows packed into bits.

Quartets a < b < c < d are numbered C(a, 1) + C(b, 2) + C(c, 3) + C(d, 4). In a pattern, bit 0 is a's state.
"""

from math import comb
from typing import Any

import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from lineagraph.analytics.kernels import relaxed_kernel
from lineagraph.model.arrays import Floats, Ints, Mask

Words = NDArray[np.uint64]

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
    """Counts the 1s shared by all singles, pairs and triples once. A quartet then needs one four-way AND.

    `unseen` all-zero columns are added to the matrix.
    """

    def __init__(self, states: Mask, unseen: float = 0.0) -> None:
        self.leaves, self._columns = len(states), states.shape[1] + unseen
        packed = np.packbits(states, axis=1)
        self._words = np.ascontiguousarray(np.pad(packed, ((0, 0), (0, -packed.shape[1] % 8)))).view(np.uint64)
        self._triples = np.empty(comb(self.leaves + 2, 3), dtype=np.uint32)
        _count_triples(self._words, self._triples)

    def count(self, quartets: Ints) -> Floats:
        """Quartets by patterns."""
        counts = np.empty((len(quartets), 16))
        _count_patterns(self._words, self._triples, float(self._columns), quartets, counts)
        return counts


def _count_bits(_typing: Any, word: Any) -> Any:
    return word(word), lambda _context, builder, _signature, arguments: builder.ctpop(arguments[0])


_popcount: Any = intrinsic(_count_bits)


@relaxed_kernel
def _shared_ones(words: Words, a: int, b: int, c: int, d: int) -> np.uint64:
    total = np.uint64(0)
    for i in range(words.shape[1]):
        total += _popcount(words[a, i] & words[b, i] & words[c, i] & words[d, i])
    return total


@relaxed_kernel
def _triple(a: int, b: int, c: int) -> int:
    """The place of a <= b <= c in the table. A repeated member makes it a pair or a single."""
    return c * (c + 1) * (c + 2) // 6 + b * (b + 1) // 2 + a


@relaxed_kernel
def _count_triples(words: Words, triples: NDArray[np.uint32]) -> None:
    for c in range(len(words)):
        for b in range(c + 1):
            for a in range(b + 1):
                triples[_triple(a, b, c)] = _shared_ones(words, a, b, c, c)


@relaxed_kernel
def _count_patterns(words: Words, triples: NDArray[np.uint32], columns: float, quartets: Ints, counts: Floats) -> None:
    for row in range(len(quartets)):
        a, b, c, d = quartets[row, 0], quartets[row, 1], quartets[row, 2], quartets[row, 3]
        # First the columns with a 1 in at least the pattern's rows; inclusion-exclusion then makes that "exactly".
        counts[row, 0] = columns
        for pattern in range(1, 15):
            low, middle, high = _ROWS_OF[pattern, 0], _ROWS_OF[pattern, 1], _ROWS_OF[pattern, 2]
            counts[row, pattern] = triples[_triple(quartets[row, low], quartets[row, middle], quartets[row, high])]
        counts[row, 15] = _shared_ones(words, a, b, c, d)
        for position in range(4):
            for pattern in range(16):
                if not pattern >> position & 1:
                    counts[row, pattern] -= counts[row, pattern | 1 << position]
