"""The colors, markers and legend of samples' groups."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import product
from typing import Literal

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path

from lineagraph.model.arrays import Floats
from lineagraph.views.figures import COLORS
from lineagraph.views.trees.layout import short_names

_UNGROUPED = ("#666666", "o")
_LOOKS = [(color, marker) for marker, color in product("os^Dv", COLORS)]


def text_width(text: str, size: float) -> float:
    """In points, with a little to spare for the screen's rounding."""
    return 1.05 * float(text_to_path.get_text_width_height_descent(text, FontProperties(size=size), False)[0])


def _by_number(name: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name)


class GroupLooks:
    """No two groups look alike. Where there are more groups than looks, the smallest are gray."""

    def __init__(self, groups: Iterable[object]) -> None:
        self._groups = pd.Series(list(groups), dtype=object).map(str, na_action="ignore")
        sizes = Counter(sorted(self._groups.dropna()))
        self._looks = dict(zip(sorted(dict(sizes.most_common(len(_LOOKS))), key=_by_number), _LOOKS, strict=False))
        self._left_out = len(sizes) - len(self._looks)

    def color(self, group: object) -> str:
        return self._looks.get(str(group), _UNGROUPED)[0]

    def mark(self, axes: Axes, points: Floats, size: float) -> None:
        """Draw a point for each of the samples whose groups were given."""
        rest = ~self._groups.isin(self._looks)
        for own, (color, marker) in [(rest, _UNGROUPED), *((self._groups == g, x) for g, x in self._looks.items())]:
            if own.any():
                look = {"color": color, "marker": marker, "markersize": size, "markeredgewidth": 0.4}
                axes.plot(*points[own.to_numpy()].T, linestyle="", markeredgecolor="white", **look)  # type: ignore[arg-type]

    def legend(
        self, figure: Figure, width: float, size: float, place: Literal["lower left", "outside lower center"]
    ) -> Legend | None:
        """In as many columns as fit into `width` points."""
        if not self._looks:
            return None
        names, looks = short_names(list(self._looks), 32), list(self._looks.values())
        if self._left_out:
            names, looks = [*names, f"{self._left_out} smaller groups"], [*looks, _UNGROUPED]
        handles = [Line2D([], [], color=c, marker=m, markersize=0.65 * size, linestyle="") for c, m in looks]
        column = max(text_width(name, size) for name in names) + 2.6 * size
        spacing = {"handlelength": 1, "handletextpad": 0.4, "columnspacing": 1.2, "labelspacing": 0.3}
        return figure.legend(handles, names, loc=place, ncols=max(1, int(width // column)), fontsize=size, **spacing)
