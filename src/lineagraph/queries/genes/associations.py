"""The genes of a place, a phenotype or a GO term, through the hierarchy and with their evidence."""

from collections.abc import Sequence
from itertools import product
from typing import Annotated, Literal

import numpy as np
import pandas as pd

from lineagraph.graphdb.claims import read_denials
from lineagraph.graphdb.hierarchy import terms_over, terms_under
from lineagraph.graphdb.store import Store
from lineagraph.model.claims import EXPRESSES
from lineagraph.model.jobs.options import Option
from lineagraph.model.species import OfSpecies
from lineagraph.model.terms import (
    ANATOMY,
    GO_TERMS,
    NOT_OBSERVED,
    OBSERVED,
    PATHWAYS,
    PHENOTYPES,
    Status,
    Vocabulary,
    is_propagated,
)
from lineagraph.model.wording import log
from lineagraph.queries.catalog import named_query
from lineagraph.queries.genes.names import choose_species
from lineagraph.queries.genes.terms import (
    exact_terms,
    find_terms,
    require_place,
    require_terms,
    the_term,
    unknown_term,
)

COLUMNS = "gene relation term qualifiers evidence references against gene_id term_id"
DIRECT, WITHIN, PART, WIDER = "direct", "direct or part", "part", "wider"
_ORDER = (DIRECT, WITHIN, PART, WIDER)
_IDS = ("gene_id", "term_id")

# Each term to read, with how it stands to the one that was asked for, and how many steps away it is.
Reach = dict[str, tuple[str, int]]


@named_query(returns=COLUMNS, example='"intestine"')
def expressed_in(
    store: Store,
    where: Annotated[str, Option("An anatomy term's name, synonym or id, or a cell's lineage or terminal name.")],
    status: Annotated[Status, Option("Which rows to give.")] = "observed",
    wider: Annotated[bool, Option("For a cell, also the genes of its classes and of what it is part of.")] = True,
) -> pd.DataFrame:
    """The genes expressed in a tissue, an organ or a cell, with their evidence.

    `relation` is `direct` for the place itself, and `part` for one of its parts or kinds. For a cell, a `wider` row is
    of something that the cell belongs to: the gene was seen somewhere in that, and perhaps not in this cell.
    `against` has the references that sought the gene in the same term and did not find it.
    """
    place = require_place(store, where)
    reach = _under(store, ANATOMY, place.terms)
    if wider and place.cell:
        over = terms_over(store, ANATOMY, [*place.terms, *place.joined])
        reach = _with_former(store, ANATOMY, {id: (WIDER, steps) for id, steps in over.items()}) | reach
    found = _rows(store, "expressed_in", ANATOMY, reach, status)
    if place.cell and status != NOT_OBSERVED:
        denied = [each.object.key for each in read_denials(store, EXPRESSES) if each.subject.key == place.cell]
        found = found[~found["gene_id"].isin(denied)].reset_index(drop=True)
    if number := int((found["relation"] == WIDER).sum()):
        log.info("%d rows are of wider terms. They do not show that the gene is in %s itself.", number, where)
    return found


@named_query(returns=COLUMNS, example='"development variant"')
def phenotype_genes(
    store: Store,
    phenotype: Annotated[str, Option("A phenotype's name, synonym or id.")],
    status: Annotated[Literal["observed", "not observed"], Option("Which rows to give.")] = "observed",
) -> pd.DataFrame:
    """The genes whose alleles or knock-downs show a phenotype, with their evidence.

    `relation` is `direct` for the phenotype itself, and `part` for a narrower one. `against` has the references that
    sought the same phenotype and did not observe it, as they may with another allele.
    """
    reach = _under(store, PHENOTYPES, require_terms(store, PHENOTYPES, phenotype))
    return _rows(store, "phenotype_genes", PHENOTYPES, reach, status)


