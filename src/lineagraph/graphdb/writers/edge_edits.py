"""Edges that a file stated, found again by their ends to be changed or taken out."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd

from lineagraph.graphdb import schema
from lineagraph.graphdb.transaction import Transaction
from lineagraph.graphdb.writers import curated
from lineagraph.graphdb.writers.bulk import Edges

_EDGES_A_STATEMENT = 25_000


def constant(value: Hashable, count: int) -> "pd.Categorical[Any]":
    """A column that takes a byte for each row. A tuple stands for a list."""
    return pd.Categorical.from_codes(np.zeros(count, np.int8), pd.Index([value], dtype=object, tupleize_cols=False))


def update(tx: Transaction, like: Edges, source: str, changes: Iterable[tuple[str, str, Mapping[str, Any]]]) -> None:
    """Each change has the keys of an edge's start and end, and the properties to set."""
    for match, given, rows in _statements(tx, like, changes):
        tx.write(like.kind, f"{match} SET r += {given}", {"rows": rows, "mark": source})


def withdraw(tx: Transaction, like: Edges, source: str, pairs: Iterable[tuple[str, str]]) -> None:
    for match, _, rows in _statements(tx, like, ((start, end, 1) for start, end in pairs)):
        curated.withdraw_edges(tx, like.kind, match, {"rows": rows, "mark": source})


def _statements(
    tx: Transaction, like: Edges, edges: Iterable[tuple[str, str, Any]]
) -> Iterator[tuple[str, str, list[dict[str, Any]]]]:
    """Cypher that matches some of the edges as `r`, Cypher for the value that each came with, and their `$rows`.

    Each node's edges are gone through once, from the end that the fewer nodes are at.
    """
    kind, listed = schema.declared()[like.kind], list(edges)
    if not listed:
        return
    tx.statements.bulk(len(listed))
    starts, ends = (len(set(map(itemgetter(side), listed))) for side in (0, 1))
    near, far = (0, 1) if starts <= ends else (1, 0)
    labels, edge = (like.start, like.end), f"-[r:{kind.name}]->" if near == 0 else f"<-[r:{kind.name}]-"
    given = f"row.fars[toString(far.{schema.key_of(labels[far])})]"
    match = (
        f"UNWIND $rows AS row MATCH (near:{labels[near]} {{{schema.key_of(labels[near])}: row.near}}) WITH row, near "
        f"MATCH (near){edge}(far:{labels[far]}) "
        f"WHERE {'$mark IN [] + r.sources' if kind.bulky else 'r.sources IS NOT NULL'} AND {given} IS NOT NULL"
    )
    listed.sort(key=lambda edge: str(edge[near]))
    for first in range(0, len(listed), _EDGES_A_STATEMENT):
        fars = defaultdict[str, dict[str, Any]](dict)
        for each in listed[first : first + _EDGES_A_STATEMENT]:
            fars[each[near]][str(each[far])] = each[2]
        yield match, given, [{"near": key, "fars": own} for key, own in fars.items()]
