import contextlib
import gzip
import hashlib
import itertools
import json
import subprocess
import sys
import tracemalloc
from types import NoneType

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lineagraph
from lineagraph import InputError, UsageError
from lineagraph.graphdb.backup.dump import Dump, GraphChanged
from lineagraph.graphdb.migrations import unreadable
from lineagraph.graphdb.store import Store
from lineagraph.loaders.backups import read_backup
from lineagraph.model.backups import LINE_BYTES
from lineagraph.workflows.curation import backup as workflow
from lineagraph.workflows.curation.backup import restore
from tests.support.commands import Cli
from tests.support.graphs import count, snapshot, wipe
from tests.support.texts import AWKWARD

VALUES = {
    "whole": "1",
    "real": "1.0",
    "large": "9007199254740993",
    "tiny": "1e-300",
    "unknown": "0.0 / 0.0",
    "endless": "[1.5, -1.0 / 0.0]",
    "flags": "[true, false]",
    "nothing": "[]",
    "like_a_date": "'2020-01-02'",
    "words": "['NaN', 'é\\n']",
    "day": "date('2020-01-02')",
    "days": "[date('2020-01-02'), date('1969-07-21')]",
    "moment": "datetime('2020-01-02T03:04:05.123456789+02:00')",
    "zoned": "datetime('2020-01-02T03:04:05[Europe/Berlin]')",
    "local": "localdatetime('2020-01-02T03:04:05.5')",
    "clock": "time('03:04:05+01:00')",
    "local_clock": "localtime('03:04:05')",
    "span": "duration('P1M2DT3S')",
    "place": "point({x: 1.5, y: 2.0, z: 3.0})",
    "places": "[point({longitude: 8.5, latitude: 47.4, height: 400.0})]",
}
PROPERTIES = "{" + ", ".join(f"{name}: {value}" for name, value in VALUES.items()) + "}"


@pytest.fixture(scope="module")
def original(new_folder, sheet, tmp_path_factory):
    """A backup of a curated graph, and that graph's snapshot."""
    file = tmp_path_factory.mktemp("backup") / "lab.backup"
    with lineagraph.open(new_folder()) as graph:
        first = graph.load_embryos(sheet=sheet)["embryo"][0]
        for text in AWKWARD:
            graph.add_note(text, embryo=first, cell="ABa")
        graph.exclude(first, "MS")
        graph.swap(first, "ABa")
        graph.analyze_distances()
        graph.query(
            f"""
            MATCH (c:Cell {{id: $cell}}) SET c:Checked, c.`odd ``name` = 2
            WITH c MATCH (c)<-[r:HAS_CELL]-(e), (c)-[i:INSTANCE_OF]->(k)
            SET r._src = 'P1D', i.at = '03:04:05', i.sizes = [1.0, 2.5], e.none = [], k.flags = [true], k.big = 1e300
            CREATE (c)-[:`SEEN BY`]->(a:Typed {PROPERTIES})-[:TYPED_TOO {PROPERTIES}]->(b {{day: 'plain text'}}),
                   (a)-[:TWICE]->(a), (a)-[:TWICE]->(a), (:`Lab book`:Page), (:`Lab book`:Page), ()
            """,
            {"cell": f"{first}/E"},
            write=True,
        )
        graph.backup(file)
        return file, content(graph)


def content(graph):
    """The snapshot without the typed values, which the engines print differently, and with labels in order."""

    def tidy(row):
        return json.dumps([sorted(map(str, part)) if isinstance(part, list) else part for part in json.loads(row)])

    return sorted(tidy(row) for row in snapshot(graph) if '"like_a_date"' not in row)


def assert_typed_values(graph):
    lists = {"nothing": "x.nothing = []", "places": f"size(x.places) = 1 AND x.places[0] = {VALUES['places']}[0]"}
    same = "valueType(x.{0}) = valueType({1}) AND (x.{0} = {1} OR toStringOrNull(x.{0}) = 'NaN') AS {0}"
    checks = ", ".join(same.format(name, value) for name, value in VALUES.items() if name not in lists)
    checks += "".join(f", {check} AS {name}" for name, check in lists.items())
    for pattern in ("(x:Typed)", "()-[x:TYPED_TOO]->()"):
        (found,) = graph.query(f"MATCH {pattern} RETURN {checks}").to_dict("records")
        assert found == dict.fromkeys(VALUES, True)


def test_embedded_to_neo4j_to_embedded(original, neo4j_uri, tmp_path):
    file, expected = original
    wipe(neo4j_uri)
    for target in (neo4j_uri, tmp_path / "new"):
        counts = Cli(target).rows("restore", file)
        file = tmp_path / "next.backup"
        assert Cli(target).rows("backup", file) == counts
        with lineagraph.open(target) as graph:
            assert content(graph) == expected
            assert_typed_values(graph)
            assert graph.info()[["kind", "name", "count"]].to_dict("records") == counts


