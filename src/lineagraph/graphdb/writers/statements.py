"""The one way in which what a file states gets into the graph, is replaced, and is taken out again."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from operator import itemgetter
from typing import Any, Literal, NamedTuple

import numpy as np
import orjson
import pandas as pd

from lineagraph.graphdb import schema
from lineagraph.graphdb.effects import Verb
from lineagraph.graphdb.pairs import Pairs
from lineagraph.graphdb.schema import Kind, key_of
from lineagraph.graphdb.transaction import Transaction
from lineagraph.graphdb.writers import bulk, curated, edge_edits, mentions, values
from lineagraph.graphdb.writers.bulk import Edges, Nodes
from lineagraph.graphdb.writers.edge_edits import constant
from lineagraph.graphdb.writers.mentions import NAMED, Mention
from lineagraph.graphdb.writers.values import Values
from lineagraph.model.arrays import Indices, Mask
from lineagraph.model.wording import listed

Status = Literal["added", "updated", "unchanged"]
Named = Mapping[tuple[str, str], list[Mention]]
EARLIER = "(earlier)"  # stands for the source of what has no known one
_BOOKKEEPING = {"_stated", NAMED, "sources", "source", "fingerprint", "findings", "file"}

_EDGES_AT_ONCE, _MANY_NODES = 50_000, 2000

# The nodes of one embryo. Divisions have no index by embryo: they are reached through their mothers.
OF_EMBRYO = {
    "Embryo": "MATCH (n:Embryo {id: $embryo})",
    "Cell": "MATCH (n:Cell {embryo: $embryo})",
    "Division": "MATCH (:Cell {embryo: $embryo})-[:DIVIDES]->(n:Division)",
}


class Source(NamedTuple):
    """What a file is stored as: the `kind` of load, and a name. For an embryo or its contacts, that is its id."""

    kind: str
    name: str

    @property
    def id(self) -> str:
        return f"{self.kind}/{self.name}"

    @property
    def mark(self) -> str:
        """How it stands in a node's `_stated`."""
        return orjson.dumps(self.id).decode() + ":"


def state(tx: Transaction, source: Source, *stated: Nodes | Edges) -> Counter[str]:
    """Make these rows all that `source` states of their labels and edge types.

    Counts the elements that it `had`, those `added` and `withdrawn`, and the changes to each property.
    """
    counts: Counter[str] = Counter()
    for each in stated:
        change = _Change(tx, schema.declared()[each.label if isinstance(each, Nodes) else each.kind], source, counts)
        change.nodes(each) if isinstance(each, Nodes) else change.edges(each)
        change.tell_losses()
        for verb, keys in change.effects.items():
            tx.effects.add(verb, change.kind.name, keys)
        tx.withdrew |= counts["withdrawn"] > 0
        if change.displaced:
            tx.messages.append(
                f"{source.name} gives new values where curators had set their own, which are kept as properties ending "
                f"in _curated: {listed(change.displaced)}."
            )
    return counts


def status_of(counts: Counter[str], *ignored: str) -> Status:
    changes = (+counts).keys() - {"had", *ignored}
    return "unchanged" if not changes else "updated" if counts["had"] else "added"


def withdraw(tx: Transaction, source: Source) -> None:
    """Take out all that `source` states. The structure goes with its nodes."""
    kinds = [kind for kind in schema.declared().values() if source.kind in kind.loaded_by and kind.owner == "file"]
    state(tx, source, *(Edges(start, kind.name, end, []) for kind in kinds for start, end in kind.ends_of(source.kind)))
    state(tx, source, *(Nodes(kind.name, []) for kind in kinds if kind.is_node))


def sweep(tx: Transaction) -> None:
    """Delete the genes, pathways and cell types that no file states, and that nothing else needs."""
    for kind in (kind for kind in schema.labels().values() if kind.shared):
        unused = "NOT EXISTS { MATCH (n)-[r]-() WHERE type(r) <> 'LOADED_FROM' }"
        match = (
            f"MATCH (n:{kind.name}) WHERE n._stated = '{{}}' AND {unused} AND NOT {curated.has_additions('n', kind)}"
        )
        curated.withdraw_nodes(tx, kind.name, match, {})


