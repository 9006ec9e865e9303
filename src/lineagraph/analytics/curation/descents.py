"""Going down an embryo's tree a generation at a time, with the controls' word on each division."""

from dataclasses import dataclass

import numpy as np

from lineagraph.analytics.curation import sisters
from lineagraph.analytics.curation.overlays import LAGS, Overlay, Paths
from lineagraph.analytics.timing.clocks import log_cycles, means
from lineagraph.model.arrays import Floats, Indices


@dataclass(frozen=True)
class Divisions:
    """One generation's. `log_odds` favor the order in which the pedigree has the daughters, and are 0 if unknown.

    `controls` counts those that show the division, and `cosines` compare its axis with theirs. `slowness` is the
    mother's cycle over theirs, at one pace.
    """

    mothers: Indices
    paths: list[str]
    log_odds: Floats
    cosines: Floats
    controls: Indices
    slowness: Floats


class Descent:
    """`paths` has the names so far. They start as `first`, in which a mother has both daughters or none."""

    def __init__(self, overlay: Overlay, first: Paths, mirrored: bool) -> None:
        self.overlay, self.mirrored, self.paths = overlay, mirrored, dict(first)
        daughters = overlay.embryo.daughters
        self.tips = {cell: path for cell, path in first.items() if daughters[cell, 0] not in first}
        self._waiting = {cell for cell in self.tips if daughters[cell, 0] >= 0}
        self.fit = overlay.fit(self.tips, mirrored)

    def next_divisions(self) -> Divisions | None:
        """Those of the earliest generation that waits. Each is offered once."""
        if not self._waiting:
            return None
        generation = min(len(self.paths[cell]) for cell in self._waiting)
        paths, cells = zip(*sorted((p, c) for c in self._waiting if len(p := self.paths[c]) == generation), strict=True)
        self._waiting -= set(cells)
        overlay, embryo, mothers = self.overlay, self.overlay.embryo, np.array(cells)
        expected = overlay.expected_separations(mothers, paths, self.fit)
        log_odds, cosines = sisters.by_separations(embryo.separations(mothers, LAGS * embryo.early_cycle), expected)
        first, second = (log_cycles(overlay.controls.cycles([path + digit for path in paths])) for digit in "01")
        log_odds += sisters.by_cycles(
            np.diff(log_cycles(embryo.cycles[embryo.daughters[mothers]]))[:, 0], second - first
        )
        usual = np.exp(means(log_cycles(overlay.controls.cycles(paths) / overlay.paces[:, None]), axis=0))
        seen = np.isfinite(expected[:, :, 0, 0]).sum(axis=0)
        return Divisions(mothers, list(paths), log_odds, cosines, seen, embryo.cycles[mothers] / usual)

    def name_daughters(self, mothers: Indices, orders: Floats) -> None:
        """An order above 0 names a mother's daughters as the pedigree has them, and one below 0 the other way."""
        daughters = self.overlay.embryo.daughters
        for mother, order in zip(mothers.tolist(), orders.tolist(), strict=True):
            if order:
                path = self.tips.pop(mother)
                for cell, digit in zip(daughters[mother].tolist(), "01" if order > 0 else "10", strict=True):
                    self.paths[cell] = self.tips[cell] = path + digit
                    if daughters[cell, 0] >= 0:
                        self._waiting.add(cell)
        self.fit = self.overlay.fit(self.tips, self.mirrored)
