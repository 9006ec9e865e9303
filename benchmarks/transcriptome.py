"""A simulated transcriptome of the whole embryo: its load, its analyses, and what they find of what was planted."""

import shutil
from functools import partial
from pathlib import Path

import pandas as pd

import lineagraph
from benchmarks.genes import DATA, PATHWAY_ANALYSES, timed
from benchmarks.harness import report, run_lineagraph
from lineagraph.model.names import path_of
from lineagraph.workflows.simulate import transcriptome

TREE = DATA / "lineage" / "wbbt.obo"


def main(scratch: Path, large: bool) -> None:
    """With `large` it has 20,000 genes. Otherwise it has a tenth of them, and is also replaced and removed."""
    if not TREE.is_file():
        print(f"The benchmark of the transcriptome needs the real tree in {TREE}.")
        return
    folder, genes = scratch / "transcriptome", 20_000 if large else 2_000
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    graph, files = folder / "graph.db", folder / "first" / transcriptome.FOLDER
    with (scratch / "transcriptome.log").open("w") as log:
        run = partial(run_lineagraph, graph, stderr=log)
        simulate = ("--embryos", 6, "--controls", 6, "--transcriptome", "--genes", genes, "--lineage", TREE)
        timed(f"simulate {genes:,} genes", [run("simulate", folder / "first", *simulate)])
        run("load", "lineage", TREE)
        run("load", "embryos", "--sheet", folder / "first" / "simulated.csv")
        run("analyze", "contacts")
        run("load", "genes", files / transcriptome.GENES_NAME)
        run("load", "ligands", files / transcriptome.LIGANDS_NAME)
        load = ("load", "expression", files / transcriptome.TABLE_NAME)
        timed("load the transcriptome", [run(*load)])
        timed("load it again, unchanged", [run(*load)])
        usages = [run("analyze", name) for name in PATHWAY_ANALYSES]
        for name, usage in zip(PATHWAY_ANALYSES, usages, strict=True):
            timed(f"analyze {name}", [usage])
        timed("barcodes, signaling and inductions", usages)
        compare(graph, pd.read_csv(files / transcriptome.PLANTED_NAME))
        run("query", "--write", "CREATE (:Remark)")
        timed("check all results after a write in Cypher", [run("runs")])
        if not large:
            run("simulate", folder / "second", *simulate, "--seed", 1)
            other = folder / "second" / transcriptome.FOLDER / transcriptome.TABLE_NAME
            timed("replace all its values", [run("load", "expression", other, "--replace")])
            timed("remove it", [run("remove", "--annotation", "simulated_transcriptome")])
    shutil.rmtree(folder)


def compare(graph: Path, planted: pd.DataFrame) -> None:
    with lineagraph.open(graph) as opened:
        report("EXPRESSES edges", opened.query("annotations").query("kind == 'expression'")["records"].item(), "")
        inductions, barcodes = opened.query("inductions"), opened.query("barcodes", {"kind": "cell"})
        signals = opened.query("MATCH (:CanonicalCell)-[r:MAY_SIGNAL]->() RETURN count(r) AS n")["n"].item()
    report("possible signals", signals, "")
    wanted = planted[planted["kind"] == "induction"]
    found = wanted.merge(inductions, on=["pathway", "cell"], suffixes=("", "_found"))
    senders = (found["sender"] == found["sender_found"]).sum()
    report("planted inductions found", len(found), "", note=f"of {len(wanted)}; {senders} with their sender first")
    report("other inductions found", len(inductions) - len(found), "")
    for pathway, root in planted.loc[planted["kind"] == "barcode", ["pathway", "cell"]].to_numpy():
        is_below = barcodes["subject"].map(path_of).str.startswith(path_of(root))
        is_sure = barcodes["confident"].explode().eq(pathway).groupby(level=0).any()
        report(f"cells of {root} with {pathway} at q <= 0.05", is_sure[is_below].sum(), "", note=f"of {is_below.sum()}")
        report(
            f"other cells with {pathway} at q <= 0.05", is_sure[~is_below].sum(), "", note=f"of {(~is_below).sum():,}"
        )
