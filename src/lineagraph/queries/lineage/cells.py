"""Questions about cells and their descent."""

from typing import Annotated

import pandas as pd

from lineagraph.graphdb.store import Store
from lineagraph.model.errors import UsageError
from lineagraph.model.forest import is_named
from lineagraph.model.jobs.options import (
    CellName,
    CellOrLabel,
    Dataset,
    EmbryoId,
    Option,
    OtherEmbryo,
    OtherRoot,
    OwnRoot,
    Root,
)
from lineagraph.model.wording import log
from lineagraph.queries.catalog import named_query
from lineagraph.queries.lineage.descent import needs_links, pull_descent
from lineagraph.queries.lineage.lookup import (
    OwnCell,
    require_cell,
    require_cell_in,
    require_dataset,
    require_embryo,
    require_named_embryo,
    tell_of_unnamed,
)

TimesFrom = Annotated[str | None, Option("Give the times in this embryo, and follow its links.", looks_up="embryo")]


@named_query(example='"SIM001", "MS"')
def subtree(store: Store, embryo: EmbryoId, root: OwnRoot = None) -> pd.DataFrame:
    """A cell and its descendants in one embryo.

    Where the embryo has linked cells without names, each cell is followed by its descendants, and a further column,
    `mother`, has the links.
    """
    top = None if root is None else require_cell_in(store, embryo, root)
    if not _by_links(store, require_embryo(store, embryo), *filter(None, [top])):
        return store.ask("subtree", embryo=embryo, root=top.name if top else "P0")
    descent = pull_descent(store, embryo, excluded=True)
    cells = descent.seen(descent.under(top.key if top else None))
    found = cells.rename(columns={"name": "cell"}).assign(
        generation=_generations(cells.index.tolist()), mother=cells["mother"].map(descent.cells.set_index("id")["name"])
    )
    return found[["cell", "path", "generation", "birth", "lifetime", "cycle", "outcome", "mother"]].reset_index(
        drop=True
    )


def _by_links(store: Store, embryo: str, *cells: OwnCell) -> bool:
    return any(cell.path is None for cell in cells) or needs_links(store, embryo)


def _generations(keys: list[str]) -> pd.api.extensions.ExtensionArray:
    return pd.array([len(key) if is_named(key) else None for key in keys], dtype="Int64")


@named_query(example='"SIM001", "ABpl", other_root="ABpr"')
def aligned_subtrees(
    store: Store, embryo: EmbryoId, root: Root = "P0", other_embryo: OtherEmbryo = None, other_root: OtherRoot = None
) -> pd.DataFrame:
    """Two subtrees side by side: of another embryo, another root, or both.

    A row is a position under the roots. The columns of a side that lacks the cell are null.
    """
    if other_embryo is None and other_root is None:
        raise UsageError("Give other_embryo, other_root or both.")
    sides = {"embryo": embryo, "other_embryo": other_embryo or embryo}
    embryos = {side: require_named_embryo(store, id) for side, id in sides.items()}
    roots = {"root": require_cell(store, root).name, "other_root": require_cell(store, other_root or root).name}
    return store.ask("aligned_subtrees", **embryos, **roots)


@named_query(example='"ABalp"')
def ancestors(store: Store, cell: CellOrLabel, embryo: TimesFrom = None) -> pd.DataFrame:
    """A cell's ancestors from the first down, with their times in an embryo if one is named."""
    own = require_cell_in(store, embryo, cell)
    if embryo is None or not _by_links(store, embryo, own):
        return store.ask("ancestors", cell=own.name, embryo=embryo)
    descent = pull_descent(store, embryo, excluded=True)
    line = descent.forest.line(own.key)[:-1]
    times = descent.cells[["birth", "cycle"]].reindex(line).reset_index(drop=True)
    return pd.DataFrame({"ancestor": descent.names(line), "generation": _generations(line)}).join(times)


@named_query(example='"ABalp", "MS"')
def common_ancestor(store: Store, cell: CellOrLabel, other_cell: CellOrLabel, embryo: TimesFrom = None) -> pd.DataFrame:
    """The last cell from which two cells both descend, and how many divisions lie between.

    Cells of two trees that no link or name joins give no row.
    """
    one, other = (require_cell_in(store, embryo, name) for name in (cell, other_cell))
    if embryo is not None and _by_links(store, embryo, one, other):
        descent = pull_descent(store, embryo, excluded=True)
        line, other_line = descent.forest.line(one.key), descent.forest.line(other.key)
        shared = [key for key, others in zip(line, other_line, strict=False) if key == others]
        if shared or one.path is None or other.path is None:
            if not (last := shared[-1:]):
                log.info("%s and %s are in two trees of %s that nothing joins.", one.name, other.name, embryo)
            times = store.ask("division_times", ids=descent.seen(last)["id"].tolist())["time"]
            return pd.DataFrame({"ancestor": descent.names(last), "generation": _generations(last)}).assign(
                divisions_to_cell=len(line) - len(shared),
                divisions_to_other_cell=len(other_line) - len(shared),
                division_time=times.reindex(range(len(last))),
            )
    return store.ask("common_ancestor", cell=one.name, other_cell=other.name, embryo=embryo)


@named_query(example='"SIM001", 30')
def cells_alive(
    store: Store, embryo: EmbryoId, time: Annotated[float, Option("Minutes from its first frame.")]
) -> pd.DataFrame:
    """The cells that an embryo is known to have at a time, in minutes from its first frame."""


@named_query(example='"E"')
def cell_across_embryos(store: Store, cell: CellName, dataset: Dataset = None) -> pd.DataFrame:
    """One cell in every embryo that shows it."""
    cell, dataset = require_cell(store, cell).name, require_dataset(store, dataset)
    tell_of_unnamed(store, dataset)
    return store.ask("cell_across_embryos", cell=cell, dataset=dataset)
