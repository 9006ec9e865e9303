"""Values that are made once, however many threads ask for them."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd

from lineagraph.graphdb.engines.rows import size_of
from lineagraph.model.errors import UsageError
from lineagraph.model.lineages import Lineages
from lineagraph.views.panels.panel import Panel, View

T = TypeVar("T")

_MOST_BYTES = 400 * 2**20
_BYTES_OF_ANY_VALUE = 5000
_FEW = 30


class Memory:
    """Past its size, it forgets what was not wanted for longest. Of errors it keeps only those of usage."""

    def __init__(self) -> None:
        self._lock, self._total = threading.Lock(), 0.0
        self._values, self._sizes = OrderedDict[Hashable, Future[Any]](), dict[Hashable, float]()

    def keep(self, key: Hashable, make: Callable[[], T]) -> T:
        with self._lock:
            is_new = key not in self._values
            future = self._values.setdefault(key, Future())
            self._values.move_to_end(key)
        if is_new:
            try:
                future.set_result(make())
            except BaseException as error:
                future.set_exception(error)
            self._settle(key, future)
        return cast(T, future.result())

    def has(self, key: Hashable) -> bool:
        """Whether it is made already."""
        return key in self._sizes

    def _settle(self, key: Hashable, future: Future[Any]) -> None:
        error = future.exception()
        size = _BYTES_OF_ANY_VALUE + (0 if error else _size(future.result()))
        with self._lock:
            if error and not isinstance(error, UsageError):
                del self._values[key]
                return
            self._sizes[key], self._total = size, self._total + size
            while self._total > _MOST_BYTES:
                del self._values[oldest := next(each for each in self._values if each in self._sizes)]
                self._total -= self._sizes.pop(oldest)


def _size(value: object) -> float:
    if isinstance(value, pd.DataFrame):
        sample = value.iloc[:: len(value) // 8 + 1].to_numpy()
        return size_of(sample.tolist()) * len(value) / max(len(sample), 1)
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, tuple) or (isinstance(value, list) and len(value) < _FEW):
        return sum(map(_size, value))
    if isinstance(value, Panel | View | Lineages) or (isinstance(value, dict) and len(value) < _FEW):
        return sum(map(_size, (value if isinstance(value, dict) else vars(value)).values()))
    return size_of(value)