def elements(batches):
    """Every node and edge with its types and values, whatever the order and the batches."""
    nodes, edges = [], []
    for batch in batches:
        for row in batch.rows:
            own = repr((batch.names, sorted(batch.types.items()), sorted(batch.properties(row).items())))
            if batch.kind == "nodes":
                nodes.append(own)
            else:
                edges.append((own, nodes[row[-2]], nodes[row[-1]]))
    return sorted(nodes), sorted(edges)


@pytest.fixture
def in_bulk(monkeypatch):
    monkeypatch.setattr("lineagraph.graphdb.engines.embedded.is_worth_it", lambda folder, elements: True)
    monkeypatch.setattr("lineagraph.graphdb.backup.refill._BATCHES_AT_ONCE", 5)


def test_the_bulk_path_and_the_scan_give_what_statements_give(original, new_folder, in_bulk, monkeypatch):
    restore(original[0], folder := new_folder())
    saved = elements(read_backup(original[0], unreadable))
    with Store(folder) as store:
        cells = store.ask("export_nodes", embryo=None, labels=["Cell", "Division", "Typed"])
        scanned = elements(Dump(store)), elements(Dump(store, cells))
        monkeypatch.setattr("lineagraph.graphdb.backup.dump.Scanner", NoneType)
        assert scanned == (elements(Dump(store)), elements(Dump(store, cells)))
    assert scanned[0] == saved
    with lineagraph.open(folder) as graph:
        assert content(graph) == original[1]
        assert_typed_values(graph)


def test_a_restored_graph_goes_on_working(original, location, sheet, in_bulk):
    restore(original[0], location)
    with lineagraph.open(location) as graph:
        assert_typed_values(graph)
        assert set(graph.load_embryos(sheet=sheet)["status"]) == {"unchanged"}
        assert not graph.runs()["stale"].item()
        assert set(graph.load_embryos(sheet=sheet, curated_until=25)["status"]) == {"updated"}
        assert count(graph, "(:Cell {name: 'MS', excluded: true})") == 1
        graph.analyze_distances()
        graph.undo_note(5)
        assert graph.runs()["stale"].item()
        graph.analyze_distances()
        assert count(graph, "()-[:DISTANCE]->()") == 3
        assert graph.add_note("next", cell="E")["id"].item() == 6
        before = snapshot(graph)
    assert "is not empty" in Cli(location).error("restore", original[0])
    with lineagraph.open(location) as graph:
        assert snapshot(graph) == before


KILLED_RESTORE = """
import itertools, os, sys
from lineagraph.graphdb.backup.refill import Refill
from lineagraph.graphdb.engines import embedded
from lineagraph.workflows.curation.backup import restore

statements, run = itertools.count(1), Refill._while_ours
def die_before_a_commit(*arguments, **options):
    result = run(*arguments, **options)
    if next(statements) == int(sys.argv[3]):
        os._exit(9)
    return result
Refill._while_ours = die_before_a_commit
embedded.is_worth_it = lambda folder, elements: sys.argv[4] == "bulk"
restore(sys.argv[1], sys.argv[2])
"""


def test_a_killed_restore_shows_nothing_and_is_finished_by_the_same_command(original, location, cli):
    file, expected = original
    batches = len(list(read_backup(file, unreadable)))
    # On the bulk path, among the edges, and then while clearing those remains.
    cuts = [(6, "bulk"), (batches, "plain"), (2, "plain")]
    for statement, path in cuts["://" in str(location) :]:
        killed = subprocess.run([sys.executable, "-c", KILLED_RESTORE, file, location, str(statement), path])
        assert killed.returncode == 9
        assert "was not finished" in cli.error("query", "embryos")
    cli.rows("restore", file)
    with lineagraph.open(location) as graph:
        assert content(graph) == expected


def packed(lines):
    """A file with a true checksum, so that only the check under test can refuse it."""
    body = b"".join(json.dumps(line).encode() + b"\n" for line in lines)
    return gzip.compress(body + json.dumps({"sha256": hashlib.sha256(body).hexdigest()}).encode() + b"\n")


HEADER = {"file": "lineagraph backup", "format": 1, "graph_format": 1}
NODE = {"kind": "nodes", "names": ["A"], "columns": ["x"], "types": {}, "rows": [[1]]}
EDGE = {"kind": "edges", "names": ["R"], "columns": [], "types": {}, "rows": [[0, 0]]}


