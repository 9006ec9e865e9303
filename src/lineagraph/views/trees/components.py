"""The samples of a cell-type tree on their principal components."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from lineagraph.model.arrays import Floats
from lineagraph.views.figures import MUTED, StyledFigure
from lineagraph.views.trees.groups import GroupLooks, text_width
from lineagraph.views.trees.layout import short_names

_TOO_FAR = 2  # times the spread of the other samples
_NAME_SIZE = 7


def pca_figure(samples: pd.DataFrame, shares: list[float], title: str) -> StyledFigure:
    """`samples` has the columns sample, group, pc1 and pc2. `shares` are the two components' of the variance."""
    width = float(np.interp(len(samples), (30, 400), (7.5, 11)))
    figure, looks = StyledFigure(figsize=(width, 0.72 * width)), GroupLooks(samples["group"])
    axes = figure.subplots()
    scores = samples[["pc1", "pc2"]].to_numpy(dtype=float)
    points = np.column_stack([_drawn_in(column) for column in scores.T])
    looks.mark(axes, points, 7 if len(samples) <= 200 else 5)
    axes.margins(0.08)
    axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim())
    for axis, rule, true, drawn in zip(
        (axes.xaxis, axes.yaxis), (axes.axvline, axes.axhline), scores.T, points.T, strict=True
    ):
        near, (low, high) = true[true == drawn], axis.get_view_interval()
        for edge in np.unique(drawn[true != drawn]):
            border = (edge + np.clip(edge, near.min(), near.max())) / 2
            low, high = (low, border) if edge > border else (border, high)
            rule(border, color="#444444", linewidth=0.8, linestyle=":")
        axis.set_ticks([tick for tick in axis.get_majorticklocs() if low <= tick <= high])
        if low < 0 < high:
            rule(0, color=MUTED, linewidth=0.5, zorder=0)

    moved = points != scores
    note = "\nA sample beyond a dotted line lies further out, at the value beside its name." * bool(moved.any())
    axes.set(xlabel=f"PC1 ({shares[0]:.0%} of the variance){note}", ylabel=f"PC2 ({shares[1]:.0%})")
    axes.set_title(title, loc="left", wrap=True)
    if legend := looks.legend(figure, 72 * width - 20, 8, "outside lower center"):
        figure.set_figheight(figure.get_figheight() + legend.get_window_extent().height / figure.dpi)
    names = short_names(samples["sample"].tolist(), 28)
    for sample, component in np.argwhere(moved):
        names[sample] += f"  (PC{component + 1} {scores[sample, component]:.3g})"
    figure.draw_without_rendering()
    _name_points(axes, points, names, first=np.flatnonzero(moved.any(axis=1)).tolist())
    return figure


def _drawn_in(scores: Floats) -> Floats:
    """The few scores that would squeeze all others into a corner are moved to just outside these."""
    few, ordered = max(1, len(scores) // 50), np.sort(scores)
    low, high = ordered[few], ordered[-1 - few]
    if len(scores) < 6 or high - low <= 1e-6 * np.ptp(scores):
        return scores
    near = scores[np.abs(scores - scores.clip(low, high)) <= _TOO_FAR * (high - low)]
    gap = 0.2 * np.ptp(near)
    return np.where(scores > near.max(), near.max() + gap, np.where(scores < near.min(), near.min() - gap, scores))


def _name_points(axes: Axes, points: Floats, names: list[str], first: list[int]) -> None:
    """Name each point at a corner that is free. One in a crowd stays unnamed, unless it is among the `first`."""
    to_points = 72 / axes.figure.dpi
    centers, frame = axes.transData.transform(points) * to_points, np.array(axes.bbox.extents) * to_points
    taken = np.hstack([centers - 2.5, centers + 2.5])
    for at in dict.fromkeys([*first, *range(len(names))]):
        size = np.array([text_width(names[at], _NAME_SIZE), _NAME_SIZE + 1])
        offsets = np.array([(x, y) for x in (4, -4 - size[0]) for y in (1, -1 - size[1])])
        boxes = np.hstack([centers[at] + offsets, centers[at] + offsets + size])
        inside = (boxes[:, :2] >= frame[:2]).all(axis=1) & (boxes[:, 2:] <= frame[2:]).all(axis=1)
        meets = (boxes[:, None, :2] < taken[:, 2:]).all(axis=2) & (boxes[:, None, 2:] > taken[:, :2]).all(axis=2)
        crowding = np.where(inside, meets.sum(axis=1), np.inf)
        if crowding[best := crowding.argmin()] == 0 or at in first:
            taken = np.vstack([taken, boxes[best]])
            (x, y), is_left = offsets[best], offsets[best, 0] < 0
            place: dict[str, Any] = {
                "xytext": (-4 if is_left else x, y),
                "ha": "right" if is_left else "left",
                "va": "bottom",
            }
            name = axes.annotate(names[at], tuple(points[at]), textcoords="offset points", size=_NAME_SIZE, **place)
            name.set_in_layout(False)
