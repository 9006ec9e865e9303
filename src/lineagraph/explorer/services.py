"""What a page's scripts ask for: suggestions, completions, a node's neighbors, and with --write, changes."""

from collections.abc import Callable
from functools import partial
from typing import Any

import orjson
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from lineagraph.explorer import entities
from lineagraph.explorer.access import Access
from lineagraph.explorer.asking import Asker
from lineagraph.explorer.forms import WRITING_JOBS, values_of
from lineagraph.explorer.pages.cypher import answer_part
from lineagraph.explorer.pages.page import Page
from lineagraph.explorer.refreshing import Refresher
from lineagraph.explorer.showing import asked_panel, section
from lineagraph.graphdb.store import Store
from lineagraph.model.errors import UsageError
from lineagraph.model.jobs.catalog import entries
from lineagraph.model.wording import messages_diverted
from lineagraph.workflows.curation.vocabulary import Vocabulary

_SUGGESTIONS, _AMONG = 10, 400
_LARGEST_BODY = 2**20
_SHOWN_NEIGHBORS = 25


class Services:
    def __init__(self, access: Access, asker: Asker) -> None:
        self._access, self._asker, self._refresher = access, asker, Refresher()

    def routes(self) -> list[Route]:
        changes: dict[str, Callable[[Request, dict[str, Any]], Any]] = {
            "refresh": self._refresh,
            "stop_refresh": self._stop_refresh,
            "cypher": self._cypher,
            **{name: partial(self._job, name) for name in WRITING_JOBS},
        }
        return [
            Route("/api/search", self._search),
            Route("/api/complete", self._complete),
            Route("/api/edges", self._edges),
            Route("/api/neighbors", self._neighbors),
            Route("/api/refresh", lambda _: _json(self._refresher.progress())),
            *(
                Route(f"/do/{name}", partial(self._change, change), methods=["POST"])
                for name, change in changes.items()
            ),
        ]

    def _search(self, request: Request) -> Response:
        names, kind = self._access.visit({}).names, request.query_params.get("kind")
        hits = names.search(request.query_params.get("q", ""), _AMONG if kind else _SUGGESTIONS)
        return _json([hit._asdict() for hit in hits if kind in (None, hit.kind)][:_SUGGESTIONS])

    def _complete(self, request: Request) -> Response:
        word, options = Vocabulary(self._access.snapshot()).complete(request.query_params.get("text", ""))
        return _json({"word": word, "options": options})

    async def _edges(self, request: Request) -> Response:
        return _json(
            await self._asker.ask(request, partial(entities.edge_counts, id=request.query_params.get("node", "")))
        )

    async def _neighbors(self, request: Request) -> Response:
        node, type, way = (request.query_params.get(name, "") for name in ("node", "type", "way"))
        return _json(
            await self._asker.ask(
                request, lambda store: entities.neighbors(store, node, type, way == "out", _SHOWN_NEIGHBORS)
            )
        )

    async def _change(self, change: Callable[[Request, dict[str, Any]], Any], request: Request) -> Any:
        """Every write comes through here."""
        if not self._access.write:
            raise HTTPException(403, "The explorer is read-only. Start it as `lineagraph explore --write`.")
        body = b""
        async for chunk in request.stream():
            if len(body := body + chunk) > _LARGEST_BODY:
                raise HTTPException(413, "This is over 1 MB. Load it as a file.")
        try:
            given = orjson.loads(body)
        except ValueError:
            given = None
        if not isinstance(given, dict):
            raise UsageError("The values must come as one JSON object.")
        return await change(request, given)

    async def _job(self, name: str, request: Request, given: dict[str, Any]) -> Response:
        job = entries()[name].job
        arguments, keywords = job.split(values_of(job, given))

        def perform(store: Store) -> list[str]:
            with messages_diverted() as messages:
                found = job.load()(store, *arguments, **keywords)
            if job.fails_on and len(problems := found[job.fails_on].dropna()):
                raise UsageError(" ".join(problems))
            return messages

        def on_its_own_connection() -> list[str]:
            with self._access.job() as store:
                return perform(store)

        return _json(await run_in_threadpool(on_its_own_connection))

    async def _cypher(self, request: Request, given: dict[str, Any]) -> Response:
        visit, part = (
            await run_in_threadpool(self._access.visit, {}),
            answer_part(str(given.get("text", "")), {}, write=True),
        )
        return HTMLResponse(
            await self._asker.ask(
                request, lambda store: section(visit, Page(""), part, asked_panel(visit, part, store))
            )
        )

    async def _refresh(self, _: Request, __: dict[str, Any]) -> Response:
        stale = await run_in_threadpool(lambda: int(self._access.snapshot().runs["stale"].sum()))
        self._refresher.start(self._access.location, stale)
        return _json([])

    async def _stop_refresh(self, _: Request, __: dict[str, Any]) -> Response:
        await run_in_threadpool(self._refresher.stop)
        return _json([])

    def close(self) -> None:
        self._refresher.stop()


def _json(value: object) -> Response:
    return Response(orjson.dumps(value), media_type="application/json")
