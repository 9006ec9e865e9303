"""The look that all figures share. Figures are made without pyplot, so they need no display."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib
from cycler import cycler
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.text import Text

from lineagraph.model.errors import UsageError
from lineagraph.views.text import NOT_IN_XML

# Okabe and Ito's colors, which stay apart for color-blind readers, and a few more for larger legends.
COLORS = (
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#8C564B", "#000000"),
    *("#882255", "#999933", "#332288", "#44AA99"),
)
BRIGHT = [color for color in COLORS if color != "#000000"]  # for what lies under black text or lines
MUTED = "#B0B0B0"
DESCENT = "descends from"  # the legend of colors that follow links, and not Sulston's founders


@contextmanager
def style() -> Iterator[None]:
    """Make and save a figure inside this block."""
    with matplotlib.rc_context(
        {
            "text.parse_math": False,  # a $ in a name is text
            "figure.constrained_layout.use": True,
            "font.size": 9,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.prop_cycle": cycler(color=COLORS),
            "legend.frameon": False,
            "savefig.dpi": 150,
            "svg.fonttype": "none",
            "pdf.fonttype": 42,
        }
    ):
        yield


class StyledFigure(Figure):
    """Shows itself in a notebook, where a plain Figure does so only once pyplot has been used."""

    def draw(self, renderer: RendererBase) -> None:
        with style():  # ticks are made only now, and a notebook draws long after the figure was returned
            super().draw(renderer)
        for text in (each.get_text() for each in self.findobj(Text)):
            if NOT_IN_XML.search(text):
                raise UsageError(f"A figure cannot show the control character in {text!r}. Give it another name.")

    def _repr_png_(self) -> bytes:
        self.savefig(image := io.BytesIO(), format="png")
        return image.getvalue()
