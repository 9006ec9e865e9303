"""Figures of a cell-type tree and of its samples' principal components."""

from itertools import cycle, product

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox

from lineagraph.views.figures import COLORS, MUTED, StyledFigure

_UNGROUPED = "#666666"
_INCHES_A_LEAF = 0.2
_LABEL_OFFSETS = ((5, 2), (5, -8), (-5, 2), (-5, -8))

Styles = dict[str, tuple[str, str]]


def tree_figure(branches: pd.DataFrame, title: str) -> StyledFigure:
    """A phylogram of the rows of the `tree_branches` query. A clade that holds one group has that group's color."""
    records, styles = branches.to_dict("records"), _styles(branches["group"])
    leaves = branches.dropna(subset="sample")
    group_of = dict(zip(leaves["sample"], leaves["group"], strict=True))
    rows = {sample: row for row, sample in enumerate(group_of)}
    depths, heights = {records[0]["parent"]: 0.0}, dict[str, list[float]]()
    for branch in records:
        branch["x"] = depths[branch["clade"]] = depths[branch["parent"]] + branch["length"]
    for branch in reversed(records):
        branch["y"] = np.mean(heights[branch["clade"]]) if pd.isna(branch["sample"]) else rows[branch["sample"]]
        heights.setdefault(branch["parent"], []).append(branch["y"])

    # One very long branch would squeeze all others to the left, so it is cut, and drawn dotted.
    tips = [branch["x"] for branch in records if pd.notna(branch["sample"])]
    usual = max(2.5 * float(np.median(tips)), 1.2 * max(depths[branch["parent"]] for branch in records))
    reach = (usual if 0 < usual < max(tips) / 2 else max(tips)) or 1.0

    figure = StyledFigure(figsize=(9, 1.4 + _INCHES_A_LEAF * max(len(leaves), 10)))
    axes = figure.subplots()
    lines, colors, dashes = [], [], []
    for branch in records:
        groups = {group_of[member] for member in branch["members"]}
        color, marker = styles.get(groups.pop() if len(groups) == 1 else "", (_UNGROUPED, "o"))
        start = depths[branch["parent"]], np.mean(heights[branch["parent"]])
        corner, end, cut = (start[0], branch["y"]), (min(branch["x"], reach), branch["y"]), branch["x"] > reach
        lines += [[start, corner], [corner, end]]
        colors += [color, color]
        dashes += ["solid", "dotted" if cut else "solid"]
        if pd.notna(branch["sample"]):
            axes.plot(*end, marker=marker, color=color, markersize=4)
            label = "  ".join(str(part) for part in (branch["sample"], branch["description"]) if pd.notna(part))
            label = label[:60] + ("  (rogue)" if branch["rogue"] else "")
            label += f"  (length {branch['length']:.2g})" if cut else ""
            axes.annotate(label, end, (6, 0), textcoords="offset points", va="center", color=color, fontsize=8)
        elif pd.notna(branch["support"]):
            percent = f"{100 * branch['support']:.0f}"
            axes.annotate(percent, end, (1.5, 0), textcoords="offset points", va="center", fontsize=6)
    axes.add_collection(
        LineCollection(list(np.array(lines)), colors=colors, linestyles=dashes, linewidths=1.2, capstyle="round")
    )
    axes.set(xlim=(-0.02 * reach, 1.02 * reach), ylim=(len(leaves) - 0.3, -1), yticks=[])
    axes.set_xlabel("Changes per character. Numbers are the percentages of quartets that support a branch.")
    axes.set_title(title, loc="left")
    axes.spines["left"].set_visible(False)
    _legend(figure, styles)
    return figure


def pca_figure(samples: pd.DataFrame, shares: list[float], title: str) -> StyledFigure:
    """`samples` has the columns sample, group, pc1 and pc2. `shares` are the two components' of the variance."""
    figure, styles = StyledFigure(figsize=(7.5, 5.5)), _styles(samples["group"])
    axes = figure.subplots()
    axes.axhline(0, color=MUTED, linewidth=0.5)
    axes.axvline(0, color=MUTED, linewidth=0.5)
    for sample in samples.to_dict("records"):
        color, marker = styles.get(sample["group"], (_UNGROUPED, "o"))
        axes.plot(sample["pc1"], sample["pc2"], marker=marker, color=color, markersize=6, markeredgecolor="white")
    axes.set(xlabel=f"PC1 ({shares[0]:.0%} of the variance)", ylabel=f"PC2 ({shares[1]:.0%})")
    axes.set_title(title, loc="left")
    axes.margins(0.1)
    _legend(figure, styles)
    figure.draw_without_rendering()
    _label_points(axes, samples)
    return figure


def _label_points(axes: Axes, samples: pd.DataFrame) -> None:
    """Name each point at a corner that is free. One in a crowd stays unnamed."""
    points = samples[["pc1", "pc2"]].to_numpy()
    taken = [Bbox([center - 3, center + 3]) for center in axes.transData.transform(points)]
    for name, (x, y) in zip(samples["sample"], points, strict=True):
        for offset in _LABEL_OFFSETS:
            side = "left" if offset[0] > 0 else "right"
            label = axes.annotate(name, (x, y), offset, textcoords="offset points", ha=side, fontsize=7)
            if not (box := label.get_window_extent()).count_overlaps(taken):
                taken.append(box)
                break
            label.remove()


def _styles(groups: "pd.Series[str]") -> Styles:
    """A color and a marker for each group."""
    looks = cycle((color, marker) for marker, color in product("os^Dv", COLORS))
    return dict(zip(sorted(set(groups.dropna()), key=str), looks, strict=False))


def _legend(figure: StyledFigure, styles: Styles) -> None:
    if styles:
        handles = [Line2D([], [], color=color, marker=marker, linestyle="") for color, marker in styles.values()]
        figure.legend(handles, list(map(str, styles)), loc="outside right upper", title="Group", alignment="left")
