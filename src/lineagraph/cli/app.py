"""The command groups, and the one place where errors become messages and exit codes."""

import logging
import sys
from typing import Any

import click

from lineagraph.cli.commands import command_of
from lineagraph.model.errors import LineagraphError
from lineagraph.model.jobs.catalog import entries
from lineagraph.model.jobs.options import DEFAULT_GRAPH
from lineagraph.model.wording import log

_GROUPS = {
    "load": "Load files into the graph.",
    "analyze": "Compute on the graph, and write the results back.",
    "plot": "Draw a figure as PNG, SVG or PDF.",
    "export": "Write data in another tool's format.",
    "note": "Remark on the data, or correct it.",
    "claim": "Record what a paper showed, or that a fact is wrong.",
}


class _Stderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        from lineagraph.views.text import printable

        print("\n".join(map(printable, record.getMessage().split("\n"))), file=sys.stderr)


class _Group(click.Group):
    """The jobs whose commands start with this group's name. Each is made when it is wanted."""

    def _entries(self) -> dict[str, Any]:
        found = {}
        for entry in (*entries().values(), *entries("cli").values()):
            group, _, name = (entry.command or "").rpartition(" ")
            if name and group == (self.name if self.name in _GROUPS else ""):
                found[name] = entry
        return found

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*(() if self.name in _GROUPS else _GROUPS), *sorted(self._entries())]

    def get_command(self, ctx: click.Context, cmd_name: str) -> Any:
        entries = self._entries()
        # All are made for a name that is mistyped, so that the nearest can be suggested.
        for name in () if cmd_name in self.commands else [cmd_name] if cmd_name in entries else entries:
            self.commands[name] = command_of(entries[name].job, name)
        return self.commands.get(cmd_name)


class _Main(_Group):
    def invoke(self, ctx: click.Context) -> Any:
        handler = _Stderr()
        log.logger.addHandler(handler)
        log.setLevel(logging.INFO)
        logging.getLogger("neo4j").setLevel(logging.CRITICAL)  # its failures reach us as exceptions
        try:
            return super().invoke(ctx)
        except LineagraphError as error:
            for each in getattr(error, "errors", [error]):
                log.error("Error: %s", each)
            raise click.exceptions.Exit(1) from None
        except KeyboardInterrupt:
            log.error("Stopped. The step that was under way was rolled back.")
            raise click.exceptions.Exit(130) from None
        finally:
            log.logger.removeHandler(handler)


@click.group(cls=_Main, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--graph",
    envvar="LINEAGRAPH_GRAPH",
    show_envvar=True,
    metavar="FOLDER|URI",
    help="The graph: a folder (default ./lineagraph.db), or a bolt:// or neo4j:// URI, which logs in "
    "with NEO4J_USERNAME, NEO4J_PASSWORD and NEO4J_DATABASE.",
)
@click.version_option(package_name="lineagraph", message="lineagraph %(version)s", help="Show the version.")
@click.pass_context
def app(ctx: click.Context, graph: str | None) -> None:
    """A graph database of embryonic development."""
    ctx.obj = graph or DEFAULT_GRAPH


for _name, _about in _GROUPS.items():
    app.add_command(_Group(_name, help=_about))
