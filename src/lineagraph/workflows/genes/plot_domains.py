"""`plot domains` and `plot principal-images`."""

from typing import Annotated

import numpy as np
from matplotlib.figure import Figure

from lineagraph.graphdb.store import Store
from lineagraph.model.errors import UsageError
from lineagraph.model.jobs.options import Option, Result
from lineagraph.model.wording import listed
from lineagraph.queries.genes.domains import SectionImages, section_images
from lineagraph.queries.results import choose_result
from lineagraph.views.genes.domains import Stack, draw_atlas, draw_principal_images
from lineagraph.workflows.jobs import plot

Depth = Annotated[float, Option("Which sections: 0.25, 0.5 or 0.75 across each axis.", "SHARE")]


@plot()
def plot_principal_images(store: Store, *, depth: Depth = 0.5, result: Result = None) -> Figure:
    """The leading principal components of the genes' images, in the sections at a depth, with their variance."""
    found = section_images(store, "principal", choose_result(store, "domains", result))
    title = f"Principal images at the {found.stage}-cell stage, cut at {depth:.0%}"
    return draw_principal_images(_stacks(found, depth), found.variance, title)


@plot()
def plot_domains(store: Store, *, depth: Depth = 0.5, result: Result = None) -> Figure:
    """Each domain's mean image in the sections at a depth, with its tissue, genes and stability."""
    result = choose_result(store, "domains", result)
    found = section_images(store, "domain", result)
    # Over all depths, or a cut that misses a domain would show its background as if that were the pattern.
    pixels = np.hstack([images.reshape(len(images), -1) for images in found.images])
    ranges = np.column_stack([np.nanmin(pixels, axis=1), np.nanmax(pixels, axis=1)])
    title = f"Morphogenetic domains at the {found.stage}-cell stage, cut at {depth:.0%}"
    return draw_atlas(_stacks(found, depth), ranges, store.ask("domains", result=result), title)


def _stacks(found: SectionImages, depth: float) -> list[Stack]:
    if depth not in found.depths:
        raise UsageError(f"Give a depth at which the domains were cut: {listed(map(str, sorted({*found.depths})))}.")
    cuts = zip(found.depths, found.axes, found.images, found.inside, strict=True)
    return [Stack(axis, images, inside) for at, axis, images, inside in cuts if at == depth]
