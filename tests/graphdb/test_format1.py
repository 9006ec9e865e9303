"""Simulated graphs and backups as format 1 stored them. Never make the files in format1/ anew.

`simulated` has every analysis. `curated` has more results, notes and additions too, with some of the files behind it,
and cookbook.json has that release's cookbook with the answers that it gave there.
"""

import json
import random
import shutil
import subprocess
import sys
import tarfile
import time
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

import lineagraph
from lineagraph.graphdb import schema
from lineagraph.graphdb.migrations import format2, unreadable
from lineagraph.graphdb.results.freshness import NEW_METHOD, UNRECORDED
from lineagraph.graphdb.store import Store
from lineagraph.loaders.backups import read_backup
from lineagraph.views.text import render
from lineagraph.workflows.curation.backup import backup
from tests.support.graphs import count, snapshot, wipe

STORED = Path(__file__).with_name("format1")
OF_BARCODES = ("pathways does a cell express", "share a pathway")  # their earlier rule is now an option
COOKBOOK = json.loads((STORED / "cookbook.json").read_text(), parse_float=lambda text: pytest.approx(float(text)))
# Format 1's own bookkeeping, which format 2 keeps in another form.
REWRITTEN = {"format", "revision", "loaded_properties", "sheet_columns", "stale", "inputs", "parameters"}
REWRITTEN |= {"wrote", "edge_count"}
RENAMED = {("SPLITS_INTO", "support"): "quartet_share"}
ADDITIONS = {
    "(:Cell:Doubted {verdict: 'late'})-[:SEEN_IN {on: date('2020-02-03')}]->(:Book)": 1,
    "()-[:IN_PATHWAY {pmid: 1}]->()": 1,
    "(:Cluster {verdict: 'the controls'})": 1,
    "()-[:MAY_SIGNAL {pmid: 2}]->()": 1,
    "(:KnownTransformation {pmid: 3})": 1,
    "(:PeakSet {verdict: 'noisy'})": 1,
    "(:Gene {stated: 'in a talk', sources: ['a review']})": 1,
    "()-[:CONTACTS {verdict: 'seen by eye'}]->()": 1,
    "(:Cell {id: 'SIM001/E', cycle: 31.5})": 1,
    "(:RetiredCell {verdict: 'dim'})": 1,
    "(:Note)-[:ABOUT]->()": 7,
}


def unpack(name, folder):
    with tarfile.open(STORED / name) as archive:
        archive.extractall(folder, filter="data")
    return folder


def kept(properties):
    # Of several files of gene pairs, none keeps the fingerprint by which a reload would skip it.
    read_again = {"fingerprint"} if properties.get("kind") == "interactions" else set()
    return {name: properties[name] for name in properties.keys() - REWRITTEN - read_again}


def assert_whole(graph, backup):
    """Each node and edge that format 1 stored is there, with each of its values."""
    batches = list(read_backup(STORED / backup, unreadable))
    nodes = [(b.names, b.properties(row)) for b in batches if b.kind == "nodes" for row in b.rows]
    name = [str(node.get("key") or node.get("id") or node.get("name")) for _, node in nodes]
    stored = [(":".join(sorted(labels)), name[at], kept(node)) for at, (labels, node) in enumerate(nodes)]
    for batch in (batch for batch in batches if batch.kind == "edges"):
        for row in batch.rows:
            edge = {RENAMED.get((batch.names[0], key), key): v for key, v in kept(batch.properties(row)).items()}
            stored.append((batch.names[0], f"{name[row[-2]]} {name[row[-1]]}", edge))
    now, key = {}, "toString(coalesce({0}.key, {0}.id, {0}.name))"
    for labels, id, node in graph.query(f"MATCH (n) RETURN labels(n), {key.format('n')}, properties(n)").to_numpy():
        now.setdefault((":".join(sorted(labels)), id), []).append(node)
    edges = f"MATCH (a)-[r]->(b) RETURN type(r), {key.format('a')} + ' ' + {key.format('b')}, properties(r)"
    for kind, ends, edge in graph.query(edges).to_numpy():
        now.setdefault((kind, ends), []).append(edge)
    assert len(stored) > 15_000
    assert [each for each in stored if not any(each[2].items() <= x.items() for x in now.get(each[:2], ()))] == []
    grown = Counter({key: len(found) for key, found in now.items()}) - Counter(each[:2] for each in stored)
    assert {kind for kind, _ in grown} <= {"MEASURED", "Annotation", "LOADED_FROM"}
    assert not count(graph, "()-[s:SPLITS_INTO]->() WHERE s.support IS NOT NULL")
    assert not graph.check()["violations"].any()
    assert set(graph.runs()["reason"]) - {NEW_METHOD} == {UNRECORDED}


