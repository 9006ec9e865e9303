"""The ends of very many edges, held as numbers."""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lineagraph.model.arrays import Indices, Mask

_AT_ONCE = 1000


class Pairs(Collection[tuple[Any, Any]]):
    """`codes` has a row of starts and one of ends, as places in `keys`. A `symmetric` pair is the same either way."""

    def __init__(self, keys: pd.Index, codes: NDArray[np.integer[Any]], symmetric: bool = False) -> None:
        self._keys, self._codes, self._symmetric = keys, codes, symmetric

    @classmethod
    def of(cls, edges: pd.DataFrame, symmetric: bool = False) -> "Pairs":
        known: dict[Any, int] = {}
        sides = []
        for side in ("start", "end"):
            codes, keys = edges[side].factorize(use_na_sentinel=False)
            sides.append(np.array([known.setdefault(key, len(known)) for key in keys.tolist()], np.int32)[codes])
        return cls(pd.Index(list(known), dtype=object), np.array(sides, np.min_scalar_type(len(known))), symmetric)

    def __len__(self) -> int:
        return int(self._codes.shape[1])

    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        keys = self._keys.to_numpy()
        for first in range(0, len(self), _AT_ONCE):
            for pair in zip(*keys[self._codes[:, first : first + _AT_ONCE]].tolist(), strict=True):
                yield tuple(sorted(pair)) if self._symmetric else pair

    def __contains__(self, pair: Any) -> bool:
        return bool(self.among([pair]).any())

    def __getitem__(self, chosen: Mask) -> "Pairs":
        return Pairs(self._keys, self._codes if chosen.all() else self._codes[:, chosen], self._symmetric)

    def ends(self) -> set[Any]:
        is_used = np.zeros(len(self._keys), dtype=bool)
        is_used[self._codes] = True
        return set(self._keys[is_used])

    def are_first(self) -> Mask:
        """False for each that repeats an earlier one."""
        (numbers := self._numbers(self._codes)).sort()
        if (numbers[1:] != numbers[:-1]).all():
            return np.ones(len(self), dtype=bool)
        return np.asarray(~pd.Index(self._numbers(self._codes)).duplicated())

    def among(self, others: Collection[tuple[Any, Any]]) -> Mask:
        """Which of these are among the others."""
        theirs = self._numbers_of(pd.DataFrame(list(others), columns=["start", "end"], dtype=object))
        return np.asarray(pd.Index(self._numbers(self._codes)).isin(theirs))

    def places_of(self, edges: pd.DataFrame) -> Indices:
        """Where each edge's pair is among these, or -1."""
        if not len(self):
            return np.full(len(edges), -1)
        (order, numbers), wanted = self._sorted, self._numbers_of(edges)
        found = np.searchsorted(numbers, wanted).clip(max=len(self) - 1)
        return np.where(numbers[found] == wanted, order[found], -1)

    @cached_property
    def _sorted(self) -> tuple[Indices, Indices]:
        order = (numbers := self._numbers(self._codes)).argsort(kind="stable")
        return order, numbers[order]

    def _numbers_of(self, edges: pd.DataFrame) -> Indices:
        codes = np.array([self._keys.get_indexer(pd.Index(edges[side], dtype=object)) for side in ("start", "end")])
        return np.where((codes < 0).any(axis=0), -1, self._numbers(codes))

    def _numbers(self, codes: NDArray[np.integer[Any]]) -> Indices:
        start, end = np.sort(codes, axis=0) if self._symmetric else codes
        numbers: Indices = start.astype(np.intp)
        numbers *= len(self._keys)
        numbers += end
        return numbers
