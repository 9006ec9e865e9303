"""Loading all public annotation, the analyses of pathways with their error rates, and the queries across the layers."""

import logging
import shutil
from functools import partial
from pathlib import Path

import lineagraph
from benchmarks.harness import best_seconds, report, run_lineagraph
from lineagraph.loaders.genes.panel import read_panel
from lineagraph.queries.genes.expression import pull_expression
from lineagraph.queries.genes.panel import core_genes
from tests.genes.shuffles import shuffled_findings
from tests.support.graphs import store_of

DATA = Path(__file__).parents[2] / "shared" / "data"
TINTORI = "tintori_expression"
# Tintori with the genes, pathways and interactions. These commands are the same in version 0.1.0.
ANNOTATION_LOADS = [
    ("load", "lineage", DATA / "lineage" / "wbbt.obo", DATA / "lineage" / "partslist.txt"),
    ("load", "fates", DATA / "lineage" / "cell-fate.txt"),
    ("load", "genes", DATA / "genes" / "c_elegans.PRJNA13758.WS286.geneIDs.txt.gz"),
    ("load", "aliases", DATA / "genes" / "tintori_aliases.csv.gz"),
    ("load", "pathways", DATA / "pathways"),
    ("load", "interactions", DATA / "genes" / "Celegans-STRING-db-mapped-highconfidence.txt.gz"),
    ("load", "ligands", DATA / "genes" / "Celegans-Curated-LR-pairs.xlsx"),
    ("load", "expression", DATA / "expression" / f"{TINTORI}.csv"),
]
PATHWAY_ANALYSES = ("barcodes", "signaling", "inductions")
QUERIES = [
    ("gene", {"gene": "pop-1"}),
    ("gene", {"gene": "eft-3"}),
    ("cell_pathways", {"cell": "ABp"}),
    ("cell_pathways", {"cell": "AB", "sublineage": True}),
    ("barcode_positions", {"kind": "cell", "subject": "ABp"}),
    ("pathway_expression", {"pathway": "Wnt"}),
    ("signals_to", {"cell": "ABp"}),
    ("inductions", {}),
    ("sister_differences", {"cell": "ABp"}),
    ("neighbor_ligands", {"cell": "ABp"}),
    ("pathway_timing", {"pathway": "Wnt"}),
    ("pathway_transformations", {"pathway": "Wnt", "origin": "MS"}),
    ("domain_network", {}),
    ("pathway_hubs", {}),
]


def main(scratch: Path, large: bool) -> None:
    if large:
        return
    if not DATA.is_dir():
        print(f"The benchmarks of genes need the real data in {DATA}.")
        return
    graph = scratch / "genes.db"
    shutil.rmtree(graph, ignore_errors=True)
    with (scratch / "genes.log").open("w") as log:
        # Each command is a process of its own, as a user runs it.
        run = partial(run_lineagraph, stderr=log)
        shutil.copytree(pooled_epic(run, scratch), graph)
        run = partial(run, graph)
        load_annotation(run)
        timed("domains with barcodes", [run("analyze", "domains"), run("analyze", "barcodes")])
        add_embryos(run)
        timed("barcodes, signaling and inductions", [run("analyze", name) for name in PATHWAY_ANALYSES])
        run("load", "expression", DATA / "expression" / "UMAP_matrix.txt")
    queries(graph)
    shuffles(graph)
    shutil.rmtree(graph)


def pooled_epic(run, scratch):
    """All of EPIC, aligned and pooled. It is built once for each scratch folder."""
    graph, draft = scratch / "pooled-epic.db", scratch / "pooled-epic.draft"
    if not graph.exists():
        shutil.rmtree(draft, ignore_errors=True)
        run(draft, "load", "embryos", "--sheet", DATA / "embryos" / "epic.csv")
        run(draft, "analyze", "reference", "--template", "011605_5a_bright")
        run(draft, "analyze", "expression")
        draft.rename(graph)
    return graph


def load_annotation(run):
    timed("load all annotation", [run(*command) for command in ANNOTATION_LOADS])


def add_embryos(run):
    """The wild types for contacts, and the Wnt screen."""
    run("load", "embryos", "--sheet", DATA / "embryos" / "li2019.csv")
    run("analyze", "contacts", "--dataset", "li2019")
    run("load", "embryos", "--sheet", DATA / "embryos" / "wnt_rnai.csv")
    run("analyze", "transformations", "--dataset", "wnt_rnai")


def timed(name, usages):
    cpu = f"{sum(usage.cpu_seconds for usage in usages):.0f} CPU-seconds"
    report(name, sum(usage.seconds for usage in usages), "s", note=cpu)
    report(f"{name}, peak memory", max(usage.gigabytes for usage in usages), "GB")


def queries(graph, asked=QUERIES):
    logging.disable(logging.WARNING)
    with lineagraph.open(graph) as opened:
        for name, parameters in asked:
            rows = len(opened.query(name, parameters))
            seconds = best_seconds(partial(opened.query, name, parameters), 5)
            label = " ".join([name, *(f"{key}={value}" for key, value in parameters.items())])
            report(f"query {label}"[:66], 1000 * seconds, "ms", note=f"{rows} rows")
    logging.disable(logging.NOTSET)


def shuffles(graph):
    with lineagraph.open(graph) as opened:
        core = core_genes(store_of(opened), read_panel())
        for data in pull_expression(store_of(opened)):
            found = shuffled_findings(data, core, barcodes=50, inductions=1000)
            report(f"{data.dataset}, shuffled genes: positions present", 100 * found.present, "%", note="50 shuffles")
            report(f"{data.dataset}, shuffled genes: any induction", 100 * found.induced, "%", note="1,000 shuffles")
