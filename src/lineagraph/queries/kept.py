"""What is slow to read and serves many questions, kept while the graph is open and unchanged."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

from lineagraph.graphdb.store import Store, View

T = TypeVar("T")
P = ParamSpec("P")


def kept_until_a_write(read: Callable[Concatenate[Store, P], T]) -> Callable[Concatenate[Store, P], T]:
    """Of the latest arguments only. A view keeps in its own way, since an analysis's must see every read."""
    kept = WeakKeyDictionary[object, tuple[tuple[object, ...], T]]()

    @wraps(read)
    def cached(store: Store, /, *arguments: P.args, **keywords: P.kwargs) -> T:
        if isinstance(store, View):
            return store.kept(read, *arguments, **keywords)
        if (writes := store.count_writes()) is None:
            return read(store, *arguments, **keywords)
        state = writes, store.commits, arguments, keywords
        if (held := kept.get(store.engine)) is None or held[0] != state:
            del held
            kept.pop(store.engine, None)  # or both would be in memory
            held = kept[store.engine] = state, read(store, *arguments, **keywords)
        return held[1]  # and not what another thread has put there since

    return cached
