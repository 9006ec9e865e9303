"""The tour on simulated data."""

import typer

from lineagraph.cli.app import app
from lineagraph.cli.shared import Format, open_graph, show


@app.command()
def demo(ctx: typer.Context, format: Format = "table") -> None:
    """Load a small simulated screen, and run the main job on it."""
    from lineagraph.workflows.demo import demo

    show(demo(open_graph(ctx, create=True)), format)
