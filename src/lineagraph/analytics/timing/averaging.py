"""One tree that stands for many embryos."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from lineagraph.analytics.timing.baseline import trusted_cycles
from lineagraph.analytics.timing.clocks import medians
from lineagraph.model.arrays import Floats
from lineagraph.model.lineages import Lineages
from lineagraph.model.names import name_of


def averaged_tree(
    lineages: Lineages, root: str, dividing: Collection[str] = (), waiting: Collection[str] = ()
) -> pd.DataFrame:
    """The cells under `root` that half of the embryos reach, by position, with their median minutes as they were seen.

    The cells of `dividing` and of `waiting` are drawn as in the embryos in which they do so, even if those are fewer.
    A birth is the sum of the ancestors' lengths, since movies start at different stages.
    """
    cycles = medians(trusted_cycles(lineages).T)
    timed = [path for path, cycle in zip(lineages.paths, cycles, strict=True) if not np.isnan(cycle)]
    cycles = np.where(np.isnan(cycles), medians(np.where(lineages.divided, lineages.lifetime, np.nan).T), cycles)
    watched = medians(np.where(lineages.divided, np.nan, lineages.lifetime).T)
    seen, divided = lineages.present.sum(axis=0), lineages.divided.sum(axis=0)
    common = 2 * seen >= len(lineages.embryos)
    cells: dict[str, tuple[float, float, str]] = {}
    for column, path in enumerate(lineages.paths):
        mother = cells.get(path[:-1]) if path else None
        if not path.startswith(root) or (mother[2] != "divided" if mother else not common[column]):
            continue
        if mother is None and any(path[:end] in cells for end in range(len(path))):
            continue
        divides = path in dividing or (
            path not in waiting and 2 * divided[column] >= max(seen[column], len(lineages.embryos))
        )
        birth = mother[0] + np.nan_to_num(mother[1]) if mother else 0.0
        cells[path] = birth, (cycles if divides else watched)[column], "divided" if divides else "lost"
    table = pd.DataFrame.from_dict(cells, "index", columns=["birth", "lifetime", "outcome"])
    table["birth"] += _shifts(lineages, table["birth"])
    table = table.assign(cell=table.index.map(name_of), birth_seen=table.index.isin(timed))
    return table.set_axis([path.removeprefix(root) for path in cells])


def _shifts(lineages: Lineages, births: "pd.Series[float]") -> Floats:
    """What puts an averaged tree's separate subtrees on one clock: their first births lie as far apart as usual."""
    tops: dict[str, str] = {}
    for path in births.index:
        tops[path] = tops.get(path[:-1], path)
    seen = pd.DataFrame(lineages.seen_births(), columns=lineages.paths)[births.index]
    common = seen.columns[2 * seen.count() >= len(seen)]
    firsts = {tops[path]: path for path in common[::-1]}
    lags = {
        top: (seen[first] - seen[common[0]]).median() - (births[first] - births[common[0]])
        for top, first in firsts.items()
    }
    shifts = np.nan_to_num([lags.get(top, 0.0) for top in tops.values()])
    return np.asarray(shifts - shifts.min(initial=0.0))


def averaged_embryo(
    lineages: Lineages, name: str, dividing: Collection[str] = (), waiting: Collection[str] = ()
) -> Lineages:
    """The whole `averaged_tree` as one row, with each cell's median signal."""
    tree = averaged_tree(lineages, "", dividing, waiting).reindex(lineages.paths)
    present, timed = tree["outcome"].notna().to_numpy(), tree["birth_seen"].eq(True).to_numpy()
    divided, lifetime = tree["outcome"].eq("divided").to_numpy(), tree["lifetime"].to_numpy(float)
    states = present, timed, divided, np.zeros_like(present)
    times = tree["birth"].to_numpy(float), lifetime, np.where(timed & divided, lifetime, np.nan)
    return Lineages([name], lineages.paths, *(each[None] for each in (*states, *times, medians(lineages.signal.T))))  # type: ignore[arg-type]
