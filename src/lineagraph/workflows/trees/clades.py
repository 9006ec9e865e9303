"""A cell-type tree as nodes and edges of the graph."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from lineagraph.analytics.trees.rooting import Branch
from lineagraph.graphdb.results.outputs import Output
from lineagraph.graphdb.writers.bulk import Edges, Nodes
from lineagraph.model.arrays import Floats


def clade_outputs(
    result: str, branches: list[Branch], by_edge: Mapping[str, Floats], leaves: pd.DataFrame
) -> list[Output]:
    """The Clade nodes, named C0, C1, ... from the top down, and their SPLITS_INTO edges.

    `by_edge` holds the properties of the inner branches.
    """
    top, samples = branches[0].parent, leaves["sample"].to_numpy()
    clades: dict[int, dict[str, Any]] = {top: {"name": "C0", "depth": 0.0, "members": samples.tolist()}}
    made_of = ("group", "cells") if "cells" in leaves else ("peak_sets",)
    edges: dict[str, list[dict[str, object]]] = {}
    for position, branch in enumerate(branches):
        parent = clades[branch.parent]
        edge = {"start": f"{result}/{parent['name']}", "position": position, "length": branch.length}
        if branch.child < len(leaves):
            leaf = leaves.iloc[branch.child]
            own = {name: leaf[name] for name in ("sample", *made_of, "satisfied", "rogue")}
            edges.setdefault(leaf["label"], []).append(edge | own | {"end": leaf["key"]})
        else:
            name, members = f"C{len(clades)}", samples[branch.members].tolist()
            clades[branch.child] = {"name": name, "depth": parent["depth"] + branch.length, "members": members}
            own = {name: values[branch.edge] for name, values in by_edge.items()}
            edges.setdefault("Clade", []).append(edge | own | {"end": f"{result}/{name}"})
    nodes = pd.DataFrame(clades.values()).assign(rooted=sum(branch.parent == top for branch in branches) == 2)
    nodes = nodes.assign(id=f"{result}/" + nodes["name"], size=nodes["members"].map(len))
    return [
        Nodes("Clade", nodes),
        *(Edges("Clade", "SPLITS_INTO", end, pd.DataFrame(rows)) for end, rows in edges.items()),
    ]
