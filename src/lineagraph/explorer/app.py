"""The explorer's routes.

A page's address with `panel` gives that one part, and with `format` too its whole table. A parameter with a dot in
its name is a setting of one panel, which only the browser reads.
"""

import shlex
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from itertools import takewhile
from typing import Any, cast

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from lineagraph.explorer.access import Access
from lineagraph.explorer.addresses import with_query
from lineagraph.explorer.asking import Asker
from lineagraph.explorer.names import Hit
from lineagraph.explorer.pages import cell, condition, curation, cypher, embryo, gene, home, pathway, tissue, trees
from lineagraph.explorer.pages.page import Page, Part, Visit, render
from lineagraph.explorer.services import Services
from lineagraph.explorer.showing import Shower, asked_panel, assets, editor_files, problem_of, section
from lineagraph.model.errors import LineagraphError, StoreError, UsageError
from lineagraph.model.jobs.catalog import named_queries
from lineagraph.model.wording import messages_diverted
from lineagraph.views.panels.panel import Panel
from lineagraph.views.text import render as render_table

Build = Callable[..., Page]

_OF_A_NAME: dict[str, Build] = {
    "cell": cell.cell_page,
    "gene": gene.gene_page,
    "pathway": pathway.pathway_page,
    "embryo": embryo.embryo_page,
    "condition": condition.condition_page,
    "sample": trees.sample_page,
    "tissue": tissue.tissue_page,
    "results": home.result_page,
    "query": cypher.query_page,
}
_NOT_OF_THE_PAGE = ("token", "panel", "format")
_MEDIA = {"csv": "text/csv", "json": "application/json"}
_WARMED_UP = (("cell", "ABp"), ("cell", "E"), ("gene", "glp-1"), ("pathway", "Wnt"))
_DATA_SETS_WARMED_UP = 5


