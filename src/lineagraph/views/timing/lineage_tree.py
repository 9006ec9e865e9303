"""A lineage drawn as a tree with branch lengths in minutes, alone or mirrored against another."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import CenteredNorm, Normalize
from matplotlib.lines import Line2D

from lineagraph.model.forest import Forest, is_named
from lineagraph.model.names import lineage_order
from lineagraph.views.figures import COLORS, MUTED, StyledFigure

_STUB_MINUTES = 4.0
_NAMED_LEAVES = 70
_CROWDED_LEAVES = 1500  # past this, lines of the usual width would merge into a block
_INCHES_A_LETTER = 0.065
_SDS_IN_COLOR = 8.0
_NAMED_DEFECTS = 12
_DEFECT_COLORS = {"early": "#0072b2", "late": "#d55e00", "missed": "#7b3294", "extra": "#009e73"}

Coloring = Callable[[pd.Series], Any]


@dataclass(frozen=True)
class LineagePanel:
    """`cells` is indexed by position below the root, with cell, birth, birth_seen, lifetime, outcome and value.

    `marks` has a text and a color for each sublineage to shade, by the position of its root. Cells without names have
    a forest's keys in place of positions, and `mothers` has the links that positions do not give.
    """

    title: str
    cells: pd.DataFrame
    marks: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    mothers: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def forest(self) -> Forest:
        return Forest({key: self.mothers.get(key) for key in self.cells.index})


def draw_lineage(
    trees: Sequence[LineagePanel], color_by: str, *, centered: bool = False, palette: dict[str, str] | None = None
) -> StyledFigure:
    """One tree, or two whose leaves face each other. With `centered`, values are z-scores."""
    links = {key: None for tree in trees for key in tree.cells.index} | {
        k: m for t in trees for k, m in t.mothers.items()
    }
    places = _places(trees[0].forest if len(trees) == 1 else Forest(links))
    leaves = max(places.values()) + 1
    figure = StyledFigure(figsize=(_inches_wide(leaves), 2 + 3 * len(trees)))
    panels = figure.subplots(len(trees), 1, sharex=True, squeeze=False)[:, 0]
    values = pd.concat([tree.cells["value"] for tree in trees])
    color = _legend(figure, palette, color_by) if palette else _colors(figure, list(panels), values, color_by, centered)

    zero, since = _shared_zero(trees)
    is_timed = any(tree.cells[["birth", "lifetime"]].astype(float).gt(0).any(axis=None) for tree in trees)
    spans = [_spans(tree, shift) if is_timed else _generations(tree) for tree, shift in zip(trees, zero, strict=True)]
    first, last = min(span["start"].min() for span in spans), max(span["end"].max() for span in spans)
    margin = 0.03 * (last - first) + is_timed
    unit = f"minutes{since}" if is_timed else "generations"
    for number, (panel, tree, span) in enumerate(zip(panels, trees, spans, strict=True)):
        limits = (last + margin * (6 if leaves <= _NAMED_LEAVES else 1), first - margin)
        panel.set(xlim=(-1, leaves), ylim=limits[::-1] if number else limits, ylabel=unit, xticks=[])
        if number:
            panel.set_xlabel(tree.title, loc="left", size="large")
        else:
            panel.set_title(tree.title, loc="left")
        _draw_tree(panel, tree.cells.join(span), tree.forest, places, color, leaves)
        panel.spines["bottom"].set_visible(False)
        _shade(panel, tree.marks, places, named=number == len(trees) - 1)
    return figure


def _shade(panel: Axes, marks: Mapping[str, tuple[str, str]], places: dict[str, float], *, named: bool) -> None:
    style: dict[str, Any] = {"size": 7, "rotation": 90, "ha": "center", "va": "top"}
    for root, (text, color) in marks.items():
        if under := [place for position, place in places.items() if position.startswith(root)]:
            panel.axvspan(min(under) - 0.45, max(under) + 0.45, color=color, alpha=0.13, linewidth=0, zorder=0)
            if named:
                panel.text(places[root], 0.99, text, color=color, transform=panel.get_xaxis_transform(), **style)


def _inches_wide(leaves: float) -> float:
    return float(np.clip(leaves * 0.2, 7, 15))


def draw_defect_trees(trees: Sequence[LineagePanel]) -> StyledFigure:
    """Values are kinds of defect, and the first tree's cells also have a `note`. A few defects are named."""
    figure = draw_lineage(trees, "defect", palette=_DEFECT_COLORS)
    panel, cells = figure.axes[0], trees[0].cells
    for lines in (each.collections[-1] for each in figure.axes):
        lines.set_linewidth(np.minimum(lines.get_linewidth(), 1.2).tolist())
    branches = panel.collections[-1]
    assert isinstance(branches, LineCollection)
    found = cells["value"].notna().to_numpy()
    branches.set_linewidth(np.where(found, 2.6, branches.get_linewidth()).tolist())
    structural = cells["value"].isin(["missed", "extra"]).to_numpy()
    named = next((some for some in (found, structural) if some.sum() <= _NAMED_DEFECTS), found & False)
    for label in [text for text in panel.texts if text.get_text() in set(cells["cell"][named])]:
        label.remove()
    box = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 0.5}
    for turn, at in enumerate(np.flatnonzero(named)):
        cell, (start, end) = cells.iloc[at], branches.get_segments()[at]
        # Neighbors' names would overlap at one height.
        place = start + (end - start) * (0.25, 0.5, 0.75)[turn % 3]
        style: dict[str, Any] = {"size": 7, "color": _DEFECT_COLORS[cell["value"]], "va": "center", "bbox": box}
        panel.annotate(
            f"{cell['cell']} {cell['note']}", (place[0], place[1]), (4, 0), textcoords="offset points", **style
        )
    return figure


