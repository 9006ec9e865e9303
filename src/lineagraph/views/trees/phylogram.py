"""A cell-type tree as a figure: in rows, or where those would be too many, as a fan. All measures are in points."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from lineagraph.model.arrays import Floats
from lineagraph.model.trees import FIRM_SUPPORT
from lineagraph.views.figures import StyledFigure
from lineagraph.views.trees.groups import GroupLooks, text_width
from lineagraph.views.trees.layout import explanations, lay_out

_ROOMY_ROWS, _MOST_ROWS = 50, 120
_LARGE_CLADE = 6
_MARGIN, _PAGE_WIDTH, _LEAST_DEPTH, _LEAST_HEIGHT = 14, 620, 300, 170
_FAN_DEGREES, _FAN_HOLE = 354, 0.35
_WEAK, _WEAK_DASHES = "#A6A6A6", (0, (2.5, 1.5))


@dataclass(frozen=True)
class _Rows:
    """Turns a depth and a row into a point on a sheet of `width` by `height`. `scale` is the points in a depth of 1."""

    width: float
    height: float
    scale: float
    pitch: float

    def point(self, depth: Any, row: Any) -> Floats:
        return np.stack(np.broadcast_arrays(_MARGIN + self.scale * depth, self.height - self.pitch * (row + 0.5)), -1)

    def degrees(self, row: float) -> float:
        return 0


@dataclass(frozen=True)
class _Fan(_Rows):
    """The leaves are `pitch` apart on a circle of this `radius`."""

    radius: float

    def point(self, depth: Any, row: Any) -> Floats:
        reach, angle = _FAN_HOLE * self.radius + self.scale * depth, np.radians(self.degrees(row))
        return np.stack([self.width / 2 + reach * np.cos(angle), self.height / 2 + reach * np.sin(angle)], -1)

    def degrees(self, row: float) -> float:
        return 87 - row * self.pitch / self.radius * 180 / np.pi


def tree_figure(branches: pd.DataFrame, title: str) -> StyledFigure:
    """From the rows of the `tree_branches` query. A clade that holds one group has that group's color."""
    nodes = lay_out(branches)
    leaves = nodes.dropna(subset="sample")
    looks, deepest, is_fan = GroupLooks(leaves["group"]), nodes["x"].max() or 1.0, len(leaves) > _MOST_ROWS
    size = 6 if is_fan else 8 if len(leaves) <= _ROOMY_ROWS else 7
    labels = (leaves["label"] + "  " + leaves["remark"]).str.strip().tolist()
    rows, tips = leaves["row"].to_numpy(), leaves["x"].to_numpy()
    widths = np.array([text_width(label, size) + size for label in labels])
    sheet = (_fan if is_fan else _rows)(tips.clip(min=deepest / 100), widths, size)

    figure = StyledFigure()
    figure.set_layout_engine("none")
    axes = figure.add_axes((0, 0, 1, 1), frame_on=False, xticks=[], yticks=[])
    _draw_branches(axes, sheet, nodes, looks)
    _write_supports(axes, sheet, nodes, size - 1.5)
    ends = np.full(len(tips), deepest + 4 / sheet.scale) if is_fan else tips
    if is_fan:
        guides = np.stack([sheet.point(tips, rows), sheet.point(ends, rows)], 1)
        axes.add_collection(LineCollection(list(guides), colors="#E8E8E8", linewidths=0.4, zorder=0))
    looks.mark(axes, sheet.point(ends, rows), 5.5)
    for label, end, row, group in zip(labels, ends, rows, leaves["group"], strict=True):
        _write(axes, sheet, label, end + 5 / sheet.scale, row, fontsize=size, color=_darker(looks.color(group)))

    zoom = max(1, sheet.width / 900)  # what explains a large figure is to be read while all of it is in view
    height = _draw_heading(figure, sheet, nodes, looks, title, zoom)
    _draw_scale(axes, sheet, deepest, zoom)
    axes.set(xlim=(0, sheet.width), ylim=(-30 * zoom, height))
    figure.set_size_inches(sheet.width / 72, (height + 30 * zoom) / 72)
    return figure


def _rows(tips: Floats, widths: Floats, size: float) -> _Rows:
    """`tips` are the leaves' depths, and `widths` those of their labels."""
    width = max(_PAGE_WIDTH, (_LEAST_DEPTH * tips / tips.max() + widths).max() + 2 * _MARGIN)
    pitch = max(_LEAST_HEIGHT / len(tips), size * (1.8 if len(tips) <= _ROOMY_ROWS else 1.6))
    return _Rows(width, pitch * len(tips), ((width - widths - 2 * _MARGIN) / tips).min(), pitch)


def _fan(tips: Floats, widths: Floats, size: float) -> _Fan:
    radius = max(_LEAST_DEPTH, (size + 0.4) * len(tips) / np.radians(_FAN_DEGREES))
    side, pitch = 2 * (radius + widths.max() + _MARGIN), radius * np.radians(_FAN_DEGREES) / len(tips)
    return _Fan(side, side, (1 - _FAN_HOLE) * radius / tips.max(), pitch, radius)


def _darker(color: str) -> tuple[float, ...]:
    """Small letters in a pale color are hard to read."""
    return tuple(0.75 * share for share in to_rgb(color))


