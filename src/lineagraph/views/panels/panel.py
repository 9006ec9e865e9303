"""A panel, and what a page needs to draw one."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import jinja2
from markupsafe import Markup

from lineagraph.views.figures import BRIGHT
from lineagraph.views.panels.packing import VERDICTS, pack

# In this order they begin one module: each uses only those before it, and the `host` that the page's own scripts add.
_SCRIPTS = (
    *("basics", "colors", "stage", "saving", "columns", "table", "coloring", "tree_plot"),
    *("lineage", "clusters", "transformations", "defects", "embryo", "barcodes", "cell_types", "mounting"),
)
_EXAMPLE_PARAMETERS = re.compile(r"^// :param.*\n", re.MULTILINE)

Run = Mapping[str, Any]


@dataclass(frozen=True)
class View:
    """What a panel shows of one stored result, or of the loaded data.

    `runs` are the rows of the `runs` query that it rests on, with their `warnings`, and `colorings` those that can
    color it. `asked` is each statement that was run for it, with its parameters, and `remarks` what was said meanwhile.
    With `content` it needs no widget.
    """

    result: str
    data: Mapping[str, Any]
    runs: Sequence[Run]
    colorings: Sequence[Run]
    asked: Sequence[tuple[str, Mapping[str, Any]]]
    remarks: Sequence[str] = ()
    content: Markup | None = None

    @property
    def stale(self) -> bool:
        return any(run["stale"] for run in self.runs)


@dataclass(frozen=True)
class Panel:
    """`widget` names the script that draws it. Without `views` it says `empty`, and offers `command`.

    It shows each result of its `analysis`, or else loaded data. With `shows_expression`, pooled reporters can color it.
    Its `basis` is what its rows rest on, where all have the same, and `size` is a class of the page's layout.
    """

    id: str
    title: str
    about: str
    widget: str = "table"
    analysis: str | None = None
    shows_expression: bool = False
    empty: str = "Not analyzed yet."
    command: str | None = None
    basis: str | None = None
    size: str | None = None
    views: Sequence[View] = ()


def templates(package: str, folder: str = ".") -> jinja2.Environment:
    """A package's templates, which can import the macros of panel.html.j2."""
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(package, folder), jinja2.PackageLoader(__package__, ".")]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {"pack": pack, "statements": statements}
    return environment


def asset(package: str, name: str) -> str:
    return files(package).joinpath(name).read_text(encoding="utf-8")


def script(package: str, names: Sequence[str]) -> str:
    """One module of the panels' scripts, and then of a package's own."""
    both = ((__package__, _SCRIPTS), (package, names))
    return "\n".join(asset(holder, f"scripts/{name}.js") for holder, own in both for name in own)


def style(package: str, name: str) -> str:
    return asset(__package__, "panels.css") + "\n" + asset(package, name)


def pack_shared(shared: Mapping[str, Any]) -> str:
    """What all widgets of a page can read."""
    return pack({**shared, "palette": BRIGHT, "verdicts": VERDICTS})


def statements(asked: Sequence[tuple[str, Mapping[str, Any]]]) -> list[str]:
    """Each call once, ready for `lineagraph query` and for Neo4j Browser. JSON's values are Cypher's too."""
    blocks = []
    for cypher, parameters in asked:
        values = ", ".join(f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in parameters.items())
        text = _EXAMPLE_PARAMETERS.sub("", cypher).strip().removesuffix(";")
        blocks.append((f":param {{{values}}};\n" if values else "") + text + ";")
    return list(dict.fromkeys(blocks))
