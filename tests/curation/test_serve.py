"""`serve` on loopback, by its URI. Every file and port used here is made by the test."""

import http.client
import os
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Barrier
from types import SimpleNamespace

import neo4j
import psutil
import py2neo
import pytest

import lineagraph
from lineagraph import QueryError, QueryTimeout, ReadOnlyError, StoreError
from lineagraph.workflows.curation.serve import serve
from tests.support.commands import Cli
from tests.support.graphs import count, snapshot, store_of

pytestmark = pytest.mark.slow

PASSWORD = "a test password"
CELLS = "MATCH (c:Cell) RETURN count(c)"
SLOW = "UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b WITH a + b AS c WHERE c < 0 RETURN count(c)"
CHANGES = [
    "CREATE (:Gene {id: 'new'})",
    "CREATE (:NewLabel)",
    "MATCH (c:Cell) SET c.birth = 0",
    "MATCH (c:Cell) SET c:Marked",
    "MATCH (e:Embryo) CREATE (e)-[:DISTANCE]->(e)",
    "MATCH ()-[r:HAS_CELL]->() DELETE r",
    "MATCH (c:Cell) DETACH DELETE c",
    "CREATE INDEX by_name FOR (c:Cell) ON (c.name)",
    "EXPLAIN CREATE INDEX by_name FOR (c:Cell) ON (c.name)",
    "DROP INDEX Cell_embryo",
    "DROP CONSTRAINT Cell_id",
    "CREATE USER other SET PASSWORD 'another password'",
]


@contextmanager
def server(folder, *options, password=PASSWORD):
    environment = os.environ | {"NEO4J_PASSWORD": password}
    with Cli(folder).start("serve", "--port", 0, *options, env=environment) as process:
        try:
            lines = [process.stdout.readline() for _ in range(3)]
            assert all(lines), process.stderr.read()
            uri, user, shown = (line.strip().split(": ")[1] for line in lines)
            yield SimpleNamespace(process=process, folder=folder, uri=uri, login=(user, password or shown), shown=shown)
        finally:
            process.kill()


