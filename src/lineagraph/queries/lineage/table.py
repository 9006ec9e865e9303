"""All cells of many embryos, pulled into aligned arrays."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

import numpy as np
import pandas as pd

from lineagraph.graphdb.store import Store
from lineagraph.model.deaths import DYING_PATHS
from lineagraph.model.lineages import Lineages
from lineagraph.model.names import lineage_order

_EMBRYOS_A_QUERY = 100
_TIMES = ("birth", "lifetime", "cycle", "signal")
_FIELDS = ["path", "outcome", "cycle", "lifetime", "signal", "birth", "birth_seen"]  # of a cell in lineage_table


def pull_lineages(store: Store, embryos: Sequence[str], times: Sequence[str] = _TIMES) -> Lineages:
    """The named cells of `embryos`, in that order, without those that a curator excluded.

    A result goes stale with what it read, so it names the `times` that it needs beside cycles. The others are NaN.
    """
    row_of = {embryo: row for row, embryo in enumerate(embryos)}
    seen: dict[str, int] = {}
    pulled, exclusions = [], defaultdict(list)
    wanted = {name: name in times for name in _TIMES if name != "cycle"}
    wanted["lifetime_only"] = set(times) - {"cycle"} == {"lifetime"}
    for first in range(0, len(embryos), _EMBRYOS_A_QUERY):
        found = store.ask("lineage_table", embryos=list(embryos[first : first + _EMBRYOS_A_QUERY]), **wanted)
        lists = list(chain.from_iterable(found["cells"]))
        cells = pd.DataFrame(lists).rename(columns=_FIELDS.__getitem__).reindex(columns=_FIELDS)
        rows = np.repeat([row_of[embryo] for embryo in found["embryo"]], list(map(len, found["cells"]))).astype(np.intp)
        kept = np.fromiter(map(len, lists), np.intp) > 1
        for row, path in zip(rows[~kept], cells["path"][~kept], strict=True):
            exclusions[embryos[row]].append(path)
        cells = cells[kept]
        codes, own = pd.factorize(cells["path"])
        order_seen = np.array([seen.setdefault(path, len(seen)) for path in own], dtype=np.intp)[codes]
        flags = [cells["birth_seen"].isin([True]), *(cells["outcome"].isin([each]) for each in ("divided", "died"))]
        pulled.append((rows[kept], order_seen, cells[list(_TIMES)].to_numpy(float, na_value=np.nan).T, np.array(flags)))
    # A note's root may be a cell that the embryo does not show.
    for embryo, root in store.ask("excluded_sublineages", embryos=list(embryos)).to_numpy():
        exclusions[embryo].append(root)

    paths = sorted(seen, key=lineage_order)
    column_of = pd.Index(paths).get_indexer(pd.Index(list(seen)))
    table = np.full((len(_TIMES), len(embryos), len(paths)), np.nan)
    states = np.zeros((4, len(embryos), len(paths)), dtype=bool)
    for rows, order_seen, values, known in pulled:
        columns = column_of[order_seen]
        table[:, rows, columns], states[0, rows, columns], states[1:, rows, columns] = values, True, known
    present, birth_seen, divided, died = states
    birth, lifetime, cycle, signal = table
    return Lineages(
        list(embryos), paths, present, birth_seen, divided, died, birth, lifetime, cycle, signal, exclusions
    )


def known_deaths(store: Store) -> list[str]:
    """The paths of the cells that die in the loaded lineage, or without one in Sulston's."""
    return store.ask("known_deaths")["path"].tolist() or list(DYING_PATHS)
