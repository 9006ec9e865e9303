"""One frame of a movie in its own axes, flat or in three dimensions, with a line for each contact."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.collections import EllipseCollection, LineCollection

from lineagraph.views.figures import DESCENT, StyledFigure
from lineagraph.views.space.charts import CELLS_WITH_NAMES, contact_lines, draw_embryo, group_legend


def draw_movie_frame(
    cells: pd.DataFrame, contacts: pd.DataFrame, title: str, colors: Mapping[str, str], *, flat: bool
) -> StyledFigure:
    """The tables are those of `draw_embryo`."""
    if not flat:
        return draw_embryo(cells, contacts, title, colors, in_movie_axes=True)
    figure = StyledFigure(figsize=(8, 7))
    panel, xy = figure.subplots(), cells[["x", "y"]]
    if len(contacts):
        ends, style = contact_lines(xy, contacts)
        panel.add_collection(LineCollection(ends, **style))
    shades, widths = [colors[group] for group in cells["group"]], cells["radius"].to_numpy() * 1.2
    at = {"offsets": xy.to_numpy(), "offset_transform": panel.transData}
    panel.add_collection(EllipseCollection(widths, widths, 0, units="xy", facecolors=shades, zorder=3, **at))
    if len(cells) <= CELLS_WITH_NAMES:
        for x, y, radius, name in cells[["x", "y", "radius", "name"]].to_numpy():
            panel.text(x, y - 0.7 * radius, name, ha="center", size=8)
    low, high = xy.min() - 2 * np.max(widths), xy.max() + 2 * np.max(widths)
    # y runs downward, as in the image.
    panel.set(xlim=(low["x"], high["x"]), ylim=(high["y"], low["y"]), xlabel="x (µm)", ylabel="y (µm)", aspect=1)
    group_legend(figure, cells, colors, DESCENT)
    figure.suptitle(title)
    return figure