@named_query(returns=COLUMNS.replace(" against", ""), example='"Wnt (simulated)"')
def annotated_genes(
    store: Store,
    term: Annotated[str, Option("The name or id of a function, a component, a process or another pathway.")],
    species: OfSpecies = None,
) -> pd.DataFrame:
    """The genes of a term of the Gene Ontology, or of any loaded pathway, with their evidence.

    `relation` is `direct` for the term itself, and `part` for one of its parts or kinds.
    """
    own = choose_species(store, species, ["pathways"])
    for find, vocabulary in product((exact_terms, find_terms), (GO_TERMS, PATHWAYS)):
        if len(found := find(store, vocabulary, term, own)):
            reach = _under(store, vocabulary, the_term(store, vocabulary, term, found))
            return _rows(store, "annotated_genes", vocabulary, reach, OBSERVED).drop(columns="against")
    raise unknown_term(store, term, GO_TERMS, PATHWAYS)


def _under(store: Store, vocabulary: Vocabulary, ids: Sequence[str]) -> Reach:
    parts = {id: (PART, steps) for id, steps in terms_under(store, vocabulary, ids).items()}
    return parts | _with_former(store, vocabulary, dict.fromkeys(ids, (DIRECT, 0)))


def _with_former(store: Store, vocabulary: Vocabulary, reach: Reach) -> Reach:
    """An obsolete term stands where its successor does."""
    label = vocabulary.label
    former = f"""UNWIND $ids AS id MATCH (t:{label} {{id: id}}) WITH id, t
        MATCH (t)<-[:{vocabulary.is_a}]-(old:{label}) WHERE old.obsolete = true RETURN old.id AS old, id"""
    latest = reach
    while latest:
        latest = {
            old: reach[id] for old, id in store.read(former, {"ids": sorted(latest)}).to_numpy() if old not in reach
        }
        reach = reach | latest
    return reach


def _rows(store: Store, query: str, vocabulary: Vocabulary, reach: Reach, status: Status) -> pd.DataFrame:
    """A dictionary's 1 adds nothing to a row that names the part, and is then left out."""
    every = store.ask(query, terms=sorted(reach))
    found = every[every["edge"] == vocabulary.edges[status]]
    if found.empty:
        if store.aside.read(f"MATCH (:{vocabulary.label})<--(:Gene) RETURN 1 LIMIT 1").empty:
            log.info("No gene has such a term yet. Give the associations to `lineagraph load %s`.", vocabulary.load)
        return pd.DataFrame([], columns=COLUMNS.split())
    (term, terms), (gene, _) = (pd.factorize(found[id], sort=True) for id in ("term_id", "gene_id"))
    relation, steps = np.array([(_ORDER.index(reach[id][0]), reach[id][1]) for id in terms])[term].T
    lists = {name: [each or [] for each in found[name].tolist()] for name in ("qualifiers", "evidence", "references")}

    direct, within, part, wider = range(len(_ORDER))
    vague = np.zeros(len(found), dtype=bool)
    rows = np.flatnonzero(relation != part)
    vague[rows] = [is_propagated({name: column[row] for name, column in lists.items()}) for row in rows.tolist()]
    in_parts, inside = (np.isin(gene, gene[where]) for where in (relation == part, relation != wider))
    kept = ~(vague & np.where(relation == direct, in_parts, inside))
    relation = np.where(vague & (relation == direct), within, relation)

    denials = every[every["edge"].isin([vocabulary.edges.get(NOT_OBSERVED)]) & (status != NOT_OBSERVED)]
    against = {(gene, term): own or ["no reference"] for gene, term, own in denials[[*_IDS, "references"]].to_numpy()}
    lists["against"] = [against.get(ids, []) for ids in zip(*(found[id].tolist() for id in _IDS), strict=True)]
    table = found.assign(relation=np.array(_ORDER, dtype=object)[relation])
    table = table.assign(**{name: pd.Series(column, found.index, object) for name, column in lists.items()})
    name, _ = pd.factorize(np.array(list(map(str.casefold, found["gene"].tolist())), dtype=object), sort=True)
    order = np.lexsort((term, gene, steps, name, steps * (relation == wider), relation))
    return table[COLUMNS.split()].iloc[order[kept[order]]].reset_index(drop=True)
