"""Parts that are tables: a named query's answer, or some topics of what is known."""

import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from lineagraph.explorer.pages.page import Part
from lineagraph.explorer.snapshot import Reading
from lineagraph.queries.knowledge import facts
from lineagraph.views.panels.packing import table
from lineagraph.views.panels.panel import Panel
from lineagraph.workflows.report.shared import Data

MEASURED, INFERRED, ANNOTATED, CURATED = "measured", "inferred", "annotated", "curated"
BASES = {
    facts.MEASURED: MEASURED,
    facts.RESULT: INFERRED,
    facts.STALE: "stale",
    facts.ANNOTATION: ANNOTATED,
    facts.CLAIM: CURATED,
    facts.NOTE: CURATED,
}
FACTS_A_TOPIC = 100
_ROWS_A_PAGE = 8
_DECLARED = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

Pull = Callable[[Reading], pd.DataFrame]


def table_part(name: str, pull: Callable[[Reading], pd.DataFrame | None]) -> Part:
    """`name` is the section and the line of tables.toml, with a dot between them."""
    section, id = name.split(".")
    line = dict(_DECLARED[section][id])
    optional, panel = line.pop("optional", False), Panel(id, **line)

    def read(store: Reading) -> Data | None:
        found = pull(store)
        if found is None or (found.empty and (optional or panel.command)):
            return None
        if "result" in found and found["result"].nunique() < 2:
            found = found.drop(columns="result")
        if "basis" in found:
            found = found.assign(basis=found["basis"].map(BASES))
        return table(found) | {"nothing": line.get("empty"), "page_size": _ROWS_A_PAGE}

    return Part(panel, read, optional)


def answer(
    query: str, *analyses: str, columns: str = "", where: dict[str, Any] | None = None, **parameters: Any
) -> Pull:
    """A named query's rows that have the values of `where`. With `analyses`, they are those of all their results."""

    def pull(store: Reading) -> pd.DataFrame:
        found = store.of_all(query, *analyses, **parameters) if analyses else store.table(query, **parameters)
        for column, value in (where or {}).items():
            found = found[found[column].isin(value if isinstance(value, list) else [value])]
        return found[[name for name in (*columns.split(), "result") if name in found]] if columns else found

    return pull


def known(query: str, topics: str, **subject: str) -> Pull:
    """Some topics of `about_cell` or `about_gene`, with commas between them."""

    def pull(store: Reading) -> pd.DataFrame:
        tables = [store.table(query, topic=topic, limit=FACTS_A_TOPIC, **subject) for topic in topics.split(", ")]
        found = pd.concat([each.astype(object) for each in tables], ignore_index=True)
        shown = found.groupby(["topic", "source"], dropna=False)["item"].transform("size")
        is_cut = (found["total"] > FACTS_A_TOPIC) & (found["total"] > shown)
        found = found.assign(of=found["total"].where(is_cut, None))
        columns = ["item", "topic", "value", "basis", "detail", "source", "evidence", "references", "of"]
        return found[[name for name in columns if name != "topic" or ", " in topics]].rename(columns={"of": "in_all"})

    return pull
