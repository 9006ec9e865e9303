"""How the tree methods hand out work: through a function like `map`, which may use other threads or machines."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

Spread = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]
