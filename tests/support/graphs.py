"""Ways to look at a whole graph."""

import json
from contextlib import closing

from lineagraph.graphdb.engines.bolt import BoltEngine


def store_of(graph):
    """The Store behind an open graph, which the functions below the API take."""
    return getattr(graph, "_store", graph)


def count(graph, pattern):
    """The number of matches of a Cypher pattern."""
    return store_of(graph).read(f"MATCH {pattern} RETURN count(*) AS n")["n"].item()


def snapshot(graph):
    """Every node and edge with its properties, but for the history, in a form that compares equal across engines."""
    ends = "labels({0}) + [coalesce({0}.key, {0}.id, {0}.name, '')]"
    nodes = store_of(graph).read(
        "MATCH (n) WHERE NOT n:HistoryEntry RETURN labels(n) AS labels, properties(n) AS properties"
    )
    edges = store_of(graph).read(
        f"MATCH (a)-[r]->(b) RETURN {ends.format('a')} AS a, type(r), properties(r), {ends.format('b')} AS b"
    )
    rows = [[_comparable(value) for value in row] for table in (nodes, edges) for row in table.to_numpy()]
    return sorted(json.dumps(row, sort_keys=True) for row in rows)


def _comparable(value):
    """Without Meta's bookkeeping and the places of files, which are no content."""
    if not isinstance(value, dict):
        return value
    left_out = (
        ("writes", "seen", "turn", "graph", "entries", "census") if value.get("id") == "lineagraph" else ("places",)
    )
    return {
        name: json.loads(each) if name == "_stated" else each for name, each in value.items() if name not in left_out
    }


def wipe(uri):
    with closing(BoltEngine(uri)) as engine:  # a Store would refuse a graph of another format
        for pattern, variable in (("()-[r]->()", "r"), ("(n)", "n")):
            batches = f"MATCH {pattern} CALL ({variable}) {{ DELETE {variable} }} IN TRANSACTIONS OF 50000 ROWS"
            engine.run_for_user(batches, {}, None, lambda _: None)
