"""The pages that ask the graph: the editor, a form for each named query, and the schema."""

import json
import time
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

import pandas as pd

from lineagraph.explorer.addresses import with_query
from lineagraph.explorer.entities import network_of
from lineagraph.explorer.forms import field_of, values_of
from lineagraph.explorer.pages.page import Page, Part, Visit, render
from lineagraph.explorer.snapshot import Reading
from lineagraph.graphdb import census, schema
from lineagraph.graphdb.contents import Holder, usual_runs
from lineagraph.graphdb.results.runs import output_of
from lineagraph.model.cypher_text import elements
from lineagraph.model.errors import UsageError
from lineagraph.model.jobs.catalog import jobs
from lineagraph.model.wording import counted
from lineagraph.views.panels.packing import records
from lineagraph.views.panels.panel import Panel
from lineagraph.views.text import shown_in_browser
from lineagraph.workflows.curation.query import find_named_query, query
from lineagraph.workflows.report.shared import Data

MOST_ROWS = 5000


@cache
def _cookbook() -> list[dict[str, str]]:
    recipes = json.loads(files("lineagraph.explorer").joinpath("cookbook.json").read_text(encoding="utf-8"))
    return [each | {"address": with_query("/query", text=each["cypher"])} for each in recipes]


def _menus(chosen: str = "") -> dict[str, Any]:
    return {"recipes": _cookbook(), "queries": jobs("named_query"), "chosen": chosen}


def answer_part(text: str, parameters: Mapping[str, Any], *, write: bool = False) -> Part:
    def read(store: Reading) -> Data:
        start = time.perf_counter()
        found = query(store, text, parameters) if find_named_query(text) else _run_cypher(store, text, write)
        shown = found.head(MOST_ROWS)
        columns = list(map(str, shown.columns))
        rows = [
            dict(zip(columns, map(shown_in_browser, row), strict=True))
            for row in shown.itertuples(index=False, name=None)
        ]
        summary = f"{counted(len(found), 'row') if len(found) else 'No rows'} in {time.perf_counter() - start:.2f} s."
        summary = f"It ran, and is in the history. {summary}" if write else summary
        table = {"columns": columns, "rows": rows, "total": len(found), "whole": found}
        return table | {"summary": summary, "network": network_of(shown), "once": write}

    return Part(Panel("answer", "Answer", "", widget="answer"), read, asked=True)


def _run_cypher(store: Reading, text: str, write: bool) -> pd.DataFrame:
    """The results that it rests on are guessed: all those of the analyses that wrote its labels and edge types."""
    found = query(store.aside, text, write=write)
    store.record(text, {})
    holders = {Holder("node" if each.is_node else "edge", name) for each in elements(text) for name in each.names}
    runs = {str(run) for each in holders if each.name in schema.declared() for run in usual_runs(store.graph, each)}
    for analysis in {run.partition("-")[0] for run in runs}:
        store.inputs.update(output_of(analysis, result) for result in store.graph.results(analysis))
    return found


def editor_page(visit: Visit) -> Page:
    text = visit.query.get("text", "")
    parts = [answer_part(text, {})] if text.strip() else []
    return Page("Cypher", parts=parts, top=render("editor", text=text, write=visit.write, **_menus()))


def query_page(visit: Visit, name: str) -> Page:
    if (job := find_named_query(name)) is None:
        raise UsageError(f"There is no named query {name!r}.")
    fields = [field_of(each, value=visit.query.get(each.name, "")) for each in job.parameters]
    parts, problem = [], ""
    if all(field.value for field in fields if field.needed):
        try:
            parts = [answer_part(job.name, values_of(job, visit.query))]
        except UsageError as error:
            problem = str(error)
    return Page(
        job.name, "named query", parts, top=render("query", job=job, fields=fields, problem=problem, **_menus(job.name))
    )


def schema_page(_: Visit) -> Page:
    def read(store: Reading) -> Data | None:
        rows = records(census.live_schema(store))
        if not rows:
            return None
        labels = {row["name"] for row in rows if row["kind"] == "node"}
        nodes = [
            {
                "id": row["name"],
                "caption": row["name"],
                "label": _owner(row["name"]),
                "count": row["count"],
                **_about(row),
            }
            for row in rows
            if row["kind"] == "node"
        ]
        edges = [
            {
                "id": f"{start} {row['name']} {end}",
                "type": row["name"],
                "start": start,
                "end": end,
                "count": row["count"],
                **_about(row),
            }
            for row in rows
            for start, end in census.joins_in(row["joins"])
            if {start, end} <= labels
        ]
        shown = pd.DataFrame(rows)[["name", "kind", "count", "about", "properties", "added"]]
        return {
            "nodes": nodes,
            "edges": edges,
            "columns": shown.columns.tolist(),
            "rows": records(shown),
            "total": len(shown),
            "whole": shown,
        }

    about = "The labels and edge types in use. Choose a label for its edges and properties."
    return Page(
        "Schema",
        parts=[
            Part(
                Panel("schema", "Labels and edges", about, "schema", empty="The graph is empty.", command="demo"), read
            )
        ],
    )


def _owner(label: str) -> str:
    kind = schema.declared().get(label)
    return {"file": "loaded", "result": "computed", "curator": "curated"}.get(
        kind.owner if kind else "curator", "lineagraph's own"
    )


def _about(row: Mapping[str, Any]) -> Data:
    name = row["name"] if row["name"].isidentifier() else schema.quoted(row["name"])
    example = (
        f"MATCH (n:{name}) RETURN n LIMIT 25"
        if row["kind"] == "node"
        else f"MATCH (a)-[r:{name}]->(b) RETURN a, r, b LIMIT 25"
    )
    return {"about": row["about"], "properties": row["properties"], "address": with_query("/query", text=example)}
