"""Rewrite the part of each reference page that comes from the code, the API's stub and the explorer's examples."""

import ast
import inspect
import json
import re
from itertools import groupby
from pathlib import Path

import lineagraph
from lineagraph.cli.commands import default_of
from lineagraph.graphdb.engines.dialect.refusals import REFUSALS
from lineagraph.graphdb.schema import common, edge_types, labels
from lineagraph.model.jobs.catalog import entries, jobs

MARK = "<!-- Everything below is written by `make docs`. -->\n"


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


def commands():
    """The job of each command, by the command's words in alphabetical order."""
    found = (*entries().values(), *entries("cli").values())
    return dict(sorted((entry.command, entry.job) for entry in found if entry.command))


def meaning(parameter):
    bounds = parameter.bounds and f" It is {parameter.bounds}."
    return parameter.option.help + bounds + (f" Also `{parameter.option.envvar}`." if parameter.option.envvar else "")


def shown(default):
    if default in (None, False, (), "", inspect.Parameter.empty) and type(default) is not int:
        return ""
    return f"`{', '.join(map(str, default)) if isinstance(default, tuple) else default}`"


def option_row(job, parameter):
    value = parameter.option.metavar or "|".join(parameter.choices) or parameter.name.upper()
    if parameter.is_argument:
        name = value + "..." * parameter.is_list
    elif bool in parameter.types:
        name = parameter.flags[0] + (f" / --no-{parameter.flags[0][2:]}" if parameter.default else "")
    else:
        name = f"{', '.join(parameter.flags)} {value}" + " ..." * parameter.is_list
    default = default_of(parameter, job)
    is_required = default is inspect.Parameter.empty and not parameter.is_argument
    return f"`{name}`", meaning(parameter), "required" if is_required else shown(default or parameter.default)


def columns(job):
    return "Columns: " + ", ".join(f"`{name}`" for name in job.columns) + "."


def command_line():
    for words, job in commands().items():
        yield f"## {words}"
        yield job.description
        if options := [each for each in job.parameters if each.name not in ("format", "location")]:
            yield table(["Argument or option", "Meaning", "Default"], [option_row(job, each) for each in options])
        if job.columns:
            yield columns(job)


def named_query_list():
    queries = jobs("named_query")
    yield table(["Query", "Answer"], [(f"[{name}](#{name})", job.summary) for name, job in queries.items()])
    for name, job in queries.items():
        yield f"## {name}"
        yield job.description
        rows = [
            (f"`{each.name}`", " ".join([meaning(each), ", ".join(each.choices)]).strip(), shown(each.default))
            for each in job.parameters
        ]
        if rows:
            yield table(["Parameter", "Meaning", "Default"], rows)
        yield columns(job)


def python_api():
    def line(name, function):
        parameters = [p.replace(annotation=p.empty) for p in inspect.signature(function).parameters.values()]
        signature = inspect.Signature([each for each in parameters if each.name != "self"])
        return f"`{name}{signature}`\\\n{inspect.getdoc(function).splitlines()[0]}"

    yield "## Functions of `lineagraph`"
    yield from (line(name, getattr(lineagraph, name)) for name in lineagraph.__all__ if name.islower())
    yield "## Methods of a graph"
    methods = [name for name in vars(lineagraph.Graph) if not name.startswith("_") and name not in jobs("named_query")]
    yield from (line(name, getattr(lineagraph.Graph, name)) for name in sorted(methods))


STUB = """\
# Written by `make docs` from the jobs' declarations, so that editors know the methods that api.py makes.
# fmt: off
# ruff: noqa: E501, UP007, UP045
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Literal, Optional, Self, Union

import anndata
import networkx as nx
import pandas as pd
from matplotlib.figure import Figure

from lineagraph.workflows.curation.serve import Server
from lineagraph.workflows.space.sections import GeneSections

class Graph:
    def __init__(self, location: str | Path) -> None: ...
    def __enter__(self) -> Self: ...
    def __exit__(self, *exception: object) -> None: ...
    def close(self) -> None: ...
"""


