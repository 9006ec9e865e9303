"""The cells that an exclusion reaches through links, where no path leads.

The exclusion of a cell without a name is a Note that is ABOUT that cell, so it stays with it if the cell is renamed.
"""

from lineagraph.graphdb.transaction import Transaction
from lineagraph.model.forest import Forest, is_named, key_of

_ROOTS = """
MATCH (n:Note {embryo: $embryo}) WHERE n.kind = 'exclusion'
RETURN n.path AS path, head([(n)-[:ABOUT]->(c:Cell) | c.id]) AS cell
"""
_LINKS = """
MATCH (c:Cell {embryo: $embryo})
RETURN c.id AS id, c.path AS path, head([(c)<-[:PRODUCES]-(d:Division) | d.id]) AS mother
"""


def excluded_by_links(tx: Transaction, embryo: str) -> list[str]:
    """The ids of the unnamed descendants of excluded names, and of the excluded cells with all their descendants."""
    roots = tx.read(_ROOTS, {"embryo": embryo})
    paths, ids = roots["path"].dropna().tolist(), roots["cell"].dropna().tolist()
    if not paths and not ids:
        return []
    cells = tx.read(_LINKS, {"embryo": embryo})
    keys = {id: key_of(id, path) for id, path in zip(cells["id"].tolist(), cells["path"].tolist(), strict=True)}
    forest = Forest(dict(zip(keys.values(), map(keys.get, cells["mother"].tolist()), strict=True)))
    reached = {key for path in paths for key in forest.under(path) if not is_named(key)}
    reached.update(key for id in ids for key in forest.under(keys[id]))
    return [id for id, key in keys.items() if key in reached]
