"""Pages and their parts as HTML. A part is read once for each state of the graph."""

import hashlib
import traceback
from collections.abc import Hashable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path

from markupsafe import Markup

from lineagraph.explorer.linking import SCOPE_OF_COLUMN, Linker
from lineagraph.explorer.pages.page import Page, Part, Visit, render
from lineagraph.explorer.snapshot import Reading, Snapshot
from lineagraph.graphdb.store import Store
from lineagraph.model.errors import LineagraphError, QueryTimeout, ReadOnlyError
from lineagraph.model.wording import log
from lineagraph.views.panels.packing import records
from lineagraph.views.panels.panel import Panel, pack_shared, script, style
from lineagraph.workflows.report.shared import embryo_labels, tissue_maps

_SCRIPTS = ("host", "comparison", "network", "answer", "schema", "suggestions", "forms", "editor", "refresh", "main")
_PARTS_IN_SIGHT, _SECONDS_FOR_PARTS = 3, 0.1
_READERS = 3
_NOTHING_SHARED: dict[str, object] = {"cells": [], "embryos": [], "expression": [], "scopes": SCOPE_OF_COLUMN}


@cache
def assets() -> dict[str, tuple[str, str]]:
    """The text and the media type of each, by a name that changes with the text."""
    own = {
        "js": (script(__package__, _SCRIPTS), "text/javascript"),
        "css": (style(__package__, "explorer.css"), "text/css"),
    }
    return {f"{hashlib.sha256(each[0].encode()).hexdigest()[:12]}.{suffix}": each for suffix, each in own.items()}


def editor_files() -> Path:
    """CodeMirror, as NiceGUI ships it. NiceGUI itself is never imported."""
    spec = find_spec("nicegui")
    return Path(str(spec and spec.origin)).parent / "elements" / "codemirror" / "dist"


def _shared(graph: Snapshot) -> str:
    store = Reading(graph, graph)
    cells = records(graph.ask("canonical_cells"))
    return pack_shared(
        _NOTHING_SHARED | {"cells": cells, "embryos": embryo_labels(store), "tissues": tissue_maps(store)}
    )


class Shower:
    def __init__(self, title: str, write: bool) -> None:
        self._title, self._write = title, write
        self._readers = ThreadPoolExecutor(_READERS, "lineagraph-page")

    def page(self, visit: Visit, page: Page, key: Hashable) -> Markup:
        """With its lead, and the parts that are ready. The browser asks for the others, those in sight first."""
        parts = [part for part in page.parts if not part.asked]
        first = [self._readers.submit(self.part, visit, page, part, key) for part in parts[:_PARTS_IN_SIGHT]]
        for part in (part for part in parts if part.panel.id == "known"):
            self.part(visit, page, part, key)
        wait(first, _SECONDS_FOR_PARTS)
        for future in first:
            future.cancel()  # one that waits for a reader, so that slow parts hold up no other page
        done = {
            part.panel.id: self.part(visit, page, part, key)
            for part in parts
            if visit.graph.memory.has((key, part.panel.id, visit.names))
        }
        shared = visit.graph.memory.keep("shared", partial(_shared, visit.graph))
        stale, simulated = int(visit.graph.runs["stale"].sum()), visit.graph.ask("graph_sizes")["simulated"].any()
        return self.frame(page, shared=shared, done=done, stale=stale, simulated=simulated)

    def frame(self, page: Page, **values: object) -> Markup:
        plain = {"shared": pack_shared(_NOTHING_SHARED), "done": {}, "stale": 0, "simulated": False}
        return render("page", page=page, graph=self._title, write=self._write, assets=list(assets()), **plain | values)

    def panel(self, visit: Visit, part: Part, key: Hashable) -> Panel:
        return visit.graph.memory.keep((key, part.panel.id), lambda: part.fill(Reading(visit.graph, visit.graph)))

    def part(self, visit: Visit, page: Page, part: Part, key: Hashable) -> Markup:
        """One part's failure must not take its page with it."""
        try:
            return visit.graph.memory.keep(
                (key, part.panel.id, visit.names), lambda: section(visit, page, part, self.panel(visit, part, key))
            )
        except Exception as error:
            if not isinstance(error, LineagraphError):
                log.error("The part %s of %s failed.\n%s", part.panel.id, page.title, traceback.format_exc())
            return render("failed", panel=part.panel, problem=problem_of(error))

    def close(self) -> None:
        self._readers.shutdown(wait=False, cancel_futures=True)


def asked_panel(visit: Visit, part: Part, store: Store) -> Panel:
    return part.fill(Reading(store, visit.graph))


def section(visit: Visit, page: Page, part: Part, panel: Panel) -> Markup:
    if part.optional and not panel.views:
        return Markup()
    linker = Linker(visit.names, page.species, page.tree)
    views = [replace(view, data={**view.data, "links": linker.of_panel(view.data)}) for view in panel.views]
    return render("part", panel=replace(panel, views=views))


def problem_of(error: Exception) -> str:
    if isinstance(error, ReadOnlyError):
        return (
            "This could change the graph or read a file. With `lineagraph explore --write`, tick the box to allow it."
        )
    if isinstance(error, QueryTimeout):
        return "The query was stopped."
    return (
        str(getattr(error, "problem", error)) if isinstance(error, LineagraphError) else f"lineagraph failed: {error!r}"
    )