@pytest.fixture(autouse=True)
def login(monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", PASSWORD)
    monkeypatch.delenv("NEO4J_USERNAME", raising=False)
    monkeypatch.delenv("NEO4J_DATABASE", raising=False)


@pytest.fixture(scope="module")
def served(new_folder, sheet):
    with lineagraph.open(folder := new_folder()) as graph:
        graph.load_embryos(sheet=sheet)
        graph.analyze_distances()
        cells = count(graph, "(:Cell)")
    with server(folder) as served:
        served.cells = cells
        yield served


@pytest.fixture
def writable(new_folder):
    with serve(new_folder(), port=0, write=True) as writable:
        yield SimpleNamespace(uri=writable.uri, login=(writable.user, PASSWORD))


def with_driver(served, cypher, login=None):
    with neo4j.GraphDatabase.driver(served.uri, auth=login or served.login) as driver, driver.session() as session:
        return session.run(cypher).value()


def with_py2neo(served, cypher):
    return py2neo.Graph(served.uri, auth=served.login).run(cypher).to_series().tolist()


@pytest.mark.parametrize("client", [with_driver, with_py2neo])
def test_eight_readers_at_once(served, client):
    together = Barrier(8)

    def read(_):
        together.wait()
        return [client(served, CELLS) for _ in range(3)]

    with ThreadPoolExecutor(8) as readers:
        assert list(readers.map(read, range(8))) == [[[served.cells]] * 3] * 8


def test_the_server_refuses_every_change(served):
    def state():
        with lineagraph.open(served.uri) as graph:
            return snapshot(graph), [
                store_of(graph).read(f"SHOW {what}")["name"].tolist() for what in ("INDEXES", "CONSTRAINTS")
            ]

    before = state()
    for cypher in CHANGES:
        with pytest.raises(neo4j.exceptions.ClientError) as refusal:
            with_driver(served, cypher)
        assert refusal.value.code.endswith("Forbidden"), cypher
    assert state() == before


def test_no_file_is_read_even_for_a_writer(served, writable, tmp_path):
    (tmp_path / "table.csv").write_text("content\n")
    for each in (served, writable):
        with pytest.raises(neo4j.exceptions.Forbidden):
            with_driver(each, f"LOAD CSV FROM '{(tmp_path / 'table.csv').as_uri()}' AS line RETURN line")


def test_no_port_gives_data_without_the_password(served):
    assert PASSWORD not in served.shown
    for login in (
        ("neo4j", "a wrong password"),
        ("reader", "a wrong password"),
        ("root", PASSWORD),
        neo4j.Auth("none", "", ""),
    ):
        with pytest.raises(neo4j.exceptions.AuthError):
            with_driver(served, CELLS, login)

    # The engine's HTTP port is closed, and the Bolt port answers HTTP with nothing but its own address.
    (address,) = [c.laddr for c in psutil.Process(served.process.pid).net_connections() if c.status == "LISTEN"]
    assert served.uri == f"bolt://{address.ip.removeprefix('::ffff:')}:{address.port}" and "127.0.0.1" in served.uri
    connection = http.client.HTTPConnection("127.0.0.1", address.port, timeout=30)
    connection.request("GET", "/api/v1/query/neo4j/cypher/MATCH%20(e:Embryo)%20RETURN%20e.id")
    assert b"SIM" not in connection.getresponse().read()
    connection.close()


def test_reading_commands_work_by_uri_and_others_name_the_remedy(served, tmp_path):
    cli = Cli(served.uri)
    assert {"kind": "node", "name": "Cell", "count": served.cells} in cli.rows("backup", tmp_path / "file")
    assert cli.rows("info") and cli.rows("runs") and cli.rows("query", "subtree", "-p", "embryo=SIM001")
    assert Cli(served.uri.replace("bolt", "neo4j")).rows("query", "nearest_embryos", "-p", "embryo=SIM001")
    assert cli("export", "newick", "--embryo", "SIM001").stdout.endswith(";\n")
    assert cli("note", "list", "--format", "csv").stdout.startswith("id,kind,about,cells,")
    assert "Did you mean Cell" in cli("query", "MATCH (c:Cel) RETURN c").stderr
    assert "serve --write" in cli.error("note", "exclude", "SIM001")
    assert "serve --write" in cli.error("analyze", "distances")


def test_a_command_on_the_folder_starts_no_engine_and_ignores_other_servers_variables(served):
    others = {"NEO4J_USERNAME": "other", "NEO4J_PASSWORD": "another server's", "NEO4J_DATABASE": "other"}
    unable = {"LINEAGRAPH_JAVA_OPTIONS": "-XX:+NoSuchOption"}
    process = Cli(served.folder).start("query", CELLS, "--format", "csv", env=os.environ | others | unable)
    assert process.communicate(timeout=120) == (f"count(c)\n{served.cells}\n", "")


def test_a_suspended_server_is_named_and_not_waited_for(served):
    process = psutil.Process(served.process.pid)
    with lineagraph.open(served.folder) as connected:
        process.suspend()
        try:
            while process.status() != psutil.STATUS_STOPPED:
                pass
            said = Cli(served.folder).error("info")
            with pytest.raises(lineagraph.StoreError, match="is suspended"):
                connected.query(CELLS, timeout=5)
        finally:
            process.resume()
        assert connected.query(CELLS).iloc[0, 0] == served.cells
    assert f"`lineagraph serve` (process {process.pid} of" in said and f"kill -CONT {process.pid}" in said


def test_a_served_graph_keeps_labels_and_ends_and_gives_neo4js_answers(served):
    with lineagraph.open(served.uri) as graph:
        cell, edge = graph.query("MATCH (:Embryo)-[r:HAS_CELL]->(c:Cell {id: 'SIM001/E'}) RETURN c, r").iloc[0]
        assert (cell.labels, edge.type, edge.end.element_id) == (["Cell"], "HAS_CELL", cell.element_id)
        assert (edge.start.labels, edge.start) == (["Embryo"], {"id": "SIM001"})
        assert graph.query("MATCH (e:Embryo) RETURN count(*) IN [3] AS three")["three"].tolist() == [True]


@pytest.mark.parametrize("client", [with_driver, with_py2neo])
def test_other_clients_get_neo4js_answers_and_the_refusals(served, client):
    assert client(served, "MATCH (e:Embryo) RETURN count(*) IN [3]") == [True]
    assert (
        client(served, "MATCH (e:Embryo) OPTIONAL MATCH (e)-->(g:Gene:Absent) WITH e, count(g) AS n RETURN n")
        == [0] * 3
    )
    with pytest.raises((neo4j.exceptions.ClientError, py2neo.ClientError), match="does not take a condition on a"):
        client(served, "MATCH p = shortestPath((a:Embryo)-[*]-(b:Cell)) WHERE length(p) > 2 RETURN p")


def test_writing_commands_work_by_uri(served, writable, sheet, tmp_path):
    cli = Cli(writable.uri)
    Cli(served.uri).rows("backup", tmp_path / "file")
    cli.rows("restore", tmp_path / "file")
    assert {row["status"] for row in cli.rows("load", "embryos", "--sheet", sheet)} == {"unchanged"}
    cli.rows("remove", "SIM003")
    cli.rows("note", "swap", "SIM001", "ABa")
    statuses = [row["status"] for row in cli.rows("load", "embryos", "--sheet", sheet, "--curated-until", 25)]
    assert statuses == ["updated", "updated", "added"]
    assert len(cli.rows("analyze", "distances")) == 3
    with lineagraph.open(writable.uri) as graph:
        before = snapshot(graph)
        for cypher in CHANGES:
            with pytest.raises(ReadOnlyError):
                graph.query(cypher)
        with pytest.raises(QueryError):
            graph.query("UNWIND range(45000, 0, -1) AS n CREATE (:Part {value: 1 / n})", write=True)
        assert snapshot(graph) == before
        graph.query("CREATE INDEX by_name FOR (c:Cell) ON (c.name)", write=True)
    with_driver(writable, "CREATE (:Part {size: 1})")
    with pytest.raises(neo4j.exceptions.ClientError, match="holds whole numbers"):
        with_driver(writable, "CREATE INDEX FOR (p:Part) ON (p.size)")


def test_several_curators_write_at_once(writable):
    def annotate(curator):
        with lineagraph.open(writable.uri) as graph:
            store_of(graph).write(lambda tx: tx.write("*", "MERGE (:Pathway {id: 'P', name: 'shared'})"))
            return [graph.add_note("seen", pathway="P", author=str(curator))["id"].item() for _ in range(3)]

    with ThreadPoolExecutor(4) as curators:
        numbers = [id for ids in curators.map(annotate, range(4)) for id in ids]
    assert sorted(with_driver(writable, "MATCH (n:Note)-[:ABOUT]->(:Pathway) RETURN n.id")) == sorted(set(numbers))
    assert len(set(numbers)) == 12


def test_a_writer_starts_again_after_anothers_commit(writable):
    seen = []

    def count_then_write(tx):
        seen.append(tx.write("*", "MATCH (g:Gene) WHERE g.id STARTS WITH 'turn' RETURN count(g) AS n")["n"].item())
        if len(seen) == 1:
            store_of(other).write(lambda tx: tx.write("*", "CREATE (:Gene {id: 'turn'})"))
        tx.write("*", "CREATE (:Pathway {id: 'counted', genes: $n})", {"n": seen[-1]})

    with lineagraph.open(writable.uri) as graph, lineagraph.open(writable.uri) as other:
        store_of(graph).write(lambda tx: None)
        store_of(graph).write(count_then_write)
        with pytest.raises(QueryError, match=r"Gene.id = 'turn' exists already"):
            graph.query("CREATE (:Gene {id: 'turn'})", write=True)
    assert with_driver(writable, "MATCH (p:Pathway {id: 'counted'}) RETURN p.genes") == [1]


def test_a_timeout_stops_the_query_on_the_server(served, writable):
    for each, write in ((served, False), (writable, True)):
        with lineagraph.open(each.uri) as graph:
            with pytest.raises(QueryTimeout):
                graph.query(f"// {'long ' * 2000}\n{SLOW}", timeout=0.5, write=write)
            assert len(store_of(graph).read("SHOW TRANSACTIONS")) == 1


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_leaves_a_clean_store(new_folder, stop):
    with server(folder := new_folder(), "--write", password="") as served:
        with_driver(served, "CREATE (:Gene {id: 'committed'})")
        with neo4j.GraphDatabase.driver(served.uri, auth=served.login) as driver:
            session = driver.session()
            session.begin_transaction().run("CREATE (:Gene {id: 'left open'})").consume()
            endless = ThreadPoolExecutor(1).submit(with_driver, served, SLOW)
            while len(with_driver(served, "SHOW TRANSACTIONS")) < 2:
                assert not endless.done()
            served.process.send_signal(stop)
            output, messages = served.process.communicate(timeout=60)
            with pytest.raises((neo4j.exceptions.DriverError, neo4j.exceptions.Neo4jError)):
                endless.result()
    assert (served.process.returncode, output) == (0, "")
    assert served.shown not in messages
    assert {file.name for file in folder.iterdir()} <= {"lock", "neo4j"}
    assert not [file for file in (folder / "neo4j").iterdir() if file.suffix in (".wal", ".lck")]
    with lineagraph.open(folder) as graph:
        assert graph.query("MATCH (g:Gene) RETURN g.id")["g.id"].tolist() == ["committed"]


def test_a_statement_too_large_for_memory_leaves_the_server_running(new_folder, monkeypatch):
    monkeypatch.setenv("LINEAGRAPH_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1 -Xmx300m -XX:NewSize=100m")
    huge = "UNWIND range(1, 3000) AS a UNWIND range(1, 3000) AS b CREATE (:Part {text: $text})"
    with server(folder := new_folder(), "--write"), lineagraph.open(folder) as graph:
        with pytest.raises(StoreError, match=r"ran short of memory.*use the folder itself"):
            graph.query(huge, {"text": "x" * 600}, write=True)
        graph.query("CREATE (:Part)", write=True)
        assert count(graph, "(:Part)") == 1


def test_what_cannot_be_served(new_folder, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refused = {
            "another with --port": serve(new_folder(), port=port),
            "8 characters": serve(new_folder(), password="short"),
            "no graph in": serve(tmp_path / "missing"),
            "a server already": serve(f"bolt://127.0.0.1:{port}"),
        }
        for message, attempt in refused.items():
            with pytest.raises((StoreError, lineagraph.UsageError), match=message), attempt:
                pass
