"""Options and steps that many commands share."""

import logging
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lineagraph.model.choices import OutputFormat
from lineagraph.model.errors import IncompleteLoad

if TYPE_CHECKING:
    import pandas as pd

    from lineagraph.graphdb.store import Store

log = logging.getLogger(__name__)

DEFAULT_GRAPH = "lineagraph.db"
_ROWS_OF_A_PREVIEW = 200

Format = Annotated[OutputFormat, typer.Option("--format", help="How to print the table.")]
Dataset = Annotated[str | None, typer.Option(metavar="NAME", help="Use only this data set's embryos.")]
Result = Annotated[str, typer.Option(metavar="NAME", help="Which stored result, as `runs` lists it.")]
Seed = Annotated[int, typer.Option(min=0, help="Seed of the random numbers.")]
Sheet = Annotated[Path | None, typer.Option(metavar="FILE", help="A sample sheet with one row a file.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Compute on this Dask scheduler.")]
Figure = Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The figure: .png, .svg or .pdf.")]


def open_graph(ctx: typer.Context, *, create: bool = False) -> "Store":
    """The graph that --graph names, open until the command ends. Only commands that load may `create` one."""
    from lineagraph.graphdb.store import Store

    return ctx.with_resource(Store(ctx.obj or DEFAULT_GRAPH, create=create))


def show(table: "pd.DataFrame", format: OutputFormat, *, whole: bool = False) -> None:
    """Print a table on stdout. Unless it is wanted `whole`, the aligned form stops after a few screens."""
    from lineagraph.views.text import render

    cut = format == "table" and not whole and len(table) > _ROWS_OF_A_PREVIEW
    sys.stdout.write(render(table.head(_ROWS_OF_A_PREVIEW) if cut else table, format))
    sys.stdout.flush()
    if cut:
        log.info("... and %d more rows. --format csv prints them all.", len(table) - _ROWS_OF_A_PREVIEW)


def show_load(load: Callable[[], "pd.DataFrame"], format: OutputFormat) -> None:
    """Print what a load did, also when it refused some of its files."""
    try:
        show(load(), format)
    except IncompleteLoad as incomplete:
        if format != "table" or not incomplete.loaded.empty:
            show(incomplete.loaded, format)
        raise
