"""Claims shown beside the data, in the tables where a curator would look for that kind of fact."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from lineagraph.graphdb.claims import read_claims, read_naming
from lineagraph.graphdb.store import Store
from lineagraph.model.claims import Claim, opponents

CURATED = "curated"

Stated = tuple[Claim, Mapping[str, Any]]


def claims_in_force(
    store: Store, relation: str, cell: str | None = None, *, genes: Collection[str] | None = None
) -> list[Claim]:
    """The negative ones, and the positive ones that none of those opposes: all, or those of a cell or of some genes."""
    claims = read_claims(store, relation, cell=cell) if genes is None else read_naming(store, "Gene", genes, relation)
    opposed = opponents(claims)
    return [claim for claim in claims if claim.negated or claim.id not in opposed]


def cite(claims: Iterable[Claim]) -> str | None:
    return "; ".join(f"{claim.evidence} (claim {claim.id})" for claim in claims) or None


def with_claims(table: pd.DataFrame, stated: Iterable[Stated], *, new_rows: bool = True) -> pd.DataFrame:
    """The table with the column `curated`. Each claim comes with the values of the rows that it is about.

    A denial takes those rows out, without waiting for a `refresh`. Any other claim marks them or, if there are none,
    gets a row at the end, with no measure in it. Values are compared in any letter case, and None fits any.
    """
    groups = defaultdict[tuple[str, ...], dict[tuple[str, ...], list[Stated]]](dict)
    for claim, values in stated:
        given = {column: value.casefold() for column, value in values.items() if value is not None}
        groups[tuple(given)].setdefault(tuple(given.values()), []).append((claim, values))
    marks, others = defaultdict[int, list[Claim]](list), []
    for columns, by_values in groups.items():
        texts = (map(str.casefold, map(str, table[column].tolist())) for column in columns)
        keys = list(zip(*texts, strict=True))
        for row in compress(range(len(keys)), map(by_values.__contains__, keys)):
            marks[row] += [claim for claim, _ in by_values[keys[row]]]
        for key in sorted(by_values.keys() - keys) if new_rows else ():
            if claims := [claim for claim, _ in by_values[key] if not claim.negated]:
                others.append({**by_values[key][0][1], CURATED: cite(claims)})
    cited, kept = np.full(len(table), None), np.ones(len(table), dtype=bool)
    for row, own in marks.items():
        cited[row], kept[row] = cite(own), not any(claim.negated for claim in own)
    return with_rows(table.assign(**{CURATED: pd.Series(cited, table.index, object)})[kept], others)


def with_rows(table: pd.DataFrame, rows: Sequence[Mapping[Any, Any]]) -> pd.DataFrame:
    """The table followed by rows that lack some values. Its counts stay whole numbers."""
    if not rows:
        return table.reset_index(drop=True)
    counts = {column: "Int64" for column in table if table[column].dtype.kind == "i"}
    columns = {name: [*column.tolist(), *(row.get(name, np.nan) for row in rows)] for name, column in table.items()}
    return pd.DataFrame(columns).astype(counts)
