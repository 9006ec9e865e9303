"""`info` reads the whole graph only when someone else's Cypher may have added to it."""

from contextlib import closing

import pytest

import lineagraph
from lineagraph.graphdb import census
from lineagraph.graphdb.engines.bolt import BoltEngine
from lineagraph.graphdb.store import View
from tests.support.graphs import store_of


class Watched(View):
    scans = 0

    def read(self, cypher, parameters=None):
        self.scans += "MATCH (a)-[r]->(b)" in cypher
        return self._store.read(cypher, parameters)


def info(graph):
    """Each name's row, and whether that took a scan."""
    table = census.live_schema(store := Watched(store_of(graph)))
    return table.set_index("name"), bool(store.scans)


def write_as_a_load(graph, cypher):
    store_of(graph).write(lambda tx: tx.write(["Gene", "INTERACTS_WITH"], cypher))


@pytest.fixture
def genes(graph):
    write_as_a_load(graph, "CREATE (:Gene {id: 'a'})-[:INTERACTS_WITH]->(:Gene {id: 'b'}), (:Embryo {id: 'e', lab: 1})")
    return graph


def test_what_lineagraph_wrote_needs_no_scan(genes):
    info(genes)  # Neo4j commits a sheet's new column apart, like another client
    write_as_a_load(genes, "CREATE (:Gene {id: 'c'})")
    rows, scanned = info(genes)
    assert not scanned
    assert rows["count"].to_dict() == {"Embryo": 1, "Gene": 3, "Meta": 1, "INTERACTS_WITH": 1}
    assert rows.loc["INTERACTS_WITH", "joins"] == "(Gene)->(Gene)" and rows.loc["Embryo", "added"] == "lab"
    assert "aliases" in rows.loc["Gene", "properties"]
    assert genes.info(scan=True).set_index("name").loc["Gene", "properties"] == "id"


def test_what_curators_add_is_found_once_and_followed_through_later_writes(genes):
    genes.query("MATCH (g:Gene {id: 'b'}), (e:Embryo) SET g.score = 1 CREATE (e)-[:INTERACTS_WITH]->(g)", write=True)
    write_as_a_load(genes, "CREATE (:Gene {id: 'c'})")
    (rows, scanned), (again, scanned_again) = info(genes), info(genes)
    assert scanned and not scanned_again and rows.equals(again)
    assert rows.loc["Gene", ["count", "added"]].tolist() == [3, "score"]
    assert rows.loc["INTERACTS_WITH", "joins"] == "(Embryo)->(Gene), (Gene)->(Gene)"

    genes.query("MATCH (g:Gene {id: 'b'}) SET g.stars = g.score, g.score = null", write=True)
    assert info(genes)[0].loc["Gene", "added"] == "stars"

    write_as_a_load(genes, "MATCH (g:Gene {id: 'b'}) DETACH DELETE g")
    assert info(genes)[0].loc["Gene", "added"] == ""
    write_as_a_load(genes, "CREATE (:Gene {id: 'd'})")
    assert not info(genes)[1]


@pytest.mark.parametrize("engine", ["neo4j"], scope="module")
def test_what_a_database_held_before_and_what_other_clients_write_is_found(location):
    with closing(BoltEngine(location)) as client, lineagraph.open(location) as graph:
        client.write(lambda tx: tx.run("CREATE (:Gene {id: 'a', early: 1})"), None)
        write_as_a_load(graph, "CREATE (:Gene {id: 'b'})")
        assert info(graph)[0].loc["Gene", "added"] == "early"
        client.write(lambda tx: tx.run("MATCH (g:Gene {id: 'b'}) SET g.late = 1"), None)
        assert info(graph)[0].loc["Gene", "added"] == "early, late"
