"""Named embryos that serve as the pattern, all with one handedness."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from lineagraph.analytics.curation.pedigrees import Pedigree
from lineagraph.analytics.space.procrustes import MIRROR
from lineagraph.model.arrays import Floats, Indices


@dataclass(frozen=True)
class ControlSet:
    """Embryos that are linked by name. `flips` has a row for each, which gives it the handedness of the most."""

    embryos: Sequence[Pedigree]
    flips: Floats

    @classmethod
    def of(cls, embryos: Sequence[Pedigree]) -> Self:
        """The `handedness` of each must be known."""
        hands = np.array([each.handedness for each in embryos])
        return cls(embryos, np.where((hands == (np.sign(hands.sum()) or hands[0]))[:, None], 1, MIRROR))

    def first(self, count: int) -> Self:
        return type(self)(self.embryos[:count], self.flips[:count])

    def cells(self, paths: Sequence[str]) -> Indices:
        """Each control's cell at each path, or -1."""
        return np.array([[each.cell_at.get(path, -1) for path in paths] for each in self.embryos], dtype=np.intp)

    def cycles(self, paths: Sequence[str]) -> Floats:
        return np.array([each.cycles[cells] for each, cells in zip(self.embryos, self.cells(paths), strict=True)])
