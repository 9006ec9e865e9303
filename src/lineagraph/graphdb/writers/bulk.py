"""Many nodes or edges written at once, addressed by their labels' keys."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from lineagraph.graphdb.engines.interface import Ids, Records
from lineagraph.graphdb.engines.records import plain, slices
from lineagraph.graphdb.engines.records import records as records
from lineagraph.graphdb.schema import key_of, quoted
from lineagraph.graphdb.transaction import Transaction

Rows = Records
_FEWEST_BY_ID = 1000  # edges, for which it pays to look each end up once


@dataclass(frozen=True)
class Nodes:
    """A node for each row."""

    label: str
    rows: Rows


@dataclass(frozen=True)
class Edges:
    """An edge for each row. The columns `start` and `end` hold the keys of its ends.

    If `among` is given, it has every end at which the rows' file states such an edge, now or before.
    """

    start: str
    kind: str
    end: str
    rows: Rows
    among: Sequence[str] | None = None


def create_nodes(tx: Transaction, label: str, rows: Rows) -> Ids:
    """One new node a row, with the row's values as properties. Returns their ids, for `join`."""
    if len(rows) and (path := tx.statements.bulk(len(rows))):
        tx.changed.add(label)
        return path.create_nodes(label, rows)
    create = f"UNWIND $rows AS row CREATE (n:{label} {_property_map(rows)}) RETURN collect(id(n)) AS ids"
    parts = (tx.write(label, create, {"rows": chunk})["ids"].item() for chunk in chunks(rows))
    return np.fromiter(chain.from_iterable(parts), np.int64)


def merge_nodes(tx: Transaction, label: str, rows: Rows) -> None:
    """Create or update one node a row, by key. A null removes its property; other properties stay."""
    for_each(tx, label, rows, f"MERGE {_node('n', label, key_of(label))} SET n += row")


def update_nodes(tx: Transaction, label: str, rows: Rows) -> None:
    """As `merge_nodes`, but a row without a node is passed over."""
    for_each(tx, label, rows, f"MATCH {_node('n', label, key_of(label))} SET n += row")


def create_edges(tx: Transaction, start: str, kind: str, end: str, rows: Rows) -> None:
    """One new edge a row, between the nodes whose keys are in the columns `start` and `end`."""
    if len(rows) < _FEWEST_BY_ID and not tx.statements.bulk(0):
        properties = _property_map(rows, "start", "end")
        for_each(tx, kind, rows, f"{_match_ends(start, end)} CREATE (a)-[:{kind} {properties}]->(b)")
    elif len(rows):
        frame = rows if isinstance(rows, pd.DataFrame) else pd.DataFrame(rows, dtype=object)
        starts, ends = ids_of(tx, start, frame["start"]), ids_of(tx, end, frame["end"])
        values = pd.DataFrame({name: frame[name] for name in frame if name not in ("start", "end")}, copy=False)
        if not (found := (starts >= 0) & (ends >= 0)).all():
            starts, ends, values = starts[found], ends[found], values[found] if values.size else values
        join(tx, kind, starts, ends, values if values.size else None)


def join(tx: Transaction, kind: str, starts: Ids, ends: Ids, values: pd.DataFrame | None = None) -> None:
    """New edges between the nodes with these ids, with a row of `values` each."""
    if len(starts) and (path := tx.statements.bulk(len(starts))):
        tx.changed.add(kind)
        path.create_edges(kind, starts, ends, values)
        return
    names = [] if values is None else list(map(str, values))
    properties = ", ".join(f"{quoted(name)}: row[{at}]" for at, name in enumerate(names, 2))
    match = "UNWIND $rows AS row MATCH (a) WHERE id(a) = row[0] MATCH (b) WHERE id(b) = row[1]"
    for part in slices(starts):
        columns = [] if values is None else [plain(column) for _, column in values[part].items()]
        rows = list(map(list, zip(starts[part].tolist(), ends[part].tolist(), *columns, strict=True)))
        tx.write(kind, f"{match} CREATE (a)-[:{kind} {{{properties}}}]->(b)", {"rows": rows})


def ids_of(tx: Transaction, label: str, keys: "pd.Series[Any]") -> Ids:
    """The id of the node with each key, or -1."""
    codes, distinct = pd.factorize(keys)
    ids = np.full(len(distinct) + 1, -1)
    find = (
        f"UNWIND range(0, size($keys) - 1) AS at WITH at, $keys[at] AS key MATCH (n:{label} {{{key_of(label)}: key}}) "
        "RETURN collect(at) AS places, collect(id(n)) AS ids"
    )
    for part in slices(distinct):
        for places, found in tx.read(find, {"keys": distinct[part].tolist()}).to_numpy():
            ids[part][places] = found
    return ids[codes]


def merge_edges(tx: Transaction, start: str, kind: str, end: str, rows: Rows) -> None:
    """As `create_edges`, for edges without properties that may be there already."""
    for_each(tx, kind, rows, f"{_match_ends(start, end)} MERGE (a)-[:{kind}]->(b)")


def for_each(tx: Transaction, changes: str, rows: Rows, cypher: str, parameters: Mapping[str, Any] = {}) -> None:
    tx.statements.bulk(len(rows))
    for chunk in chunks(rows):
        tx.write(changes, f"UNWIND $rows AS row {cypher}", {"rows": chunk, **parameters})


def chunks(rows: Rows) -> Iterator[Sequence[Mapping[str, Any]]]:
    return (records(rows[part]) for part in slices(rows))


def _property_map(rows: Rows, *left_out: str) -> str:
    columns = rows.columns if isinstance(rows, pd.DataFrame) else dict.fromkeys(name for row in rows for name in row)
    names = [quoted(name) for name in columns if name not in left_out]
    return "{" + ", ".join(f"{name}: row.{name}" for name in names) + "}"


def _node(variable: str, label: str, column: str) -> str:
    return f"({variable}:{label} {{{key_of(label)}: row.{quoted(column)}}})"


def _match_ends(start: str, end: str) -> str:
    return f"MATCH {_node('a', start, 'start')} MATCH {_node('b', end, 'end')}"
