"""How a file named the genes of an edge, kept so that the edge can follow when a name comes to mean another gene.

A gene's id and its own names are final, and leave no record. An alias or a merged gene's id is a *handle*: the edge
keeps it in `_named`, and the gene in `_mentioned`. Of several names for one edge, each keeps its values.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import orjson
import pandas as pd

from lineagraph.graphdb.schema import Kind
from lineagraph.graphdb.transaction import Transaction
from lineagraph.graphdb.writers import bulk, curated, values
from lineagraph.graphdb.writers.bulk import Edges
from lineagraph.graphdb.writers.values import Values

NAMED = "_named"
End = tuple[str, str | None]  # a node's key, and the handle that led to it


class Mention(NamedTuple):
    """What one file says of an edge under one pair of handles."""

    source: str
    start: str | None
    end: str | None
    given: Values

    def reversed(self) -> "Mention":
        return self._replace(start=self.end, end=self.start)


def key_for(tx: Transaction, gene: str, handle: str | None) -> str:
    """What stands for a gene in a file's rows: its id or, for a second way of naming it, a key that `state` knows."""
    if tx.named.setdefault(gene, (gene, handle))[1] == handle:
        return gene
    tx.named[key := f"{gene} as {handle}"] = gene, handle
    return key


def gene_of(tx: Transaction, key: str) -> str:
    """The Gene id behind a key that `link_genes` or `ensure_genes` gave."""
    return tx.named.get(key, (key,))[0]


def count_pairs(tx: Transaction, pairs: Iterable[Sequence[str]]) -> int:
    """The edges that these pairs of keys make, since several keys may be one gene."""
    return len({(gene_of(tx, start), gene_of(tx, end)) for start, end in pairs})


def in_rows(
    tx: Transaction, kind: Kind, source: str, stated: Edges, rows: pd.DataFrame
) -> tuple[pd.DataFrame, dict[tuple[str, str], list[Mention]]]:
    """The rows with Gene ids for keys and one row for each pair that has handles, and those pairs' mentions."""
    genes = {gene for gene, handle in tx.named.values() if handle}
    sides = [side for side in ("start", "end") if getattr(stated, side) == "Gene"]
    if not genes or not sides:
        return rows, {}
    keys = {key for key, (gene, _) in tx.named.items() if gene in genes}
    places = np.flatnonzero(np.any([rows[side].isin(keys) for side in sides], axis=0))
    own, found, first = (
        _file_properties(kind),
        defaultdict[tuple[str, str], list[Mention]](list),
        dict[tuple[str, str], int](),
    )
    for place, row in zip(places.tolist(), bulk.records(rows.iloc[places]), strict=True):
        (start, at_start), (end, at_end) = (
            tx.named.get(row[side], (row[side], None)) if side in sides else (row[side], None)
            for side in ("start", "end")
        )
        mention = Mention(source, at_start, at_end, {name: row[name] for name in own if row.get(name) is not None})
        if kind.symmetric and (end, start) in found:
            start, end, mention = end, start, mention.reversed()
        first.setdefault((start, end), place)
        found[start, end].append(mention)
    rows = rows.copy(deep=False)
    changes = defaultdict[str, dict[int, Any]](dict)
    for pair, place in first.items():
        row = dict(zip(("start", "end"), pair, strict=True))
        if len(found[pair]) > 1:
            row |= dict.fromkeys(name for name in own if name in rows) | _folded(kind, found[pair])
        for name, value in row.items():
            changes[name][place] = value
    for name, changed in changes.items():
        rows[name] = _with_values(rows[name], changed)
    handles = (end for (a, b), those in found.items() for each in those for end in ((a, each.start), (b, each.end)))
    note_handles(tx, handles)
    if len(first) < len(places):
        is_kept = np.ones(len(rows), dtype=bool)
        is_kept[np.setdiff1d(places, list(first.values()))] = False
        rows = rows[is_kept]
    return rows, dict(found)


def _with_values(column: pd.Series, changed: Mapping[int, Any]) -> Any:
    """A long column keeps its type, and gets no Python object for each row."""
    places, new = list(changed), list(changed.values())
    if isinstance(coded := column.array, pd.Categorical):
        coded = coded.add_categories(sorted(set(new).difference(coded.categories, [None])))
        coded[np.array(places)] = new
        return coded
    keeps_type = column.dtype.kind == "f" or (column.dtype == bool and None not in new)
    array = np.array(column.to_numpy(), None if keeps_type else object)
    for place, value in changed.items():
        array[place] = value
    return array


