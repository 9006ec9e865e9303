"""Questions about the virtual embryo."""

from typing import Annotated

import numpy as np
import pandas as pd

from lineagraph.graphdb.store import Store
from lineagraph.model.jobs.options import OneNamedEmbryo, Option, Result
from lineagraph.model.space import Stage
from lineagraph.model.tracks import Reference, step_of
from lineagraph.queries.catalog import named_query
from lineagraph.queries.lineage.tracks import cell_of_rows, flatten, in_lineage_order
from lineagraph.queries.results import choose_result

OneCell = Annotated[str | None, Option("Only this cell.", "CELL", looks_up="cell")]


def open_reference(store: Store, result: str | None) -> Reference:
    return pull_reference(store, choose_result(store, "reference", result))


def pull_reference(store: Store, result: str) -> Reference:
    """The virtual embryo of a result that `choose_result` gave."""
    node = store.ask("reference", result=result).iloc[0]
    cells = in_lineage_order(store.ask("reference_cells", result=result))
    cell = cell_of_rows(cells["steps"])
    step = flatten(cells["steps"], cell).astype(np.intp)
    order = np.argsort(step, kind="stable")
    x, y, z, spread, embryos = (flatten(cells[name], cell)[order] for name in ("x", "y", "z", "spread", "embryos"))
    return Reference(
        embryo=node["template"],
        paths=cells["path"].tolist(),
        names=cells["name"].tolist(),
        frames=np.array(node["frames"], dtype=np.int64),
        times=np.array(node["times"], dtype=np.float64),
        step=step[order],
        cell=cell[order],
        xyz=np.column_stack([x, y, z]),
        signal=np.full(len(cell), np.nan),
        spread=spread,
        embryos=embryos.astype(np.intp),
    )


@named_query(reads="reference", example="4")
def reference_positions(store: Store, stage: Stage = None, result: Result = None) -> pd.DataFrame:
    """The cells of the virtual embryo at a stage.

    x runs from anterior to posterior, y from left to right, and z from ventral to dorsal, in microns.
    """
    stages = np.array(store.ask("reference", result=result)["stages"].item())
    return store.ask("reference_positions", result=result, step=step_of(stages, stage))


@named_query(reads="reference")
def alignments(store: Store, result: Result = None) -> pd.DataFrame:
    """Each embryo's fit to the virtual embryo's template, and its pace."""


@named_query(reads="reference")
def position_defects(store: Store, embryo: OneNamedEmbryo = None, result: Result = None) -> pd.DataFrame:
    """The cells of perturbed embryos that lie far from their places in the virtual embryo."""


@named_query(reads="reference", example='cell="MS"')
def division_angles(
    store: Store, embryo: OneNamedEmbryo = None, cell: OneCell = None, result: Result = None
) -> pd.DataFrame:
    """Each division's axis, and its angle in degrees to that of the other controls, the largest first.

    The axis is a unit vector in the body's axes, from the anterior, left or dorsal daughter to the other.
    """
