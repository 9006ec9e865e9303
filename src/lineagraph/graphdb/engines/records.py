"""Tables as the plain rows that an engine takes, a part at a time."""

import math
from collections.abc import Iterator, Mapping, Sequence, Sized
from typing import Any

import numpy as np
import pandas as pd

from lineagraph.graphdb.engines.interface import Records
from lineagraph.model.arrays import Mask

_PART_ROWS = 10_000
_OF_NUMPY = (np.ndarray, np.generic)


def slices(rows: Sized) -> Iterator[slice]:
    return (slice(first, first + _PART_ROWS) for first in range(0, len(rows), _PART_ROWS))


def records(rows: Records, *, nulls: bool = True) -> Sequence[Mapping[str, Any]]:
    """Rows of Python values, with null for NaN and infinity, which the graph does not store.

    Without `nulls`, these are left out, and the rows are new ones.
    """
    if not isinstance(rows, pd.DataFrame):
        return rows if nulls else [{name: value for name, value in row.items() if _is_known(value)} for row in rows]
    columns, gaps = {}, {}
    for name, column in rows.items():
        if (known := _are_known(column)).any() or nulls:
            columns[str(name)], gaps[str(name)] = plain(column), [] if nulls else np.flatnonzero(~known).tolist()
    found = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    for name, positions in gaps.items():
        for position in positions:
            del found[position][name]
    return found if columns or nulls else [{} for _ in range(len(rows))]


def plain(column: "pd.Series[Any]") -> list[Any]:
    values: list[Any] = np.where(_are_known(column), column.to_numpy(object), np.array(None)).tolist()
    if column.dtype == object and any(issubclass(kind, _OF_NUMPY) for kind in set(map(type, values))):
        return [value.tolist() if isinstance(value, _OF_NUMPY) else value for value in values]
    return values


def _are_known(column: "pd.Series[Any]") -> Mask:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind == "f":
        return np.isfinite(column.to_numpy())
    return column.notna().to_numpy()


def _is_known(value: Any) -> bool:
    return value is not None and (not isinstance(value, float) or math.isfinite(value))
