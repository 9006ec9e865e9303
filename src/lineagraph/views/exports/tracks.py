"""An embryo's tracks as a graph in GEFF, the Graph Exchange File Format. Needs the extra `geff`."""

from pathlib import Path
from typing import Any

import geff
import networkx as nx
import pandas as pd

_A_FRAME = {"t": "times", "frame": "frames", **{name: name for name in ("x", "y", "z", "diameter", "signal")}}


def track_graph(cells: pd.DataFrame) -> "nx.DiGraph[int]":
    """A node for each nucleus in each frame, or for a cell without a track, one at its birth.

    Edges run forward in time, from a mother's last node to her daughters' first. `mother` is her `id`.
    """
    graph: nx.DiGraph[int] = nx.DiGraph()
    nodes: dict[str, range] = {}
    for number, cell in enumerate(cells.to_dict("records")):
        first = len(graph)
        for values in _sightings(cell):
            graph.add_node(len(graph), **values, name=cell["name"], cell=number, has_cycle=pd.notna(cell["cycle"]))
        nodes[cell["id"]] = range(first, len(graph))
    for id, mother in zip(cells["id"].tolist(), cells["mother"].tolist(), strict=True):
        nx.add_path(graph, [*nodes.get(mother, ())[-1:], *nodes[id]])
    return graph


def _sightings(cell: dict[Any, Any]) -> list[dict[str, Any]]:
    if not isinstance(cell["times"], list):
        return [] if pd.isna(cell["birth"]) else [{"t": float(cell["birth"])}]
    lists = {name: cell[stored] for name, stored in _A_FRAME.items() if isinstance(cell[stored], list)}
    return [dict(zip(lists, values, strict=True)) for values in zip(*lists.values(), strict=True)]


def write_geff(graph: "nx.DiGraph[int]", folder: Path) -> None:
    space = [axis for axis in "zyx" if all(axis in values for _, values in graph.nodes(data=True))]
    geff.write(
        graph,
        folder,
        axis_names=["t", *space],
        axis_types=["time"] + ["space"] * len(space),
        axis_units=["minute"] + ["micrometer"] * len(space),
    )
