"""The Python API: each job and each named query as a method of an open graph. api.pyi spells them out for editors."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

from lineagraph.graphdb.store import Store
from lineagraph.model.jobs.catalog import Entry, entries
from lineagraph.model.jobs.job import Job


class Graph:
    """An open graph. Close it, or use it in a `with` block, to let other processes in."""

    def __init__(self, location: str | Path) -> None:
        self._store = Store(location)

    def close(self) -> None:
        """Let other processes open the graph."""
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<lineagraph.Graph at {self._store.location}>"


def _offered(job: Job) -> Callable[..., Any]:
    """A job under its own signature and help. Its module is imported when it is first called."""

    def method(self: Graph, /, *arguments: Any, **keywords: Any) -> Any:
        return job.load()(self._store, *arguments, **keywords)

    offered: Any = method if job.takes_graph else lambda *arguments, **keywords: job.load()(*arguments, **keywords)
    first = [inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)] * job.takes_graph
    offered.__signature__ = job.signature.replace(parameters=[*first, *(each.plain for each in job.parameters)])
    offered.__name__, offered.__qualname__, offered.__doc__ = job.name, "Graph." * job.takes_graph + job.name, job.help
    return offered  # type: ignore[no-any-return]


class _Method:
    """Stands for a method until that is first looked up, so that opening a graph parses no job's file."""

    def __init__(self, entry: Entry) -> None:
        self._entry = entry

    def __get__(self, graph: Graph | None, owner: type | None = None) -> Any:
        setattr(Graph, self._entry.name, method := _offered(self._entry.job))
        return method.__get__(graph, owner)


def __getattr__(name: str) -> Any:
    if name not in entries() or entries()[name].takes_graph:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return globals().setdefault(name, _offered(entries()[name].job))


for _entry in entries().values():
    if _entry.takes_graph:
        setattr(Graph, _entry.name, _Method(_entry))
