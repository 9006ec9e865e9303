"""One embryo's cells by their links, whether or not they have Sulston names."""

from dataclasses import dataclass

import pandas as pd

from lineagraph.graphdb.store import Store
from lineagraph.model.forest import Forest, is_named, key_of, name_in_key


@dataclass(frozen=True)
class EmbryoTree:
    """`cells` has the columns of `linked_cells`, and is indexed by the keys of `forest`.

    Beside named cells, a nucleus without a name or a link, such as a polar body, is in `cells` but not in `forest`.
    """

    cells: pd.DataFrame
    forest: Forest

    def seen(self, keys: list[str]) -> pd.DataFrame:
        """The rows of those that the embryo shows, in this order."""
        rows = self.cells.index.get_indexer(pd.Index(keys, dtype=object))
        return self.cells.iloc[rows[rows >= 0]]

    def under(self, top: str | None) -> list[str]:
        """As `Forest.under`, where the top may also be a nucleus without a link."""
        return self.forest.under(top) or ([top] if top is not None and top in self.cells.index else [])

    def names(self, keys: list[str]) -> list[str]:
        """As the embryo spells them, or as Sulston does where it does not show the cell."""
        own = self.cells["name"].to_dict()
        return [own[key] if key in own else name_in_key(key) for key in keys]


def pull_descent(
    store: Store, embryo: str, *, tracks: bool = False, excluded: bool = False, value: str = "cycle"
) -> EmbryoTree:
    """With the cells that a curator `excluded` only on request. `value` names a property for the column `value`."""
    cells = store.ask("linked_cells", embryo=embryo, tracks=tracks, property=value)
    cells.index = pd.Index(list(map(key_of, cells["name"].tolist(), cells["path"].tolist())), dtype=object)
    is_stray = cells["path"].isna() & cells["mother"].isna() & (cells["outcome"] != "divided")
    cells = cells.assign(stray=is_stray & any(map(is_named, cells.index)))
    cells = cells if excluded else cells[~cells["excluded"].astype(bool)]
    key_by_id, linked = dict(zip(cells["id"].tolist(), cells.index, strict=True)), cells[~cells["stray"]]
    return EmbryoTree(
        cells, Forest(dict(zip(linked.index, map(key_by_id.get, linked["mother"].tolist()), strict=True)))
    )


def needs_links(store: Store, embryo: str) -> bool:
    """Whether paths alone would miss some of an embryo's lineage."""
    return store.ask("any_name", embryo=embryo).empty or not store.ask("linked_labels", embryo=embryo).empty
