"""Loading all public annotation, domains with barcodes on EPIC, and the queries across the layers."""

import logging
import shutil
import subprocess
from functools import partial
from pathlib import Path

import pandas as pd

import lineagraph
from benchmarks.harness import best_seconds, report, run_lineagraph

DATA = Path(__file__).parents[2] / "shared" / "data"
TINTORI = "tintori_expression"
QUERIES = [
    ("cell_pathways", {"cell": "ABp"}),
    ("cell_pathways", {"cell": "AB", "sublineage": True}),
    ("barcode_positions", {"kind": "cell", "subject": "ABp"}),
    ("pathway_expression", {"pathway": "Wnt"}),
    ("signals_to", {"cell": "ABp"}),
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
    load_annotation(graph)
    add_embryos(graph, scratch)
    analyses(graph)
    queries(graph)
    shutil.rmtree(graph)


def load_annotation(graph):
    lineage, genes, expression = (DATA / folder for folder in ("lineage", "genes", "expression"))
    loads = {
        "lineage": [lineage / "wbbt.obo", lineage / "partslist.txt"],
        "fates": [lineage / "cell-fate.txt"],
        "genes": genes.glob("*geneIDs*"),
        "aliases": genes.glob("*aliases*"),
        "pathways": [DATA / "pathways"],
        "interactions": genes.glob("*STRING*"),
        "ligands": genes.glob("*.xlsx"),
        "expression": [expression / f"{TINTORI}.csv", expression / "UMAP_matrix.txt"],
    }
    commands = [("load", kind, *files) for kind, files in loads.items()]
    timed("load all annotation", graph, commands, seconds=120)


def add_embryos(graph, scratch):
    """All of EPIC and of the Wnt screen, and five embryos for contacts."""
    sheet = pd.read_csv(DATA / "embryos" / "li2019.csv").head(5)
    sheet.assign(file=[DATA / "embryos" / file for file in sheet["file"]]).to_csv(scratch / "li2019.csv", index=False)
    with lineagraph.open(graph) as opened:
        opened.load_embryos(sheet=DATA / "embryos" / "epic.csv")
        opened.analyze_reference(template="011605_5a_bright", dataset="epic")
        opened.analyze_expression(dataset="epic")
        opened.load_embryos(sheet=scratch / "li2019.csv")
        opened.analyze_contacts(dataset="li2019")
        opened.load_embryos(sheet=DATA / "embryos" / "wnt_rnai.csv")
        opened.analyze_transformations(dataset="wnt_rnai")


def analyses(graph):
    timed("domains with barcodes", graph, [("analyze", "domains"), ("analyze", "barcodes")], seconds=30)
    timed("signaling", graph, [("analyze", "signaling")])


def timed(name, graph, commands, seconds=None):
    """Each command is a process of its own, as a user runs it."""
    usages = [run_lineagraph(graph, *command, stderr=subprocess.DEVNULL) for command in commands]
    cpu = f"{sum(usage.cpu_seconds for usage in usages):.0f} CPU-seconds"
    report(name, sum(usage.seconds for usage in usages), "s", at_most=seconds, note=cpu)
    report(f"{name}, peak memory", max(usage.gigabytes for usage in usages), "GB", at_most=4)


def queries(graph):
    logging.disable(logging.WARNING)
    with lineagraph.open(graph) as opened:
        for name, parameters in QUERIES:
            rows = len(opened.query(name, parameters))
            seconds = best_seconds(partial(opened.query, name, parameters), 5)
            label = " ".join([name, *(f"{key}={value}" for key, value in parameters.items())])
            report(f"query {label}", 1000 * seconds, "ms", at_most=200, note=f"{rows} rows")
    logging.disable(logging.NOTSET)
