"""Which cell type or peak sets a curator means by a sample's name."""

from typing import NamedTuple

import pandas as pd

from lineagraph.graphdb.store import Store
from lineagraph.model.errors import UsageError, unknown
from lineagraph.model.wording import listed


class NamedSample(NamedTuple):
    """The key of a cell type, and those of its peak sets that were named: none, if all of it was."""

    cell_type: str
    peak_sets: list[str]


def is_sample(store: Store, name: str) -> bool:
    return not _matches(_spellings(store), name).empty


def require_sample(store: Store, name: str) -> NamedSample:
    """A cell type, a replicate as in K562(2), either of them after `COLLECTION/`, or a peak set's id."""
    spellings = _spellings(store)
    if (found := _matches(spellings, name)).empty:
        raise unknown("sample", name, spellings["name"])
    if found["in_full"].nunique() > 1:
        choices = listed(found["in_full"].unique(), 10)
        raise UsageError(f"Several samples are called {name}. Give one of {choices}, or an id from `query peak_sets`.")
    return NamedSample(found["key"].iloc[0], found["peak_set"].dropna().tolist())


def _spellings(store: Store) -> pd.DataFrame:
    """Each name of each sample. `in_full` is the one that holds its collection."""
    rows = []
    for each in store.ask("peak_sets", mark=None).to_dict("records"):
        cell_type, id = each["cell_type"], each["peak_set"]
        key, replicate = f"{each['collection']}/{cell_type}", f"({each['replicate']})"
        rows += [(name, key, key, None) for name in (cell_type, key)]
        rows += [(name + replicate, key + replicate, key, id) for name in (cell_type, key)]
        rows.append((id, id, key, id))
    return pd.DataFrame(list(dict.fromkeys(rows)), columns=["name", "in_full", "key", "peak_set"], dtype=object)


def _matches(spellings: pd.DataFrame, name: str) -> pd.DataFrame:
    """A cell type that is itself called K562(2) comes before K562's replicate, which its peak sets' ids still name."""
    names, name = spellings["name"], name.strip()
    found = spellings[names == name]
    if found.empty:
        found = spellings[names.map(str.casefold) == name.casefold()]
    whole = found[found["peak_set"].isna()]
    return found if whole.empty else whole
