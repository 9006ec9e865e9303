"""Names for the kinds of array, and for the way of spreading work, that the tree methods share."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]

# Works like `map`, perhaps on other threads or machines.
Spread = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function at its first use, cache it on disk, and run it outside the interpreter lock.

    The cache lies beside the source, or where that is read-only, in the user's cache folder.
    """
    import numba

    # Sums may be reordered, but NaN and infinity keep their meaning.
    relaxed = {"reassoc", "contract", "arcp", "nsz"}
    compiled = numba.njit(nogil=True, error_model="numpy", fastmath=relaxed)(function)
    with suppress(RuntimeError):  # no folder can be written, so each process compiles for itself
        compiled.enable_caching()
    return cast(Function, compiled)
