"""One row of what is known, what it rests on, and the table that such rows make."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Annotated, Any, NamedTuple

import orjson
import pandas as pd

from lineagraph.graphdb.claims import read_naming
from lineagraph.graphdb.results.freshness import checked_runs, title_of
from lineagraph.graphdb.results.outputs import PREFERRED_FIRST
from lineagraph.graphdb.schema import key_of
from lineagraph.graphdb.store import Store
from lineagraph.graphdb.writers.bulk import records
from lineagraph.model.claims import Claim
from lineagraph.model.errors import UsageError
from lineagraph.model.jobs.options import Option
from lineagraph.model.wording import did_you_mean, log

MEASURED, RESULT, STALE, ANNOTATION, CLAIM, NOTE = "measured", "result", "stale result", "annotation", "claim", "note"
FACT_COLUMNS = "topic item detail value basis source evidence references total"
SHOWN = 10

OneTopic = Annotated[str | None, Option("Only this topic.", "NAME")]
PerTopic = Annotated[int, Option("The most rows for each topic, and for each data set of expression.", least=1)]
Row = Mapping[str, Any]

_CHOSEN = f"""
MATCH (r:Run) WHERE r.embryo IS NULL AND r.output IS NOT NULL
WITH r ORDER BY {PREFERRED_FIRST} RETURN r.analysis AS analysis, r.id AS id
"""
_BY_HAND = "added in Cypher"
_AUTOMATIC = {"IEA", "ND"}
_INFERRED = {"IBA", "ISS", "ISO", "ISA", "ISM", "IGC", "RCA", "NAS", "TAS", "IC", *_AUTOMATIC}


class Fact(NamedTuple):
    """The facts of one `topic`, `of` one gene and in one `group` are bounded together.

    `total` is their number, where not all were read. `cell` and `place` tell where a gene acts,
    and `share` in what part of the measured cells it is on.
    """

    topic: str
    item: str
    detail: str | None = None
    value: float | None = None
    basis: str = ANNOTATION
    source: str | None = None
    evidence: Sequence[str] | None = None
    references: Sequence[str] | None = None
    total: int | None = None
    group: str = ""
    run: str | None = None
    of: str = ""
    cell: str | None = None
    place: str | None = None
    share: float = 0


def provenance(edge: Row) -> dict[str, Any]:
    """The fields of a Fact that follow from an edge's properties."""
    if edge.get("run"):
        return {"basis": RESULT, "run": edge["run"], "source": edge.get("dataset")}
    basis, source = (ANNOTATION, ", ".join(edge["sources"])) if edge.get("sources") else (CLAIM, _BY_HAND)
    return {"basis": basis, "source": source, "evidence": edge.get("evidence"), "references": edge.get("references")}


def best_supported(edge: Row) -> tuple[bool, bool, int]:
    """A sort key that puts experiments before inferences, and much cited annotations before others."""
    codes = set(edge.get("evidence") or ())
    is_automatic = bool(codes) and codes <= _AUTOMATIC
    return is_automatic, codes <= _INFERRED, -len(edge.get("references") or ())


def phrase(*parts: object, mark: str = "; ") -> str | None:
    return mark.join(str(part) for part in parts if part) or None


def stages(row: Row) -> str:
    first, last = row["first_stage"], row["last_stage"]
    return f"at {first} cells" if first == last else f"from {first} to {last} cells"


