"""What a graph holds right now, curators' own labels and types included."""

from collections import Counter, defaultdict
from typing import Any, NamedTuple

import pandas as pd

from lineagraph.graphdb.schema import quoted
from lineagraph.graphdb.store import Store

NO_LABEL = "(no label)"
_SAMPLE = 2000


class Kind(NamedTuple):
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


def live_schema(store: Store) -> pd.DataFrame:
    """Each label and edge type in use, with its count, the labels that it joins, and its properties.

    One pass over nodes and one over edges: the embedded engine would visit every node again for each type.
    """
    counts: Counter[tuple[str, str]] = Counter()
    joins: dict[tuple[str, str], set[str]] = defaultdict(set)
    properties: dict[tuple[str, str], set[str]] = defaultdict(set)
    for names, keys, count in store.read("MATCH (n) RETURN labels(n), keys(n), count(*)").to_numpy():
        for name in names or [NO_LABEL]:
            counts["node", name] += count
            properties["node", name].update(keys)
    edges = store.read("MATCH (a)-[r]->(b) RETURN type(r), labels(a), labels(b), keys(r), count(*)")
    for name, start, end, keys, count in edges.to_numpy():
        counts["edge", name] += count
        joins["edge", name].add(f"({':'.join(sorted(start))})->({':'.join(sorted(end))})")
        properties["edge", name].update(keys)
    rows = [(*key, n, ", ".join(sorted(joins[key])), ", ".join(sorted(properties[key]))) for key, n in counts.items()]
    table = pd.DataFrame(rows, columns=["kind", "name", "count", "joins", "properties"])
    return table.sort_values(["kind", "name"], ascending=[False, True], ignore_index=True)


def usual_properties(store: Store, kind: Kind) -> set[str]:
    """The property names of the first few thousand nodes or edges of a kind."""
    found = store.read(f"{kind.match} WITH x LIMIT {_SAMPLE} RETURN DISTINCT keys(x) AS names")
    return {name for names in found["names"] for name in names}


def exists(store: Store, kind: Kind, with_property: str | None = None) -> bool:
    condition = "" if with_property is None else f"WHERE x.{quoted(with_property)} IS NOT NULL"
    return not store.read(f"{kind.match} {condition} RETURN 1 LIMIT 1").empty


def revision(store: Store) -> list[Any]:
    """A value that changes with every load, note, analysis and removal."""
    meta = store.read("MATCH (m:Meta) RETURN properties(m) AS meta")["meta"]
    return [*meta, *sorted(store.read("MATCH (r:Run) RETURN r.id AS id")["id"].dropna())]
