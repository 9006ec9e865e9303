"""What the store needs from an engine."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from types import NoneType
from typing import Any, NamedTuple, Protocol, TypeVar, runtime_checkable
from urllib.parse import unquote_plus

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lineagraph.model.errors import StoreError

T = TypeVar("T")
Parameters = Mapping[str, Any]
Records = pd.DataFrame | Sequence[Mapping[str, Any]]
Ids = NDArray[np.int64]  # of nodes, as Cypher's id() gives them


META = "(m:Meta {id: 'lineagraph'})"
UNSEEN = "unknown"
FORGET_CENSUS = f"MATCH {META} SET m.census = '{{}}'"  # after writes that may have added any name


class Position(NamedTuple):
    """A token of the last commit, and the one that the next will have.

    Each of our own writes stores `next` as `Meta.seen`. So while that equals `now`, no other client has written since.
    """

    now: str | None = None
    next: str | None = None


class Bulk(Protocol):
    """A quicker way to create. It takes numbers, texts, booleans and lists of them, and leaves out nulls."""

    def create_nodes(self, label: str, rows: Records) -> Ids: ...

    def create_edges(self, kind: str, starts: Ids, ends: Ids, rows: Records | None = None) -> None:
        """No property may be named `_src` or `_dst`."""


class Statements(Protocol):
    """An open transaction."""

    def run(self, cypher: str, parameters: Parameters | None = None) -> pd.DataFrame:
        """Run one statement. Parameters are plain Python values, without NaN."""

    def read_for_user(self, cypher: str, parameters: Parameters) -> pd.DataFrame:
        """As the engine's, but it sees what this transaction has written."""

    def bulk(self, elements: int) -> Bulk | None:
        """Say that this many nodes or edges are about to be written, and get the bulk path if that pays.

        The transaction stays whole, but from then on its memory no longer grows with its size.
        """


Record = Callable[[Statements], None]


class Engine(Protocol):
    """Each `timeout` is in seconds, or None for no limit."""

    name: str
    largest_write: int | None  # the most nodes and edges that one write may create; `too_large` is the refusal

    def read(self, cypher: str, parameters: Parameters, timeout: float | None) -> pd.DataFrame:
        """Run a statement that does not write."""

    def read_for_user(self, cypher: str, parameters: Parameters, timeout: float | None, limited: bool) -> pd.DataFrame:
        """Run a statement that may neither change the graph nor reach outside it, or else raise ReadOnlyError."""

    def write(self, work: Callable[[Statements], T], timeout: float | None) -> T:
        """Run `work` in one transaction, and return once it is on disk."""

    def run_for_user(self, cypher: str, parameters: Parameters, timeout: float | None, record: Record) -> pd.DataFrame:
        """Run any one statement, schema commands and LOAD CSV included. To `position`, it is another client's.

        If it may write, `record` is called: in its transaction, wherever the engine allows that.
        """

    def position(self) -> Position: ...

    def require_writable(self) -> None:
        """Refuse at once if it is known that nothing can be written."""

    def ensure_schema(self) -> None:
        """Create the declared constraints, indexes and types that are missing."""

    def close(self) -> None: ...


class Elements(NamedTuple):
    """Nodes with the same labels, or edges of one type, with the ids that Cypher gives them and their `ends`.

    Among the `properties`, a value that JSON cannot hold is some map: ask for it in Cypher.
    """

    names: list[str]
    ids: Ids
    properties: list[dict[str, Any]]
    ends: tuple[Ids, ...] = ()


@runtime_checkable
class Scanner(Protocol):
    """An engine that can read a whole graph without a statement."""

    def count_nodes(self) -> int: ...

    def scan(self, *, edges: bool) -> Iterator[Elements]:
        """Every node, or every edge, in the order of their names."""


@runtime_checkable
class Cancellable(Protocol):
    """An engine that another thread can stop for good. Its statements then raise QueryTimeout."""

    def cancel(self) -> None: ...


class Lifetime:
    """An engine serves the process that opened it, until it is closed. A fork has none of its threads."""

    def __init__(self) -> None:
        self._process: int | None = os.getpid()

    @property
    def is_open(self) -> bool:
        return self._process == os.getpid()

    def end(self) -> None:
        self._process = None

    def require_open(self) -> None:
        if self._process is None:
            raise StoreError("This graph has been closed. Open it again with lineagraph.open.")
        if not self.is_open:
            raise StoreError(
                "This graph was opened by another process, before a fork. Query it there, and pass the results."
            )


def too_large(what: str, largest: int) -> StoreError:
    """For a write past an engine's `largest_write`. `what` is the subject, such as "These 4,000,000 edges"."""
    return StoreError(
        f"{what} cannot be written through a server, where one write takes up to {largest:,} nodes and edges. "
        "An embedded graph's folder itself takes more: stop `lineagraph serve` or `explore` if it runs, "
        "and give --graph the folder."
    )


def duplicate(message: str) -> str:
    """ArcadeDB's message on a key that is taken, in the graph's terms. Within one transaction, it names a bucket."""
    if found := re.search(r"(?s)Duplicated key \[(.*)\] found on index '(.+)\[(.+)\]'", message):
        value, label, key = found.groups()
        return f"Duplicated key: {label}.{key} = {value!r} exists already. Use MERGE to change it, or give another key."
    if found := re.search(r"(?s)Duplicated key \[(.*)\] found on index '(.+)_0_\d+'", message):
        labels = unquote_plus(found[2]).replace("~", ":")
        return f"Duplicated key: this statement gives the {labels} key {found[1]!r} twice. Use MERGE, or other keys."
    return message


def to_frame(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> pd.DataFrame:
    return from_columns(names, ([row[position] for row in rows] for position in range(len(names))), len(rows))


def from_columns(names: Sequence[str], columns: Iterable[list[Any]], count: int) -> pd.DataFrame:
    """A result of `count` rows as a DataFrame. Whole numbers stay whole next to a null."""
    return pd.DataFrame(dict(zip(names, map(_typed, columns), strict=True)), pd.RangeIndex(count), copy=False)


def _typed(values: list[Any]) -> Any:
    kinds = set(map(type, values))
    with suppress(OverflowError):
        if kinds == {int, NoneType}:
            gaps = np.array([value is None for value in values])
            return pd.arrays.IntegerArray(np.array([value or 0 for value in values], int), gaps)
        if kinds in ({int}, {bool}) or (float in kinds and kinds <= {float, int, NoneType}):
            return np.array(values, dtype=float if float in kinds else kinds.pop())
    return np.fromiter(values, object, len(values))
