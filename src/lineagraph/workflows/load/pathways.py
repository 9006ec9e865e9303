"""`load pathways`: gene sets and their hierarchies."""

from pathlib import Path

import pandas as pd

from lineagraph.graphdb.store import Store
from lineagraph.graphdb.transaction import Transaction
from lineagraph.graphdb.writers.bulk import Edges, Nodes
from lineagraph.graphdb.writers.statements import Source, state
from lineagraph.loaders.genes.pathways import read_pathways
from lineagraph.model.annotation import LOAD_COLUMNS
from lineagraph.model.jobs.options import Replace, StoredAs, Tables
from lineagraph.model.species import FileSpecies, Species, scoped
from lineagraph.model.wording import log
from lineagraph.workflows.jobs import job
from lineagraph.workflows.load.files import Outcome, Writer
from lineagraph.workflows.load.gene_files import first_lines, link_genes, load_gene_files


@job("load pathways", returns=LOAD_COLUMNS, example='"simulated/annotation/pathways.gmt"', creates=True)
def load_pathways(
    store: Store, *paths: Tables, dataset: StoredAs = None, species: FileSpecies = None, replace: Replace = False
) -> pd.DataFrame:
    """Load gene sets and hierarchies: GMT, GAF, OBO, Reactome's and KEGG's files, or a table of gene and pathway.

    A gene also becomes a member of every pathway that one of its own is part of.
    """
    return load_gene_files(store, "pathways", paths, _prepare, replace, name=dataset, species=species)


def _prepare(species: Species, path: Path, source: Source) -> Writer:
    found = read_pathways(path, species)
    for reason, rows in found.passed_over.items():
        if rows:
            log.info("%s: %d rows %s, and are passed over.", path, rows, reason)
    pathways = found.pathways().assign(species=species.name)
    own = {id: scoped(id, species) for id in pathways["id"]}
    pathways["id"] = list(own.values())
    parts = [(own[part], own[whole]) for part, whole in found.parts]

    def write(tx: Transaction) -> Outcome:
        ids, findings = link_genes(tx, path, first_lines((gene, line) for gene, _, line in found.members), species)
        members = sorted({(ids[gene], own[pathway]) for gene, pathway, _ in found.members})
        edges = [
            Edges(start, kind, "Pathway", pd.DataFrame(pairs, columns=["start", "end"]))
            for start, kind, pairs in (("Gene", "IN_PATHWAY", members), ("Pathway", "PART_OF", parts))
        ]
        counts = state(tx, source, Nodes("Pathway", pathways), *edges)
        return Outcome(len(members) or len(set(parts)) or len(pathways), counts, found.findings + findings)

    return write
