"""The few plain sentences that a page leads with, each with what it rests on."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from markupsafe import Markup

from lineagraph.explorer.addresses import joined, link, link_to, links
from lineagraph.explorer.linking import Linker
from lineagraph.explorer.pages.page import Part, Visit, render
from lineagraph.explorer.pages.tables import BASES, CURATED, INFERRED
from lineagraph.explorer.snapshot import Reading, Row
from lineagraph.model.claims import Claim
from lineagraph.model.wording import counted
from lineagraph.queries.curation.claim_support import support_of
from lineagraph.views.panels.panel import Panel

# What each test of `analyze defects` looks at.
TESTS = {
    "timing": "the timing of its lineage",
    "cells": "single cells",
    "topology": "which cells divide",
    "clock": "its pace",
    "slowing": "how it slows",
}
_CLAIMS_TOLD = 2
_VERDICTS = {"supported": " The data support it.", "contradicted": " The data contradict it."}


class Sentence(NamedTuple):
    basis: str
    text: Markup


def say(basis: str, template: str, *values: object) -> Sentence:
    """Only `template` is markup. Each value is text, unless it is a link."""
    return Sentence(BASES.get(basis, basis), Markup(template).format(*values))


def lead(tell: Callable[[Reading], Iterable[Sentence]], size: str | None = None) -> Part:
    def read(store: Reading) -> Markup:
        return render("sentences", sentences=list(tell(store)))

    return Part(Panel("known", "What is known", "", widget="text", size=size), read)


def with_links(visit: Visit, text: str, species: str | None = None) -> Markup:
    pieces = Linker(visit.names, species).pieces(text)
    return Markup().join(piece if isinstance(piece, str) else link_to(piece[1], piece[0]) for piece in pieces)


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def of_topic(facts: Sequence[Row], *topics: str) -> list[Row]:
    return [fact for fact in facts if fact["topic"] in topics]


def of_induction(row: Row, first: Row | None) -> Sentence:
    """A row of `inductions`, and that of its first sender in `induction_senders`."""
    sender = Markup()
    if first:
        pair = [links("gene", first[part], 3) for part in ("ligands", "receptors") if first[part]]
        means = Markup(", with {} for {}").format(*pair) if pair[1:] else ""
        sender = Markup(" The likeliest sender is {}{}.").format(link("cell", first["sender"]), means)
    place = "" if row["located"] else " The response may begin in a daughter."
    names = link("cell", row["cell"]), link("pathway", row["pathway"]), link("cell", row["sister"])
    return say(
        INFERRED,
        "{} responds to {}, unlike {} (q = {:.2g}, in {}).{}{}",
        *names,
        row["q"],
        row["dataset"],
        sender,
        place,
    )


def of_responses(rows: Sequence[Row], subject: str) -> Iterator[Sentence]:
    if rows:
        parts = [
            link("cell", row["cell"])
            + (Markup(" (from {})").format(link("cell", row["sender"])) if row["sender"] else "")
            for row in rows
        ]
        yield say(INFERRED, "{} in {}.", subject, joined(parts, 4))


def of_expression(store: Reading, facts: Sequence[Row], kind: str) -> Iterator[Sentence]:
    """One for each data set, from the rows of `about_cell` or `about_gene`. Their items are of this `kind`."""
    by_source: dict[str, list[Row]] = {}
    for fact in of_topic(facts, "expression") + of_topic(facts, "reporter"):
        if fact["value"] is not None:
            by_source.setdefault(fact["source"], []).append(fact)
    for source, own in by_source.items():
        total, is_reporter = own[0]["total"], own[0]["topic"] == "reporter"
        name = source.rpartition(", ")[2] if is_reporter else source
        if kind == "gene":
            text = f"it has {counted(total, 'reporter' if is_reporter else 'gene')} on"
        elif is_reporter:
            text = f"its reporter is on in {counted(total, 'cell')}"
        else:
            text = f"it is on in {of_measured_cells(store, source, total)}"
        highest = links(kind, [fact["item"] for fact in own[:3]])
        most = ":" if total <= 3 else ", most of all" + " in" * (kind == "cell")
        yield say(own[0]["basis"], "In {} {}{} {}.", name, text, most, highest)


def of_measured_cells(store: Reading, dataset: str, count: int) -> str:
    sizes = store.ask("expression_sets", dataset=dataset)["cells"].map(len).tolist()
    return f"{count:,} of the {counted(sizes[0], 'cell')} measured" if sizes else counted(count, "cell")


def of_transformations(visit: Visit, facts: Sequence[Row]) -> Iterator[Sentence]:
    """One for those that are known, and one for those that timing shows."""
    texts: dict[str, list[Markup]] = {}
    for fact in of_topic(facts, "transformation"):
        own, text = texts.setdefault(fact["basis"], []), fact["detail"].partition(";")[0]
        own.append(with_links(visit, text if own else text[0].upper() + text[1:]))
    for basis, own in texts.items():
        yield say(basis, "{}.", joined(own, 3))


def of_claims(visit: Visit, store: Reading, claims: Sequence[Claim]) -> Iterator[Sentence]:
    """The latest, each with what the data say of it."""
    latest = claims[: -_CLAIMS_TOLD - 1 : -1]
    verdicts = dict(support_of(store, latest)[["id", "verdict"]].to_numpy()) if latest else {}
    for claim in latest:
        more = _more("claim", len(claims) - len(latest)) if claim is latest[-1] else ""
        verdict = _VERDICTS.get(verdicts[claim.id], "")
        yield say(CURATED, "{} ({}).{}{}", with_links(visit, claim.sentence), _short(claim.evidence, 60), verdict, more)


def of_notes(visit: Visit, facts: Sequence[Row]) -> Iterator[Sentence]:
    """The latest among the rows of `about_cell` or `about_gene`."""
    for fact in of_topic(facts, "note")[:1]:
        text, cited = (
            _short((fact["detail"] or "").rstrip("."), 160),
            ", ".join(fact["evidence"] or [fact["source"] or ""]),
        )
        yield say(CURATED, "{} ({}).{}", with_links(visit, text), _short(cited, 60), _more("note", fact["total"] - 1))


def _short(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def _more(kind: str, count: int) -> Markup:
    return Markup(" {}.").format(link_to(f"#{kind}s", counted(count, f"more {kind}"))) if count > 0 else Markup()
