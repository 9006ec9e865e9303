"""The first page, the search's page, and a page for each panel of the report."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

import pandas as pd
from markupsafe import Markup

from lineagraph.explorer.addresses import joined, link, link_to, links
from lineagraph.explorer.pages.figures import embryo_part, embryo_rows
from lineagraph.explorer.pages.page import Page, Part, Visit, render
from lineagraph.explorer.pages.sentences import Sentence, lead, say
from lineagraph.explorer.pages.tables import INFERRED, MEASURED, table_part
from lineagraph.explorer.snapshot import Reading
from lineagraph.loaders.genes.panel import read_panel
from lineagraph.model.errors import unknown
from lineagraph.model.wording import counted
from lineagraph.views.panels.packing import records
from lineagraph.views.panels.panel import Panel
from lineagraph.workflows.report.contents import sections
from lineagraph.workflows.report.shared import Reader

MOST_HITS = 100
_FOUNDERS = ("AB", "ABa", "ABp", "EMS", "MS", "E", "P2", "C", "D", "P4")
# These panels of the report have a page with more to it.
_ELSEWHERE = {
    "lineage": "/cell/P0",
    "cell-types": "/tree",
    "notes": "/curation#notes",
    "claims": "/curation#claims",
    "runs": "/curation",
}

_sections = cache(sections)


def home_page(visit: Visit, title: str) -> Page:
    def conditions(store: Reading) -> pd.DataFrame:
        sizes = Counter((row["condition"], row["dataset"]) for row in store.once(embryo_rows).values())
        judged = {
            (row["condition"], row["dataset"]): row
            for row in store.rows("gene_defects", "defects")[::-1]
            if not row["control"]
        }
        rows = [
            judged.get(key, {}) | {"condition": key[0], "dataset": key[1], "embryos": count}
            for key, count in sizes.items()
        ]
        found = pd.DataFrame(rows, columns=["condition", "dataset", "embryos", "q", "phenotypes", "focus"])
        return found.sort_values("q", kind="stable")

    runs = visit.graph.runs
    stale = set(runs.loc[runs["stale"].astype(bool), "analysis"])
    listed = {
        heading: [
            (
                panel,
                _ELSEWHERE.get(panel.id, f"/results/{panel.id}"),
                panel.analysis in stale,
                panel.analysis not in (None, *runs["analysis"]),
            )
            for _, panel in own
            if panel.id != "lineage" or visit.names.called("P0")
        ]
        for heading, own in _sections().items()
    }
    parts = [
        lead(partial(_tell, visit), "narrower"),
        embryo_part(visit, "Click a nucleus for its page.", lambda _: {}),
        table_part("home.conditions", conditions),
        Part(
            Panel("results", "Results", "Each for the whole graph.", widget="text", size="half"),
            lambda _: render("results", sections=listed),
        ),
    ]
    return Page(title, "graph", parts)


def _tell(visit: Visit, store: Reading) -> Iterator[Sentence]:
    (sizes,) = records(store.ask("graph_sizes"))
    held = [
        counted(count, noun.replace("_", " ")[:-1]) for noun, count in sizes.items() if count and noun != "simulated"
    ]
    if not held:
        yield say(
            MEASURED, "The graph is empty. Run <code>lineagraph atlas</code> or <code>lineagraph load embryos</code>."
        )
        return
    yield say(MEASURED, "The graph holds {}.", joined(held, len(held)))
    found = [row for row in store.rows("inductions", "inductions") if row["q"] is not None and row["sender"]]
    signals = [
        Markup("{} to {} by {}").format(
            link("cell", row["sender"]), link("cell", row["cell"]), link("pathway", row["pathway"])
        )
        for row in sorted(found, key=lambda row: row["q"])
    ]
    if signals:
        yield say(INFERRED, "The likeliest inductions are from {}.", joined(signals, 4))
    changes = [
        Markup("{} takes the timing of {} under {}").format(
            link("cell", row["origin"]),
            link("cell", row["destination"]),
            link("condition", row["condition"], dataset=row["dataset"]),
        )
        for row in store.rows("transformations", "transformations")
        if row["established"]
    ]
    if changes:
        yield say(INFERRED, "{}.", joined(changes, 2))
    if stale := int(store.graph.runs["stale"].sum()):
        yield say(
            "stale",
            "{} out of date.",
            link_to("/curation", counted(stale, "result") + (" are" if stale > 1 else " is")),
        )
    cells = [cell for cell in _FOUNDERS if visit.names.called(cell)]
    yield say(
        "",
        "Search for any name above, or start at {}.",
        links("cell", cells, len(cells)) if cells else link_to("/schema", "the schema"),
    )
    if samples := [row["cell_type"] for row in store.rows("peak_sets")]:
        yield say("", "Its samples are {}.", links("sample", samples, 4))
    if sizes["genes"]:
        yield say("", "The signaling pathways are {}.", links("pathway", read_panel(), 30))


def result_page(visit: Visit, id: str) -> Page:
    panels: dict[str, tuple[Reader, Panel]] = {each[1].id: each for own in _sections().values() for each in own}
    if id not in panels or id in _ELSEWHERE:
        raise unknown("result", id, panels.keys() - _ELSEWHERE.keys())
    read, panel = panels[id]
    if id == "embryo":
        part = embryo_part(visit, panel.about, lambda _: {}, None)
    elif panel.analysis:
        part = Part(replace(panel, basis=INFERRED), read)
    else:
        part = Part(panel, lambda store: read(store, "loaded"))
    return Page(panel.title, "result", [part])


def search_page(visit: Visit) -> Page:
    typed = visit.query.get("q", "")
    return Page(
        typed or "Search", "search", top=render("hits", hits=visit.names.search(typed, MOST_HITS), most=MOST_HITS)
    )
