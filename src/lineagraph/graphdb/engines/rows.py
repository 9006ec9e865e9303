"""A result, gathered in columns a batch at a time so that it can be stopped and cannot fill the memory."""

import sys
import threading
from collections import defaultdict
from collections.abc import Iterable, Sequence
from types import NoneType
from typing import Any

import pandas as pd

from lineagraph.graphdb.engines.interface import from_columns
from lineagraph.model import limits
from lineagraph.model.errors import QueryError, QueryTimeout

BATCH_ROWS = 10_000
_MOST_SHARED = 200_000  # a column with more texts than this hardly repeats them
_SAMPLES = 16  # the rows of a batch, or the items of a list, by which its size is judged


class Rows:
    """Setting `stopped` ends the gathering. Only a `limited` result is held to the limit, as users' statements are."""

    def __init__(self, cypher: str, stopped: threading.Event, limited: bool) -> None:
        self.cypher, self._stopped, self._limited = cypher, stopped, limited
        self._columns = defaultdict[int, list[Any]](list)
        self._texts = defaultdict[int, dict[Any, Any]](dict)
        self._count, self._bytes = 0, 0.0

    def require_wanted(self) -> None:
        if self._stopped.is_set():
            self._columns.clear()
            raise QueryTimeout

    def add(self, count: int, columns: Iterable[list[Any]]) -> None:
        """A batch of `count` rows, as the values of each column."""
        self.require_wanted()
        for position, values in enumerate(columns):
            self._columns[position] += self._shared(position, values) if self._count else values
            self._bytes += size_of(values) if self._limited else 0
        self._count += count
        if self._bytes > limits.RESULT_BYTES:
            self._columns.clear()
            raise QueryError(
                f"The result passed {limits.RESULT_BYTES // 2**20:,} MB after {self._count:,} rows. Add a LIMIT, "
                "return fewer properties, or join the parts of the pattern: unconnected parts multiply.",
                self.cypher,
            )

    def _shared(self, position: int, values: list[Any]) -> Iterable[Any]:
        """A name that comes a thousand times is held once."""
        texts = self._texts[position]
        if len(texts) > _MOST_SHARED or not {str, NoneType}.issuperset(map(type, values)):
            return values
        return map(texts.setdefault, values, values)

    def frame(self, names: Sequence[str]) -> pd.DataFrame:
        return from_columns(names, (self._columns.pop(position, []) for position in range(len(names))), self._count)


def size_of(value: Any) -> float:
    """About how many bytes a value takes."""
    if isinstance(value, dict):
        return sys.getsizeof(value) + sum(map(size_of, value.values()))
    if isinstance(value, list) and value:
        sample = value[:: -(-len(value) // _SAMPLES)]
        return sys.getsizeof(value) + sum(map(size_of, sample)) * len(value) / len(sample)
    return sys.getsizeof(value)
