"""The embryo in three dimensions, a tissue's movement, and the accuracy of predicted positions."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from mpl_toolkits.mplot3d.art3d import Line3DCollection

from lineagraph.model.space import AXES, AXIS_LABELS, SPLITS
from lineagraph.views.figures import COLORS, DESCENT, MUTED, StyledFigure

CELLS_WITH_NAMES = 30
_POINTS_A_MICRON, _HALF_A_WORM = 4, 25.0  # the markers of a worm embryo, which those of any other are scaled to
_PREDICTORS = (("r", "r_sd", "expression"), ("kinship_r", "kinship_sd", "nearest relatives"))
_SPLITS = {"shuffled": "random halves", "sisters": "sisters parted", "clades": "clades kept whole"}


def draw_embryo(
    cells: pd.DataFrame, contacts: pd.DataFrame, title: str, colors: Mapping[str, str], *, in_movie_axes: bool = False
) -> StyledFigure:
    """`cells` has a row a path, with name, group, radius, x, y and z. `contacts` has path and other_path."""
    figure = StyledFigure(figsize=(9, 6))
    panel: Any = figure.add_subplot(projection="3d", computed_zorder=False)
    xyz = cells[["x", "y", "z"]]
    center = ((xyz.min() + xyz.max()) / 2).to_numpy() * in_movie_axes
    reach = (xyz - center).abs().max().to_numpy() + cells["radius"].max() / 2
    if len(contacts):
        ends, style = contact_lines(xyz, contacts)
        panel.add_collection3d(Line3DCollection(ends, **style))
    points = _POINTS_A_MICRON * (_HALF_A_WORM / reach.max() if in_movie_axes else 1)
    shades = [colors[group] for group in cells["group"]]
    panel.scatter(*xyz.to_numpy().T, s=(points * cells["radius"]) ** 2, c=shades, edgecolors="white", linewidths=0.4)
    if len(cells) <= CELLS_WITH_NAMES:
        for x, y, z, radius, name in cells[["x", "y", "z", "radius", "name"]].to_numpy():
            panel.text(x, y, z + 0.4 * radius, name, ha="center", size=8)
    for letter, axis, middle, half in zip("xyz", AXES, center, reach, strict=True):
        label = f"{letter} (µm)" if in_movie_axes else AXIS_LABELS[axis]
        panel.set(**{f"{letter}lim": (middle - half, middle + half), f"{letter}label": label})
    panel.set_box_aspect(reach)
    panel.view_init(elev=22, azim=-70)
    for axis in (panel.yaxis, panel.zaxis):
        axis.set_major_locator(MaxNLocator(4))
    panel.xaxis.labelpad = 14
    group_legend(figure, cells, colors, DESCENT if in_movie_axes else None)
    figure.suptitle(title)
    return figure


def contact_lines(places: pd.DataFrame, contacts: pd.DataFrame) -> tuple[Any, dict[str, Any]]:
    """The ends of each contact, and the style of their lines."""
    ends = np.stack([places.loc[contacts[end]].to_numpy() for end in ("path", "other_path")], axis=1)
    return ends, {
        "colors": "#555555",
        "linewidths": float(np.clip(10 / np.sqrt(len(contacts)), 0.3, 1.5)),
        "alpha": 0.5,
    }


def group_legend(figure: StyledFigure, cells: pd.DataFrame, colors: Mapping[str, str], title: str | None) -> None:
    present = set(cells["group"])
    keys = {name: Line2D([], [], marker="o", ls="", color=color) for name, color in colors.items() if name in present}
    figure.legend(keys.values(), keys, title=title, loc="outside right center")


def draw_tissue(nuclei: pd.DataFrame, shown: Sequence[int], title: str) -> StyledFigure:
    """`nuclei` has step, stage, time, x, y, z, and the `share` of each cell's descendants that are of the tissue.

    The steps in `shown` are drawn from above and from the side. Below them, the tissue's extent runs over time.
    """
    figure = StyledFigure(figsize=(max(2.5 * len(shown), 8), 6.4))
    top, bottom = figure.subfigures(2, 1, squeeze=False, height_ratios=[1.5, 1])[:, 0]
    views = top.subplots(2, len(shown), squeeze=False, sharex=True, sharey="row")
    for panels, step in zip(views.T, shown, strict=True):
        cells = nuclei[nuclei["step"] == step]
        own, size = cells[cells["share"] > 0], 1000 / len(cells) ** (2 / 3)
        for panel, letter in zip(panels, "yz", strict=True):
            panel.scatter(cells["x"], cells[letter], s=size, color="#DDDDDD", linewidths=0)
            if len(own):
                panel.scatter(own["x"], own[letter], s=size, color=COLORS[1], alpha=own["share"], linewidths=0)
            panel.set_aspect("equal")
        panels[0].set_title(f"{cells['stage'].iloc[0]} cells, {cells['time'].iloc[0]:.0f} min", loc="left", size=9)
        panels[1].set_xlabel(AXIS_LABELS["A-P"])
    for panel, axis in zip(views[:, 0], AXES[1:], strict=True):
        panel.set_ylabel(AXIS_LABELS[axis], size=8)
    tissue = nuclei[nuclei["share"] > 0]

    def mean(values: "pd.Series[float]") -> "pd.Series[float]":
        return (values * tissue["share"]).groupby(tissue["time"]).sum() / tissue.groupby("time")["share"].sum()

    for panel, letter, axis in zip(bottom.subplots(1, 3), "xyz", AXES, strict=True):
        whole, center = nuclei.groupby("time")[letter].agg(["min", "max"]), mean(tissue[letter])
        spread = np.sqrt(mean((tissue[letter] - tissue["time"].map(center)) ** 2))
        panel.fill_between(whole.index, whole["min"], whole["max"], color="#EEEEEE", label="all nuclei")
        panel.fill_between(center.index, center - spread, center + spread, color=COLORS[1], alpha=0.25, label="± SD")
        panel.plot(center, color=COLORS[1], label="the tissue's center")
        panel.set(xlabel="minutes of the reference", ylabel=AXIS_LABELS[axis])
    bottom.legend(*panel.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    figure.suptitle(title)
    return figure


def draw_accuracy(scores: pd.DataFrame) -> StyledFigure:
    """A row for each split and a column for each axis. `scores` is the table of `analyze positions`, with `stage`."""
    figure = StyledFigure(figsize=(7.5, 6.6))
    panels = figure.subplots(len(SPLITS), len(AXES), sharex=True, sharey=True, squeeze=False)
    for panel, (split, axis) in zip(panels.ravel(), product(SPLITS, AXES), strict=True):
        own = scores[(scores["split"] == split) & (scores["axis"] == axis)]
        for (name, spread, label), color in zip(_PREDICTORS, COLORS, strict=False):
            panel.plot(own["stage"], own[name], color=color, marker="o", markersize=3.5, label=label)
            panel.errorbar(own["stage"], own[name], own[spread].fillna(0), fmt="none", color=color, linewidth=0.8)
        panel.plot(own["stage"], own["control_r"], "--o", markersize=3, color=MUTED, label="random numbers", zorder=1)
        panel.axhline(0, color=MUTED, linewidth=0.5, zorder=0)
        panel.set_title(f"{axis}, {_SPLITS[split]}", loc="left", size=9)
    panel.set_ylim(top=1.02)
    panel.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    panels[-1, 1].set_xlabel("stage (cells)")
    panels[1, 0].set_ylabel("r of predicted and true position (mean ± SD over seeds)")
    figure.legend(*panel.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure
