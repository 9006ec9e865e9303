"""Questions about whole embryos."""

from typing import Annotated, Literal

import pandas as pd

from lineagraph.graphdb.store import Store
from lineagraph.model.jobs.options import Dataset, Limit, NamedEmbryo, OneEmbryo, Option, Result
from lineagraph.queries.catalog import named_query

Metric = Literal[
    "branch_rms", "branch_intersection", "branch_union", "tree_edit", "branch_rms_clock_free", "topology_conflicts"
]


@named_query()
def embryos(store: Store, dataset: Dataset = None) -> pd.DataFrame:
    """The embryos in the graph. One is `named` if any of its cells has a Sulston name."""


@named_query()
def findings(store: Store, embryo: OneEmbryo = None) -> pd.DataFrame:
    """What was odd in the embryos' files."""


@named_query(reads="distances", example='"SIM001", limit=3')
def nearest_embryos(
    store: Store,
    embryo: NamedEmbryo,
    metric: Annotated[Metric, Option("The distance to sort by.")] = "branch_rms",
    limit: Limit = 10,
    result: Result = None,
) -> pd.DataFrame:
    """The embryos closest to one, by a distance on the DISTANCE edges."""
