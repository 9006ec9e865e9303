"""A gene's page."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

import pandas as pd
from markupsafe import Markup

from lineagraph.explorer.addresses import joined, link, link_to, links
from lineagraph.explorer.pages import curation
from lineagraph.explorer.pages.figures import embryo_part, embryo_rows, tree_part, where_of
from lineagraph.explorer.pages.page import Page, Part, Visit
from lineagraph.explorer.pages.sentences import (
    Sentence,
    lead,
    of_claims,
    of_expression,
    of_notes,
    of_topic,
    of_transformations,
    say,
    with_links,
)
from lineagraph.explorer.pages.tables import ANNOTATED, FACTS_A_TOPIC, INFERRED, answer, known, table_part
from lineagraph.explorer.pages.trees import marked_clades_part
from lineagraph.explorer.snapshot import Reading, Row
from lineagraph.graphdb.claims import read_naming
from lineagraph.model.annotation import EXPRESSED_FROM
from lineagraph.model.species import WORM
from lineagraph.queries.knowledge.gene_lookup import find_gene
from lineagraph.queries.results import find_result
from lineagraph.views.panels.packing import records
from lineagraph.workflows.report.shared import Data

_NODE = "// The gene\nMATCH (g:Gene {id: $id}) RETURN coalesce(g.name, g.id) AS name, g.species AS species"


def gene_page(visit: Visit, name: str) -> Page:
    id = find_gene(visit.graph, name)
    (node,) = records(visit.graph.read(_NODE, {"id": id}))
    gene, species = node["name"], None if node["species"] == WORM.name else node["species"]
    about = partial(known, "about_gene", gene=id)
    roles = table_part("gene.roles", about("pathway, ligand, receptor, process, function, component"))
    own = _of_other_species(id, roles) if species else _of_worm(visit, id, gene, roles)
    parts = [
        lead(partial(_tell, visit, id, gene, species), None if species else "narrower"),
        *own,
        table_part("gene.names", about("name")),
        table_part("gene.orthologs", about("ortholog")),
        table_part("gene.partners", about("target, regulator, interaction")),
        *curation.forms_part(visit, [curation.note_form(gene, gene=id), *curation.claim_forms("gene", gene, id)]),
        curation.claims_part(visit, lambda store: read_naming(store, "Gene", [id])),
        curation.notes_part(visit, curation.notes_on(["Gene"], "id", [id])),
        table_part("curation.history", answer("history", subject=id, limit=curation.LATEST_ENTRIES)),
    ]
    return Page(gene, "gene", parts, " · ".join(filter(None, [id != gene and id, node["species"]])), species=species)


def _of_worm(visit: Visit, id: str, gene: str, roles: Part) -> list[Part]:
    about = partial(known, "about_gene", gene=id)

    def where(store: Reading) -> Data:
        reporters = find_result(store, "expression")
        levels = store.ask(
            "pathway_expression", genes=[id], dataset=None, min_level=EXPRESSED_FROM, reporters=reporters
        )
        acts = [(fact["item"], fact["detail"]) for fact in _facts(store, id, "induction", "transformation")]
        return where_of(levels, gene, "mean_level", acts)

    return [
        embryo_part(visit, "Where it is expressed, and where it acts.", where),
        tree_part(visit, "Where it is expressed, and where it acts.", where),
        table_part("gene.expression", about("expression, reporter, anatomy")),
        table_part("gene.acts", about("induction")),
        roles,
        table_part("gene.knock-downs", about("knock-down, transformation, phenotype")),
        table_part("gene.defects", partial(defects_without, genes=[gene])),
        table_part("gene.embryos", partial(_embryos, gene=gene)),
    ]


def _of_other_species(id: str, roles: Part) -> list[Part]:
    columns = "worm_gene cell place kind detail value basis source"
    return [
        table_part("gene.cells", answer("ortholog_cells", gene=id, columns=columns)),
        marked_clades_part(gene=id),
        roles,
    ]


def _facts(store: Reading, id: str, *topics: str) -> list[Row]:
    return [fact for topic in topics for fact in store.rows("about_gene", gene=id, topic=topic, limit=FACTS_A_TOPIC)]


def _embryos(store: Reading, gene: str) -> pd.DataFrame:
    ids = {embryo for embryo, genes in store.ask("embryo_gene_names").to_numpy() if gene in genes}
    columns = ["embryo", "dataset", "condition", "perturbed_gene", "reporter", "cells"]
    return pd.DataFrame([row for id, row in store.once(embryo_rows).items() if id in ids], columns=columns)


def defects_without(store: Reading, genes: Sequence[str]) -> pd.DataFrame | None:
    """The changed cells of the conditions that perturb one of these genes."""
    lacking = store.ask("perturbing_conditions", genes=list(genes))
    if lacking.empty:
        return None
    return lacking.merge(store.of_all("cell_defects", "defects", "reference")).sort_values("q", kind="stable")


def _tell(visit: Visit, id: str, gene: str, species: str | None, store: Reading) -> Iterator[Sentence]:
    topics = "note pathway ligand receptor ortholog induction expression reporter"
    facts = _facts(store, id, *topics.split(), "knock-down", "transformation", "phenotype")
    yield say(ANNOTATED, "{} is a gene of <i>{}</i>.", gene, species or WORM.name)
    pathways = of_topic(facts, "pathway")
    if roles := [fact for fact in pathways if ", as a " in (fact["detail"] or "")]:
        parts = (
            Markup("a {} of {}").format(fact["detail"].rpartition(" ")[2], link("pathway", fact["item"]))
            for fact in roles
        )
        yield say(ANNOTATED, "It is {}.", joined(parts))
    elif pathways:
        yield say(
            pathways[0]["basis"],
            "It is in {}.",
            joined((with_links(visit, fact["item"], species) for fact in pathways), 2),
        )
    for topic, template in (
        ("ligand", "Its ligands: {}."),
        ("receptor", "Its receptors: {}."),
        ("ortholog", "Its orthologs: {}."),
    ):
        if own := of_topic(facts, topic):
            yield say(own[0]["basis"], template, links("gene", [fact["item"] for fact in own], 4))
    yield from islice(of_expression(store, facts, "cell"), 2)
    if acts := of_topic(facts, "induction"):
        parts = (
            Markup("{} ({})").format(link("cell", fact["item"]), fact["detail"].partition(":")[0]) for fact in acts
        )
        yield say(acts[0]["basis"], "It may take part in an induction in {}.", joined(parts, 4))
    for fact in of_topic(facts, "knock-down")[:2]:
        yield say(
            fact["basis"],
            "{}: {} ({}).",
            link("condition", fact["item"]),
            with_links(visit, fact["detail"]),
            ", ".join(fact["evidence"]),
        )
    yield from of_transformations(visit, facts)
    if seen := [fact["item"] for fact in of_topic(facts, "phenotype") if not fact["item"].startswith("not ")]:
        yield say(ANNOTATED, "Its phenotypes: {}.", links("phenotype", seen, 3))
    if species and (clades := records(store.ask("marked_clades", gene=id, pathways=[]))):
        yield say(
            INFERRED,
            "It marks {} of the cell-type trees.",
            link_to("#marked", f"{len(clades)} clade{'s' * (len(clades) > 1)}"),
        )
    yield from of_claims(visit, store, read_naming(store, "Gene", [id]))
    yield from of_notes(visit, facts)
