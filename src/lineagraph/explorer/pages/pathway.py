"""A pathway's page: a position of the panel, or a loaded gene set."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import pandas as pd
from markupsafe import Markup

from lineagraph.explorer.addresses import joined, link, links
from lineagraph.explorer.pages import curation
from lineagraph.explorer.pages.figures import embryo_part, tree_part, where_of
from lineagraph.explorer.pages.gene import defects_without
from lineagraph.explorer.pages.page import Page, Part, Visit
from lineagraph.explorer.pages.sentences import (
    Sentence,
    lead,
    of_claims,
    of_measured_cells,
    of_responses,
    say,
    with_links,
)
from lineagraph.explorer.pages.tables import ANNOTATED, INFERRED, MEASURED, answer, table_part
from lineagraph.explorer.pages.trees import marked_clades_part
from lineagraph.explorer.snapshot import Reading, Row
from lineagraph.graphdb.claims import read_claims
from lineagraph.loaders.genes.panel import read_panel
from lineagraph.model.annotation import ROLES
from lineagraph.model.claims import IN_PATHWAY, PANEL_PREFIX, Claim
from lineagraph.model.errors import unknown
from lineagraph.model.species import WORM
from lineagraph.model.wording import counted
from lineagraph.queries.genes.pathways import find_pathways, pathway_names
from lineagraph.views.panels.packing import records
from lineagraph.workflows.report.shared import Data


@dataclass(frozen=True)
class _Pathway:
    """`key` is what the queries take, and `ids` are its nodes."""

    name: str
    key: str
    ids: list[str]
    is_position: bool
    species: str | None
    note: str

    def members(self, store: Reading) -> pd.DataFrame:
        found = store.table("pathway_members", pathway=self.key, species=self.species)
        found = found.drop_duplicates(["gene", "role"])
        found = found[found["role"].notna() | ~found["gene"].duplicated()]
        return found[["name", "role", "pathway", "curated"]].rename(columns={"name": "gene", "pathway": "listed_in"})

    def inductions(self, store: Reading) -> list[Row]:
        rows = store.rows("inductions", "inductions") if self.is_position else []
        return [row for row in rows if row["pathway"] == self.name and row["q"] is not None]

    def claims(self, store: Reading) -> list[Claim]:
        every = read_claims(store, IN_PATHWAY)
        return [
            each
            for each in every
            if (each.object.name == self.name if each.object.is_position else each.object.key in self.ids)
        ]


def _find(visit: Visit, name: str) -> _Pathway:
    nodes = records(visit.graph.ask("pathway_nodes", ids=find_pathways(visit.graph, name, None)["id"].tolist()))
    shipped = {its: position for its, position in read_panel().items() if its.casefold() == name.strip().casefold()}
    stored = [node for node in nodes if node["run"]]
    if stored or shipped:
        own = stored[0]["name"] if stored else next(iter(shipped))
        note = stored[0]["note"] if stored else " ".join(shipped[own].get("note", ()))
        return _Pathway(own, own, [node["id"] for node in stored], True, None, note or "")
    if not nodes:
        raise unknown("pathway", name, [*pathway_names(visit.graph, None), *read_panel()])
    species = None if nodes[0]["species"] == WORM.name else nodes[0]["species"]
    return _Pathway(nodes[0]["name"], name, [node["id"] for node in nodes], False, species, "")


def pathway_page(visit: Visit, name: str) -> Page:
    pathway = _find(visit, name)
    key = pathway.ids[0] if len(pathway.ids) == 1 and not pathway.is_position else pathway.key
    noted = PANEL_PREFIX + key if pathway.is_position else key
    members = table_part("pathway.genes", pathway.members)
    own = [members, marked_clades_part(pathways=pathway.ids)] if pathway.species else _of_worm(visit, pathway, members)
    parts = [
        lead(partial(_tell, visit, pathway), None if pathway.species else "narrower"),
        *own,
        *curation.forms_part(
            visit,
            [curation.note_form(pathway.name, pathway=noted), *curation.claim_forms("pathway", pathway.name, key)],
        ),
        curation.claims_part(visit, pathway.claims),
        curation.notes_part(visit, curation.notes_on(["Pathway", "PanelPathway"], "id", [key, noted, *pathway.ids])),
        curation.history_part(pathway.name, *pathway.ids),
    ]
    subtitle = (
        "A signaling pathway of the panel"
        if pathway.is_position
        else " · ".join([*pathway.ids, pathway.species or WORM.name])
    )
    return Page(pathway.name, "pathway", parts, subtitle, species=pathway.species)


def _of_worm(visit: Visit, pathway: _Pathway, members: Part) -> list[Part]:
    def where(store: Reading) -> Data:
        expressed = pd.DataFrame(
            store.rows("pathway_expression", pathway=pathway.key), columns=["dataset", "cell", "expressed"]
        )
        found = pathway.inductions(store)
        acts = [(row["cell"], f"Responds to {pathway.name}, unlike {row['sister']}") for row in found]
        acts += [(row["sender"], f"The likeliest sender to {row['cell']}") for row in found]
        acts += [
            (row["origin"], f"Takes the timing of {row['destination']} without {row['gene']}")
            for row in _transformations(store, pathway)
        ]
        return where_of(expressed, pathway.name, "expressed", acts, "genes on")

    def defects(store: Reading) -> pd.DataFrame | None:
        return defects_without(store, pathway.members(store)["gene"].dropna().tolist())

    columns = "cell sister sender effect q targets receptors located dataset curated"
    inductions = table_part(
        "pathway.inductions", answer("inductions", "inductions", columns=columns, where={"pathway": pathway.name})
    )
    hubs = table_part("pathway.hubs", answer("pathway_hubs", pathway=pathway.name))
    return [
        embryo_part(visit, "Where its genes are on, and where it acts.", where),
        tree_part(visit, "Where its genes are on, and where it acts.", where),
        *[inductions] * pathway.is_position,
        members,
        table_part(
            "pathway.expression",
            answer("pathway_expression", pathway=pathway.key, columns="cell expressed dataset genes curated"),
        ),
        table_part("pathway.knock-downs", answer("pathway_timing", "transformations", pathway=pathway.key)),
        table_part("pathway.defects", defects),
        *[hubs] * pathway.is_position,
    ]


def _transformations(store: Reading, pathway: _Pathway) -> list[Row]:
    """Those that the replicates of its knock-downs establish."""
    genes = [row["name"] for row in store.rows("pathway_members", pathway=pathway.key, species=None) if row["name"]]
    lacking = set(map(tuple, store.ask("perturbing_conditions", genes=sorted(set(genes))).to_numpy()))
    rows = store.rows("transformations", "transformations") if lacking else []
    return [row for row in rows if row["established"] and (row["condition"], row["dataset"]) in lacking]


def _tell(visit: Visit, pathway: _Pathway, store: Reading) -> Iterator[Sentence]:
    members = store.rows("pathway_members", pathway=pathway.key, species=pathway.species)
    genes = list(dict.fromkeys(row["name"] for row in members if row["name"]))
    roles = [
        Markup(" Its {}s: {}.").format(role, links("gene", own, 4))
        for role in ROLES
        if (own := [row["name"] for row in members if row["role"] == role and row["name"]])
    ]
    some = Markup(" Among them are {}.").format(links("gene", genes[:4])) if genes else ""
    yield say(
        ANNOTATED,
        "{} has {} in the graph.{}",
        pathway.name,
        counted(len(genes), "gene") if genes else "no gene",
        Markup().join(roles) or some,
    )
    if pathway.note:
        yield say(ANNOTATED, "{}", with_links(visit, pathway.note))
    if pathway.species:
        if clades := records(store.ask("marked_clades", gene=None, pathways=pathway.ids)):
            yield say(INFERRED, "It stands out in {} of the cell-type trees.", counted(len(clades), "clade"))
    else:
        yield from of_responses(pathway.inductions(store), "A response to it begins")
        expressed = [row for row in store.rows("pathway_expression", pathway=pathway.key) if row["expressed"]]
        tables = set(store.ask("expression_sets", dataset=None)["dataset"])
        counts = Counter(row["dataset"] for row in expressed)
        if dataset := max(counts, key=lambda name: (name in tables, counts[name]), default=None):
            most = [row["cell"] for row in expressed if row["dataset"] == dataset][:3]
            yield say(
                MEASURED if dataset in tables else INFERRED,
                "In {} some of its genes are on in {}, and the most in {}.",
                dataset,
                of_measured_cells(store, dataset, counts[dataset]),
                links("cell", most),
            )
        changes = [
            Markup("{} takes the timing of {} under {}").format(
                link("cell", row["origin"]),
                link("cell", row["destination"]),
                link("condition", row["condition"], dataset=row["dataset"]),
            )
            for row in _transformations(store, pathway)
        ]
        if changes:
            yield say(INFERRED, "{}.", joined(changes, 3))
    yield from of_claims(visit, store, pathway.claims(store))
