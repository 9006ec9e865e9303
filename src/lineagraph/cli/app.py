"""The command groups, and the one place where errors become messages and exit codes."""

import logging
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from lineagraph.model.errors import LineagraphError

log = logging.getLogger("lineagraph")


class _Stderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        from lineagraph.views.text import printable

        print("\n".join(map(printable, record.getMessage().split("\n"))), file=sys.stderr)


class _Main(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        handler = _Stderr()
        log.addHandler(handler)
        log.setLevel(logging.INFO)
        logging.getLogger("neo4j").setLevel(logging.CRITICAL)  # its failures reach us as exceptions
        try:
            return super().invoke(ctx)
        except LineagraphError as error:
            for each in getattr(error, "errors", [error]):
                log.error("Error: %s", each)
            raise typer.Exit(1) from None
        except KeyboardInterrupt:
            log.error("Stopped. The step that was under way was rolled back.")
            raise typer.Exit(130) from None
        finally:
            log.removeHandler(handler)


def _group(**settings: Any) -> typer.Typer:
    return typer.Typer(no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False, **settings)


app = _group(cls=_Main, add_completion=False, context_settings={"help_option_names": ["-h", "--help"]})
load = _group(help="Load files into the graph.")
analyze = _group(help="Compute on the graph, and write the results back.")
app.add_typer(load, name="load")
app.add_typer(analyze, name="analyze")
plot = _group(help="Draw a figure as PNG, SVG or PDF.")
export = _group(help="Write data in another tool's format.")
app.add_typer(plot, name="plot")
app.add_typer(export, name="export")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"lineagraph {version('lineagraph')}")
        raise typer.Exit


@app.callback()
def options(
    ctx: typer.Context,
    graph: Annotated[
        str | None,
        typer.Option(
            envvar="LINEAGRAPH_GRAPH",
            metavar="FOLDER|URI",
            help="The graph: a folder (default ./lineagraph.db), or a bolt:// or neo4j:// URI, which logs in "
            "with NEO4J_USERNAME, NEO4J_PASSWORD and NEO4J_DATABASE.",
        ),
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A graph database of embryonic development."""
    ctx.obj = graph
