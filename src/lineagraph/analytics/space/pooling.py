"""Many embryos' reporters, pooled on the virtual embryo."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lineagraph.analytics.space.reporters import Reporter
from lineagraph.model.arrays import Floats


class Pool:
    """Running sums over the embryos of one reporter, whose size does not depend on how many are added."""

    def __init__(self, rows: int) -> None:
        self.embryos = 0
        self._sum, self._count = np.zeros(rows), np.zeros(rows, dtype=np.int32)
        self._cells: dict[str, pd.DataFrame] = {}

    def add(self, reporter: Reporter, dataset: str) -> None:
        self.embryos += 1
        self._sum += np.nan_to_num(reporter.z)
        self._count += np.isfinite(reporter.z)
        cells = reporter.cells.set_index("path")
        sums = cells.assign(measured=1, timed=cells["onset"].notna()).astype(float).fillna(0)
        self._cells[dataset] = sums.add(self._cells[dataset], fill_value=0) if dataset in self._cells else sums

    def profile(self) -> Floats:
        """The mean z-score at each row of the reference, or NaN where no embryo was measured."""
        return np.asarray(self._sum / np.where(self._count, self._count, np.nan))

    def calls(self) -> pd.DataFrame:
        """For each data set, the cells that are expressed in at least half of the embryos that measured them."""
        sums = pd.concat(self._cells, names=["dataset", "path"]).reset_index()
        sums = sums[2 * sums["expressed"] >= sums["measured"]]
        return sums[["dataset", "path"]].assign(
            level=(sums["level"] / sums["measured"]).round(3),
            z=(sums["z"] / sums["measured"]).round(3),
            onset=(sums["onset"] / sums["timed"].where(sums["timed"] > 0)).round(2),
            embryos=sums["expressed"].astype(int),
            measured=sums["measured"].astype(int),
        )


def reporter_groups(densities: Sequence[Floats], seed: int) -> list[str | None]:
    """ "strong" or "weak" for each embryo, by 2-means on the density estimates of its levels (Niu et al. 2022)."""
    from sklearn.cluster import KMeans

    if len(np.unique(densities, axis=0)) < 2:
        return [None] * len(densities)
    means = KMeans(2, n_init=10, random_state=seed).fit(np.array(densities))
    strong = (means.cluster_centers_ @ np.arange(len(densities[0]))).argmax()
    return ["strong" if label == strong else "weak" for label in means.labels_]