def test_a_graph_with_every_analysis_opens(tmp_path):
    with lineagraph.open(unpack("simulated.db.tar.xz", tmp_path) / "simulated.db") as graph:
        assert_whole(graph, "simulated.backup")
        graph.analyze_distances()
        nearest = graph.nearest_embryos("SIM001").iloc[0]
        assert (nearest["embryo"], nearest["branch_rms"]) == ("SIM002", pytest.approx(0.883883))


@pytest.fixture
def curated(request, tmp_path):
    location = unpack("curated.tar.xz", tmp_path) / "curated.db"
    if request.param != "folder":
        shutil.rmtree(location)
        if "neo4j" in request.param:
            wipe(location := request.getfixturevalue("neo4j_uri"))
        lineagraph.restore(STORED / "curated.backup", location)
    with lineagraph.open(location) as graph:
        yield graph


def assert_cookbook_answers(graph, *but):
    for entry in (entry for entry in COOKBOOK if not any(words in entry["question"] for words in but)):
        cypher = entry["cypher"].replace("above.support", "above.quartet_share")
        assert json.loads(render(graph.query(cypher), "json")) == entry["rows"], entry["question"]


def assert_opens_whole(curated):
    assert curated.info()["added"].tolist() == curated.info(scan=True)["added"].tolist()
    assert_whole(curated, "curated.backup")
    assert_cookbook_answers(curated, "computed again")
    (stale_results,) = (entry["cypher"] for entry in COOKBOOK if "computed again" in entry["question"])
    assert len(curated.query(stale_results)) >= 20


@pytest.mark.parametrize("curated", ["backup on embedded", "backup on neo4j"], indirect=True)
def test_a_curated_backup_is_restored_whole(curated):
    assert_opens_whole(curated)


