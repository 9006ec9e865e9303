"""Questions that start at a pathway, and end at cells or at embryos."""

from typing import Annotated

import pandas as pd

from lineagraph.graphdb.store import Store
from lineagraph.loaders.genes.panel import read_panel
from lineagraph.model.annotation import EXPRESSED_FROM, ROLES, ExpressionData, MinLevel
from lineagraph.model.claims import EXPRESSES, IN_PATHWAY
from lineagraph.model.errors import UsageError, unknown
from lineagraph.model.jobs.options import Option, Result
from lineagraph.model.species import WORM, OfSpecies, Species, species_named
from lineagraph.model.terms import GO_TERMS
from lineagraph.model.wording import listed, log
from lineagraph.queries.catalog import named_query
from lineagraph.queries.curation.claimed import CURATED, cite, claims_in_force, with_claims, with_rows
from lineagraph.queries.genes.expression import require_dataset
from lineagraph.queries.genes.names import choose_species
from lineagraph.queries.genes.panel import core_genes, denied_in_panel, listed_core
from lineagraph.queries.genes.terms import find_terms
from lineagraph.queries.lineage.lookup import require_cell
from lineagraph.queries.results import choose_result, find_result

NO_PATHWAYS = "The graph has no pathways yet. Run `lineagraph load pathways` first."

Pathway = Annotated[str, Option("A pathway's id or name, or a position of the panel such as Wnt.")]


def find_pathways(store: Store, name: str, species: Species | None) -> pd.DataFrame:
    """Those with this id or name. Without a species: the worm's, or else those of the only species that has any."""
    found = store.ask("find_pathway", name=name.strip())
    holders = sorted(set(found["species"]))
    if species is not None or WORM.name in holders:
        return found[found["species"] == (species or WORM).name]
    if len(holders) > 1:
        raise UsageError(f"{' and '.join(holders)} both have a pathway {name!r}. Give one of {listed(found['id'])}.")
    return found


def stored_positions(store: Store) -> list[str]:
    """The names of the panels' pathways that a run, a claim or a note has."""
    own = "MATCH (p:Pathway) WHERE p.position IS NOT NULL RETURN p.name AS name"
    return list(store.read(f"{own} UNION MATCH (p:PanelPathway) RETURN p.name AS name")["name"])


def pathway_names(store: Store, species: Species | None) -> "pd.Series[str]":
    return store.ask("pathway_names", species=(species or WORM).name)["name"]


def require_pathway(store: Store, name: str, species: Species | None = WORM) -> pd.DataFrame:
    """The genes of a position of a panel (Wnt), its core first; or else those of the pathways with this id or name."""
    found = find_pathways(store, name, species)
    stored = found[found["result"].notna()].sort_values("result", key=lambda result: result != "default").head(1)
    shipped = {its: position for its, position in read_panel().items() if its.casefold() == name.strip().casefold()}
    shipped = shipped if species in (None, WORM) else {}
    if any("panel=" in result for result in stored["result"]):
        ids, shipped = [stored["id"].item(), *stored["ids"].item()], {}
    else:
        ids = [id for position in shipped.values() for id in position["id"]]
    members = [core_genes(store, shipped).drop(columns="given"), store.ask("pathway_members", pathways=ids)]
    rows = [row for table in members for row in table.to_dict("records")]
    # What a stored position holds without a role is in its wider sets too.
    if rows := [row for row in rows if pd.notna(row["role"]) or row["pathway"] not in set(stored["id"])]:
        is_denied, position = denied_in_panel(store), name.strip()
        rows = [row for row in rows if not is_denied(row["gene"], position, row["role"])]
        return pd.DataFrame(rows, columns=members[1].columns)
    if len(found := found[found["result"].isna()]):
        return store.ask("pathway_members", pathways=list(found["id"]))
    if not ids and len(terms := find_terms(store, GO_TERMS, name)):
        raise UsageError(
            f"{terms['name'].iloc[0]} is a function or a component, and no pathway. "
            f"Ask `lineagraph query annotated_genes -p term={terms['id'].iloc[0]}`."
        )
    known = pathway_names(store, species)
    if known.empty:
        raise UsageError(NO_PATHWAYS)
    if ids:
        raise UsageError(
            f"No gene of {name} is loaded. Run `lineagraph load pathways` on a file with {' or '.join(ids)}."
        )
    raise unknown("pathway", name, [*known, *read_panel()])


