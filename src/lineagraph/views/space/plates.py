"""What all pictures of sections share: an image cut to the embryo's rim, a scale bar and a compass."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.offsetbox import AnnotationBbox, AuxTransformBox, DrawingArea, TextArea, VPacker
from matplotlib.patches import FancyArrow, Polygon, Rectangle
from matplotlib.text import Text

from lineagraph.analytics.space.sections import IMAGE_AXES
from lineagraph.model.arrays import Floats
from lineagraph.model.space import Axis

NOT_MEASURED = "#DCD3C3"
INK = "#333333"
_TOWARD: dict[Axis, str] = {"A-P": "P", "L-R": "R", "D-V": "D"}
_ARROW = 9.5  # points
_BAR_LENGTHS = np.outer(10.0 ** np.arange(-2, 5), [1, 2, 5]).ravel()


def bare(panel: Axes, across: tuple[float, float], up: tuple[float, float]) -> None:
    """A panel in microns, without axes."""
    panel.set(xlim=across, ylim=up, aspect="equal")
    panel.set_axis_off()
    for axis in (panel.xaxis, panel.yaxis):
        axis.set_visible(False)  # or its ticks are made and measured all the same, to place the title


def show_within(panel: Axes, colors: Floats, corner: Floats, pixel: float, rim: Floats) -> None:
    """An RGBA image whose first pixel has its center at `corner`, cut to the rim."""
    left, bottom = corner - pixel / 2
    extent = left, left + pixel * colors.shape[1], bottom, bottom + pixel * colors.shape[0]
    line = Polygon(rim, fill=False, edgecolor=INK, linewidth=0.5, zorder=3, clip_on=False)
    panel.add_patch(line)
    panel.imshow(colors, origin="lower", extent=extent, interpolation="bilinear").set_clip_path(line)


def scale_bar(panel: Axes, width: float) -> None:
    """Below the panel's right corner: a round length, of at most a third of the embryo's `width`."""
    length = _BAR_LENGTHS.max(where=width / 3 >= _BAR_LENGTHS, initial=_BAR_LENGTHS[0])
    bar = AuxTransformBox(panel.transData)
    bar.add_artist(Rectangle((0, 0), length, width / 80, color="black", linewidth=0))
    both = VPacker(children=[bar, TextArea(f"{length:g} µm", textprops={"size": 8})], align="center", pad=0, sep=2)
    panel.add_artist(_beside(both, (1, 0), (-4, -2), (1, 1)))


def compass(panel: Axes, axis: Axis, below: float | None = None) -> None:
    """Arrows toward posterior, right or dorsal: left of the panel, or `below` it at a share of its width."""
    area = DrawingArea(_ARROW + 14.5, _ARROW + 15.5)
    for name, (right, up) in zip(IMAGE_AXES[axis], ((1, 0), (0, 1)), strict=True):
        arrow = FancyArrow(3, 3, _ARROW * right, _ARROW * up, width=0.6, head_width=3, head_length=3.5)
        arrow.set(color=INK, linewidth=0)
        area.add_artist(arrow)
        x, y = 3 + (_ARROW + 8) * np.array([right, up])
        area.add_artist(Text(x, y, _TOWARD[name], size=7, color=INK, ha="center", va="center_baseline"))
    place = ((0, 0.5), (-2, 0), (1, 0.5)) if below is None else ((below, 0), (0, -2), (0.5, 1))
    panel.add_artist(_beside(area, *place))


def _beside(
    box: DrawingArea | VPacker, at: tuple[float, float], shift: tuple[float, float], corner: tuple[float, float]
) -> AnnotationBbox:
    return AnnotationBbox(
        box, at, shift, xycoords="axes fraction", boxcoords="offset points", box_alignment=corner, frameon=False, pad=0
    )
