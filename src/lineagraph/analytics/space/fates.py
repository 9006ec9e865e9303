"""The fates of progenitors, as they follow from their descendants'."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import pandas as pd


def fate_shares(listed: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    """A row for each path and tissue, with its `share`, and whether it is `inferred`.

    A listed cell divides its share evenly among its tissues. Any other ancestor has the mean of the last listed
    cells below it.
    """
    ancestors = {path[:end] for path in listed for end in range(len(path))}
    sums: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    descendants: Counter[str] = Counter()
    for path in sorted(listed.keys() - ancestors):
        for ancestor in (path[:end] for end in range(len(path)) if path[:end] not in listed):
            descendants[ancestor] += 1
            for tissue in listed[path]:
                sums[ancestor][tissue] += 1 / len(listed[path])
    rows = [(path, tissue, 1 / len(tissues), False) for path, tissues in listed.items() for tissue in tissues]
    rows += [(path, tissue, n / descendants[path], True) for path in sums for tissue, n in sums[path].items()]
    return pd.DataFrame(rows, columns=["path", "tissue", "share", "inferred"]).round({"share": 6})
