"""Many embryos' cells aligned in one table, as the timing analyses take them."""

from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Lineages:
    """Each array has a row an embryo and a column a path, with generations in order. NaN is unknown.

    `birth` is when a cell was first seen, which is its true birth only where `birth_seen` holds.
    """

    embryos: list[str]
    paths: list[str]
    present: Mask
    birth_seen: Mask
    divided: Mask
    died: Mask
    birth: Floats
    lifetime: Floats
    cycle: Floats
    signal: Floats

    def of_embryos(self, rows: Indices) -> Self:
        """Those rows alone."""
        return self._select(rows, np.s_[:], embryos=[self.embryos[row] for row in rows])

    def under(self, root: str) -> Self:
        """The columns of the path `root` and its descendants."""
        if not root:
            return self
        columns = np.flatnonzero([path.startswith(root) for path in self.paths])
        return self._select(np.s_[:], columns, paths=[self.paths[column] for column in columns])

    def _select(self, rows: Indices | slice, columns: Indices | slice, **labels: list[str]) -> Self:
        arrays: dict[str, Any] = {f.name: getattr(self, f.name)[rows, columns] for f in fields(self)[2:]}
        arrays.update(labels)
        return replace(self, **arrays)