def _write(axes: Axes, sheet: _Rows, text: str, depth: float, row: float, **look: Any) -> None:
    """Away from the tree's top, and never upside down."""
    degrees = sheet.degrees(row)
    turned = degrees < -90
    side: dict[str, Any] = {"rotation": degrees + 180 * turned, "ha": "right" if turned else "left", "va": "center"}
    x, y = sheet.point(depth, row)
    axes.text(x, y, text, rotation_mode="anchor", **side | look)


def _draw_branches(axes: Axes, sheet: _Rows, nodes: pd.DataFrame, looks: GroupLooks) -> None:
    """A branch that is not firm is gray and dashed, and so is the fork at its end, since the branch may be a dot."""
    records, firm, weak = nodes.to_dict("records"), list[tuple[Floats, str]](), list[tuple[Floats, str]]()
    for node in records[1:]:
        parent, color = records[node["above"]], looks.color(node["group"])
        steps = 2 + int(abs(sheet.degrees(node["row"]) - sheet.degrees(parent["row"])))
        across = sheet.point(parent["x"], np.linspace(parent["row"], node["row"], steps))
        along = sheet.point(np.array([parent["x"], node["x"]]), node["row"])
        (weak if parent["weak"] else firm).append((across, color))
        (weak if node["weak"] else firm).append((along, color))
        if node["cut"]:
            gap = {"facecolor": "white", "edgecolor": "none", "pad": 0.6}
            text, middle = f"// {node['length']:#.3g} //", (parent["x"] + node["x"]) / 2
            _write(axes, sheet, text, middle, node["row"], ha="center", fontsize=7, fontweight="bold", bbox=gap)
    lines, colors = zip(*firm, strict=True)
    axes.add_collection(LineCollection(lines, colors=colors, linewidths=1.3, capstyle="round"))
    dashed = [line for line, _ in weak]
    axes.add_collection(LineCollection(dashed, colors=_WEAK, linewidths=0.9, linestyles=[_WEAK_DASHES], zorder=1))


def _write_supports(axes: Axes, sheet: _Rows, nodes: pd.DataFrame, size: float) -> None:
    """Near the middle of a fan there is no room for all, and those of the larger clades come first."""
    forks = nodes.dropna(subset="percent").sort_values("leaves", ascending=False, kind="stable")
    taken: list[Floats] = []
    for fork in forks.to_dict("records"):
        point = sheet.point(fork["x"] + size / sheet.scale, fork["row"])
        if isinstance(sheet, _Fan):
            between_leaves = sheet.pitch * (_FAN_HOLE + fork["x"] * sheet.scale / sheet.radius)
            is_tight = between_leaves < size and fork["leaves"] < _LARGE_CLADE
            if is_tight or (taken and np.hypot(*(np.array(taken) - point).T).min() < 1.6 * size):
                continue
        taken.append(point)
        look = {"color": "#808080", "fontstyle": "italic"} if fork["weak"] else {}
        _write(axes, sheet, fork["percent"], fork["x"] + 2 / sheet.scale, fork["row"], fontsize=size, **look)


def _draw_heading(
    figure: StyledFigure, sheet: _Rows, nodes: pd.DataFrame, looks: GroupLooks, title: str, zoom: float
) -> float:
    """The legends and the title, from the tree upward. Gives the height that they reach."""
    (axes,), size, room = figure.axes, 8 * zoom, sheet.width - 2 * _MARGIN
    legends = [looks.legend(figure, room, size, "lower left")]
    notes = explanations(nodes)
    if nodes["percent"].notna().any():
        lines = [Line2D([], [], color="#444444", linewidth=1.3 * zoom)]
        lines.append(Line2D([], [], color=_WEAK, linewidth=0.9 * zoom, linestyle=_WEAK_DASHES))
        names = [f"firm: {FIRM_SUPPORT:.0%} or more", "unsupported"]
        legends.append(figure.legend(lines, names, loc="lower left", ncols=2, fontsize=size))
        notes += ["Where a fork has no room for its number, `query tree_branches` gives it."] * isinstance(sheet, _Fan)
    height = sheet.height + 4
    for legend in filter(None, legends):
        legend.borderaxespad = 0
        legend.set_bbox_to_anchor((_MARGIN - 0.4 * size, height), axes.transData)
        height += legend.get_window_extent().height * 72 / figure.dpi
    axes.text(_MARGIN, height + 2, "\n".join(notes), fontsize=size, color="#444444", va="bottom")
    height += 1.25 * size * len(notes) + size
    heading = 11 * zoom
    axes.text(_MARGIN, height, title, fontsize=min(heading, heading * room / (text_width(title, heading) or 1)))
    return height + heading + _MARGIN


def _draw_scale(axes: Axes, sheet: _Rows, deepest: float, zoom: float) -> None:
    length = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(0, deepest)[1]
    end, level = _MARGIN + length * sheet.scale, -14 * zoom
    axes.plot([_MARGIN, end], [level, level], color="black", linewidth=zoom, solid_capstyle="butt")
    axes.text(end + 5 * zoom, level, f"{length:g} changes per character", fontsize=8 * zoom, va="center")
