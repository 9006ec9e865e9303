"""Rows of 0s and 1s packed into words, and the 1s that they share."""

from typing import Any

import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from lineagraph.analytics.kernels import relaxed_kernel
from lineagraph.model.arrays import Floats, Mask

Words = NDArray[np.uint64]


def pack(states: Mask) -> Words:
    """Each row as whole words, filled up with 0s."""
    packed = np.packbits(states, axis=1)
    return np.ascontiguousarray(np.pad(packed, ((0, 0), (0, -packed.shape[1] % 8)))).view(np.uint64)


def _count_bits(_typing: Any, word: Any) -> Any:
    return word(word), lambda _context, builder, _signature, arguments: builder.ctpop(arguments[0])


_popcount: Any = intrinsic(_count_bits)


@relaxed_kernel
def shared_ones(words: Words, a: int, b: int, c: int, d: int) -> np.uint64:
    """The columns in which all of these rows, which may repeat, have a 1."""
    total = np.uint64(0)
    for i in range(words.shape[1]):
        total += _popcount(words[a, i] & words[b, i] & words[c, i] & words[d, i])
    return total


def shared_by_pairs(words: Words) -> Floats:
    """Rows by rows: the 1s that two share. The diagonal has each row's own."""
    shared = np.empty((len(words), len(words)))
    _count_pairs(words, shared)
    return shared


@relaxed_kernel
def _count_pairs(words: Words, shared: Floats) -> None:
    for b in range(len(words)):
        for a in range(b + 1):
            total = np.uint64(0)
            for i in range(words.shape[1]):
                total += _popcount(words[a, i] & words[b, i])
            shared[a, b] = shared[b, a] = total
