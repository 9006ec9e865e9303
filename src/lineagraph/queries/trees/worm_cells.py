"""A tree's leaves as cells of the worm: which they are, their tissues, and how far the tree follows either."""

import re
from collections.abc import Sequence

import pandas as pd

from lineagraph.graphdb.store import Store
from lineagraph.model.cell_labels import LabelReader
from lineagraph.model.jobs.options import Result
from lineagraph.model.names import name_of, path_of
from lineagraph.queries.catalog import named_query
from lineagraph.queries.space.fates import find_collection

# C, D, E and P1 name wells, donors and mice's ages too, and Ca or Cd elements.
_ONLY_A_CELL = re.compile(r"(?i:(AB|MS)[. ]?[aplrdvx]+|EMS)|AB|MS|[CDE][apx][aplrdvx]+")
_SURE_NAMES, _TERMINAL_NAMES = 2, 8
_MAIN_TISSUE = 2 / 3


def cells_named(store: Store, labels: Sequence[str]) -> list[list[str]]:
    """The cells that each label stands for. None has any unless most are cells, and not so by chance."""
    terminal = store.aside.ask("terminal_cells", root="").dropna(subset="terminal_name")
    paths = terminal.groupby(terminal["terminal_name"].map(str.casefold))["path"].agg(list).to_dict()
    reader = LabelReader(terminal_names={str(name): own for name, own in paths.items()})
    cells = [list(map(name_of, reader.expand(label).paths)) for label in labels]
    sure = sum(bool(_ONLY_A_CELL.fullmatch(re.split("[/:]", label)[0])) for label in set(labels))
    named = sum(label.casefold() in paths for label in set(labels))
    if 2 * sum(map(bool, cells)) <= len(cells) or (sure < _SURE_NAMES and named < _TERMINAL_NAMES):
        return [[] for _ in labels]
    if named:  # the result then rests on the lineage
        store.ask("terminal_cells", root="")
    return cells


def tissues_of(store: Store, leaves: Sequence[Sequence[str]]) -> list[str | None]:
    """The tissue that two thirds of each leaf's cells become, by their own fates or their last listed ancestor's."""
    if (collection := find_collection(store, None)) is None:
        return [None] * len(leaves)
    fates = store.ask("cell_fates", cell=None, collection=collection)
    shares = fates.pivot_table("share", "path", "tissue", fill_value=0)
    listed = set(shares.index)

    def source(path: str) -> str:
        return next((path[:end] for end in range(len(path), 0, -1) if path[:end] in listed), "")

    # An ancestor with listed descendants has its shares from those, and they say nothing of its other descendants.
    lowest = listed - {path[:end] for path in listed for end in range(len(path))}
    paths = ([path_of(cell) or "" for cell in cells] for cells in leaves)
    means = (shares.reindex([source(p) if source(p) in lowest else p for p in own]).mean() for own in paths)
    return [str(mean.idxmax()) if mean.max() >= _MAIN_TISSUE - 1e-9 else None for mean in means]


@named_query(reads="tree", returns="measure cases share shuffled p")
def lineage_agreement(store: Store, result: Result = None) -> pd.DataFrame:
    """How far a tree of worm cells follows their lineage, and how far their tissues. Empty for other samples.

    `share` is that of the `cases`, quartets or pairs of sisters, that the tree agrees with. `shuffled` is what it
    comes to once the leaves have swapped names.
    """
