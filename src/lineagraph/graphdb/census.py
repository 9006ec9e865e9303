"""The labels and edge types in use, with their counts, ends and properties, without reading every node and edge.

Engines keep counts, and lineagraph writes only what the schema declares. Anything else came with a curator's Cypher,
after which `Meta.census` is set. Then the graph is scanned, and what was found is kept there until the next write. If
nothing was added after all, the mark is taken away.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

import pandas as pd

from lineagraph.graphdb import schema
from lineagraph.graphdb.contents import NO_LABEL, Holder, declared_properties, labels, relationship_types
from lineagraph.graphdb.engines.interface import META
from lineagraph.graphdb.store import Store
from lineagraph.graphdb.transaction import Transaction
from lineagraph.model.errors import LineagraphError


@dataclass
class _Row:
    count: int = 0
    joins: set[str] = field(default_factory=set)
    properties: set[str] = field(default_factory=set)
    added: set[str] = field(default_factory=set)

    def include(self, keys: Iterable[str], count: int, names: Iterable[str]) -> None:
        self.count += count
        self.properties.update(keys)
        self.added.update(set(keys).difference(declared_properties(names)))


_Census = dict[Holder, _Row]


def live_schema(store: Store, *, scan: bool = False) -> pd.DataFrame:
    """Each label and edge type in use, with its count, the labels that it joins, its properties and its meaning.

    `added` has the properties that the schema does not declare: curators', or a sheet's. Unless there is a `scan`,
    `joins` and `properties` have all that it does declare, in use or not.
    """
    census = _scanned(store) if scan else _with_the_declared(_known(store))
    rows = [
        (*holder, row.count, _listed(row.joins), _listed(row.properties), _about(str(holder.name)), _listed(row.added))
        for holder, row in census.items()
    ]
    rows.sort(key=lambda row: (row[0] != "node", row[1]))
    return pd.DataFrame(rows, columns=["kind", "name", "count", "joins", "properties", "about", "added"])


def _known(store: Store) -> _Census:
    """Every count, and at least those joins and properties that are not declared."""
    if (writes := store.count_writes()) is None:
        return _scanned(store)
    stored = store.read(f"MATCH {META} RETURN m.census AS census")["census"].item()
    if stored is None and all(map(_declared, counts := _counts(store))):
        return _with_sheets(store, counts)
    with suppress(ValueError, TypeError, LookupError):
        if (kept := json.loads(stored))["writes"] == writes:
            return {Holder(kind, name): _Row(n, *map(set, rest)) for kind, name, n, *rest in kept["rows"]}
    census = _scanned(store)
    rows = [(*holder, row.count, row.joins, row.properties, row.added) for holder, row in census.items()]
    text = None if _is_all_declared(census) else json.dumps({"writes": writes, "rows": rows}, default=sorted)

    def keep(tx: Transaction) -> None:
        if tx.writes == writes and not tx.changed:
            tx.write((), f"MATCH {META} SET m.census = $census", {"census": text})

    with suppress(LineagraphError):  # the graph may be read-only
        store.write(keep)
    return census


def _counts(store: Store) -> dict[Holder, int]:
    """From each engine's own counters. ArcadeDB has one for each combination of labels, too."""
    if "ArcadeDB" in store.engine.name:
        kept = store.read("CALL meta.stats() YIELD value RETURN value")["value"].item()
        kinds = {"node": kept["labels"], "edge": kept["relTypes"]}
        return {Holder(kind, name): count for kind in kinds for name, count in kinds[kind].items() if count}
    holders = [Holder("node", name) for name in labels(store)]
    holders += [Holder("edge", name) for name in relationship_types(store)]
    each = (f"{one.match} WITH count(x) AS n RETURN {place} AS place, n" for place, one in enumerate(holders))
    return {holders[place]: n for place, n in store.read(" UNION ALL ".join(each)).to_numpy().tolist() if n}


def _with_sheets(store: Store, counts: dict[Holder, int]) -> _Census:
    census = {holder: _Row(count) for holder, count in counts.items()}
    for holder, row in census.items():
        if (kind := _declared(holder)) and kind.from_sheets:
            for keys in store.read(f"{holder.match} RETURN DISTINCT keys(x) AS names")["names"]:
                row.include(keys, 0, [kind.name])
    return census


def _scanned(store: Store) -> _Census:
    """One pass over nodes and one over edges: the embedded engine would visit every node again for each type."""
    census = defaultdict[Holder, _Row](_Row)
    for names, keys, count in store.read("MATCH (n) RETURN labels(n), keys(n), count(*)").to_numpy():
        for name in names or [NO_LABEL]:
            census[Holder("node", name)].include(keys, count, names)
    edges = store.read("MATCH (a)-[r]->(b) RETURN type(r), r.retired_type, labels(a), labels(b), keys(r), count(*)")
    for name, former, start, end, keys, count in edges.to_numpy():
        (row := census[Holder("edge", name)]).include(keys, count, [name, str(former)])
        row.joins.add(_join(start, end))
    return census


def _with_the_declared(census: _Census) -> _Census:
    for holder, row in census.items():
        if kind := _declared(holder):
            ends = (pair for pair in kind.ends if all(Holder("node", end) in census for end in pair))
            row.joins.update(_join([start], [end]) for start, end in ends)
            found = row.properties - schema.common().keys()  # bookkeeping shows only in a scan
            row.properties = {*kind.properties, *_provenance(kind), *found}
    return census


def _provenance(kind: schema.Kind) -> list[str]:
    """Those of the common properties that say where an element came from."""
    is_stated = bool(kind.loaded_by) and not kind.is_node and kind.owner != "lineagraph"
    return ["run", "result"] * (kind.owner == "result") + ["sources"] * is_stated


def _is_all_declared(census: _Census) -> bool:
    return all(
        (kind := _declared(holder))
        and (kind.from_sheets or row.properties.issubset(declared_properties([kind.name])))
        and row.joins <= {_join([start], [end]) for start, end in kind.ends}
        for holder, row in census.items()
    )


def _declared(holder: Holder) -> schema.Kind | None:
    kind = schema.declared().get(str(holder.name))
    return kind if kind and kind.is_node == (holder.kind == "node") else None


def _join(start: Iterable[str], end: Iterable[str]) -> str:
    return f"({':'.join(sorted(start))})->({':'.join(sorted(end))})"


def joins_in(listed: str) -> list[tuple[str, str]]:
    """The labels at the start and at the end of each of a row's `joins`."""
    return [(starts, ends) for starts, ends in re.findall(r"\((.*?)\)->\((.*?)\)(?=, |$)", listed)]


def _about(name: str) -> str:
    if kind := schema.declared().get(name):
        return kind.about
    former = name.removeprefix("Retired")
    return f"A former {former}, kept for what curators added to it" if former in schema.labels() else ""


def _listed(names: Iterable[str]) -> str:
    return ", ".join(sorted(names))
