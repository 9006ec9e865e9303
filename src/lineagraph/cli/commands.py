"""A command made from a job's declaration."""

import inspect
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from lineagraph.cli.printing import show, show_overview
from lineagraph.graphdb.engines.holder import running
from lineagraph.model.errors import IncompleteLoad
from lineagraph.model.interrupts import ctrl_c_put_off
from lineagraph.model.jobs.job import Job
from lineagraph.model.jobs.options import Format
from lineagraph.model.jobs.parameters import Parameter

_KEYWORD = inspect.Parameter.KEYWORD_ONLY
_AS_FLAG = "_flag"


def command_of(job: Job, name: str) -> click.Command:
    is_export = (job.command or "").startswith("export ")
    parameters = [each for each in job.parameters if each.name != "location"]
    if prints_table := bool(job.columns) and not is_export:
        parameters.append(Parameter(inspect.Parameter("format", _KEYWORD, default="table", annotation=Format), True))

    @click.pass_context
    def run(ctx: click.Context, /, **options: Any) -> None:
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
                ctx.exit(1)
        elif isinstance(found, str | Path):
            print(found, end="" if isinstance(found, str) else "\n")

    declared = [each for parameter in parameters for each in _for_click(parameter, job)]
    return click.Command(name, callback=run, params=declared, help=job.description)


def _call(job: Job, ctx: click.Context, options: dict[str, Any]) -> Any:
    for name in (each.name for each in job.parameters if each.is_variadic):
        options[name] = [*(options.pop(name + _AS_FLAG, None) or ()), *(options[name] or ())]
    if "location" in job.signature.parameters:
        options = options | {"location": ctx.obj}
    arguments, keywords = job.split(options)
    job.checked(*arguments, **keywords)  # before the engine is started, or a folder made
    create = job.creates and not options.get("dry_run")
    if job.opens_graph(options):
        from lineagraph.graphdb.engines.opening import head_start

        ctx.with_resource(head_start(ctx.obj, create=create))
    with ctrl_c_put_off():
        function = job.load()
    if job.takes_graph:
        from lineagraph.graphdb.store import Store

        arguments.insert(0, ctx.with_resource(Store(ctx.obj, create=create)))
    return function(*arguments, **keywords)


def default_of(parameter: Parameter, job: Job) -> Any:
    """A parameter's default on the command line, where a figure is always saved."""
    if job.kind == "plot" and parameter.name == "output":
        return f"{str(job.command).removeprefix('plot ')}.png"
    return parameter.option.default or (
        None if parameter.is_list and not parameter.option.needed else parameter.default
    )


def _for_click(parameter: Parameter, job: Job) -> Iterator[click.Parameter]:
    option, flags, default = parameter.option, parameter.flags, default_of(parameter, job)
    kind = next((each for each in (Path, str, bool, float, int) if each in parameter.types), str)
    choices = tuple(parameter.choices)
    settings: dict[str, Any] = {"required": True} if default is inspect.Parameter.empty else {"default": default}
    if choices and not parameter.is_list:
        settings["type"] = click.Choice(choices)
    elif kind is not bool:
        settings["type"] = click.Path(path_type=Path) if kind is Path else kind
    metavar = option.metavar or "|".join(choices) or None
    if parameter.is_argument or parameter.is_variadic:
        shown = metavar or parameter.name.upper()
        shown = (shown if "required" in settings else f"[{shown}]") + "..." * parameter.is_list
        count = -1 if parameter.is_list else 1
        yield click.Argument([parameter.name], metavar=shown, help=option.help, nargs=count, **settings)
    if not parameter.is_argument:
        if kind is bool:
            flags = [f"{flags[0]}/--no-{flags[0][2:]}"] if default else flags
            settings["is_flag"] = True
        yield click.Option(
            [*flags, parameter.name + _AS_FLAG * parameter.is_variadic],
            metavar=metavar,
            help=option.help + (" May be repeated." if parameter.is_list else ""),
            multiple=parameter.is_list,
            envvar=option.envvar,
            show_envvar=bool(option.envvar),
            show_default=True,
            **settings,
        )
