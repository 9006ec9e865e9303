"""Which cells `name` has named, and which it has not."""

import json

import numpy as np
import pandas as pd

from lineagraph.graphdb.store import Store
from lineagraph.model.forest import is_named
from lineagraph.model.jobs.options import OneEmbryo
from lineagraph.model.links import LinkedCells
from lineagraph.queries.catalog import named_query
from lineagraph.queries.lineage.descent import pull_descent
from lineagraph.queries.lineage.lookup import require_embryo
from lineagraph.queries.lineage.tracks import cell_of_rows, flatten

_COLUMNS = "embryo cell label confidence under reason"


@named_query(returns=_COLUMNS, example='"SIM001"')
def cell_namings(store: Store, embryo: OneEmbryo = None) -> pd.DataFrame:
    """The cells that `name` named, with their tracker's labels, and the linked cells that still have no name.

    `cell` and `confidence` are null for the latter. `under` is their last named ancestor, and `reason` says why its
    daughters were not named.
    """
    tables = [pd.DataFrame(columns=_COLUMNS.split())]
    for id, notes in store.ask("cell_namings", embryo=embryo and require_embryo(store, embryo)).to_numpy():
        doubts = {label: why for _, own in sorted(notes) for label, why in json.loads(own or "{}").items()}
        tables.append(_of_embryo(store, id, doubts))
    found = pd.concat([table for table in tables if len(table)] or tables[:1], ignore_index=True)
    return found.astype({"confidence": float})


def _of_embryo(store: Store, embryo: str, doubts: dict[str, str]) -> pd.DataFrame:
    descent = pull_descent(store, embryo, excluded=True, value="name_confidence")
    cells, rows = descent.seen(descent.under(None)), []
    names, origins = cells["name"].to_dict(), dict[str, tuple[str | None, str | None]]()
    for key, name, label, confidence in cells[["name", "label", "value"]].itertuples():
        if not is_named(key):
            mother = descent.forest.mothers.get(key) or ""
            origins[key] = origins.get(mother, (names.get(mother) if mother else None, doubts.get(label)))
            rows.append((embryo, None, label, np.nan, *origins[key]))
        elif pd.notna(confidence):
            rows.append((embryo, name, label, confidence, None, None))
    return pd.DataFrame(rows, columns=_COLUMNS.split())


def pull_cells_to_name(store: Store, embryo: str) -> tuple[pd.DataFrame, LinkedCells]:
    """The rows of `linked_cells` that have tracks, each with its `confidence`, and the same as arrays."""
    cells = store.ask("linked_cells", embryo=embryo, tracks=True, property="name_confidence")
    cells = cells.dropna(subset="frames").sort_values("id", ignore_index=True).rename(columns={"value": "confidence"})
    cell, paths = cell_of_rows(cells["frames"]), [path if isinstance(path, str) else None for path in cells["path"]]
    mothers = pd.Index(cells["id"]).get_indexer(pd.Index(cells["mother"]))
    xyz = np.column_stack([flatten(cells[axis], cell) for axis in "xyz"])
    return cells, LinkedCells(embryo, cells["name"].tolist(), paths, mothers, cell, flatten(cells["times"], cell), xyz)