class Explorer:
    def __init__(self, access: Access) -> None:
        self._access, self._asker, self._shower = access, Asker(access), Shower(access.title, access.write)
        self._services, self._is_closed = Services(access, self._asker), False
        self._home: Build = partial(home.home_page, title=access.title)
        plain: dict[str, Build] = {
            "/": self._home,
            "/tree": trees.tree_page,
            "/curation": curation.curation_page,
            "/schema": cypher.schema_page,
        }
        routes = [
            *(Route(path, partial(self._page, build)) for path, build in plain.items()),
            *(Route(f"/{kind}/{{name:path}}", partial(self._page, build)) for kind, build in _OF_A_NAME.items()),
            Route("/search", self._search),
            Route("/query", self._editor),
            Route("/assets/{name}", _asset),
            Mount("/editor", StaticFiles(directory=editor_files())),
            *self._services.routes(),
        ]
        self.app = Starlette(routes=routes, exception_handlers={LineagraphError: _refused, 404: self._no_page})

    async def _page(self, build: Build, request: Request) -> Response:
        query = {
            name: value
            for name, value in request.query_params.items()
            if name not in _NOT_OF_THE_PAGE and "." not in name
        }
        names = [name or query.pop("name", "") for name in request.path_params.values()]
        key = getattr(build, "__name__", ""), *names, *sorted(query.items())
        wanted, format = map(request.query_params.get, ("panel", "format"))
        try:
            visit, page = await run_in_threadpool(self._build, build, names, query, key)
            if wanted is None:
                return HTMLResponse(await run_in_threadpool(self._shower.page, visit, page, key))
        except LineagraphError as error:
            if wanted is not None:
                raise
            return await run_in_threadpool(self._problem, error, names[0] if names else "")
        if (part := next((each for each in page.parts if each.panel.id == wanted), None)) is None:
            raise UsageError(f"This page has no panel {wanted!r}.")
        if part.asked:
            return await self._asker.ask(
                request, lambda store: _shown(visit, page, part, asked_panel(visit, part, store), format)
            )
        if format is None:
            return HTMLResponse(await run_in_threadpool(self._shower.part, visit, page, part, key))
        place = request.query_params.get(f"{wanted}.result")
        return await run_in_threadpool(lambda: _download(self._shower.panel(visit, part, key), format, place))

    def _build(self, build: Build, names: list[str], query: dict[str, str], key: Hashable) -> tuple[Visit, Page]:
        visit = self._access.visit(query)
        with messages_diverted():
            return visit, visit.graph.memory.keep((key, visit.names), partial(build, visit, *names))

    def _problem(self, error: LineagraphError, name: str) -> Response:
        hits = []
        with suppress(LineagraphError):
            hits = self._access.visit({}).names.search(name, 10)
        title, status = (
            ("The graph is out of reach", 503) if isinstance(error, StoreError) else ("Not in this graph", 404)
        )
        return HTMLResponse(
            self._shower.frame(Page(title, top=render("problem", problem=problem_of(error), hits=hits))), status
        )

    async def _no_page(self, request: Request, _: Exception) -> Response:
        error = UsageError("The explorer has no such page.")
        return await run_in_threadpool(self._problem, error, request.url.path.rpartition("/")[2])

    async def _search(self, request: Request) -> Response:
        """With `go`, a whole name leads straight to its page."""
        hit = await run_in_threadpool(self._whole_name, request.query_params.get("q", ""))
        if hit and "go" in request.query_params:
            return RedirectResponse(hit.address, 303)
        return await self._page(home.search_page, request)

    def _whole_name(self, typed: str) -> Hit | None:
        """One that a write has just brought is waited for."""
        index, state = self._access.names, self._access.snapshot().state
        hits = (hit for names in (index.usable, index.current) for hit in names(state).search(typed, 1))
        return next((hit for hit in hits if hit.is_exact), None)

    async def _editor(self, request: Request) -> Response:
        """A named query, typed as in the shell, leads to its form."""
        with suppress(ValueError):
            name, *arguments = shlex.split(request.query_params.get("text", "").strip().removesuffix(";"))
            if (name := name.replace("-", "_")) in named_queries():
                values = dict(word.partition("=")[::2] for word in arguments if word not in ("-p", "--param"))
                return RedirectResponse(with_query(f"/query/{name}", **values), 303)
        return await self._page(cypher.editor_page, request)

    def open_home(self) -> None:
        self._prepare(self._home)

    def warm_up(self) -> None:
        """Read what most pages share, such as each data set's controls, so that first visits are as quick as later."""
        embryos = self._access.snapshot().ask("embryos", dataset=None).drop_duplicates("dataset")["embryo"]
        for kind, name in (*_WARMED_UP, *(("embryo", id) for id in embryos[:_DATA_SETS_WARMED_UP])):
            if not self._is_closed:
                self._prepare(_OF_A_NAME[kind], name)

    def _prepare(self, build: Build, *names: str) -> None:
        with suppress(LineagraphError):
            key = getattr(build, "__name__", ""), *names
            visit, page = self._build(build, list(names), {}, key)
            for part in takewhile(lambda _: not self._is_closed, page.parts):
                self._shower.part(visit, page, part, key)
            self._shower.page(visit, page, key)

    def close(self) -> None:
        self._is_closed = True
        self._asker.close()
        self._services.close()
        self._shower.close()


def _shown(visit: Visit, page: Page, part: Part, panel: Panel, format: str | None) -> Response:
    return _download(panel, format, None) if format else HTMLResponse(section(visit, page, part, panel))


def _download(panel: Panel, format: str, place: str | None) -> Response:
    views = [view for at, view in enumerate(panel.views) if str(at) == (place or "0") and "whole" in view.data]
    if not views or format not in _MEDIA:
        raise UsageError(f"The panel {panel.id} has no table to give as {format!r}.")
    text = render_table(views[0].data["whole"], cast(Any, format))
    return Response(
        text, headers={"Content-Disposition": f'attachment; filename="{panel.id}.{format}"'}, media_type=_MEDIA[format]
    )


def _asset(request: Request) -> Response:
    if (found := assets().get(request.path_params["name"])) is None:
        raise HTTPException(404)
    return Response(found[0], headers={"Cache-Control": "private, max-age=31536000, immutable"}, media_type=found[1])


def _refused(_: Request, error: Exception) -> Response:
    return PlainTextResponse(problem_of(error), 503 if isinstance(error, StoreError) else 400)
