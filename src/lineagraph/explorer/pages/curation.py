"""What curators have said of a page's subject, its history, and the forms that add to both."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from lineagraph.explorer.forms import Form, form_of
from lineagraph.explorer.pages.page import Page, Part, Visit, render
from lineagraph.explorer.pages.tables import CURATED, answer, table_part
from lineagraph.explorer.snapshot import Reading
from lineagraph.graphdb.claims import read_claims
from lineagraph.graphdb.history import searchable
from lineagraph.model.annotation import ROLES
from lineagraph.model.authors import current_author
from lineagraph.model.claims import RELATIONS, Claim, opponents
from lineagraph.queries.curation.claim_support import support_of
from lineagraph.queries.curation.claims import claim_table
from lineagraph.views.panels.packing import records, table
from lineagraph.views.panels.panel import Panel
from lineagraph.workflows.report.shared import Data

LATEST_ENTRIES = 500
_UNDO = {"job": "undo_note", "text": "Undo", "question": "Delete note # and reverse its correction?"}
_RETRACT = {"job": "retract_claim", "text": "Retract", "question": "Why is claim # retracted?", "answer": "reason"}


def _listing(visit: Visit, panel: Panel, pull: Callable[[Reading], pd.DataFrame], undo: Mapping[str, str]) -> Part:
    def read(store: Reading) -> Data:
        return table(pull(store).iloc[::-1]) | {"nothing": panel.empty, "undo": undo if visit.write else None}

    return Part(panel, read)


def _none(visit: Visit, command: str) -> str:
    return "There are none." + f" Make one with `lineagraph {command}`, or here with `--write`." * (not visit.write)


def notes_part(visit: Visit, pull: Callable[[Reading], pd.DataFrame]) -> Part:
    empty = _none(visit, "note add")
    panel = Panel("notes", "Notes", "Remarks and corrections.", "curated", empty=empty, basis=CURATED)
    return _listing(visit, panel, pull, _UNDO)


def notes_on(labels: Collection[str], key: str, values: Collection[str]) -> Callable[[Reading], pd.DataFrame]:
    """Those about a node with one of these labels, whose `key`, id or name, is among `values`."""

    def pull(store: Reading) -> pd.DataFrame:
        subjects = records(store.ask("note_subjects"))
        ids = [row["note"] for row in subjects if row[key] in values and not set(labels).isdisjoint(row["labels"])]
        return answer("notes", where={"id": ids})(store)

    return pull


def claims_part(visit: Visit, pull: Callable[[Reading], Sequence[Claim]]) -> Part:
    def judged(store: Reading) -> pd.DataFrame:
        claims = pull(store)
        made = claim_table(claims, opponents(claims))[["id", "author", "time", "opposed_by"]]
        return support_of(store, claims).merge(made) if claims else made

    about, empty = (
        "What papers showed, and what the data alone say of it.",
        _none(visit, "claim add"),
    )
    return _listing(visit, Panel("claims", "Claims", about, "curated", empty=empty, basis=CURATED), judged, _RETRACT)


def history_part(*names: str) -> Part:
    """Of one subject by all its names, or else of the whole graph."""
    asked = {"names": searchable(names) if names else None, **dict.fromkeys(("author", "action", "since"))}
    return table_part("curation.history", lambda store: store.ask("history", limit=LATEST_ENTRIES, **asked))


def forms_part(visit: Visit, forms: Sequence[Form]) -> list[Part]:
    """Nothing, in a read-only explorer."""
    content = render("forms", forms=forms, author=current_author() or "")
    return [Part(Panel("curate", "Curate", "", widget="text"), lambda _: content)] if visit.write else []


def note_form(subject: str, **fixed: str) -> Form:
    return form_of(f"Note on {subject}", "add_note", fixed, text={"label": "note"}, evidence={})


def claim_forms(kind: str, name: str, key: str) -> Iterator[Form]:
    """One for each way in which a claim can be about a thing of this kind."""
    for relation in RELATIONS.values():
        for part in ("subject",) if relation.symmetric else ("subject", "object"):
            if relation.parts[part] == kind:
                asked: dict[str, dict[str, Any]] = {
                    other: {"kind": its, "needed": other in relation.needs}
                    | (
                        {"label": its, "help": f"The {its}, by any of its names."}
                        if other in ("subject", "object")
                        else {}
                    )
                    for other, its in relation.parts.items()
                    if other != part
                }
                asked |= {"role": {"choices": ROLES}} if relation.has_role else {}
                asked |= {"evidence": {}, "negated": {"label": "It is not so"}}
                sentence = relation.says.format(*(name if each == part else "…" for each in ("subject", "object")))
                yield form_of(f"Claim: {sentence}", "add_claim", {"relation": relation.name, part: key}, **asked)


def curation_page(visit: Visit) -> Page:
    runs = visit.graph.runs
    shown = runs[["analysis", "result", "stale", "reason", "finished", "id", "version", "parameters"]]
    results = Panel(
        "runs",
        "Results",
        "Every stored result. One is stale when its inputs have changed since.",
        command="analyze distances",
    )

    def read(store: Reading) -> Data | None:
        store.ask("runs")
        return table(shown.sort_values("stale", ascending=False, kind="stable")) if len(shown) else None

    parts = [
        Part(results, read),
        notes_part(visit, answer("notes")),
        claims_part(visit, read_claims),
        history_part(),
    ]
    return Page("Curation", parts=parts, top=render("refresh", stale=int(runs["stale"].sum()), write=visit.write))
