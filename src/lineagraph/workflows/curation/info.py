"""`info` and `runs`: what the graph holds."""

from typing import Annotated

import pandas as pd

from lineagraph.graphdb import census, contents
from lineagraph.graphdb.schema import FORMAT_VERSION
from lineagraph.graphdb.store import Store
from lineagraph.model.jobs.options import Option
from lineagraph.model.wording import log
from lineagraph.queries.results import stored_results
from lineagraph.workflows.jobs import job


@job("info", returns="kind name count joins properties about added")
def info(
    store: Store,
    name: Annotated[str | None, Option("Describe this label's or edge type's properties instead.")] = None,
    *,
    scan: Annotated[bool, Option("Read the whole graph, to list only the properties and joins that occur.")] = False,
) -> pd.DataFrame:
    """Show the labels and edge types in use, with counts and properties. `added` has curators' and sheets' own."""
    log.info("%s: %s, format %d", store.location, store.engine.name, FORMAT_VERSION)
    return census.live_schema(store, scan=scan) if name is None else contents.describe(store, name)


@job("runs", returns="analysis result stale finished id runs version parameters reason")
def runs(store: Store) -> pd.DataFrame:
    """List the stored results, which of them are stale, and why."""
    return stored_results(store)
