"""What commands usually ask of the embedded engine. The classes that this loads make up the class archive."""

from contextlib import suppress

from lineagraph.graphdb.store import Store
from lineagraph.model.cypher_text import tokens
from lineagraph.model.errors import QueryError
from lineagraph.model.jobs.job import PACKAGE

_WRITES = (
    "UNWIND $rows AS row CREATE (c:Cell) SET c = row",
    """UNWIND $rows AS row MATCH (c:Cell {id: row.id}) MERGE (e:Embryo {id: row.embryo}) ON CREATE SET e += {cells: 1}
       CREATE (e)-[:HAS_CELL {at: row.birth}]->(c) REMOVE c.gone RETURN count(*)""",
    "MATCH (a:Cell {id: '0'}), (b:Cell) WHERE b.id IN ['1', '2'] MERGE (a)-[:PARENT_OF]->(b)",
    "MATCH (c:Cell) WHERE c.birth > 15 DETACH DELETE c",
)
_READS = (
    "MATCH (c:Cell) RETURN count(c)",
    "MATCH ()-[r:HAS_CELL]->() RETURN count(r)",
    "MATCH (c:Cell {name: 'c1'}) RETURN c, properties(c), c.birth ORDER BY c.id DESC SKIP 0 LIMIT 5",
    "MATCH p = (:Embryo)-[r]->()-[*0..2]->(c) WHERE c.name STARTS WITH 'c' RETURN DISTINCT p, r, labels(c), keys(r)",
    """MATCH (c:Cell) OPTIONAL MATCH (c)--(d:Cell) WITH c, collect(d.name) AS names
       RETURN c.embryo, avg(c.birth), min(c.birth), max(size(names)), sum(c.birth), count(DISTINCT c)""",
    "CALL db.labels() YIELD label RETURN label",
    "CALL db.relationshipTypes() YIELD relationshipType RETURN relationshipType",
)


def train(folder: str) -> None:
    rows = [{"id": str(n), "name": f"c{n}", "embryo": "e", "birth": n / 2, "track": [0.5, n]} for n in range(40)]
    with Store(folder) as store:
        for statement in _WRITES:
            store.answer(statement, {"rows": rows}, write=True)
    with Store(folder) as store:
        for statement in _READS:
            store.answer(statement, {}, write=False)
        for file in sorted(PACKAGE.glob("queries/*/*.cypher")):
            statement = file.read_text(encoding="utf-8")
            with suppress(QueryError):  # without its values, it has still been parsed and planned
                store.read(statement, {token.text[1:]: None for token in tokens(statement) if token.text[0] == "$"})


if __name__ == "__main__":
    train("graph")
