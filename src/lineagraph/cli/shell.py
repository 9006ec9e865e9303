"""The query shell: Cypher up to a semicolon, or one line with a named query or a `:command`."""

import codecs
import shlex
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast, get_args

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings

from lineagraph.cli.printing import show
from lineagraph.graphdb.store import Store
from lineagraph.model.cypher_parameters import UnfinishedParameters, split_parameters
from lineagraph.model.cypher_text import split_statements
from lineagraph.model.errors import LineagraphError, UsageError
from lineagraph.model.jobs.catalog import named_queries
from lineagraph.model.jobs.options import OutputFormat
from lineagraph.model.wording import log
from lineagraph.workflows.curation.info import info
from lineagraph.workflows.curation.query import list_queries, parse_parameters, query, query_text
from lineagraph.workflows.curation.vocabulary import Vocabulary

HELP = """\
CYPHER;                 run Cypher, which may span lines, up to its semicolon
NAME KEY=VALUE ...      run a named query
:list                   list the named queries
:show NAME              print a named query's Cypher
:info                   show the labels, edge types and properties
:param KEY=VALUE ...    set $KEY for the Cypher that follows
:param {KEY: VALUE};    the same, as Neo4j Browser writes it
:format table|csv|json  choose how tables are printed
:exit                   leave, as Ctrl-D does
Tab completes names, Up and Ctrl-R search the history, and Ctrl-C stops a query."""


def is_one_line(text: str) -> bool:
    """Whether `text` starts as a command or a named query, which need no semicolon."""
    first = next(iter(text.replace(";", " ").split()), "")
    return first.startswith(":") or first in ("exit", "quit", "help") or first.replace("-", "_") in named_queries()


def is_finished(text: str) -> bool:
    try:
        text = split_parameters(text)[1]
    except UsageError as error:
        return not isinstance(error, UnfinishedParameters)
    return is_one_line(text) or not split_statements(text)[1]


@dataclass
class Shell(Completer):
    store: Store
    parameters: dict[str, Any]
    write: bool
    timeout: float | None
    format: OutputFormat

    def __post_init__(self) -> None:
        self._vocabulary = Vocabulary(self.store)

    def run_script(self) -> None:
        """Run what is piped in, and stop at the first error."""
        pending = ""
        with suppress(EOFError):
            for line in _piped_lines():
                if is_finished(pending := pending + line):
                    self.run(pending)
                    pending = ""
            self.run(pending)

    def converse(self) -> None:
        """Prompt until the user leaves. Errors are shown, and the shell goes on."""
        keys = KeyBindings()
        session: PromptSession[str] = PromptSession(
            "lineagraph> ",
            multiline=True,
            prompt_continuation="        ... ",
            history=_history(),
            completer=self,
            complete_while_typing=False,
            key_bindings=keys,
        )
        finished = Condition(lambda: is_finished(session.default_buffer.text))
        keys.add("enter", filter=finished)(lambda event: event.current_buffer.validate_and_handle())
        log.info("%s, %s. :help lists the commands.", self.store.location, "writable" if self.write else "read-only")
        while True:
            try:
                self.run(session.prompt())
            except LineagraphError as error:
                log.error("Error: %s", error)
            except KeyboardInterrupt:
                continue
            except EOFError:
                return

    def run(self, text: str) -> None:
        if not is_one_line(text := self._set_parameters(text)):
            statements, rest = split_statements(text)
            for statement in filter(None, map(self._set_parameters, [*statements, rest])):
                self._query(statement, self.parameters)
            return
        try:
            name, *arguments = shlex.split(text.strip().removesuffix(";"))
        except ValueError:
            raise UsageError("A quote is not closed.") from None
        if name.replace("-", "_") in named_queries():
            self._query(name, parse_parameters(name, arguments))
        else:
            self._command(name.removeprefix(":"), arguments)

    def _set_parameters(self, text: str) -> str:
        """Obey the text's leading `:param` lines, and give the rest."""
        values, rest = split_parameters(text)
        self.parameters |= values
        return rest

    def _query(self, text: str, parameters: dict[str, Any]) -> None:
        result = query(self.store, text, parameters, write=self.write, timeout=self.timeout)
        show(result, self.format, whole=not sys.stdin.isatty())
        if self.write:
            self._vocabulary = Vocabulary(self.store)

    def _command(self, name: str, arguments: list[str]) -> None:
        match name, arguments:
            case "help", []:
                print(HELP)
            case "list", []:
                show(list_queries(), self.format)
            case "info", []:
                show(info(self.store), self.format)
            case "show", [named]:
                print(query_text(named), end="")
            case "param", [_, *_]:
                self.parameters |= parse_parameters(None, arguments)
            case "format", [format] if format in get_args(OutputFormat):
                self.format = cast(OutputFormat, format)
            case (("exit" | "quit"), []):
                raise EOFError
            case _:
                raise UsageError(f"The shell takes:\n{HELP}")

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        with suppress(LineagraphError):  # a lost server is reported by the next query
            word, options = self._vocabulary.complete(document.text_before_cursor.removeprefix(":show "))
            yield from (Completion(option, -len(word)) for option in options)


def _piped_lines() -> Iterator[str]:
    """The lines of a script, as UTF-8, without the mark that some editors put first."""
    try:
        yield from codecs.iterdecode(sys.stdin.buffer, "utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError("The script is not UTF-8 text. Save it as UTF-8.") from None


def _history() -> History:
    file = Path(click.get_app_dir("lineagraph")) / "history"
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch(mode=0o600)
    except OSError:
        return InMemoryHistory()
    return FileHistory(file)
