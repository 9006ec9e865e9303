"""A command made from a job's declaration."""

import inspect
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from lineagraph.cli.printing import show, show_overview
from lineagraph.graphdb.engines.holder import running
from lineagraph.model.errors import IncompleteLoad
from lineagraph.model.jobs.job import Job
from lineagraph.model.jobs.options import Format
from lineagraph.model.jobs.parameters import Parameter

_KEYWORD = inspect.Parameter.KEYWORD_ONLY
_AS_FLAG = "_flag"


def command_of(job: Job, name: str) -> Any:
    is_export = (job.command or "").startswith("export ")
    parameters = [each for each in job.parameters if each.name != "location"]
    if prints_table := bool(job.columns) and not is_export:
        parameters.append(Parameter(inspect.Parameter("format", _KEYWORD, default="table", annotation=Format), True))

    def run(ctx: typer.Context, **options: Any) -> None:
        format: Any = options.pop("format") if prints_table else "csv"
        try:
            with running(str(job.command)):
                found = _call(job, ctx, options)
        except IncompleteLoad as incomplete:
            if format != "table" or not incomplete.loaded.empty:
                show(incomplete.loaded, format)
            raise
        if is_export and any(options[each.name] for each in parameters if "--output" in each.flags):
            return
        if job.overview and format == "table":
            show_overview(job.load(job.overview)(found), found)
        elif job.columns:
            show(found, format, whole=job.whole)
            if job.fails_on and found[job.fails_on].any():
                raise typer.Exit(1)
        elif isinstance(found, str | Path):
            print(found, end="" if isinstance(found, str) else "\n")

    context = inspect.Parameter("ctx", _KEYWORD, annotation=typer.Context)
    declared = [context, *(each for parameter in parameters for each in _for_typer(parameter, job))]
    run.__signature__ = inspect.Signature(declared)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in declared}
    alone = typer.Typer(add_completion=False, rich_markup_mode=None)
    alone.command(name, help=job.description)(run)
    return typer.main.get_command(alone)


def _call(job: Job, ctx: typer.Context, options: dict[str, Any]) -> Any:
    for name in (each.name for each in job.parameters if each.is_variadic):
        options[name] = [*(options.pop(name + _AS_FLAG, None) or ()), *(options[name] or ())]
    if "location" in job.signature.parameters:
        options = options | {"location": ctx.obj}
    arguments, keywords = job.split(options)
    job.checked(*arguments, **keywords)  # before the engine is started, or a folder made
    if job.takes_graph:
        from lineagraph.graphdb.store import Store

        with ThreadPoolExecutor(1) as meanwhile:
            meanwhile.submit(job.load)  # its libraries take as long to import as the engine takes to start
            arguments.insert(0, ctx.with_resource(Store(ctx.obj, create=job.creates and not options.get("dry_run"))))
    return job.load()(*arguments, **keywords)


def default_of(parameter: Parameter, job: Job) -> Any:
    """A parameter's default on the command line, where a figure is always saved."""
    if job.kind == "plot" and parameter.name == "output":
        return f"{str(job.command).removeprefix('plot ')}.png"
    return parameter.option.default or (
        None if parameter.is_list and not parameter.option.needed else parameter.default
    )


def _for_typer(parameter: Parameter, job: Job) -> Iterator[inspect.Parameter]:
    option, flags, default = parameter.option, parameter.flags, default_of(parameter, job)
    kind: Any = next((each for each in (Path, str, bool, float, int) if each in parameter.types), str)
    choices = tuple(parameter.choices)
    metavar = option.metavar or "|".join(choices) or None
    if parameter.is_list:
        kind = list[kind]
    elif choices:
        kind = Literal[choices]
    if kind is bool and default:
        flags = [f"{flags[0]}/--no-{flags[0][2:]}"]
    if parameter.is_argument or parameter.is_variadic:
        annotation: Any = Annotated[kind, typer.Argument(metavar=metavar, help=option.help)]
        yield inspect.Parameter(parameter.name, _KEYWORD, default=default, annotation=annotation)
    if not parameter.is_argument:
        help = option.help + (" May be repeated." if parameter.is_list else "")
        annotation = Annotated[kind, typer.Option(*flags, metavar=metavar, help=help, envvar=option.envvar)]
        name = parameter.name + _AS_FLAG * parameter.is_variadic
        yield inspect.Parameter(name, _KEYWORD, default=default, annotation=annotation)
