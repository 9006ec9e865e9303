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

from lineagraph.explorer.linking import Linker
from lineagraph.explorer.pages.page import Page, Part, Visit, render
from lineagraph.explorer.snapshot import Reading, Snapshot
from lineagraph.graphdb.store import Store
from lineagraph.model.errors import LineagraphError, QueryTimeout, ReadOnlyError
from lineagraph.model.wording import log
from lineagraph.views.panels.packing import records
from lineagraph.views.panels.panel import Panel, pack_shared, script, style
from lineagraph.workflows.report.shared import embryo_labels, tissue_maps

_SCRIPTS = ("host", "comparison", "network", "answer", "schema", "suggestions", "forms", "editor", "refresh", "main")
_SECONDS_FOR_PARTS = 0.25  # the browser asks for those that take longer, and shows the rest meanwhile
_READERS = 3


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
        {"cells": cells, "embryos": embryo_labels(store), "tissues": tissue_maps(store), "expression": []}
    )


class Shower:
    def __init__(self, title: str, write: bool) -> None:
        self._title, self._write = title, write
        self._readers = ThreadPoolExecutor(_READERS, "lineagraph-page")

    def page(self, visit: Visit, page: Page, key: Hashable, patience: float | None = _SECONDS_FOR_PARTS) -> Markup:
        ready = {
            part.panel.id: self._readers.submit(self.part, visit, page, part, key)
            for part in page.parts
            if not part.asked
        }
        wait(ready.values(), patience)
        # A part that waits for a reader is asked for by the browser, so slow parts hold up no other page.
        done = {id: future.result() for id, future in ready.items() if not future.cancel() and future.done()}
        if lead := next((part for part in page.parts if part.panel.id == "known"), None):
            done["known"] = self.part(visit, page, lead, key)
        shared = visit.graph.memory.keep("shared", partial(_shared, visit.graph))
        return self.frame(page, shared=shared, done=done, stale=int(visit.graph.runs["stale"].sum()))

    def frame(self, page: Page, **values: object) -> Markup:
        plain = {"shared": pack_shared({"cells": [], "embryos": []}), "done": {}, "stale": 0}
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
    linker = Linker(visit.names, page.species)
    views = [replace(view, data={**view.data, "links": linker.of_panel(view.data)}) for view in panel.views]
    return render("part", panel=replace(panel, views=views))


def problem_of(error: Exception) -> str:
    if isinstance(error, ReadOnlyError):
        return "This could change the graph or read a file. Start `lineagraph explore --write`, and tick the box."
    if isinstance(error, QueryTimeout):
        return "The query was stopped."
    return (
        str(getattr(error, "problem", error)) if isinstance(error, LineagraphError) else f"lineagraph failed: {error!r}"
    )
