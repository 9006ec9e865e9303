"""Names for the kinds of array, and for the way of spreading work, that the tree methods share."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]

# Works like `map`, perhaps on other threads or machines.
Spread = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]