@pytest.mark.slow_on_neo4j
@pytest.mark.parametrize("curated", ["folder", "backup on neo4j"], indirect=True)
def test_a_curated_graph_opens_whole_and_stays_so_when_refreshed_and_reloaded(curated, tmp_path):
    assert_opens_whole(curated)
    results = curated.runs()[["analysis", "result"]]
    assert len(curated.refresh()) == len(results) == 20
    assert curated.runs()[["analysis", "result"]].equals(results) and not curated.runs()["stale"].any()
    # Format 1 let the result with a panel of two pathways overwrite the default one's barcodes.
    assert_cookbook_answers(curated, "expression domains", *OF_BARCODES)
    assert set(curated.domains()["barcode"].map(len)) == {14}
    curated.analyze_barcodes(as_published=True)
    for entry in (entry for entry in COOKBOOK if any(words in entry["question"] for words in OF_BARCODES)):
        cypher = (
            entry["cypher"]
            .replace("'default'", "'as_published'")
            .replace("touching:", "dataset: 'simulated', touching:")
        )
        assert json.loads(render(curated.query(cypher), "json")) == entry["rows"], entry["question"]

    files = tmp_path / "files"
    loads = [
        curated.load_embryos(sheet=files / "simulated.csv"),
        curated.load_simulated_annotation(files / "annotation"),
        curated.load_fates(files / "simulated_fates.csv"),
        curated.load_transformations(files / "known.csv"),
        curated.load_contacts(files / "SIM001_contacts.csv"),
        curated.load_matrix(files / "matrix.csv", mark="toy", samples="rows"),
    ]
    changed = [row for loaded in loads for row in loaded.to_dict("records") if row["status"] != "unchanged"]
    assert [row["file"] for row in changed] == ["interactions.csv"]
    header, row = (files / "simulated.csv").read_text().splitlines()
    (files / "simulated.csv").write_text(f"{header},room\n{row},cold\n")
    assert curated.load_embryos(sheet=files / "simulated.csv")["status"].item() == "updated"
    assert not curated.runs()["stale"].any()
    assert {pattern: count(curated, pattern) for pattern in ADDITIONS} == ADDITIONS
    assert set(curated.notes()["status"]) == {"current"}

    for kind, name in curated.annotations()[["kind", "name"]].to_numpy():
        curated.remove(annotation=f"{kind}/{name}")
    assert (
        count(curated, "()-[r]->() WHERE r.sources IS NOT NULL AND NOT type(r) IN ['RETIRED', 'PERTURBS', 'REPORTS']")
        == 0
    )
    assert set(curated.retired()["kind"]) == {"cell", "IN_PATHWAY", "knowntransformation", "CONTACTS"}


@pytest.fixture
def unmigrated(location, engine, tmp_path, monkeypatch):
    """Makes the place of a graph in format 1."""

    def make():
        if engine == "embedded":
            shutil.rmtree(tmp_path / "curated.db", ignore_errors=True)
            return unpack("curated.tar.xz", tmp_path) / "curated.db"
        wipe(location)
        with monkeypatch.context() as patch:
            patch.setattr(Store, "upgrade", lambda _: None)
            lineagraph.restore(STORED / "curated.backup", location)
        return location

    return make


@pytest.mark.slow_on_neo4j
def test_a_reload_takes_away_no_value_that_may_be_a_curators(unmigrated, tmp_path, monkeypatch):
    location, files = unmigrated(), unpack("curated.tar.xz", tmp_path / "again") / "files" / "annotation"
    additions = {
        "(:Pathway {id: 'MY1', name: 'Mine'})": "CREATE (:Pathway {id: 'MY1', name: 'Mine'})",
        "(:Pathway {namespace: 'lab'})": "MATCH (p:Pathway {name: 'Wnt (simulated)'}) SET p.namespace = 'lab'",
        "(:Gene {biotype: 'odd'})": "MATCH (g:Gene {name: 'lig-1'}) SET g.biotype = 'odd'",
        "({anatomy_id: 'X:1'})": "MATCH (c:CanonicalCell {dies: false}) WITH c LIMIT 1 SET c.anatomy_id = 'X:1'",
    }
    with monkeypatch.context() as patch:
        patch.setattr(Store, "upgrade", lambda _: None)
        with Store(location) as store:
            store.engine.write(lambda tx: [tx.run(cypher) for cypher in additions.values()], None)
    for file in set(files.iterdir()) - {files / "expression.csv"}:  # which, from another folder, would need `replace`
        file.write_text(file.read_text() + "\n")
    with lineagraph.open(location) as graph:
        assert set(graph.load_simulated_annotation(files)["status"][:-1]) == {"updated"}
        assert [count(graph, pattern) for pattern in additions] == [1] * 4
        for name in ("pathways.gmt", "genes.csv", "lineage.txt"):
            graph.remove(annotation=name)
        assert count(graph, "(:Gene {resolved: true})") == count(graph, "(:CanonicalCell {dies: false})") == 0
        assert count(graph, "(:Pathway {id: 'MY1'})") == 1


