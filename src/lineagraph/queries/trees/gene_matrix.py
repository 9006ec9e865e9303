"""Which genes a mark lies on in each of a tree's samples, and the pathways of those genes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lineagraph.analytics.trees import regions
from lineagraph.analytics.trees.gene_sets import Loci
from lineagraph.analytics.trees.markers import peak_levels
from lineagraph.graphdb.store import Store
from lineagraph.graphdb.writers.genes import gene_index, placeholder_ids
from lineagraph.loaders.peaks.sheets import assembly_name
from lineagraph.model.arrays import Floats
from lineagraph.model.errors import UsageError
from lineagraph.model.gene_names import looks_like_worm_gene, without_strain
from lineagraph.model.species import WORM, Species, species_named, species_of_id, usual_species
from lineagraph.model.trees import MarkMatrix, Peaks
from lineagraph.model.wording import listed, log
from lineagraph.queries.genes.names import species_spelled_like
from lineagraph.queries.trees.called_peaks import CalledPeaks, pull_marks


@dataclass(frozen=True)
class GeneMatrix:
    """`levels` is samples by genes, and 0 where the mark is absent. `genes` has their `id` and `gene`, by id."""

    mark: str
    species: Species
    genes: pd.DataFrame
    levels: Floats
    loci: Loci | None = None


def pull_gene_matrices(
    store: Store, leaves: pd.DataFrame, distance: int, assembly: str | None, species: Species | None
) -> Iterator[GeneMatrix]:
    for mark in pull_marks(store, leaves):
        found = (
            _near_sites(store, mark, distance, assembly)
            if isinstance(mark, CalledPeaks)
            else _named(store, mark, species)
        )
        if species not in (None, found.species):
            raise UsageError(f"The start sites for these peaks are of {found.species.name}. Leave out --species.")
        yield found


def _sites_of(store: Store, called: CalledPeaks, assembly: str | None) -> pd.DataFrame:
    assemblies = called.assemblies | ({assembly_name(assembly)} if assembly else set())
    if len(assemblies) > 1:
        raise UsageError(f"The peaks are of {min(called.assemblies)}, so start sites of another assembly do not fit.")
    if not assemblies:
        raise UsageError(
            f"The {called.mark} peaks state no assembly, so no start sites are known to fit. Give --assembly."
        )
    if (genes := store.ask("start_sites", assembly=(assembly := assemblies.pop()))).empty:
        raise UsageError(
            f"The graph has no start sites for {assembly}. Run `lineagraph load tss --assembly {assembly}`."
        )
    return genes


def _near_sites(store: Store, called: CalledPeaks, distance: int, assembly: str | None) -> GeneMatrix:
    sites = _sites_of(store, called, assembly)
    genes = sites.drop_duplicates("gene").sort_values("gene", ignore_index=True)
    sites = sites.explode("sites")
    places = pd.DataFrame([site.rsplit(":", 2)[:2] for site in sites["sites"]], columns=["chromosome", "position"])
    places = places.astype({"position": np.int64}).assign(gene=pd.Index(genes["gene"]).get_indexer(sites["gene"]))
    places = places.sort_values(["chromosome", "position", "gene"])
    counts, positions = places.groupby("chromosome").size(), places["position"].to_numpy()
    # Laid out as one more sample, the sites come to lie on the peaks' axis. Their genes travel as its strengths.
    promoters = Peaks(
        counts.index.tolist(), np.array(counts, np.int64), positions, positions + 1, places["gene"].to_numpy(float)
    )
    layout = regions.lay_out([*called.samples, promoters])
    at, _, owners = layout.starts.pop(), layout.ends.pop(), np.asarray(layout.strengths.pop(), dtype=np.int64)
    starts, ends = at - distance, at + distance + 1
    levels = np.zeros((len(called.samples), len(genes)), dtype=np.float32)
    for row, found in zip(levels, peak_levels(layout, starts, ends), strict=True):
        np.maximum.at(row, owners, found.astype(np.float32))
    if not (seen := np.asarray(levels.any(axis=0))).any():
        theirs, ours = listed(called.samples[0].chromosomes, 3), listed(counts.index, 3)
        raise UsageError(f"No {called.mark} peak is near a start site. The peaks are on {theirs}, the sites on {ours}.")
    covers = regions.components(np.concatenate([starts, *layout.starts]), np.concatenate([ends, *layout.ends]))
    cover = np.zeros(len(genes), dtype=np.int64)
    cover[owners[::-1]] = np.searchsorted(covers[0], at[::-1], side="right") - 1
    loci = Loci(covers[0][cover[seen]], covers[1][cover[seen]])
    table = pd.DataFrame({"id": genes["gene"], "gene": genes["name"]}).loc[seen].reset_index(drop=True)
    return GeneMatrix(called.mark, species_named(genes["species"].iloc[0]), table, levels[:, seen].astype(float), loci)


def _named(store: Store, matrix: MarkMatrix, species: Species | None) -> GeneMatrix:
    """Columns that are one gene count as one. A name that the graph lacks has the id that it would get."""
    columns = np.flatnonzero(matrix.states.any(axis=0))
    names = matrix.name_columns(columns)
    if names[0].startswith("column "):
        raise UsageError(f"The columns of {matrix.mark} have no names, so they lead to no genes. Load it as a table.")
    species = species or _species_of(store.aside, matrix.mark, names)
    names = list(map(without_strain, names)) if species == WORM else names
    index, waiting = gene_index(store, species=species), placeholder_ids(store.aside, names, species)
    ids = np.array([index.resolve(name).id or waiting[name] for name in names], dtype=object)
    states = pd.DataFrame(matrix.states[:, columns].T).groupby(ids).any()
    given = dict(zip(ids, names, strict=True))
    genes = pd.DataFrame({"id": states.index, "gene": [index.name_of(id) or given[id] for id in states.index]})
    levels = states.to_numpy().T
    return GeneMatrix(matrix.mark, species, genes, levels * (1 - levels.mean(axis=1, keepdims=True) + 1e-9))


def _plain_species(name: str) -> Species | None:
    return species_of_id(name) or (WORM if looks_like_worm_gene(without_strain(name)) else None)


def _species_of(store: Store, mark: str, names: list[str]) -> Species:
    if plain := usual_species(map(_plain_species, names)):
        return plain
    if (fitting := species_spelled_like(store, names)) is None:
        raise UsageError(
            f"The columns of {mark}, such as {listed(names, 3)}, are not plainly the loaded genes of one species. "
            "Load its genes or pathways, or give --species."
        )
    log.info("The columns of %s are taken as genes of %s.", mark, fitting.name)
    return fitting