class _Change:
    """What one source says anew of one kind. A node names its sources in `_stated`, and an edge in `sources`."""

    def __init__(self, tx: Transaction, kind: Kind, source: Source, counts: Counter[str]) -> None:
        self.tx, self.kind, self.source, self.counts = tx, kind, source, counts
        self.mark = source.id if kind.is_node else source.name
        self.displaced: list[str] = []
        self.before, self.changed = counts.copy(), 0
        self.effects = defaultdict[Verb, list[Any]](list)

    def tell_losses(self) -> None:
        own, kind = self.counts - self.before, self.kind
        # Curating a lineage renames cells, which takes each away and adds it again.
        lost = own["withdrawn"] - (own["added"] if kind.name in OF_EMBRYO else 0)
        tally = self.tx.stated[f"{kind.name} {'nodes' if kind.is_node else 'edges'}"]
        tally.update(had=own["had"], changed=self.changed, withdrawn=own["withdrawn"], lost=lost)

    def updates(self, key: Any, element: Mapping[str, Any], row: Mapping[str, Any] | None) -> Values | None:
        """The properties to set on a stored element; None if nothing states it any more."""
        kind, sources = self.kind, values.by_source(self.kind, element)
        had = self.mark in sources or kind.name in OF_EMBRYO
        was_stated = had or bool(sources)
        self.counts["had" if had else "added"] += 1
        self.counts["withdrawn"] += row is None
        if not had and (not kind.is_node or self.source.kind == "genes"):
            self.tx.stated_by_others.update(sources.keys())
        if kind.shared and "_stated" not in element:
            sources[EARLIER] = {}  # it was there before any file stated it, and so outlasts them
        own = values.remembered(kind, row or {})
        if row is None:
            sources.pop(self.mark, None)
            if not sources:
                self.effects["withdrawn"].append(key)
                if not kind.shared:
                    return None
        elif own != sources.get(self.mark):
            sources = {mark: given for mark, given in sources.items() if mark != self.mark} | {self.mark: own}
        updates, displaced = values.restated(kind, element, sources)
        for name, value in (row or {}).items():
            if name not in own and value != element.get(name) and not curated.is_remembered(kind, name):
                updates[name] = value
        for name in displaced:
            self.displaced.append(f"{name} of {kind.name} " + (key if kind.is_node else f"from {key[0]} to {key[1]}"))
        if sources and (not was_stated or not _BOOKKEEPING.issuperset(updates)):
            self.effects["changed" if was_stated else "added"].append(key)
        for name in updates:
            self.counts[name] += 1
        if had and row is not None:
            self.changed += any(element.get(name) is not None and name not in _BOOKKEEPING for name in updates)
        return updates

    def nodes(self, stated: Nodes) -> None:
        tx, label, key = self.tx, self.kind.name, self.kind.key
        rows = {row[key]: row for row in bulk.records(stated.rows)}
        if label == "Gene" and any(handle for _, handle in tx.named.values()):
            rows = {(id := mentions.gene_of(tx, each)): {**row, key: id} for each, row in rows.items()}
        own = OF_EMBRYO.get(label, f"MATCH (n:{label}) WHERE n._stated CONTAINS $mark")
        parameters = {"embryo": self.source.name, "mark": self.source.mark}
        stored = {node[key]: node for node in tx.read(f"{own} RETURN properties(n) AS n", parameters)["n"]}
        if (others := [each for each in rows if each not in stored]) and self.kind.shared:
            stored |= _nodes_among(tx, self.kind, others)
        changed, gone = [], []
        for each, node in stored.items():
            updates = self.updates(each, node, rows.get(each))
            if updates is None:
                gone.append(each)
                updates = values.edits(self.kind, node)
            if updates:
                changed.append({key: each, **updates})
        bulk.update_nodes(tx, label, changed)
        if gone:
            curated.withdraw_nodes(tx, label, curated.by_keys(label), {"keys": gone})
        new = [each for each in rows if each not in stored]
        self.counts["added"] += len(new)
        if new:
            self.effects["added"] += new
        curated.create(tx, Nodes(label, [values.new_node(self.kind, self.mark, rows[each]) for each in new]))

    def edges(self, stated: Edges) -> None:
        """Of rows with the same ends, the first counts."""
        tx, kind = self.tx, self.kind
        rows = stated.rows if isinstance(stated.rows, pd.DataFrame) else pd.DataFrame(stated.rows or None)
        if "start" not in rows:
            rows = rows.reindex(columns=["start", "end"])
        rows, named = mentions.in_rows(tx, kind, self.mark, stated, rows)
        pairs = Pairs.of(rows, kind.symmetric)
        rows, pairs = _chosen(rows, is_first := pairs.are_first()), pairs[is_first]
        is_new, has_handles = np.ones(len(rows), dtype=bool), np.zeros(len(rows), dtype=bool)
        if named:
            has_handles = pairs.among(named)
        for stored in self._stored_edges(stated, rows):
            places = pairs.places_of(stored)
            is_new[places[places >= 0]] = False
            is_plain = np.zeros(len(stored), dtype=bool)
            if kind.bulky:
                is_plain = stored.pop("is_plain").to_numpy(dtype=bool) & ~np.isin(places, np.flatnonzero(has_handles))
                self._restate_plain(stated, stored[is_plain], rows, places[is_plain])
            self._restate(stated, stored[~is_plain], rows, places[~is_plain], named)
        self.counts["added"] += int(is_new.sum())
        tx.effects.add("added", kind.name, pairs[is_new])
        if named:  # written apart, so that the many others carry no empty column
            special = self._as_new(rows[is_new & has_handles])
            records = [self._handles(start, end, None, named) for start, end in special[["start", "end"]].to_numpy()]
            curated.create(tx, replace(stated, rows=special.assign(_named=np.array(records, object))))
        curated.create(tx, replace(stated, rows=self._as_new(_chosen(rows, is_new & ~has_handles))))

    def _restate(self, stated: Edges, stored: pd.DataFrame, rows: pd.DataFrame, places: Indices, named: Named) -> None:
        """`places` has each stored edge's row, or -1."""
        kept = (places >= 0) | np.array([self.mark in sources for sources in stored["sources"]], dtype=bool)
        if not kept.any():
            return
        wanted = rows.iloc[places[places >= 0]].drop(columns=["start", "end"])
        given = iter(bulk.records(wanted) or [{}] * len(wanted))
        changed, gone = [], []
        for place, row in zip(places[kept].tolist(), bulk.records(stored[kept]), strict=True):
            pair, edge = (row["start"], row["end"]), dict.fromkeys(row["keys"]) | dict(row)
            updates = self.updates(pair, edge, next(given) if place >= 0 else None)
            if updates is None:
                gone.append(pair)
                updates = values.edits(self.kind, edge)
            elif named or edge.get(NAMED):
                record = self._handles(*pair, edge.get(NAMED), named)
                updates |= {NAMED: record} if record != edge.get(NAMED) else {}
            if updates:
                changed.append((*pair, updates))
        edge_edits.update(self.tx, stated, self.mark, changed)
        edge_edits.withdraw(self.tx, stated, self.mark, gone)

    def _restate_plain(self, stated: Edges, stored: pd.DataFrame, rows: pd.DataFrame, places: Indices) -> None:
        """As `_restate`, by whole columns, for edges that hold nothing but this file's values."""
        is_gone = places < 0
        gone, stored = Pairs.of(stored[is_gone]), stored[~is_gone]
        wanted = rows.iloc[places[~is_gone]].drop(columns=["start", "end"])
        given, differs, (is_changed, overwrites) = bulk.records(wanted), {}, np.zeros((2, len(stored)), dtype=bool)
        for name in map(str, wanted):
            old = np.where(stored[name].notna(), stored[name].to_numpy(object), np.array(None))
            if (own := old != np.fromiter(map(itemgetter(name), given), object, len(given))).any():
                differs[name] = own
                self.counts[name] += int(own.sum())
                if name not in _BOOKKEEPING:
                    is_changed |= own
                    overwrites |= own & pd.notna(old)
        self.counts.update(had=len(places), withdrawn=len(gone))
        self.changed += int(overwrites.sum())
        self.tx.effects.add("changed", self.kind.name, (kept := Pairs.of(stored))[is_changed])
        self.tx.effects.add("withdrawn", self.kind.name, gone)
        if differs:
            updates = bulk.records(wanted.loc[(is_updated := np.any(list(differs.values()), axis=0)), list(differs)])
            changes = ((*pair, own) for pair, own in zip(kept[is_updated], updates, strict=True))
            edge_edits.update(self.tx, stated, self.mark, changes)
        edge_edits.withdraw(self.tx, stated, self.mark, gone)

    def _handles(self, start: str, end: str, earlier: str | None, named: Named) -> str | None:
        own = named.get((start, end)) or [
            each.reversed() for each in named.get((end, start), ()) if self.kind.symmetric
        ]
        return mentions.recorded(self.kind, earlier, self.mark, own, start == end) if own or earlier else None

    def _stored_edges(self, stated: Edges, rows: pd.DataFrame) -> Iterator[pd.DataFrame]:
        """Those of a bulky kind come in parts, so that any number of them can be compared with the `rows`."""
        start_key, start = key_of(stated.start), OF_EMBRYO.get(stated.start, f"MATCH (n:{stated.start})")
        match, parts = f"{start}-[r:{stated.kind}]->(b:{stated.end})", [stated.among]
        own = (name for name, each in self.kind.properties.items() if each.owner != "result")
        names = ["_stated", *(name for name in own if name in rows or not self.kind.bulky)]
        names += [NAMED] * ("Gene" in (stated.start, stated.end))
        about, only_own = "keys(r) AS keys", rows.empty or self.kind.bulky
        if self.kind.bulky:
            match = f"{curated.by_keys(stated.start)} WITH n MATCH (n)-[r:{stated.kind}]->(b:{stated.end})"
            about = f"[] AS keys, [] + r.sources = [$mark] AND coalesce(r._stated, r.{NAMED}) IS NULL AS is_plain"
            starts = self.tx.read(
                f"{start} WITH n.{start_key} AS key, COUNT {{ (n)-[:{stated.kind}]->() }} AS edges "
                "WHERE edges > 0 RETURN key, edges",
                {"embryo": self.source.name},
            )
            parts = [keys.tolist() for _, keys in starts["key"].groupby(starts["edges"].cumsum() // _EDGES_AT_ONCE)]
        elif stated.among is not None:
            ends = f"UNWIND $keys AS key MATCH (b:{stated.end} {{{key_of(stated.end)}: key}}) WITH b"
            match = f"{ends} MATCH (b)<-[r:{stated.kind}]-(n:{stated.start})"
        for keys in parts:
            stored = self.tx.read(
                f"{match} WHERE {'$mark IN [] + r.sources' if only_own else 'r.sources IS NOT NULL'} "
                f"RETURN n.{start_key} AS start, b.{key_of(stated.end)} AS end, [] + r.sources AS sources, {about}, "
                + ", ".join(f"r.{name} AS {name}" for name in names),
                {"mark": self.mark, "embryo": self.source.name, "keys": keys},
            )
            if len(stored):
                yield stored

    def _as_new(self, rows: pd.DataFrame) -> pd.DataFrame:
        new = rows.copy(deep=False)
        new["sources"] = constant((self.mark,), len(rows))
        if values.keeps_stated(self.kind):
            given = bulk.records(rows.drop(columns=["start", "end"])) or [{}] * len(rows)
            new["_stated"] = [values.stated_alone(self.kind, self.mark, row) for row in given]
        return new


def _nodes_among(tx: Transaction, kind: Kind, keys: list[str]) -> dict[str, Values]:
    """To go through all the nodes of a label is quicker than to look most of them up."""
    every = f"MATCH (n:{kind.name})"
    if len(keys) < _MANY_NODES or 2 * len(keys) < tx.read(f"{every} RETURN count(n) AS n")["n"].item():
        found = tx.read(f"{curated.by_keys(kind.name)} RETURN properties(n) AS n", {"keys": keys})
    else:
        found = tx.read(f"{every} RETURN properties(n) AS n")
    nodes = {node.get(kind.key): node for node in found["n"]}
    return {key: nodes[key] for key in keys if key in nodes}


def _chosen(rows: pd.DataFrame, wanted: Mask) -> pd.DataFrame:
    """Without a copy, if all are."""
    return rows if wanted.all() else rows[wanted]
