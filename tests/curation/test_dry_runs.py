"""A dry run says what the load then does, and writes nothing."""

import logging
import re

import pytest

from lineagraph import IncompleteLoad
from lineagraph.model.jobs.catalog import entries
from tests.curation.lab import edit, without
from tests.support.commands import Cli
from tests.support.graphs import snapshot
from tests.support.runs import stale

# Each load with its file and options, in an order in which they can be loaded.
LOADS = {
    "load_genes": ("annotation/genes.csv", {}),
    "load_aliases": ("aliases.csv", {}),
    "load_lineage": ("annotation/lineage.txt", {}),
    "load_embryos": (None, {"sheet": "simulated.csv"}),
    "load_pathways": ("annotation/pathways.gmt", {}),
    "load_ligands": ("annotation/ligands.csv", {}),
    "load_interactions": ("annotation/interactions.csv", {}),
    "load_expression": ("annotation/expression.csv", {}),
    "load_fates": ("simulated_fates.csv", {}),
    "load_contacts": ("SIM001_contacts.csv", {}),
    "load_transformations": ("known.csv", {}),
    "load_matrix": ("matrix.csv", {"samples": "rows"}),
    "load_peaks": ("liver_H3K4me3.bed", {}),
    "load_tss": ("sites.bed", {"assembly": "mm9"}),
    "load_anatomy": ("ontologies/anatomy/anatomy.obo", {}),
    "load_phenotypes": ("ontologies/phenotypes/phenotypes.wb", {}),
    "load_orthologs": ("orthologs.csv", {}),
    "load_targets": ("targets.csv", {}),
    "load_claims": ("claims.csv", {}),
}
FILES = {
    "orthologs.csv": "worm,human\nlig-1,LIG1\n",
    "targets.csv": "factor,target\ngut-1,lig-1\n",
    "claims.csv": "subject,relation,object,negated,evidence\nP2,expresses,lig-1,true,A stain\n",
    "aliases.csv": "WBGene90000001,other-1\n",
    "liver_H3K4me3.bed": "chr1\t100\t900\nchr1\t2000\t2900\n",
    "sites.bed": "chr1\t100\t900\tAbc1\t0\t+\nchr1\t2000\t2900\tDef2\t0\t-\n",
}


@pytest.fixture
def said(caplog):
    """Makes a call, and gives its table and what it says of its effects."""
    caplog.set_level(logging.INFO, "lineagraph")

    def call(load, *paths, **options):
        caplog.clear()
        table = load(*paths, **options)
        effects = r"Would be |(Added|Changed|Renamed|Merged|Moved|Withdrawn): |That (would|touches) "
        return table, [message for message in caplog.messages if re.match(effects, message)]

    return call


def counts(lines):
    return [re.sub(r" \(.*?\)(?=[,.])", "", line).removeprefix("Would be ").lower() for line in lines]


def test_every_load_is_tried_here():
    assert set(LOADS) == {name for name, entry in entries().items() if entry.job.is_load}


@pytest.mark.slow_on_neo4j
def test_every_load_does_what_its_dry_run_said(graph, files, said, monkeypatch):
    monkeypatch.chdir(files)
    for name, text in FILES.items():
        (files / name).write_text(text)
    edit(files / "simulated.csv", lambda lines: lines[:2])
    for name, (file, options) in LOADS.items():
        load, paths = getattr(graph, name), [file] * bool(file)
        before = snapshot(graph), len(graph.history())
        tried, promised = said(load, *paths, **options, dry_run=True)
        assert (snapshot(graph), len(graph.history())) == before, name
        loaded, kept = said(load, *paths, **options)
        assert tried.equals(loaded) and promised and counts(promised) == counts(kept), name
        assert graph.history(action="load", limit=1)["action"].item() == name.replace("_", " ")
        assert said(load, *paths, **options, dry_run=True)[1] == [], name


def test_it_names_the_notes_and_results_that_a_change_touches(graph, files, said):
    graph.load_simulated_annotation(files / "annotation")
    graph.load_embryos(sheet=edit(sheet := files / "simulated.csv", without("SIM004")))
    graph.analyze_barcodes()
    graph.analyze_births()
    graph.add_note("Touched", gene="lig-1")
    graph.add_note("Not touched", gene="gut-1")
    graph.add_note("On a cell", embryo="SIM002", cell="MS")

    sets = edit(files / "annotation/pathways.gmt", lambda lines: [line.replace("\tlig-1\t", "\t") for line in lines])
    assert said(graph.load_pathways, sets, dry_run=True)[1] == [
        "Would be withdrawn: 1 IN_PATHWAY edge (lig-1 to Wnt (simulated)).",
        "That would touch note 1.",
        "That would make the result barcodes 'default' stale.",
    ]
    edit(sheet, lambda lines: [*lines, lines[1].replace("SIM001", "SIM004")])
    assert said(graph.load_embryos, sheet=sheet, dry_run=True)[1][1:] == [
        "That would make the result births 'default' stale."
    ]
    assert stale(graph) == set()
    assert said(graph.load_pathways, sets)[1][1:] == ["That touches note 1."]
    assert stale(graph) == {"barcodes"}


def test_it_refuses_what_the_load_would(graph, files):
    graph.load_genes(genes := files / "annotation/genes.csv")
    with pytest.raises(IncompleteLoad, match="would lose"):
        graph.load_genes(edit(genes, without("sig-", "gut-")), dry_run=True)


def test_it_makes_no_graph(files, tmp_path):
    done = Cli(tmp_path / "new")("load", "genes", files / "annotation/genes.csv", "--dry-run")
    assert "Would be added" in done.stderr and "nothing was written" in done.stderr and not (tmp_path / "new").exists()
