"""`load tss`: genes with their start sites in an assembly."""

from functools import partial
from pathlib import Path
from typing import Annotated

import pandas as pd

from lineagraph.graphdb.store import Store
from lineagraph.graphdb.transaction import Transaction
from lineagraph.graphdb.writers.bulk import Edges, Nodes
from lineagraph.graphdb.writers.genes import respell_placeholders
from lineagraph.graphdb.writers.statements import Source, state
from lineagraph.loaders.genes.species import check_ids
from lineagraph.loaders.genes.start_sites import read_start_sites
from lineagraph.loaders.peaks.sheets import assembly_name
from lineagraph.model.annotation import LOAD_COLUMNS
from lineagraph.model.errors import InputError, UsageError
from lineagraph.model.jobs.job import cypher
from lineagraph.model.jobs.options import Option, Replace, StoredAs, Tables
from lineagraph.model.species import FileSpecies, Species, scoped, species_named, species_of_assembly
from lineagraph.workflows.jobs import job
from lineagraph.workflows.load.consequences import merge_resolved
from lineagraph.workflows.load.files import Outcome, Writer
from lineagraph.workflows.load.gene_files import first_lines, link_genes, load_gene_files


@job(
    "load tss",
    returns=LOAD_COLUMNS,
    example='"simulated/genome/start_sites.bed", assembly="simulated", species="mouse"',
    creates=True,
)
def load_tss(
    store: Store,
    *paths: Tables,
    assembly: Annotated[str, Option("The genome assembly of its positions, such as hg38.", "NAME")],
    species: FileSpecies = None,
    dataset: StoredAs = None,
    replace: Replace = False,
) -> pd.DataFrame:
    """Load genes with their transcription start sites: GTF, GFF3, BED, refGene, or GREAT's or BioMart's table.

    The sites meet only peaks of the same assembly, and a known assembly implies the species.
    A file with ids of Ensembl or WormBase also serves as a gene table.
    """
    if not (assembly := assembly_name(assembly)):
        raise UsageError("Name the --assembly, such as hg38.")
    if implied := species_of_assembly(assembly):
        if species is not None and (own := species_named(species)) != implied:
            raise UsageError(f"{assembly} is no assembly of {own.name}. Correct --assembly or --species.")
        species = implied.name
    prepare = partial(_prepare, assembly)
    return load_gene_files(store, "tss", paths, prepare, replace, name=dataset, settings=[assembly], species=species)


def _prepare(assembly: str, species: Species, path: Path, source: Source) -> Writer:
    sites, findings = read_start_sites(path, assembly, species)
    stated = sites[sites["id"] != ""].drop_duplicates("id")
    check_ids(path, stated["id"].tolist(), species)
    ids = {id: scoped(id, species) for id in stated["id"]}
    genes = pd.DataFrame({"id": stated["id"].map(ids), "name": stated["name"].where(stated["name"] != stated["id"])})
    lines = first_lines(sites.loc[sites["id"] == "", ["name", "line"]].to_numpy().tolist())
    places = (sites["chromosome"] + ":" + sites["position"].astype(str) + ":" + sites["strand"]).tolist()

    def write(tx: Transaction) -> Outcome:
        others = tx.read(cypher("assembly_species"), {"assembly": assembly, "but": source.name})["species"]
        if foreign := set(others) - {species.name}:
            raise InputError(path, f"{assembly} has start sites of {min(foreign)}. Give this one another --assembly.")
        counts = state(tx, source, Nodes("Gene", genes.assign(resolved=True, species=species.name)))
        merge_resolved(tx)  # before the genes have edges, which is quicker
        named, unresolved = link_genes(tx, path, lines, species)
        respell_placeholders(tx, named, species)
        by_gene: dict[str, set[str]] = {}
        for id, name, place in zip(sites["id"].tolist(), sites["name"].tolist(), places, strict=True):
            by_gene.setdefault(ids[id] if id else named[name], set()).add(place)
        edges = pd.DataFrame({"start": list(by_gene), "end": assembly, "sites": list(map(sorted, by_gene.values()))})
        counts += state(
            tx,
            source,
            Nodes("Assembly", [{"id": assembly}]),
            Edges("Gene", "STARTS_IN", "Assembly", edges.assign(dataset=source.name)),
        )
        return Outcome(len(by_gene), counts, findings + unresolved)

    return write
