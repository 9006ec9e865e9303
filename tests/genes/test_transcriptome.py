"""The simulated transcriptome, and tables that are loaded, replaced and removed in parts."""

import pandas as pd
import pytest

import lineagraph
from lineagraph.analytics.simulation.transcriptome import panel_genes, pools_of
from lineagraph.graphdb.results import freshness
from lineagraph.graphdb.writers import edge_edits, statements
from lineagraph.loaders.genes.panel import read_panel
from lineagraph.model import annotation
from lineagraph.model.cell_labels import LabelReader
from lineagraph.model.errors import IncompleteLoad
from lineagraph.model.names import name_of
from lineagraph.workflows.simulate.transcriptome import GENES_NAME, PLANTED_NAME, TABLE_NAME
from tests.support.graphs import store_of


def simulated(folder, **options):
    options = {"embryos": 1, "cells": 100, "tracks": False, "transcriptome": True, "genes": 200} | options
    return lineagraph.simulate(folder, **options).parent / "transcriptome"


def test_it_is_a_seeded_long_table_of_the_panels_genes_and_others(tmp_path):
    folder = simulated(tmp_path / "a", cells=300, genes=500, annotation=True)
    table = pd.read_csv(folder / TABLE_NAME, sep="\t")
    assert list(table) == ["gene", "gene.id", "lineage", "adjusted.tpm.estimate"]
    assert len(table) == 500 * table["lineage"].nunique() == len(table.drop_duplicates(["gene.id", "lineage"]))
    assert (table["adjusted.tpm.estimate"] > 0).mean() == pytest.approx(0.3, abs=0.02)
    assert set(panel_genes(read_panel())) < set(table["gene"])
    assert all(table["lineage"].str.contains(mark).any() for mark in "x/")
    both = pd.concat(map(pd.read_csv, [folder / GENES_NAME, folder.parent / "annotation" / "genes.csv"]))
    assert both["id"].nunique() == both["name"].nunique() == len(both.drop_duplicates()) < len(both)
    same, again, other = (
        (simulated(tmp_path / name, cells=20, seed=seed) / TABLE_NAME).read_bytes()
        for name, seed in zip("bcd", (1, 1, 2), strict=True)
    )
    assert same == again != other


def test_the_labels_name_each_cell_once():
    tree = {format(number, "b")[1:] for number in range(1, 2**9)} - {"01010100", "01010101"}
    pools, reader = pools_of(tree), LabelReader(tree)
    assert {label: reader.expand(label).paths for label in pools} == pools
    assert sorted(cell for cells in pools.values() for cell in cells) == sorted(tree)


def test_a_lineage_file_gives_the_cells(tmp_path, write):
    parts = write("parts.txt", "gut1|Ea|Intestinal cell", "mus1|MSp|Body wall muscle")
    table = pd.read_csv(simulated(tmp_path / "a", cells=10, lineage=parts) / TABLE_NAME, sep="\t")
    assert set(table["lineage"]) == {"P0", "P1", "EMS", "E", "Ea", "MS", "MSp"}
    with pytest.raises(lineagraph.UsageError, match="Add --transcriptome"):
        lineagraph.simulate(tmp_path / "b", lineage=parts)


def test_the_analyses_find_what_was_planted_and_a_new_gene_reads_no_level_again(graph, tmp_path, write, monkeypatch):
    folder = simulated(tmp_path / "a", cells=64)
    planted = pd.read_csv(folder / PLANTED_NAME).query("kind == 'induction'")
    graph.load_genes(folder / GENES_NAME)
    graph.load_expression(folder / TABLE_NAME)
    found = graph.analyze_inductions()
    assert len(planted) == 3
    assert set(zip(found["pathway"], found["cell"], strict=True)) == set(
        map(tuple, planted[["pathway", "cell"]].values)
    )

    asked, answer = [], freshness._answer
    monkeypatch.setattr(freshness, "_answer", lambda *call: asked.append(call[1]) or answer(*call))
    graph.load_interactions(write("pairs.csv", "gene1,gene2", "sim-1,new-2"))
    assert not graph.runs()["stale"].any()
    assert asked
    assert not any(":EXPRESSES" in cypher for cypher in asked)
    graph.load_expression(write("few.csv", "gene,ABp", "sim-1,4"), dataset="simulated_transcriptome", replace=True)
    assert graph.runs()["stale"].all()


def test_a_table_is_replaced_and_removed_in_parts(graph, write, monkeypatch):
    monkeypatch.setattr(statements, "_EDGES_AT_ONCE", 4)
    monkeypatch.setattr(edge_edits, "_EDGES_A_STATEMENT", 2)
    cells, store = list(map(name_of, ("00", "01", "10", "11"))), store_of(graph)

    def load(name, **rows):
        path = write(f"{name}.csv", ",".join(["gene", *cells]), *(f"{gene}-1,{row}" for gene, row in rows.items()))
        return graph.load_expression(path, replace=True)["records"].item()

    def stored(name):
        edges = "MATCH (c)-[r:EXPRESSES {dataset: $name}]->(g) RETURN c.name, g.id, r.level, r.seen"
        found = store.read(edges, {"name": name}).astype(object)
        return set(map(tuple, found.where(found.notna(), None).to_numpy()))

    load("other", aaa="9,9,9,9")
    assert load("t", aaa="1,2,3,4", bbb="5,0,6,7", ccc="8,8,8,0") == 10
    graph.query(
        "MATCH (:CanonicalCell {name: 'ABa'})-[r:EXPRESSES {dataset: 't'}]->(g) WHERE g.id < 'c' SET r.seen = 'yes'",
        write=True,
    )
    assert load("t", aaa="1.5,2,0,4.5", bbb="0,3,6,NA", ddd="0,0,2,2") == 7
    assert {key: count for key, count in store.tally.counts.items() if key[1] == "EXPRESSES"} == {
        ("added", "EXPRESSES"): 3,
        ("changed", "EXPRESSES"): 2,
        ("withdrawn", "EXPRESSES"): 6,
    }
    assert stored("t") == {
        ("ABa", "aaa-1", 1.5, "yes"),
        ("ABp", "aaa-1", 2, None),
        ("P2", "aaa-1", 4.5, None),
        ("ABp", "bbb-1", 3, None),
        ("EMS", "bbb-1", 6, None),
        ("EMS", "ddd-1", 2, None),
        ("P2", "ddd-1", 2, None),
    }
    graph.remove(annotation="t")
    assert (stored("t"), len(stored("other"))) == (set(), 4)
    assert sorted(store.read("MATCH ()-[r:RETIRED]->() RETURN r.level AS level")["level"]) == [1.5, 5]


def test_more_values_than_the_limit_or_a_server_takes_are_refused(graph, write, monkeypatch):
    path = write("t.csv", "gene,ABax,P2", "aaa-1,1,0", "bbb-2,5,6")
    monkeypatch.setattr(store_of(graph).engine, "largest_write", 4)
    with pytest.raises(IncompleteLoad, match=r"has 5 values to store.* through a server"):
        graph.load_expression(path)
    monkeypatch.setattr(annotation, "EXPRESSES_EDGES", 3)
    with pytest.raises(IncompleteLoad, match="has 5 values to store, above the limit of 3"):
        graph.load_expression(path)
    assert graph.load_expression(path, min_level=2)["records"].item() == 3