class Inquiry:
    """What one query reads with. Of each analysis it reads the result that every other query would."""

    def __init__(self, store: Store, limit: int) -> None:
        self.store, self.limit = store, limit
        self._read: dict[tuple[str, str], Sequence[Row]] = {}  # several topics rest on the same rows
        self.runs: dict[str, str] = dict(store.read(_CHOSEN).to_numpy()[::-1])

    def rows(self, cypher: str, analysis: str | None = None, **parameters: Any) -> Sequence[Row]:
        """`$run` is the run of `analysis`. Without one there are no rows."""
        if analysis is not None and analysis not in self.runs:
            return []
        given = {"run": self.runs.get(analysis or ""), **parameters}
        if (key := (cypher, repr(given))) not in self._read:
            self._read[key] = records(self.store.read(cypher, given))
        return self._read[key]

    def claims(self, label: str, keys: Sequence[str]) -> list[Claim]:
        """Those that name any of these nodes, the newest first."""
        return read_naming(self.store, label, keys)[::-1]

    def notes(self, label: str, key: str) -> Iterator[Fact]:
        noted = f"""MATCH (:{label} {{{key_of(label)}: $key}})<-[:ABOUT]-(n:Note)
            RETURN n.id AS id, n.text AS text, n.evidence AS evidence, n.author AS author, n.time AS time
            ORDER BY id DESC"""
        for row in self.rows(noted, key=key):
            evidence = [row["evidence"]] if row["evidence"] else None
            yield Fact("note", f"note {row['id']}", row["text"], None, NOTE, _by(row["author"], row["time"]), evidence)

    def bounded(self, facts: Iterable[Fact]) -> list[Fact]:
        """The first facts of each topic with their totals, and each result named and, if need be, marked as stale."""
        groups = defaultdict[tuple[str, ...], list[Fact]](list)
        for fact in facts:
            groups[fact.of, fact.topic, fact.group].append(fact)
        shown = [
            fact._replace(total=fact.total or len(group)) for group in groups.values() for fact in group[: self.limit]
        ]
        used = {fact.run for fact in shown if fact.run}
        runs = {run["id"]: run for run in checked_runs(self.store, lambda run: run["id"] in used)} if used else {}
        for run in (run for run in runs.values() if run["stale"]):
            log.warning("The result %s is stale. %s Run `lineagraph refresh`.", title_of(run), run["reason"])
        counts = Counter((fact.of, fact.topic, fact.group) for fact in shown)
        if any((fact.total or 0) > counts[fact.of, fact.topic, fact.group] for fact in shown):
            log.info("Not all rows are shown: `total` counts them. Raise the limit of %d with -p limit=.", self.limit)
        return [_with_result(fact, runs.get(fact.run)) if fact.run else fact for fact in shown]


def _with_result(fact: Fact, run: Row | None) -> Fact:
    source = phrase(run and title_of(dict(run)), fact.source, mark=", ")
    return fact._replace(basis=RESULT if run and not run["stale"] else STALE, source=source)


def _by(author: str | None, time: str | None) -> str | None:
    return phrase(author, str(time or "")[:10], mark=", ")


def claim_fact(claim: Claim) -> Fact:
    is_paper = claim.evidence_kind != "text"
    evidence, references = (None, [claim.evidence]) if is_paper else ([claim.evidence], None)
    return Fact(
        "claim", f"claim {claim.id}", claim.sentence, None, CLAIM, _by(claim.author, claim.time), evidence, references
    )


Gatherer = Callable[[Inquiry, Any], Iterable[Fact]]


def fact_table(
    store: Store, gatherers: Mapping[str, Gatherer], subject: object, topic: str | None, limit: int
) -> pd.DataFrame:
    """`gatherers` are keyed by the topics that each gives, with commas between them, in the table's order."""
    topics = [name for names in gatherers for name in names.split(", ")]
    if topic is not None:
        given = topic.strip().lower().replace("_", " ")
        if (topic := next((name for name in topics if given in (name, f"{name}s")), None)) is None:
            remedy = did_you_mean(given, topics, 1) or f"Give one of {', '.join(topics)}."
            raise UsageError(f"There is no topic {given!r}. {remedy}")
    inquiry = Inquiry(store, limit)
    wanted = (gather for names, gather in gatherers.items() if topic is None or topic in names.split(", "))
    facts = [fact for gather in wanted for fact in gather(inquiry, subject) if topic in (None, fact.topic)]
    shown = inquiry.bounded(sorted(facts, key=lambda fact: topics.index(fact.topic)))
    return pd.DataFrame(shown, columns=Fact._fields)[FACT_COLUMNS.split()].astype({"value": float, "total": int})


def files_of(node: Row, giving: str = "name") -> str | None:
    """The files that give a node this property."""
    stated = orjson.loads(node.get("_stated") or "{}")
    return phrase(*(mark.partition("/")[2] for mark, given in stated.items() if giving in given), mark=", ")