def _places(forest: Forest) -> dict[str, float]:
    """Leaves side by side, anterior first, and each mother midway between her daughters."""
    keys = forest.under(None)
    places = {key: float(place) for place, key in enumerate(key for key in keys if not forest.daughters(key))}
    for key in reversed(keys):
        if daughters := forest.daughters(key):
            places[key] = (places[daughters[0]] + places[daughters[-1]]) / 2
    return places


def _shared_zero(trees: Sequence[LineagePanel]) -> tuple[list[float], str]:
    """Movies start at different stages, so two trees are timed from the first birth that both show."""
    timed = [set(tree.cells.index[tree.cells["birth_seen"].eq(True) & tree.cells["birth"].notna()]) for tree in trees]
    if len(trees) == 1 or not (common := set.intersection(*timed)):
        return [0.0] * len(trees), ""
    first = min(common, key=lineage_order)
    return [float(tree.cells["birth"][first]) for tree in trees], " from the first shared birth"


def _generations(tree: LineagePanel) -> pd.DataFrame:
    """Spans for a tree without times."""
    depths: dict[str | None, int] = {None: -1}
    for key in tree.forest.under(None):
        depths[key] = depths[tree.forest.mothers[key]] + 1
    start = pd.Series([depths[key] for key in tree.cells.index], tree.cells.index)
    return pd.DataFrame({"start": start, "end": start + 1})


def _spans(tree: LineagePanel, zero: float) -> pd.DataFrame:
    """Where each branch starts and ends. One that was watched for an unknown time reaches a daughter, or is a stub."""
    cells = tree.cells
    start = cells["birth"].astype(float) - zero
    next_birth = start.groupby(cells.index.map(tree.forest.mothers)).min().reindex(cells.index)
    start = start.fillna(next_birth - _STUB_MINUTES)
    length = cells["lifetime"].astype(float).fillna(_STUB_MINUTES)
    if start.isna().any():  # below a branch of unknown length, a cell follows on its mother
        starts, lengths = start.to_dict(), length.to_dict()
        for key in filter(tree.mothers.__contains__, tree.forest.under(None)):
            if np.isnan(starts[key]):
                starts[key] = starts[tree.mothers[key]] + lengths[tree.mothers[key]]
        start = pd.Series(starts).fillna(0.0)
    end = next_birth.fillna(start + length)
    return pd.DataFrame({"start": start, "end": end})


