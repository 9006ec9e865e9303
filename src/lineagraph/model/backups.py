"""A whole graph as a stream of batches, which is what a backup holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

BACKUP_FORMAT = 1
MAGIC = "lineagraph backup"

LINE_BYTES = 64 * 2**20
BATCH_ROWS = 20_000
NODES = 100_000_000

# Values that JSON cannot hold are text, or for a point a map. Each type is named for the Cypher function
# that makes the value again, with "[]" added for a list.
CONVERTED_TYPES = ("date", "time", "localtime", "datetime", "localdatetime", "duration", "point", "toFloat")
NESTED = "nested"  # mixed lists and lists of lists, which the embedded engine stores and Neo4j does not


@dataclass(frozen=True)
class Batch:
    """Nodes with the same labels, or edges of one type, as `names` has them.

    A row has a value for each of `columns`, with None for a property that is absent. An edge's row ends in the
    numbers of its start and end, which count all nodes in the order of the stream. All nodes come first.
    `types` names the columns that do not hold plain JSON scalars or flat lists of them.
    """

    kind: Literal["nodes", "edges"]
    names: list[str]
    columns: list[str]
    types: dict[str, str]
    rows: Sequence[Sequence[Any]]

    def properties(self, row: Sequence[Any]) -> dict[str, Any]:
        return {name: value for name, value in zip(self.columns, row, strict=False) if value is not None}