def stub():
    def spelled(parameter):
        annotation = inspect.formatannotation(parameter.plain.annotation)
        annotation = re.sub(r"\b(pathlib(\._local)?|collections\.abc|typing)\.", "", annotation).replace(
            "NoneType", "None"
        )
        annotation = annotation.replace("ForwardRef('DataFrame')", "pd.DataFrame")
        annotation = annotation.replace("ForwardRef('AnnData')", "anndata.AnnData")
        return parameter.plain.replace(annotation=Text(annotation))

    def line(job):
        own = [inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)] * job.takes_graph
        returns = job.signature.return_annotation.replace("Iterator", "AbstractContextManager")
        returns = ast.literal_eval(returns) if returns.startswith("'") else returns
        signature = inspect.Signature([*own, *map(spelled, job.parameters)], return_annotation=Text(returns))
        return f"{'    ' * job.takes_graph}def {job.name}{signature}: {job.summary!r}\n"

    return STUB + "".join(map(line, sorted((e.job for e in entries().values()), key=lambda job: not job.takes_graph)))


class Text(str):
    __repr__ = str.__str__


def schema():
    def property_table(properties):
        rows = []
        for each, alike in groupby(properties, properties.get):
            rows.append((", ".join(f"`{name}`" for name in alike), each.type, each.unit or "", each.owner, each.about))
        return table(["Property", "Type", "Unit", "Owner", "Meaning"], rows)

    yield "## Common properties"
    yield "Any node or edge may have these."
    yield property_table(common())
    for title, kinds in (("Labels", labels()), ("Edge types", edge_types())):
        yield f"## {title}"
        yield ", ".join(f"[{name}](#{name.lower()})" for name in sorted(kinds))
        for name, kind in sorted(kinds.items()):
            yield f"### {name}"
            facts = [kind.about, *([f"Its key is `{kind.key}`"] if kind.is_node else [])]
            if kind.loaded_by:
                facts.append("Loaded by " + ", ".join(f"`load {load}`" for load in kind.loaded_by))
            yield ". ".join(facts) + "."
            if kind.ends:
                arrow = "-" if kind.symmetric else "->"
                yield "\n".join(f"    (:{start})-[:{name}]{arrow}(:{end})" for start, end in kind.ends)
            if kind.properties:
                yield property_table(kind.properties)


def refusals():
    yield table(
        ["Refused", "Instead"], [(each.construct[0].upper() + each.construct[1:], each.instead) for each in REFUSALS]
    )


def cookbook():
    """The questions of the cookbook, for the explorer's editor."""
    recipes, topic, question = [], "", ""
    text = Path(__file__).with_name("cookbook.md").read_text(encoding="utf-8")
    for level, title, cypher in re.findall(r"^(#+) ([^\n]*)|^```cypher\n(.*?)\n```", text, re.MULTILINE | re.DOTALL):
        topic, question = (title if level == "##" else topic), title or question
        recipes += [{"topic": topic, "question": question, "cypher": cypher}] * bool(cypher)
    return json.dumps(recipes, indent=1, ensure_ascii=False) + "\n"


def pages():
    """Each page's path, and the text that it should have."""
    parts = {"cli": command_line, "queries": named_query_list, "python": python_api, "data-model": schema}
    for name, blocks in (parts | {"cypher": refusals}).items():
        path = Path(__file__).with_name(f"{name}.md")
        written = path.read_text(encoding="utf-8").partition(MARK)[0]
        yield path, written + MARK + "\n" + "\n\n".join(blocks()) + "\n"
    package = Path(__file__).parents[1] / "src" / "lineagraph"
    yield package / "api.pyi", stub()
    yield package / "explorer" / "cookbook.json", cookbook()


if __name__ == "__main__":
    for path, text in pages():
        path.write_text(text, encoding="utf-8")
