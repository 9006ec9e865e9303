"""Commands that look after the graph as a whole."""

from typing import Annotated

import typer

from lineagraph.cli.app import app
from lineagraph.cli.shared import Format, open_graph, show


@app.command()
def info(ctx: typer.Context, format: Format = "table") -> None:
    """Count the graph's nodes and edges."""
    from lineagraph.workflows.info import info

    show(info(open_graph(ctx)), format)


@app.command()
def runs(ctx: typer.Context, format: Format = "table") -> None:
    """List the stored results, and which are stale."""
    from lineagraph.workflows.info import runs

    show(runs(open_graph(ctx)), format)


@app.command()
def remove(
    ctx: typer.Context,
    embryos: Annotated[list[str] | None, typer.Argument(metavar="[EMBRYO]...", help="Embryo ids.")] = None,
    dataset: Annotated[str | None, typer.Option(metavar="NAME", help="Remove this data set's embryos.")] = None,
    run: Annotated[str | None, typer.Option(metavar="ID|ANALYSIS", help="Remove a run, or all of an analysis.")] = None,
    result: Annotated[str | None, typer.Option(metavar="NAME", help="With --run, only this result.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Remove what curators added to them, too.")] = False,
    format: Format = "table",
) -> None:
    """Remove embryos, a data set, or results."""
    from lineagraph.workflows.remove import remove

    show(
        remove(open_graph(ctx), *(embryos or []), dataset=dataset, run=run, result=result, force=force),
        format,
    )