def _gene_ids(store: Store, pathway: str) -> list[str]:
    return sorted(set(require_pathway(store, pathway)["gene"]))


@named_query(returns="pathway role genes missing note")
def panel(store: Store) -> pd.DataFrame:
    """The default panel: each pathway's core genes by role, those that the graph lacks, and what the worm lacks."""
    positions = read_panel()
    core, is_denied = listed_core(store, positions), denied_in_panel(store)
    known = dict(zip(core["given"], core["gene"], strict=True))
    rows = [
        (name, role, genes, [gene for gene in genes if gene not in known], " ".join(position.get("note", ())))
        for name, position in positions.items()
        for role in ROLES
        if (genes := [gene for gene in position.get(role, ()) if not is_denied(known.get(gene, ""), name, role)])
    ]
    found = pd.DataFrame(rows, columns=["pathway", "role", "genes", "missing", "note"])
    return found.assign(note=found["note"].where(~found["pathway"].duplicated() & (found["note"] != ""), None))


@named_query(example='"wnt"')
def pathways(
    store: Store, text: Annotated[str, Option("A part of the id or name.")] = "", species: OfSpecies = None
) -> pd.DataFrame:
    """A species' loaded pathways whose id or name holds a text, with their numbers of genes."""
    found = store.ask("pathways", text=text, species=choose_species(store, species, ["pathways"]).name)
    return found.sort_values(["genes", "id"], ascending=[False, True], ignore_index=True)  # the engine is far slower


@named_query(example='"Wnt"', returns="pathway gene name role curated")
def pathway_members(store: Store, pathway: Pathway, species: OfSpecies = None) -> pd.DataFrame:
    """The genes of a pathway, inherited ones included. A position of the panel has its core first, with roles.

    The genes that only a claim puts in it come last.
    """
    own = None if species is None else species_named(species)
    members, claims = require_pathway(store, pathway, own), claims_in_force(store, IN_PATHWAY)
    ids = {*members["pathway"], *find_pathways(store, pathway, own)["id"]} if claims else set()
    stated = (
        (
            each,
            {"pathway": each.object.name if each.object.is_position else each.object.key, "gene": each.subject.key}
            | {"name": each.subject.name, "role": each.role},
        )
        for each in claims
        if not each.negated
        and (
            each.object.name.casefold() == pathway.strip().casefold()
            if each.object.is_position
            else each.object.key in ids
        )
    )
    return with_claims(members, stated)


@named_query(example='"Wnt"', returns="dataset cell expressed mean_level unit genes curated")
def pathway_expression(
    store: Store, pathway: Pathway, dataset: ExpressionData = None, min_level: MinLevel = None
) -> pd.DataFrame:
    """Where a pathway is expressed: the cells that have its genes from a level, or a reporter's call.

    Each claim that a cell expresses one of them has a row of its own at the end, and is in no count or mean.
    """
    ids, reporters = _gene_ids(store, pathway), find_result(store, "expression")
    level = min_level or EXPRESSED_FROM
    found = store.ask("pathway_expression", genes=ids, dataset=dataset, min_level=level, reporters=reporters)
    if found.empty:
        require_dataset(store, dataset, reporters)
    claimed = [
        {"cell": claim.subject.key, "genes": [claim.object.name], CURATED: cite([claim])}
        for claim in claims_in_force(store, EXPRESSES, genes=ids)
        if not claim.negated
    ]
    return with_rows(found.assign(genes=found["genes"].map(sorted), curated=None), claimed)


@named_query(example='"Wnt"')
def pathway_timing(store: Store, pathway: Pathway, result: Result = None) -> pd.DataFrame:
    """The sublineages whose timing changes when a pathway's genes are knocked down."""
    ids = _gene_ids(store, pathway)
    found = store.ask("pathway_timing", genes=ids, result=choose_result(store, "transformations", result))
    if found.empty:
        log.info("No embryo that lacks a gene of %s has a sublineage with changed timing.", pathway)
    return found


@named_query(example='"Wnt"')
def pathway_transformations(
    store: Store,
    pathway: Pathway,
    origin: Annotated[str | None, Option("Only this transformed cell.")] = None,
    result: Result = None,
) -> pd.DataFrame:
    """From a pathway to its genes, to their knock-down embryos, to the cells there that took another fate."""
    ids, origin = _gene_ids(store, pathway), origin and require_cell(store, origin).name
    result = choose_result(store, "transformations", result)
    return store.ask("pathway_transformations", genes=ids, origin=origin, result=result)
