"""What a graph holds right now, curators' own labels and types included."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

import pandas as pd

from lineagraph.graphdb import schema
from lineagraph.graphdb.schema import quoted
from lineagraph.graphdb.store import Store
from lineagraph.model.errors import UsageError

NO_LABEL = "(no label)"
_SAMPLE = 2000


class Holder(NamedTuple):
    """The nodes of a label, or the edges of a type. With no name, all nodes or all edges."""

    kind: str
    name: str | None = None

    @property
    def match(self) -> str:
        x = "x" if self.name is None else f"x:{quoted(self.name)}"
        return f"MATCH ({x})" if self.kind == "node" else f"MATCH ()-[{x}]->()"


def labels(store: Store) -> list[str]:
    """The embedded engine also lists labels that no node has."""
    return sorted(store.read("CALL db.labels() YIELD label RETURN label")["label"])


def relationship_types(store: Store) -> list[str]:
    found = store.read("CALL db.relationshipTypes() YIELD relationshipType RETURN relationshipType")
    return sorted(found["relationshipType"])


def describe(store: Store, name: str) -> pd.DataFrame:
    """A row for each property of one label or edge type, with the number of nodes or edges that have it.

    The declared ones come first, in use or not. One that a curator or a sheet added has only its name and count.
    """
    stored = {"node": labels(store), "edge": relationship_types(store)}
    holders = [Holder(kind, name) for kind, names in stored.items() if name in names]
    if not holders and name not in schema.declared():
        raise UsageError(f"There is no label or edge type {name!r}. `lineagraph info` lists those in use.")
    counts: Counter[str] = Counter()
    for holder in holders:
        for keys, count in store.read(f"{holder.match} RETURN keys(x), count(*)").to_numpy():
            counts.update(dict.fromkeys(keys, count))
    known = declared_properties([name])
    rows = [
        (key, each.type, each.unit, each.owner, each.about, counts[key])
        for key, each in known.items()
        if key in counts or each is not schema.common().get(key)
    ]
    added = [(key, None, None, None, None, counts[key]) for key in sorted(counts.keys() - known.keys())]
    return pd.DataFrame([*rows, *added], columns=["property", "type", "unit", "owner", "meaning", "count"])


def declared_properties(names: Iterable[str]) -> dict[str, schema.Property]:
    """Those of an element with these labels or types. A retired node has its former label's."""
    kinds = [kind for name in names if (kind := schema.declared().get(name.removeprefix("Retired")))]
    own = {key: each for kind in kinds for key, each in kind.properties.items()}
    return own | {key: each for key, each in schema.common().items() if kinds and key not in own}


def usual_properties(store: Store, holder: Holder) -> set[str]:
    """The property names of the first few thousand nodes or edges of a label or type."""
    found = store.read(f"{holder.match} WITH x LIMIT {_SAMPLE} RETURN DISTINCT keys(x) AS names")
    return {name for names in found["names"] for name in names}


def usual_runs(store: Store, holder: Holder) -> list[str]:
    """The ids of the runs that wrote the first few thousand nodes or edges of a label or type."""
    return store.read(f"{holder.match} WITH x LIMIT {_SAMPLE} RETURN DISTINCT x.run AS run")["run"].dropna().tolist()


def exists(store: Store, holder: Holder, with_property: str | None = None) -> bool:
    condition = "" if with_property is None else f"WHERE x.{quoted(with_property)} IS NOT NULL"
    return not store.read(f"{holder.match} {condition} RETURN 1 LIMIT 1").empty


def revision(store: Store) -> list[Any]:
    """A value that changes with every load, note, analysis and removal."""
    return store.read("MATCH (m:Meta) RETURN m.writes AS writes")["writes"].tolist()
