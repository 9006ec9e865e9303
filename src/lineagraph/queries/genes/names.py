"""Questions about genes, the lineage's terminal cells, and the files that annotate them."""

from collections.abc import Collection, Sequence
from typing import Annotated

import pandas as pd

from lineagraph.graphdb.store import Store
from lineagraph.graphdb.transaction import Reader
from lineagraph.graphdb.writers.genes import known_genes, resolve_names
from lineagraph.model.annotation import LEAST_RESOLVED_SHARE
from lineagraph.model.errors import UsageError, unknown
from lineagraph.model.gene_names import Resolution
from lineagraph.model.jobs.job import cypher
from lineagraph.model.jobs.options import Option, Root
from lineagraph.model.species import WORM, OfSpecies, Species, species_named, unscoped
from lineagraph.model.wording import log
from lineagraph.queries.catalog import named_query
from lineagraph.queries.lineage.lookup import require_cell

_WITH_GENES = ("genes", "aliases", "tss", "pathways", "interactions", "ligands", "expression", "orthologs", "targets")


def loaded_species(store: Store, kinds: Sequence[str] = _WITH_GENES) -> list[Species]:
    return [species_named(name) for name in store.ask("loaded_species", kinds=list(kinds))["species"]]


def choose_species(store: Store, name: str | int | None, kinds: Sequence[str] = _WITH_GENES) -> Species:
    """The one that is named, or else the worm, unless all files of these kinds are of one other species."""
    if name is not None:
        return species_named(name)
    loaded = loaded_species(store, kinds)
    if len(loaded) > 1 and WORM not in loaded:
        raise UsageError(f"Name the species: {' or '.join(each.common for each in loaded)}.")
    return loaded[0] if len(loaded) == 1 else WORM


def species_spelled_like(reader: Reader, names: Collection[str]) -> Species | None:
    """The one species whose loaded genes are spelled like these. Letter case tells a mouse's from a human's."""
    known = reader.read(cypher("gene_names")).groupby("species")["name"].agg(set)
    found = known.map(lambda own: len(own.intersection(names)))
    enough = LEAST_RESOLVED_SHARE * known.map(len).clip(upper=len(names))
    fitting = found.index[(found >= enough) & (found >= found.max() / 2)]
    return species_named(fitting[0]) if len(fitting) == 1 else None


def _find_gene(store: Store, name: str, species: Species) -> Resolution:
    id = known_genes(store, [name], species).get(name)
    return Resolution(id) if id else resolve_names(store, [name], species)[name]


def require_gene(store: Store, name: str, species: Species | None = None) -> str:
    """The id of the gene with this id, name, sequence name or alias, which may begin with its species: `mouse:Neb`.

    Without a species it is the worm's or, if the worm has no such name, that of the only species that has.
    """
    bare, named = unscoped(name)
    name, species = (bare, named) if named and species in (None, named) else (name, species)
    found = _find_gene(store, name, species or WORM)
    if species is None and found.problem == "unknown name":
        others = {each: _find_gene(store, name, each).id for each in loaded_species(store) if each != WORM}
        ids = {each: id for each, id in others.items() if id}
        if len(ids) > 1:
            spellings = " or ".join(f"{each.common}:{name}" for each in ids)
            raise UsageError(f"Several species have a gene {name!r}. Give {spellings}.")
        for each, id in ids.items():
            log.info("%s is a gene of %s.", name, each.name)
            return id
    if found.id is None:
        raise UsageError(f"There is no one gene {name!r}: it {found.detail}")
    return found.id


@named_query(example='"gut-1"')
def gene(
    store: Store, gene: Annotated[str, Option("An id, name, sequence name or alias.")], species: OfSpecies = None
) -> pd.DataFrame:
    """One gene, with all its names."""
    return store.ask("gene", gene=require_gene(store, gene, None if species is None else species_named(species)))


@named_query(returns="name edges problem detail")
def unresolved_genes(store: Store, species: OfSpecies = None) -> pd.DataFrame:
    """The names in a species' loaded files that stand for no one gene, each with the reason."""
    own = choose_species(store, species)
    names = store.ask("unresolved_genes", species=own.name)
    if names.empty or store.ask("any_resolved_gene", species=own.name).empty:
        reasons: list[tuple[str | None, str]] = [("no gene table", "awaits `load genes`.")] * len(names)
    else:
        found = resolve_names(store, names["name"].tolist(), own)
        reasons = [found[name][1:] for name in names["name"]]
    return names.join(pd.DataFrame(reasons, columns=["problem", "detail"]))


@named_query()
def gene_changes(store: Store, species: OfSpecies = None) -> pd.DataFrame:
    """The genes that later releases merged, withdrew or renamed, with the edges, notes and claims that hang on them."""
    return store.ask("gene_changes", species=choose_species(store, species).name)


@named_query(returns="kind name records findings")
def annotations(store: Store) -> pd.DataFrame:
    """The loaded files that `remove --annotation` takes: all but those of embryos and peaks."""
    return store.ask("annotations").drop(columns=["species", "fingerprint"])


@named_query()
def annotation_findings(
    store: Store, name: Annotated[str | None, Option("Only the file of this name.")] = None
) -> pd.DataFrame:
    """What was odd in the annotation files when they were loaded."""
    if name is not None and name not in (names := set(store.ask("annotations")["name"])):
        raise unknown("annotation", name, names)
    return store.ask("annotation_findings", name=name)


@named_query(example='"E"')
def terminal_cells(store: Store, root: Root = "P0") -> pd.DataFrame:
    """The cells that a sublineage ends in at hatching, with their names, tissues and deaths."""
    if "lineage" not in set(store.ask("annotations")["kind"]):
        raise UsageError("The graph has no lineage yet. Run `lineagraph load lineage` first.")
    return store.ask("terminal_cells", root=require_cell(store, root).path)
