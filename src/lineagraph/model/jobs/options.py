"""How an option is declared, and those that several jobs share. Any other stands in its job's signature."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, Union

if TYPE_CHECKING:
    from anndata import AnnData
    from pandas import DataFrame


@dataclass(frozen=True)
class Option:
    """Goes in a parameter's `Annotated` type, which gives the allowed values, beside the bounds here.

    On the command line, a keyword-only parameter is `--its-name` and any other an argument, unless `flags` says
    otherwise. `default` replaces its default there. An option that `names` a result is part of the result's name
    wherever it is not at its default: as `name=value`, or in the form given. In a load, it names a table.
    One that is not `stored` has no bearing on the result, and `refresh` leaves it out.
    """

    help: str
    metavar: str | None = None
    flags: str = ""
    default: str | None = None
    envvar: str | None = None
    least: float = -math.inf
    above: float = -math.inf
    most: float = math.inf
    choices: Callable[[], Sequence[str]] | None = None
    any_case: bool = False
    names: bool | str = False
    stored: bool = True
    needed: bool = False  # of one that takes any number of values, at least one
    looks_up: str = ""  # what it names in the graph: an embryo, a named embryo, a dataset or a cell


DEFAULT_GRAPH = "lineagraph.db"

OutputFormat = Literal["table", "csv", "json"]
Table = Union[Path, str, "DataFrame", "AnnData"]

Tables = Annotated[Table, Option("Files, or folders of them. In Python, DataFrames too.", "PATH", needed=True)]
TablesOrSheet = Annotated[Table, Option("Files, or folders of them. In Python, DataFrames too.", "PATH")]
Sheet = Annotated[Table | None, Option("A sample sheet with one row per file.", "FILE")]
StoredAs = Annotated[str | None, Option("The name to store it under. Default: its own.", "NAME", names=True)]
Replace = Annotated[bool, Option("Read it anew, even if that overwrites another file's data or loses much.")]
Supersedes = Annotated[str | None, Option("Take the place of this loaded file, as its next release.", "NAME")]
DryRun = Annotated[bool, Option("Say what it would add, change, withdraw and touch, and write nothing.")]
Author = Annotated[str | None, Option("Default: LINEAGRAPH_AUTHOR, or your login name.", "NAME")]

EmbryoId = Annotated[str, Option("An embryo's id.", "EMBRYO", looks_up="embryo")]
OneEmbryo = Annotated[str | None, Option("Only this embryo.", "ID", looks_up="embryo")]
NamedEmbryo = Annotated[str, Option("An embryo's id.", "EMBRYO", looks_up="named embryo")]
OneNamedEmbryo = Annotated[str | None, Option("Only this embryo.", "ID", looks_up="named embryo")]
CellOrLabel = Annotated[
    str, Option("A cell, by its lineage name, its terminal name or its label in the embryo.", "CELL")
]
OwnRoot = Annotated[str | None, Option("The cell at the top, by its name or label. Default: all cells.", "CELL")]
CellName = Annotated[str, Option("A cell, by its lineage name or its terminal name.", "CELL", looks_up="cell")]
Root = Annotated[str, Option("The cell at the top of the sublineage.", "CELL", looks_up="cell")]
OtherEmbryo = Annotated[str | None, Option("The embryo on the other side. Default: the same one.")]
OtherRoot = Annotated[str | None, Option("The root on the other side. Default: the same one.")]
Dataset = Annotated[str | None, Option("Use only this data set's embryos.", "NAME", names=True, looks_up="dataset")]
Condition = Annotated[str | None, Option("Use only this condition's embryos.", "NAME", names=True)]
Controls = Annotated[
    Sequence[str],
    Option(
        "Compare with this data set's controls, this condition or this embryo, in place of each data set's own.",
        "NAME",
        names=True,
    ),
]

Result = Annotated[str | None, Option("Which result, as `runs` lists it. Default: `default`, else the latest.", "NAME")]
Limit = Annotated[int, Option("The most rows to give.", least=1)]
Seed = Annotated[int, Option("Seed of the random numbers.", least=0)]
Scheduler = Annotated[str | None, Option("Compute on this Dask scheduler.", "ADDRESS", stored=False)]
FigureFile = Annotated[Path | str | None, Option("The figure: .png, .svg or .pdf.", "FILE", "--output -o")]
Force = Annotated[bool, Option("Overwrite a file that is no earlier output of this command.", stored=False)]
ReportFile = Annotated[Path | str, Option("The report, an .html file.", "FILE", "--output -o")]

Location = Annotated[Path | str, Option("The graph's folder, or its Bolt URI.")]
Write = Annotated[bool, Option("Let it change the graph and read files.")]
Timeout = Annotated[float | None, Option("Stop it after this long, and roll it back.", "SECONDS", above=0)]
Port = Annotated[int, Option("The Bolt port; 0 picks a free one.", least=0, most=65535)]
ClientsWrite = Annotated[bool, Option("Let clients, your own commands among them, change the graph.")]
Format = Annotated[OutputFormat, Option("How to print the table.")]
