"""Gene nodes for the names that files mention."""

from collections.abc import Iterable

from lineagraph.graphdb.engine import Transaction


def ensure_genes(tx: Transaction, names: Iterable[str]) -> dict[str, str]:
    """The Gene id for each name. A name that the graph does not know becomes a Gene with `resolved: false`."""
    ids = {}
    for name in names:
        tx.run("MERGE (g:Gene {id: $name}) ON CREATE SET g.name = $name, g.resolved = false", {"name": name})
        ids[name] = name
    return ids
