"""A graph database of embryonic development.

with lineagraph.open("lineagraph.db") as graph:
    graph.load_embryos(sheet="screen.csv")
    pairs = graph.analyze_distances()
"""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lineagraph.model.errors import (
    IncompleteLoad,
    InputError,
    LineagraphError,
    QueryError,
    QueryTimeout,
    ReadOnlyError,
    StoreError,
    UsageError,
)
from lineagraph.model.interrupts import ctrl_c_put_off
from lineagraph.model.jobs.options import DEFAULT_GRAPH

if TYPE_CHECKING:
    from lineagraph.api import Graph, fetch, restore, serve, simulate

__all__ = [
    "Graph",
    "IncompleteLoad",
    "InputError",
    "LineagraphError",
    "QueryError",
    "QueryTimeout",
    "ReadOnlyError",
    "StoreError",
    "UsageError",
    "fetch",
    "open",
    "restore",
    "serve",
    "simulate",
]


def open(location: str | Path | None = None) -> "Graph":
    """Open or create the graph in a folder or at a Bolt URI: by default LINEAGRAPH_GRAPH, or ./lineagraph.db."""
    from lineagraph.graphdb.engines.opening import head_start

    with head_start(location := location or os.environ.get("LINEAGRAPH_GRAPH") or DEFAULT_GRAPH, create=True):
        with ctrl_c_put_off():
            from lineagraph.api import Graph

        return Graph(location)


def __getattr__(name: str) -> Any:
    # The API loads pandas and much else, which the command line's --help must not wait for.
    if name not in __all__:
        raise AttributeError(f"module 'lineagraph' has no attribute {name!r}")
    from lineagraph import api

    return getattr(api, name)
