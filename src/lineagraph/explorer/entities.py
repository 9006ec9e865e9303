"""The nodes and edges in a result, as a network to draw and to expand."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from lineagraph.explorer.addresses import address, with_query
from lineagraph.graphdb.schema import quoted
from lineagraph.graphdb.store import Store
from lineagraph.model.entities import Edge, Node
from lineagraph.views.panels.packing import records
from lineagraph.views.text import shown_in_browser

MOST_NODES = 200
_LONGEST_PROPERTY = 200
_NODE = "MATCH (n) WHERE elementId(n) = $id WITH n "
_PAGES = {
    "CanonicalCell": ("cell", "name"),
    "Gene": ("gene", "id"),
    "Embryo": ("embryo", "id"),
    "Pathway": ("pathway", "id"),
}


def network_of(rows: pd.DataFrame) -> dict[str, Any] | None:
    """Of the first nodes, or None if there is none."""
    nodes, edges, is_cut = dict[str, Node](), dict[str, Edge](), False
    for entity in _entities(rows.to_numpy(object).tolist()):
        own = (entity.start, entity.end) if isinstance(entity, Edge) else (entity,)
        if len(nodes) + len({node.element_id for node in own} - nodes.keys()) > MOST_NODES:
            is_cut = True
            continue
        for node in own:  # an edge's end has few of its properties
            nodes[node.element_id] = max(node, nodes.get(node.element_id, node), key=len)
        if isinstance(entity, Edge) and len(edges) < 5 * MOST_NODES:
            edges[entity.element_id] = entity
    if not nodes:
        return None
    return {"nodes": list(map(_node, nodes.values())), "edges": list(map(_edge, edges.values())), "cut": is_cut}


def _entities(value: Any) -> Iterator[Node | Edge]:
    if isinstance(value, Node | Edge):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            if isinstance(item, list | dict):
                yield from _entities(item)


def _properties(entity: Node | Edge) -> list[tuple[str, str]]:
    shown = (
        (name, shown_in_browser(value, as_text=True))
        for name, value in sorted(entity.items())
        if not name.startswith("_")
    )
    return [(name, text if len(text) <= _LONGEST_PROPERTY else text[:_LONGEST_PROPERTY] + "…") for name, text in shown]


def _node(node: Node) -> dict[str, Any]:
    label = ":".join(node.labels)
    caption = str(next((node[key] for key in ("name", "id") if node.get(key) is not None), label))
    return {
        "id": node.element_id,
        "label": label,
        "caption": caption,
        "properties": _properties(node),
        "address": _page(node, label),
    }


def _page(node: Node, label: str) -> str | None:
    if label in _PAGES and isinstance(name := node.get(_PAGES[label][1]), str):
        return address(_PAGES[label][0], str(node["name"]) if label == "Pathway" and node.get("run") else name)
    if label == "Cell" and isinstance(node.get("embryo"), str):
        return address("embryo", node["embryo"], path=node.get("path"))
    if label == "Clade" and node.get("result") and node.get("name") != "C0":
        return with_query("/tree", result=node["result"], clade=node.get("name"))
    return with_query("/search", q=node["id"], go=1) if label == "CellType" and "id" in node else None


def _edge(edge: Edge) -> dict[str, Any]:
    ends = {"start": edge.start.element_id, "end": edge.end.element_id}
    return {"id": edge.element_id, "type": edge.type, **ends, "properties": _properties(edge)}


def edge_counts(store: Store, id: str) -> list[dict[str, Any]]:
    """How many edges of each type leave a node, and how many come in."""
    counted = " RETURN type(r) AS type, count(*) AS count ORDER BY type"
    return [
        row | {"outward": outward}
        for outward, pattern in ((True, "MATCH (n)-[r]->()"), (False, "MATCH (n)<-[r]-()"))
        for row in records(store.read(_NODE + pattern + counted, {"id": id}))
    ]


def neighbors(store: Store, id: str, type: str, outward: bool, most: int) -> dict[str, Any] | None:
    pattern = f"(n)-[r:{quoted(type)}]->(m)" if outward else f"(n)<-[r:{quoted(type)}]-(m)"
    return network_of(store.read(f"{_NODE}MATCH {pattern} RETURN n, r, m LIMIT $most", {"id": id, "most": most}))
