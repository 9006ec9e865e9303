"""Simulated annotation for a simulated screen, written as ordinary input files."""

from pathlib import Path
from typing import Annotated

import numpy as np
import pandas as pd

from lineagraph.analytics.simulation.annotation import Genome, parts_list, planted_inductions
from lineagraph.graphdb.store import Store
from lineagraph.loaders.genes.panel import read_panel
from lineagraph.loaders.tables.reader import Table, has_columns, read_table
from lineagraph.model.annotation import LOAD_COLUMNS
from lineagraph.model.jobs.options import Option, Replace
from lineagraph.model.names import lineage_order, path_of
from lineagraph.workflows.jobs import job
from lineagraph.workflows.load.expression import load_expression
from lineagraph.workflows.load.genes import load_genes, load_interactions, load_ligands
from lineagraph.workflows.load.lineage import load_lineage
from lineagraph.workflows.load.pathways import load_pathways
from lineagraph.workflows.output_files import writing

PLANTED_NAME = "planted_inductions.csv"
_LAST_SEQUENCED_GENERATION = 7


def _embryos(sheet: Path) -> Table:
    return read_table(sheet, has_columns("file", "perturbed_gene", "planted"), "the sheet of a simulated screen")


def screen_paths(sheet: Path) -> list[str]:
    """Those of the cells of a screen's first embryo."""
    first = read_table(sheet.parent / _embryos(sheet).text("file")[0], has_columns("cell"), "a simulated embryo")
    return sorted({path for path in map(path_of, set(first.text("cell"))) if path is not None}, key=lineage_order)


def _genome(sheet: Path) -> Genome:
    return Genome(read_panel(), list(dict.fromkeys(filter(None, _embryos(sheet).text("perturbed_gene")))))


def simulated_id(number: int) -> str:
    return f"SIMG{number:05d}"


def simulated_ids(sheet: Path) -> dict[str, str]:
    """For the name of each gene of a screen's annotation."""
    genome = _genome(sheet)
    return {name: simulated_id(number) for number, name in enumerate([*genome.genes, *genome.core], 1)}


def simulate_annotation(sheet: Path | str, *, seed: int = 0) -> Path:
    """Write made-up annotation that fits the screen of `simulate`, and return its folder, which is beside the sheet.

    Each file is named after the `load` command that reads it: lineage.txt, genes.csv, pathways.gmt, interactions.csv,
    ligands.csv and expression.csv. They take ids and gene names from the default panel, so keep them apart from real
    ones. planted_inductions.csv holds the truth.
    """
    sheet, rng = Path(sheet), np.random.default_rng(seed)
    paths, panel, genome = screen_paths(sheet), read_panel(), _genome(sheet)
    genes = [(id, name) for name, id in simulated_ids(sheet).items()]
    sets = [
        "\t".join([panel[name]["id"][0], f"{name} (simulated)", *own]) + "\n" for name, own in genome.members.items()
    ]
    sequenced = [path for path in paths if len(path) <= _LAST_SEQUENCED_GENERATION]

    folder = sheet.parent / "annotation"
    with writing(folder):
        folder.mkdir()
        parts_list(paths).to_csv(folder / "lineage.txt", sep="\t", header=False, index=False)
        pd.DataFrame(genes, columns=["id", "name"]).to_csv(folder / "genes.csv", index=False)
        (folder / "pathways.gmt").write_text("".join(sets), encoding="utf-8")
        genome.interactions(rng).to_csv(folder / "interactions.csv", index=False)
        genome.ligands().to_csv(folder / "ligands.csv", index=False)
        genome.expression(sequenced, rng).to_csv(folder / "expression.csv")
        planted_inductions(sequenced).to_csv(folder / PLANTED_NAME, index=False)
    return folder


@job(returns=LOAD_COLUMNS, example='"simulated/annotation"')
def load_simulated_annotation(
    store: Store, folder: Annotated[Path | str, Option("Their folder.")], *, replace: Replace = False
) -> pd.DataFrame:
    """Load all the files of annotation that `simulate` wrote."""
    folder = Path(folder)
    loaded = [
        load_lineage(store, folder / "lineage.txt", replace=replace),
        load_genes(store, folder / "genes.csv", replace=replace),
        load_pathways(store, folder / "pathways.gmt", replace=replace),
        load_interactions(store, folder / "interactions.csv", replace=replace),
        load_ligands(store, folder / "ligands.csv", replace=replace),
        load_expression(store, folder / "expression.csv", dataset="simulated RNA", unit="TPM", replace=replace),
    ]
    return pd.concat(loaded, ignore_index=True)
