"""A job's declaration, and all that follows from it: its checks, its result's name and its help."""

import importlib
import inspect
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from lineagraph.model.cypher_text import result_columns
from lineagraph.model.jobs.options import DryRun, FigureFile, Force
from lineagraph.model.jobs.parameters import Parameter

PACKAGE = Path(__file__).parents[2]
DEFAULT_RESULT = "default"
GRAPH_PARAMETERS = ("store", "run")
_SAVING = [
    inspect.Parameter("output", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=FigureFile),
    inspect.Parameter("force", inspect.Parameter.KEYWORD_ONLY, default=False, annotation=Force),
]
_TRYING = [inspect.Parameter("dry_run", inspect.Parameter.KEYWORD_ONLY, default=False, annotation=DryRun)]


@dataclass(frozen=True)
class Job:
    """`function` takes the open graph first, as `store` or, in an analysis, as `run`; or else it needs none.

    `kind` names its decorator, and `command` is its words on the command line. `returns` lists its table's columns, or
    says what else it returns; a named query's are those of its Cypher. `example` is a call's arguments, for the demo.
    It `creates` the graph's folder if need be, and prints its table `whole` or else the first few screens. It exits
    with 1 if the column `fails_on` has a value. A named query is given the `result` of the analysis that it `reads`.

    With a `location` in place of the graph, it may say that it `opens_unless` one of some options is given.
    `overview` names a function of its module that shortens the table for a terminal; CSV and JSON stay whole.

    An analysis runs `after` others, and its `method` is raised when it would give other results than before. Without a
    panel of its own in the report, it shows the Cypher file `panel`.
    """

    function: Callable[..., Any]
    kind: str
    command: str | None = None
    returns: str = ""
    example: str = ""
    creates: bool = False
    opens_unless: tuple[str, ...] = ()
    whole: bool = False
    overview: str | None = None
    fails_on: str | None = None
    reads: str | None = None
    after: tuple[str, ...] = ()
    method: int = 1
    panel: str | None = None

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def analysis(self) -> str:
        return self.name.removeprefix("analyze_")

    @property
    def is_load(self) -> bool:
        return (self.command or "").startswith("load ")

    @cached_property
    def signature(self) -> inspect.Signature:
        """Every plot also takes the file to save it in, and every load has a dry run."""
        own = inspect.signature(self.function)
        shared = _SAVING if self.kind == "plot" else _TRYING if self.is_load else []
        return own.replace(parameters=[*own.parameters.values(), *shared])

    @property
    def takes_graph(self) -> bool:
        return next(iter(self.signature.parameters), None) in GRAPH_PARAMETERS

    def opens_graph(self, options: Mapping[str, Any]) -> bool:
        return self.takes_graph or (bool(self.opens_unless) and not any(options[name] for name in self.opens_unless))

    @cached_property
    def parameters(self) -> list[Parameter]:
        declared = list(self.signature.parameters.values())[self.takes_graph :]
        return [Parameter(each, is_flag=self.command is not None and self.kind != "named_query") for each in declared]

    @property
    def description(self) -> str:
        return inspect.getdoc(self.function) or ""

    @property
    def summary(self) -> str:
        return self.description.partition("\n")[0]

    @property
    def usage(self) -> str:
        return " ".join(p.name if p.default is p.plain.empty else f"[{p.name}]" for p in self.parameters)

    @property
    def columns(self) -> list[str]:
        """Those of the table that it returns, if it is one. `returns` is then no sentence."""
        if self.kind == "named_query" and not self.returns:
            return result_columns(cypher(self.name))
        return [] if self.returns.endswith(".") else self.returns.split()

    @property
    def help(self) -> str:
        def wrapped(text: str, further: int = 4) -> str:
            return textwrap.fill(text, 100, initial_indent="    ", subsequent_indent=" " * further)

        parameters = [
            wrapped(f"{p.name}: {p.option.help}{' One of ' + ', '.join(p.choices) + '.' if p.choices else ''}", 8)
            for p in self.parameters
        ]
        sections = {
            "Parameters": "\n".join(parameters),
            "Returns": wrapped(self.result_text),
            "Example": f"    {self.example_call}",
        }
        return "\n\n".join([self.description, *(f"{title}:\n{text}" for title, text in sections.items() if text)])

    @property
    def result_text(self) -> str:
        return f"A DataFrame with the columns {', '.join(self.columns)}." if self.columns else self.returns

    @property
    def example_call(self) -> str:
        return f"{'graph' if self.takes_graph else 'lineagraph'}.{self.name}({self.example})"

    def checked(self, *arguments: Any, **keywords: Any) -> dict[str, Any]:
        """Every option's value in a call, by name."""
        bound = self.signature.bind(*[None] * self.takes_graph, *arguments, **keywords)
        bound.apply_defaults()
        return {each.name: each.checked(bound.arguments[each.name]) for each in self.parameters}

    def split(self, options: Mapping[str, Any]) -> tuple[list[Any], dict[str, Any]]:
        """Options by name as the arguments and keywords of a call."""
        variadic = next((each.name for each in self.parameters if each.is_variadic), None)
        return list(options.get(variadic or "") or ()), {name: options[name] for name in options if name != variadic}

    def result_name(self, options: Mapping[str, Any]) -> str:
        """Such as `dataset=lab root=MS prune`. A form that is only `{}` shows a default too."""
        words = []
        for parameter in self.parameters:
            form, value, default = parameter.option.names, options.get(parameter.name), parameter.default
            if isinstance(value, list | tuple):
                value, default = ",".join(map(str, value)), parameter.is_variadic or ",".join(map(str, default))
            if parameter.name in self.after:  # it names a result of that analysis
                default = DEFAULT_RESULT
            if form and value not in (None, "") and (form == "{}" or value != default):
                named = parameter.name if value is True else f"{parameter.name}={value}"
                words.append(named if form is True else form.format(value))
        return " ".join(words) or DEFAULT_RESULT

    def load(self, name: str | None = None) -> Callable[..., Any]:
        """The job itself, or another function of its module, which is imported for that."""
        module = importlib.import_module(self.function.__module__)
        return getattr(module, name or self.name)  # type: ignore[no-any-return]


@cache
def cypher(name: str) -> str:
    """The text of `queries/<topic>/<name>.cypher`."""
    (file,) = PACKAGE.glob(f"queries/*/{name}.cypher")
    return file.read_text(encoding="utf-8")
