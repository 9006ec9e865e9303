"""Every job, found in the source files by its decorator.

Importing a job's module takes a second, for pandas and the like, which `--help` must not wait for. So only its `def`
line is run, and only the imports and constants that this line names. Keep those in `model` or in the job's own file.
"""

import ast
import re
from collections.abc import Callable
from functools import cache, partial
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any, NamedTuple

from lineagraph.model.jobs.job import GRAPH_PARAMETERS, PACKAGE, Job

_DECORATORS = ("job", "analysis", "plot", "named_query")
_DECLARATION = re.compile(rf'^@({"|".join(_DECORATORS)})\b(?:\(\s*"([^"]*)")?.*?^def (\w+)\(\s*(\w*)', re.M | re.S)


def declare(decorator: str, function: Callable[..., Any], *command: str, **about: Any) -> Job:
    """What each decorator makes of a function."""
    about = {"returns": "A matplotlib Figure."} | about if decorator == "plot" else about
    return Job(function, decorator, _command(decorator, function.__name__, *command), **about)


def _command(decorator: str, name: str, given: str = "") -> str | None:
    """`analyze_tree` is `analyze tree`, and `plot_principal_images` is `plot principal-images`."""
    return given or (name.replace("_", " ", 1).replace("_", "-") if decorator in ("analysis", "plot") else None)


class Entry(NamedTuple):
    """What is known of a job before its file is parsed."""

    name: str
    command: str | None
    decorator: str
    file: Path
    first_parameter: str

    @property
    def takes_graph(self) -> bool:
        return self.first_parameter in GRAPH_PARAMETERS

    @property
    def job(self) -> Job:
        return _names_of(self.file)[self.name]  # type: ignore[no-any-return]


@cache
def entries(*layers: str) -> dict[str, Entry]:
    """The jobs of some layers by name: by default, those of the Python API."""
    found = [
        Entry(name, _command(decorator, name, command), decorator, file, first)
        for layer in layers or ("workflows", "queries")
        for file in (PACKAGE / layer).rglob("*.py")
        for decorator, command, name, first in _DECLARATION.findall(file.read_text(encoding="utf-8"))
    ]
    return {entry.name: entry for entry in sorted(found)}


@cache
def named_queries() -> dict[str, Entry]:
    """One that takes long enough to show its progress is among the workflows."""
    return {name: entry for name, entry in entries().items() if entry.decorator == "named_query"}


def jobs(decorator: str) -> dict[str, Job]:
    return {name: entry.job for name, entry in entries().items() if entry.decorator == decorator}


def analyses_in_order() -> dict[str, Job]:
    """Every analysis by its name, each after those that it reads."""
    found = {each.analysis: each for each in jobs("analysis").values()}
    return {name: found[name] for name in TopologicalSorter({name: found[name].after for name in found}).static_order()}


class _Names(dict[str, Any]):
    """A file's top-level names. The statement that makes one is run when it is first asked for."""

    def __init__(self, file: Path) -> None:
        self._file, self._statements = file, dict[str, ast.stmt]()
        self["__name__"] = ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts)
        for statement in ast.parse(file.read_text(encoding="utf-8")).body:
            if isinstance(statement, ast.Import | ast.ImportFrom):
                names = [alias.asname or alias.name for alias in statement.names]
            elif isinstance(statement, ast.Assign):
                names = [n.id for target in statement.targets for n in ast.walk(target) if isinstance(n, ast.Name)]
            else:
                names = [statement.name] if isinstance(statement, ast.FunctionDef) else []
            self._statements.update(dict.fromkeys(names, statement))
        for decorator in _DECORATORS:
            self[decorator] = partial(_decorator, decorator)

    def __missing__(self, name: str) -> Any:
        statement = self._statements[name]
        if isinstance(statement, ast.FunctionDef):
            del statement.decorator_list[1:]
            # The graph's type and the result's are heavy, and stay text.
            statement.returns = ast.Constant(ast.unparse(statement.returns)) if statement.returns else None
            for first in statement.args.args[:1]:
                first.annotation = None if first.arg in GRAPH_PARAMETERS else first.annotation
        code = compile(ast.fix_missing_locations(ast.Module([statement], [])), self._file, "exec")
        exec(code, {"__name__": self["__name__"]}, self)
        return self[name]


def _decorator(decorator: str, *command: str, **about: Any) -> Callable[[Callable[..., Any]], Job]:
    return lambda function: declare(decorator, function, *command, **about)


_names_of = cache(_Names)
