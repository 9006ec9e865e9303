"""The decorators that make a function a command and a method of the graph. `Job` has their settings."""

import os
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from lineagraph.graphdb.results.freshness import newly_stale
from lineagraph.graphdb.store import Store
from lineagraph.model.jobs.catalog import declare
from lineagraph.model.jobs.job import Job
from lineagraph.model.wording import listed, log, warnings_apart

if TYPE_CHECKING:
    from lineagraph.graphdb.results.runs import Run

P = ParamSpec("P")
T = TypeVar("T")


def job(*command: str, **about: Any) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Without a command, the job is in the Python API alone."""
    return lambda function: _checked(declare("job", function, *command, **about))


def plot(**about: Any) -> Callable[[Callable[..., T]], Callable[..., T]]:
    """The function runs in the figures' style, and its figure is saved if `output` is given."""
    return lambda function: _checked(declare("plot", function, **about))


def analysis(**about: Any) -> Callable[[Callable[Concatenate["Run", P], T]], Callable[Concatenate[Store, P], T]]:
    """The function is given a `Run` in place of the graph. It reads through that, and publishes with it."""
    return lambda function: _checked(declare("analysis", function, **about))


def _checked(declared: Job) -> Callable[..., Any]:
    @wraps(declared.function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        graph, arguments = list(arguments[: declared.takes_graph]), arguments[declared.takes_graph :]
        options = declared.checked(*arguments, **keywords)
        with ExitStack() as stack:
            given, named = declared.split(_tables_as_files(declared, options, stack))
            if graph:
                stack.enter_context(_telling_of_stale_results(graph[0].aside, declared))
            if declared.is_load or declared.kind == "analysis":  # before the work, and not after it
                graph[0].engine.require_writable()
            if declared.is_load:
                from lineagraph.workflows.load.effects import telling_of_effects

                graph = [stack.enter_context(telling_of_effects(graph[0], named.pop("dry_run")))]
            if declared.kind == "plot":
                from lineagraph.workflows.figure_files import make_figure

                stack.enter_context(warnings_apart())
                output, force = named.pop("output"), named.pop("force")
                return make_figure(output, force, lambda: declared.function(*graph, *given, **named))
            if declared.kind == "analysis":
                from lineagraph.graphdb.results.runs import Run

                return Run(graph[0], declared, options).perform(declared.function, *given, **named)
            return declared.function(*graph, *given, **named)

    return call


def _tables_as_files(declared: Job, options: Mapping[str, Any], stack: ExitStack) -> dict[str, Any]:
    def as_path(value: Any, is_sheet: bool = False) -> Any:
        if value is None or isinstance(value, str | os.PathLike):
            return value
        from lineagraph.loaders.tables.in_memory import as_file

        name = next((options[each.name] for each in declared.parameters if each.option.names), None)
        if is_sheet:  # its name is its data set's, which must not change with its content
            name = getattr(value, "attrs", {}).get("name", "default")
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="lineagraph-")))
        return as_file(value, name, folder, sheet=is_sheet)

    files = dict(options)
    for each in (each for each in declared.parameters if each.takes_tables):
        given = options[each.name]
        files[each.name] = list(map(as_path, given)) if each.is_list else as_path(given, each.name == "sheet")
    return files


@contextmanager
def _telling_of_stale_results(store: Store, declared: Job) -> Iterator[None]:
    """Once the outermost job has written, the results that it may have changed are checked."""
    commits = store.commits
    store.jobs.append(declared.command or declared.name)
    try:
        yield
    finally:
        store.jobs.pop()
    if not store.jobs and store.commits != commits and (stale := newly_stale(store)):
        log.info("These results are stale now: %s. `lineagraph refresh` runs them again.", listed(stale))
