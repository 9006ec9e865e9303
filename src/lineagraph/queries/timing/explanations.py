"""A distance taken apart into the cells and sublineages that make it up."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
import pandas as pd

from lineagraph.analytics.timing.clocks import ratio
from lineagraph.graphdb.store import Store
from lineagraph.model.errors import UsageError
from lineagraph.model.jobs.options import Controls, EmbryoId, Option, OtherEmbryo, OtherRoot, Root
from lineagraph.model.names import lineage_order, name_of
from lineagraph.queries.catalog import named_query
from lineagraph.queries.lineage.controls import pull_baselines
from lineagraph.queries.lineage.lookup import matching_embryos, require_cell, require_named_embryo
from lineagraph.queries.lineage.table import pull_lineages

_LEVELS_OF_SUBLINEAGES = 4


@named_query(
    returns="cell other_cell cycle other_cycle difference share z other_z union_share unmatched conflict",
    example='"SIM001", "SIM002"',
)
def explain_distance(
    store: Store,
    embryo: EmbryoId,
    other_embryo: OtherEmbryo = None,
    root: Root = "P0",
    other_root: OtherRoot = None,
    by: Annotated[Literal["cell", "sublineage"], Option("What a row is. The columns depend on it.")] = "cell",
    controls: Controls = (),
) -> pd.DataFrame:
    """The cells or sublineages behind a distance, largest share first, with z-scores against the controls.

    The other side is another embryo, another root, or both; with neither, it is a typical control.
    `share` is the part of the squared intersection distance, and `union_share` that of the squared union distance.
    `z` is in standard deviations of the controls, with the embryo's clock removed; for a sublineage it is the mean.
    """
    for each in {embryo, other_embryo or embryo}:
        require_named_embryo(store, each)
    path, other_path = (require_cell(store, name).path for name in (root, other_root or root))
    cells, other = cells_and_controls(store, embryo, path, controls)
    if other_embryo is not None or other_root is not None:
        other, _ = cells_and_controls(store, other_embryo or embryo, other_path, controls)
    table = cells.join(other[["cell", "cycle", "z"]].add_prefix("other_"), how="outer")
    for id, top in ((embryo, path), (other_embryo or embryo, other_path)):
        table = table[~pull_lineages(store, [id], ()).excluded([top + at for at in table.index])[0]]
    table["difference"] = table["cycle"] - table["other_cycle"]
    squares = {
        "share": table["difference"].fillna(0) ** 2,
        "union_share": (table["cycle"].fillna(0) - table["other_cycle"].fillna(0)) ** 2,
    }
    table = table.assign(**{name: ratio(part.to_numpy(), np.array(part.sum())) for name, part in squares.items()})
    table["unmatched"] = table["cell"].isna() | table["other_cell"].isna()
    table["conflict"] = table["conflict"].eq(True)
    if by == "sublineage":
        table = _by_sublineage(table, path)
    else:
        first = ["cell", "other_cell", "cycle", "other_cycle", "difference", "share", "z", "other_z"]
        table = table[[*first, "union_share", "unmatched", "conflict"]]
    return table.sort_values(["share", "union_share"], ascending=False, kind="stable", ignore_index=True)


def cells_and_controls(
    store: Store, embryo: str, root: str, controls: Sequence[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """By position under a root: one embryo's cells with their z-scores, and the cells that most controls show."""
    cells = store.ask("explain_distance", embryo=require_named_embryo(store, embryo), root=root).set_index("position")
    embryos = matching_embryos(store, id=embryo)
    if embryos.empty:
        raise UsageError(f"Curators have excluded {embryo}. Undo that with `lineagraph note`.")
    [(_, baseline)] = pull_baselines(store, embryos, controls)
    lineages, row = baseline.lineages, baseline.lineages.embryos.index(embryo)
    columns = pd.Index(lineages.paths).get_indexer(pd.Index([root + position for position in cells.index]))
    own = cells.assign(
        cycle=lineages.cycle[row, columns], z=baseline.z[row, columns], conflict=baseline.conflicts[row, columns]
    )

    typical = np.exp(baseline.norms_for(row).typical)
    usual = lineages.present[baseline.controls].mean(axis=0) > 0.5
    usual[columns] |= ~np.isnan(typical[columns])
    shown = {
        path: cycle
        for path, cycle, kept in zip(lineages.paths, typical, usual, strict=True)
        if kept and path.startswith(root)
    }
    positions = pd.Index([path.removeprefix(root) for path in shown], dtype=object)
    return own, pd.DataFrame({"cell": list(map(name_of, shown)), "cycle": list(shown.values()), "z": np.nan}, positions)


def _by_sublineage(cells: pd.DataFrame, root: str) -> pd.DataFrame:
    """Nested sublineages, down to four divisions below the root."""
    tops = {position[:end] for position in cells.index for end in range(_LEVELS_OF_SUBLINEAGES + 1)}
    rows = []
    for top in sorted(tops, key=lineage_order):
        under = cells[cells.index.str.startswith(top)]
        rows.append(
            {"sublineage": name_of(root + top), "shared_cells": under["difference"].count()}
            | {"difference": under["difference"].mean(), "share": under["share"].sum()}
            | {"z": under["z"].mean(), "z_rms": np.sqrt((under["z"] ** 2).mean()), "other_z": under["other_z"].mean()}
            | {name: under[name].sum() for name in ("union_share", "unmatched", "conflict")}
        )
    return pd.DataFrame(rows, columns=None if rows else ["sublineage", "share", "union_share"])
