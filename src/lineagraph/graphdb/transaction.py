"""A transaction that knows which labels and edge types it changed, and so which results to doubt."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Protocol

import pandas as pd

from lineagraph.graphdb import history, schema
from lineagraph.graphdb.effects import Effects, Tally
from lineagraph.graphdb.engines.interface import FORGET_CENSUS, META, Parameters, Position, Statements
from lineagraph.model.embryos import SourceFile

ANYTHING = "*"
UNCHECKED = "It has not been checked since the last write."
_MOST_NAMES = 5000  # by which one entry of the history is found

# Setting a property locks the Meta node, so that writers on a server take turns.
_BEGIN = f"""
MERGE {META} ON CREATE SET m.seen = '' SET m.format = coalesce(m.format, $format)
WITH m, m.seen AS seen SET m.seen = $next
RETURN seen, coalesce(m.writes, 0) AS writes, coalesce(m.retired, []) AS retired
"""
_ANY_CONTENT = "MATCH (n) WHERE NOT n:Meta RETURN 1 LIMIT 1"
_END = f"""
MATCH {META} SET m.writes = $writes, m.retired = $retired, m.graph = coalesce(m.graph, randomUUID())
WITH m MATCH (r:Run) WHERE r.doubts IS NOT NULL AND r.id <> $spared
WITH r, size([id IN coalesce(r.read_embryos, $embryos) WHERE id IN $embryos]) AS touched
WITH r, $anywhere + CASE WHEN touched > 0 THEN $in_embryo ELSE [] END AS changed
WITH r, [name IN changed WHERE name = '*' OR name IN r.read_names OR '*' IN r.read_names] AS changed
WITH r, changed, [name IN changed WHERE NOT name IN r.doubts] AS new
WHERE size(new) > 0 OR (size(changed) > 0 AND coalesce(r.reason, '') <> '{UNCHECKED}')
WITH r, new, coalesce(r.reason, '{UNCHECKED}') <> '{UNCHECKED}' AS was_stale
SET r.doubts = r.doubts + new, r.stale = true, r.reason = '{UNCHECKED}'
WITH r, was_stale WHERE was_stale RETURN r.id AS id
"""


class Reader(Protocol):
    """An open graph, or a transaction on one."""

    def read(self, cypher: str, parameters: Parameters | None = None) -> pd.DataFrame: ...


def keys_of(label: str) -> str:
    """The name of a change that takes nodes away or gives them other keys, which no derived edge outlives."""
    return f"{label} keys"


@cache
def parts_of_an_embryo() -> set[str]:
    """The names under which a change can be confined to one embryo."""
    edges = (name for name, kind in schema.edge_types().items() if any("Cell" in pair for pair in kind.ends))
    return {"Cell", "Division", keys_of("Cell"), keys_of("Division"), *edges}


class Transaction:
    """Set `embryo` if no other's cells are changed, and `force` to delete what curators added instead of keeping it.

    `retired` counts what was kept for curators' sake, and `messages` are logged once the transaction has committed.
    `command` is that of the job that writes.
    """

    def __init__(self, statements: Statements, position: Position, command: str = "") -> None:
        self.command, self.effects, self._entries = command, Effects(), list[history.Entry]()
        # Of the embryos before the last `turn_to`:
        self._told, self._tally, self._embryos = list[history.Entry](), Tally(), list[str]()
        self.statements = statements
        meta = self.read(_BEGIN, {"format": schema.FORMAT_VERSION, "next": position.next}).iloc[0]
        self.writes, self.kinds_with_retired = int(meta["writes"]), set(meta["retired"])
        self.changed = set() if meta["seen"] in position else {ANYTHING}
        if self.changed and (meta["seen"] != "" or not self.read(_ANY_CONTENT).empty):
            self.read(FORGET_CENSUS)
        self.time = history.now()
        self.embryo: str | None = None
        self.force = self.withdrew = False
        self.published = ""  # the run that is stored here, and that its own writes cast no doubt on
        self.retired: Counter[str] = Counter()
        self.stated = defaultdict[str, Counter[str]](Counter)  # what a file had, changed and lost, of each kind
        self.stated_by_others: Counter[str] = Counter()  # how much of what a file adds each other file states too
        self.named: dict[str, tuple[str, str | None]] = {}  # the gene and the handle behind each key in a file's rows
        self.were_stale: set[str] = set()  # the runs whose known reason this has replaced by UNCHECKED
        self.messages: list[str] = []

    def read(self, cypher: str, parameters: Parameters | None = None) -> pd.DataFrame:
        return self.statements.run(cypher, parameters)

    def write(self, names: str | Iterable[str], cypher: str, parameters: Parameters | None = None) -> pd.DataFrame:
        """Run a statement that changes nodes with these labels, or edges of these types."""
        self.changed.update([names] if isinstance(names, str) else names)
        return self.statements.run(cypher, parameters)

    def record(
        self, action: str, subject: str, detail: str = "", about: Iterable[str | None] = (), author: str | None = None
    ) -> None:
        """Add to the history. `about` has further names to find the entry by. The first entry also gets the effects."""
        self._entries.append(history.Entry(action, subject, detail, set(filter(None, about)), author))

    def record_load(self, subject: str, file: SourceFile, *about: str | None) -> None:
        self.record(self.command or "load", subject, f"{file.file} ({file.sha256[:12]})", [file.file, *about])

    def turn_to(self, embryo: str) -> None:
        """Go on to another embryo, which gets its own entry in the history. Changes count for all of them."""
        if self.embryo is not None:
            self._tell_effects()
            self._tally.include(self.effects)
            self._embryos.append(self.embryo)
            self.effects, self.named = Effects(), {}
        self.embryo = embryo

    def _tell_effects(self) -> None:
        for first in self._entries[:1]:
            done = (f"{verb} {phrase}" for verb, phrase in self.effects.phrases())
            first.detail = "; ".join(filter(None, [first.detail, *done]))
            first.about |= self.effects.find_touched(self.statements)
            if not self.embryo and len(altered := self.effects.altered(edges=False)) <= _MOST_NAMES:
                first.about |= altered
        self._told += self._entries
        self._entries = []

    def end(self) -> None:
        """Write the history. Mark as stale, until it is checked, each run that read something of what was changed."""
        self._tell_effects()
        self.effects.include(self._tally)
        history.append(self.statements, self._told, self.time)
        if self.changed:
            in_embryo = self.changed & parts_of_an_embryo() if self.embryo else set()
            names = {"anywhere": sorted(self.changed - in_embryo), "in_embryo": sorted(in_embryo)}
            meta = {"writes": self.writes + 1, "retired": sorted(self.kinds_with_retired) or None}
            scope = {"embryos": [*self._embryos, self.embryo or ""], "spared": self.published}
            doubted = self.statements.run(_END, names | meta | scope)
            self.were_stale = set(doubted["id"])
