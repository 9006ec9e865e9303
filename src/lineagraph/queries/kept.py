"""What is slow to read and the same for every question, kept while the graph is open and unchanged."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

from lineagraph.graphdb.store import Store

T = TypeVar("T")
P = ParamSpec("P")


def kept_until_a_write(read: Callable[Concatenate[Store, P], T]) -> Callable[Concatenate[Store, P], T]:
    """Of the latest arguments only. Not for analyses, whose every read must be recorded."""
    kept = WeakKeyDictionary[object, tuple[tuple[object, ...], T]]()

    @wraps(read)
    def cached(store: Store, /, *arguments: P.args, **keywords: P.kwargs) -> T:
        state = store.count_writes(), store.commits, arguments, keywords
        if state[0] is None or store.engine not in kept or kept[store.engine][0] != state:
            kept.pop(store.engine, None)  # or both would be in memory
            kept[store.engine] = state, read(store, *arguments, **keywords)
        return kept[store.engine][1]

    return cached
