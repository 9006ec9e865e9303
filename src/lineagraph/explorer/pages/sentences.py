"""The few plain sentences that a page leads with, each with what it rests on."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from markupsafe import Markup

from lineagraph.explorer.addresses import joined, link, link_to, links
from lineagraph.explorer.linking import Linker
from lineagraph.explorer.pages.page import Part, Visit, render
from lineagraph.explorer.pages.tables import BASES, CURATED, INFERRED
from lineagraph.explorer.snapshot import Reading, Row
from lineagraph.views.panels.panel import Panel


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


def of_expression(facts: Sequence[Row], template: str, kind: str) -> Iterator[Sentence]:
    """One for each of the first data sets. `template` takes the data set, how many are on, and the highest."""
    by_source: dict[str, list[Row]] = {}
    for fact in of_topic(facts, "expression") + of_topic(facts, "reporter"):
        if fact["value"] is not None:
            by_source.setdefault(fact["source"], []).append(fact)
    for source, own in list(by_source.items())[:2]:
        name = f"the reporters of {source.rpartition(', ')[2]}" if own[0]["topic"] == "reporter" else source
        count = f"{own[0]['total']:,} {kind}{'s' * (own[0]['total'] != 1)}"
        yield say(own[0]["basis"], template, name, count, links(kind, [fact["item"] for fact in own[:3]]))


def of_curators(visit: Visit, facts: Sequence[Row]) -> Iterator[Sentence]:
    """The latest claims and note, from the rows of `about_cell` or `about_gene`."""
    for topic, most in (("claim", 2), ("note", 1)):
        own = of_topic(facts, topic)[:most]
        for fact in own:
            rest = fact["total"] - most if fact is own[-1] else 0
            more = link_to(f"#{topic}s", f"{rest:,} more {topic}{'s' * (rest > 1)}") + "." if rest > 0 else ""
            text, cited = (
                fact["detail"] or "",
                ", ".join(fact["references"] or fact["evidence"] or [fact["source"] or ""]),
            )
            shown = with_links(visit, text.rstrip(".") if len(text) < 160 else text[:150] + "…")
            yield say(CURATED, "{} ({}). {}", shown, cited[:60], more)