VICTIM = """
import sys
import lineagraph
from lineagraph.graphdb.migrations import format2

step = format2.STEPS[at := int(sys.argv[2])]
format2.STEPS[at] = lambda tx: (print(flush=True), step(tx), sys.stdin.read(int(sys.argv[3])))
lineagraph.open(sys.argv[1])
"""


@pytest.mark.slow_on_neo4j
def test_a_migration_that_is_killed_goes_on_where_it_stopped(unmigrated):
    with lineagraph.open(unmigrated()) as graph:
        expected = snapshot(graph)
    location, rng = unmigrated(), random.Random(0)
    for step in sorted(rng.sample(range(len(format2.STEPS)), 3)):
        # Each victim hangs before that step's commit, and so is killed within its transaction.
        command = [sys.executable, "-c", VICTIM, str(location), str(step), "1"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as victim:
            assert victim.stdout.readline() == b"\n"
            time.sleep(rng.uniform(0, 0.5))
            victim.kill()
    with lineagraph.open(location) as graph:
        assert snapshot(graph) == expected


OWN_LABELS = """
CREATE (:Meta {id: 'lineagraph', format: 1}), (:Claim {id: 7, text: 'a'})-[:CITES]->(:Book), (:Claim {text: 'b'}),
       (:Phenotype {id: 'slow', seen: 1}), (:Phenotype {id: 'slow', seen: 2}), (:Phenotype {id: 'late'})
"""


@pytest.mark.parametrize("stored_as", ["graph", "backup"])
def test_curators_nodes_keep_the_labels_that_format_2_takes(location, tmp_path, monkeypatch, stored_as):
    old = location if stored_as == "graph" else tmp_path / "old.db"
    with monkeypatch.context() as patch:
        patch.setattr(Store, "upgrade", lambda _: None)
        patch.setattr(schema, "FORMAT_VERSION", 1)
        with Store(old) as store:
            for label in ("Claim", "Phenotype"):
                store.engine.write(lambda tx, label=label: tx.run(f"DROP CONSTRAINT {label}_id IF EXISTS"), None)
            store.engine.write(lambda tx: tx.run(OWN_LABELS), None)
            backup(store, tmp_path / "old.backup")
    if stored_as == "backup":
        lineagraph.restore(tmp_path / "old.backup", location)
    with lineagraph.open(location) as graph:
        kept = [
            "(:Claim {id: 7, text: 'a'})-->(:Book)",
            "(:Phenotype {id: 'late'})",
            "(:Phenotype {id_curated: 'slow'})",
        ]
        assert [count(graph, pattern) for pattern in (*kept, "(n) WHERE n._id IS NOT NULL")] == [1, 1, 2, 0]
        graph.load_expression(pd.DataFrame({"aaa-1": [1, 2], "bbb-2": [2, 3]}, ["ABa", "ABp"]))
        graph.add_claim("ABa", "touches", "ABp", evidence="Seen")
        assert graph.claims()["id"].tolist() == [8] and count(graph, "(:Claim)") == 3


def test_numpy_options_that_were_stored_as_text_become_numbers_again():
    stored = {"dataset": "3", "clusters": "3", "height": None, "remove_clock": "True"}
    assert format2._options("clusters", "default", dict(stored), {}) == stored | {"clusters": 3, "remove_clock": True}


def test_too_new_and_never_released_are_different_errors():
    assert "Upgrade lineagraph" in unreadable(3) and "no release" in unreadable(0) and "no release" in unreadable("x")
    assert unreadable(1) is unreadable(2) is None


def test_a_graph_knows_the_backup_that_format_1_made_of_it(tmp_path):
    own, other = (shutil.copy(STORED / f"{name}.backup", tmp_path) for name in ("simulated", "curated"))
    with lineagraph.open(unpack("simulated.db.tar.xz", tmp_path) / "simulated.db") as graph:
        with pytest.raises(lineagraph.UsageError, match="not an earlier backup of this graph"):
            graph.backup(other)
        graph.backup(own)
        graph.backup(own)