def note_handles(tx: Transaction, added: Iterable[End], dropped: Iterable[End] = ()) -> None:
    """Keep `_mentioned` up to date, by which the handles in use are found without visiting any edge."""
    new, gone = ({end for end in ends if end[1]} for ends in (added, dropped))
    if not (handles := {gene: set[str]() for gene, _ in new | gone}):
        return
    found = tx.read(f"{curated.by_keys('Gene')} RETURN key, coalesce(n._mentioned, [])", {"keys": list(handles)})
    for gene, handle in ({(gene, each) for gene, own in found.to_numpy() for each in own} - gone) | new:
        handles[gene].add(str(handle))
    rows = [{"id": gene, "handles": sorted(own) or None} for gene, own in handles.items()]
    tx.write((), "UNWIND $rows AS row MATCH (n:Gene {id: row.id}) SET n._mentioned = row.handles", {"rows": rows})


def of_edge(kind: Kind, edge: Mapping[str, Any]) -> list[Mention]:
    named = orjson.loads(edge.get(NAMED) or "{}")
    plain = {name: edge[name] for name in _unremembered(kind) if edge.get(name) is not None}
    if not isinstance(edge.get("sources") or [], list):  # a curator's text
        edge = {**edge, "sources": [edge["sources"]]}
    return [
        Mention(source, start, end, own[0] if own else given | plain)
        for source, given in values.by_source(kind, edge).items()
        for start, end, *own in named.get(source, [(None, None)])
    ]


def recorded(kind: Kind, earlier: str | None, source: str, mentions: Sequence[Mention], is_loop: bool) -> str | None:
    """An edge's `_named`, once these are all of one file's mentions."""
    named = orjson.loads(earlier or "{}")
    named.pop(source, None)
    by_handles = defaultdict[tuple[str, ...], list[Mention]](list)
    for each in mentions:
        handles = each.start or "", each.end or ""
        by_handles[tuple(sorted(handles)) if is_loop and kind.symmetric else handles].append(each)
    if any(map(any, by_handles)):
        named[source] = [
            [start or None, end or None, *[_folded(kind, alike)] * (len(by_handles) > 1)]
            for (start, end), alike in sorted(by_handles.items())
        ]
    return orjson.dumps(named, option=orjson.OPT_SORT_KEYS).decode() if named else None


def restated(kind: Kind, edge: Mapping[str, Any], mentions: Sequence[Mention], is_loop: bool) -> Values:
    """The properties to set on an edge, which is empty if it is new, for these to be all its mentions."""
    by_source, named = defaultdict[str, list[Mention]](list), None
    for mention in mentions:
        by_source[mention.source].append(mention)
    for source, own in by_source.items():
        named = recorded(kind, named, source, own, is_loop)
    sources = {source: values.remembered(kind, _folded(kind, own)) for source, own in by_source.items()}
    together = _folded(kind, mentions)
    others = {name: together.get(name) for name in _unremembered(kind)} | {NAMED: named}
    return values.restated(kind, edge, sources)[0] | {n: value for n, value in others.items() if value != edge.get(n)}


def _folded(kind: Kind, mentions: Sequence[Mention]) -> Values:
    """Several names for one gene give one edge. The highest level or score counts, and else the gene's own name."""
    if len(mentions) == 1:
        return mentions[0].given

    def rank(mention: Mention) -> tuple[float, list[str]]:
        given = mention.given
        return -(given.get("level") or given.get("score") or 0), sorted([mention.start or "", mention.end or ""])

    ranked = [mention.given for mention in sorted(mentions, key=rank)]
    folded = {}
    for name in _file_properties(kind):
        rule, known = kind.properties[name].combine, [each[name] for each in ranked if name in each]
        if rule == "shared":
            folded[name] = [item for item in ranked[0].get(name, ()) if all(item in e.get(name, ()) for e in ranked)]
        elif rule == "union":
            folded[name] = sorted(set().union(*known))
        elif known and (name in ranked[0] or not kind.bulky):
            folded[name] = max(known) if rule == "highest" else known[0]
    return {name: value for name, value in folded.items() if value != []}


def _file_properties(kind: Kind) -> list[str]:
    return [name for name, each in kind.properties.items() if each.owner == "file"]


def _unremembered(kind: Kind) -> list[str]:
    return [name for name in _file_properties(kind) if not curated.is_remembered(kind, name)]
