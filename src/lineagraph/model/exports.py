"""Options and limits of `export`."""

from typing import Literal

AnnDataTable = Literal["lineages", "expression"]

NETWORK_NODES = 500_000  # networkx and its GraphML writer hold everything in memory
