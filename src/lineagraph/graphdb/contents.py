"""What a graph holds right now, curators' own labels and types included."""

import pandas as pd

from lineagraph.graphdb.schema import quoted
from lineagraph.graphdb.store import Store


def labels(store: Store) -> list[str]:
    return sorted(store.read("CALL db.labels() YIELD label RETURN label")["label"])


def relationship_types(store: Store) -> list[str]:
    found = store.read("CALL db.relationshipTypes() YIELD relationshipType RETURN relationshipType")
    return sorted(found["relationshipType"])


def counts(store: Store) -> pd.DataFrame:
    """The number of nodes of each label and of edges of each type that is in use."""
    patterns = [("node", label, f"(x:{quoted(label)})") for label in labels(store)]
    patterns += [("edge", kind, f"()-[x:{quoted(kind)}]->()") for kind in relationship_types(store)]
    rows = [
        (kind, name, count)
        for kind, name, pattern in patterns
        if (count := store.read(f"MATCH {pattern} RETURN count(x) AS count")["count"].item())
    ]
    return pd.DataFrame(rows, columns=["kind", "name", "count"])