def test_damaged_and_newer_backups_are_refused_before_anything_changes(original, tmp_path):
    whole = original[0].read_bytes()
    text = gzip.decompress(whole)
    lines = text.splitlines(keepends=True)
    flipped = bytearray(whole)
    flipped[len(whole) // 2] ^= 1
    cases = [
        ("damaged", whole[:-9]),
        ("damaged", bytes(flipped)),
        ("checksum", gzip.compress(text.replace(b"ABa", b"ABp"))),
        ("checksum", gzip.compress(b"".join(lines[:-2] + lines[-1:]))),
        ("cut short", gzip.compress(b"".join(lines[:-1]))),
        ("not a backup", b""),
        ("not a backup", b"cell,time\n"),
        ("not a backup", gzip.compress(b"[]\n")),
        ("format 2.*Upgrade", packed([HEADER | {"format": 2}])),
        ("graph has format 3.*Upgrade", packed([HEADER | {"graph_format": 3}])),
        ("no release", packed([HEADER | {"graph_format": 0}])),
        ("not there", packed([HEADER, NODE, EDGE | {"rows": [[0, 1]]}])),
        ("malformed", packed([HEADER, NODE | {"types": {"x": "toUpper"}}])),
        ("rows in a batch", packed([HEADER, NODE | {"rows": [[1]] * 20_001}])),
    ]
    for message, damaged in cases:
        (tmp_path / "bad").write_bytes(damaged)
        with pytest.raises(InputError, match=message):
            restore(tmp_path / "bad", tmp_path / "graph")
        assert not (tmp_path / "graph").exists()
        assert (tmp_path / "bad").read_bytes() == damaged


def test_an_endless_line_does_not_fill_the_memory(tmp_path):
    (tmp_path / "bad").write_bytes(
        gzip.compress(json.dumps(HEADER).encode() + b"\n") + gzip.compress(b"0" * 2**24) * 500
    )
    tracemalloc.start()
    with pytest.raises(InputError, match="longer than"):
        restore(tmp_path / "bad", tmp_path / "graph")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * LINE_BYTES  # the file unpacks to 125 times LINE_BYTES


JSON = st.recursive(
    st.none() | st.integers(-1, 3) | st.text(max_size=6),
    lambda c: st.lists(c) | st.dictionaries(st.text(), c),
    max_leaves=5,
)


@given(field=st.sampled_from([*EDGE, "sha256"]), value=JSON, line=JSON)
def test_any_content_is_read_or_refused(tmp_path_factory, field, value, line):
    file = tmp_path_factory.getbasetemp() / "fuzzed.backup"
    for lines in ([HEADER, NODE | {field: value}], [HEADER, NODE, EDGE | {field: value}], [HEADER, line], [line]):
        file.write_bytes(packed(lines))
        with contextlib.suppress(InputError):
            list(read_backup(file, unreadable))


def test_what_an_engine_cannot_hold_is_refused_first(location, engine, tmp_path):
    nested = NODE | {"types": {"x": "nested"}, "rows": [[[1, "a"]]]}
    lines, message = ([NODE, EDGE | {"names": ["A"]}], "both label") if engine == "embedded" else ([nested], r"A\.x")
    (tmp_path / "other").write_bytes(packed([HEADER, *lines]))
    with pytest.raises(InputError, match=message):
        restore(tmp_path / "other", location)
    with lineagraph.open(location) as graph:
        assert count(graph, "(n)") == 0
        with pytest.raises(UsageError, match="nothing to back up"):
            graph.backup(tmp_path / "empty")


def test_mixed_lists_and_large_nodes_of_the_embedded_engine_come_back(new_folder, tmp_path):
    with lineagraph.open(new_folder()) as graph:
        graph.query("CREATE (:Odd {mixed: [1, 'a'], lists: [[1], [2]]})", write=True)
        graph.query("UNWIND range(1, 6) AS n CREATE (:Large {values: range(n, n + 200000)})", write=True)
        graph.backup(tmp_path / "file")
        before = snapshot(graph)
    restore(tmp_path / "file", target := new_folder())
    with lineagraph.open(target) as graph:
        assert snapshot(graph) == before


def test_a_backup_of_a_changing_graph_leaves_the_earlier_file(graph, sheet, tmp_path, monkeypatch):
    first = graph.load_embryos(sheet=sheet)["embryo"][0]
    (tmp_path / "file").write_text("a sample sheet")
    with pytest.raises(UsageError, match="is not an earlier backup"):
        graph.backup(tmp_path / "file")
    graph.backup(tmp_path / "file", force=True)
    earlier = (tmp_path / "file").read_bytes()

    def lines_with_a_write_between(header, batches, lines=workflow.backup_lines):
        every = lines(header, batches)
        yield from itertools.islice(every, 3)
        graph.exclude(first)
        yield from every

    monkeypatch.setattr(workflow, "backup_lines", lines_with_a_write_between)
    with pytest.raises(GraphChanged):
        graph.backup(tmp_path / "file")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [earlier]
