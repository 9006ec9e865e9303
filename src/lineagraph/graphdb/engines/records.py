"""Tables as the plain rows that an engine takes, a part at a time."""

from collections.abc import Iterator, Mapping, Sequence, Sized
from typing import Any

import numpy as np
import pandas as pd

from lineagraph.graphdb.engines.interface import Records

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
    for name in rows:
        column = rows[name]
        known = (np.isfinite(column) if column.dtype.kind == "f" else column.notna()).fillna(False).to_numpy(bool)
        if nulls or known.any():
            values = np.where(known, column.to_numpy(object), np.array(None)).tolist()
            if column.dtype == object and any(issubclass(kind, _OF_NUMPY) for kind in set(map(type, values))):
                values = [value.tolist() if isinstance(value, _OF_NUMPY) else value for value in values]
            columns[str(name)], gaps[str(name)] = values, [] if nulls else np.flatnonzero(~known).tolist()
    found = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    for name, positions in gaps.items():
        for position in positions:
            del found[position][name]
    return found if columns or nulls else [{} for _ in range(len(rows))]


def _is_known(value: Any) -> bool:
    return value is not None and (not isinstance(value, float) or value - value == 0)