def _draw_tree(
    panel: Axes, cells: pd.DataFrame, forest: Forest, places: dict[str, float], color: Coloring, leaves: float
) -> None:
    width = float(np.clip(450 / leaves, 0.6, 2.4))
    inches_a_leaf = 0.85 * _inches_wide(leaves) / leaves
    branches, forks, breadths = [], [], []
    ends = cells["end"].to_dict()
    for position, cell in zip(cells.index, cells.to_dict("records"), strict=True):
        x = places[position]
        branches.append([(x, cell["start"]), (x, cell["end"])])
        mother = forest.mothers[position]
        if mother is not None and mother in ends:
            forks.append([(places[mother], ends[mother]), (x, ends[mother])])
        below = [x, *map(places.__getitem__, forest.daughters(position))]
        breadths.append(breadth := max(below) - min(below))
        if cell["outcome"] != "divided" and leaves <= _NAMED_LEAVES:
            offset, side = ((0, -3), "top") if panel.yaxis_inverted() else ((0, 3), "bottom")
            beyond: dict[str, Any] = {"rotation": 90, "size": 6, "ha": "center", "va": side}
            panel.annotate(cell["cell"], (x, cell["end"]), offset, textcoords="offset points", **beyond)
        elif 1.6 * breadth * inches_a_leaf >= _INCHES_A_LETTER * (len(cell["cell"]) + 1):
            middle = x, (cell["start"] + cell["end"]) / 2
            panel.annotate(cell["cell"], middle, (3, 0), textcoords="offset points", size=7, va="center")
    crowded = leaves > _CROWDED_LEAVES
    widths = width * np.clip(_CROWDED_LEAVES / leaves * np.maximum(breadths, 1), 0.2, 1) if crowded else width
    panel.add_collection(LineCollection(forks, colors="#777777", linewidths=0.6 / (1 + crowded), rasterized=crowded))
    panel.add_collection(LineCollection(branches, colors=color(cells["value"]), linewidths=widths, rasterized=crowded))
    dead = cells[cells["outcome"] == "died"]
    panel.plot([places[position] for position in dead.index], dead["end"], "kx", markersize=4)
    # A lone daughter goes straight on, and no name tells her from her mother.
    if lone := [key for key in cells.index if len(forest.daughters(key)) == 1 and not is_named(key)]:
        panel.plot([places[key] for key in lone], [ends[key] for key in lone], "k_", markersize=3 * width)


def _colors(figure: StyledFigure, panels: list[Axes], values: pd.Series, label: str, centered: bool) -> Coloring:
    """Add a color bar for numbers or a legend for anything else, and return the colors of some values."""
    known = values.dropna().infer_objects()
    if known.dtype.kind in "iuf":
        low, high = known.astype(float).quantile([0.01, 0.99])
        norm = CenteredNorm(halfrange=_SDS_IN_COLOR) if centered else Normalize(low, high)
        scale = ScalarMappable(norm, "coolwarm" if centered else "viridis")
        figure.colorbar(scale, ax=panels, label=label, shrink=0.6, pad=0.01, aspect=30, extend="both")
        colors = scale.get_cmap().with_extremes(bad=MUTED)
        return lambda values: colors(norm(np.ma.masked_invalid(values.to_numpy(float, na_value=np.nan))))
    names = known.astype(str)
    common = names.value_counts().index[: len(COLORS)]
    return _legend(figure, dict(zip(names[names.isin(common)].unique(), COLORS, strict=False)), label)


def _legend(figure: StyledFigure, palette: dict[str, str], label: str) -> Coloring:
    handles = [Line2D([], [], color=color, linewidth=3) for color in palette.values()]
    if palette:
        figure.legend(handles, list(palette), title=label, loc="outside right center")
    return lambda values: [palette.get(str(value), MUTED) for value in values]
