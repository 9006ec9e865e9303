"""The lineage tree and the virtual embryo, with a cell in focus or colored by levels."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lineagraph.explorer.pages.page import Part, Visit
from lineagraph.explorer.pages.tables import INFERRED
from lineagraph.explorer.snapshot import Reading, Row
from lineagraph.model.names import path_of
from lineagraph.queries.lineage.descent import pull_descent
from lineagraph.queries.lineage.lookup import require_named_embryo
from lineagraph.queries.lineage.table import pull_lineages
from lineagraph.queries.results import choose_result
from lineagraph.views.panels.packing import pack, records
from lineagraph.views.panels.panel import Panel
from lineagraph.workflows.report.shared import Data, all_embryos
from lineagraph.workflows.report.space import nuclei_by_step
from lineagraph.workflows.report.timing import packed_tree

Additions = Callable[[Reading], Data]
Choice = tuple[str, str, Mapping[str, str]]  # its group in a menu, its text, and what it sets in the address

_CANONICAL: Choice = ("", "The canonical lineage", {"embryo": ""})


def picker(label: str, choices: Sequence[Choice], chosen: Mapping[str, str]) -> Data:
    return {
        "label": label,
        "choices": choices,
        "chosen": next((at for at, each in enumerate(choices) if each[2] == chosen), 0),
    }


def embryo_rows(store: Reading) -> dict[str, Row]:
    """Each embryo's labels, with its number of cells and its swaps."""
    return {row["embryo"]: row for row in records(store.once(all_embryos).merge(store.ask("embryo_swaps")))}


def group_of(embryo: Row) -> str:
    return f"{embryo['dataset']}: {embryo['condition']}"


def named_tree(store: Reading, embryo: str) -> Data:
    lineages = store.once(pull_lineages, [embryo])
    return {
        "paths": lineages.paths,
        "first": embryo,
        "trees": [[embryo, packed_tree(lineages, 0, store.once(embryo_rows)[embryo])]],
    }


def linked_tree(store: Reading, embryo: str) -> Data:
    """Of an embryo without names. A cell's path is made up: its mother's, and its place among her daughters."""
    tree = pull_descent(store, embryo)
    keys = tree.under(None)
    cells = tree.seen(keys)
    paths, branches = dict[str | None, str]({None: "#"}), dict[str | None, int]()
    for key in keys:
        mother = tree.forest.mothers[key]
        branches[mother] = branches.get(mother, 0) + 1
        paths[key] = f"{paths.get(mother, '#')}{branches[mother]:x}." if mother else f"#{branches[mother]:06x}."
    packed = {name: cells[name].to_numpy(float, na_value=np.nan).round(2) for name in ("birth", "lifetime", "cycle")}
    packed |= {name: np.flatnonzero(cells["outcome"] == name) for name in ("divided", "died")}
    own = {"cell": np.arange(len(cells)), "names": cells["name"].tolist()}
    return {"paths": [paths[key] for key in cells.index], "first": embryo, "trees": [[embryo, pack(packed | own)]]}


def _canonical_tree(store: Reading) -> Data | None:
    paths = store.ask("canonical_cells")["path"].tolist()
    mothers = {path[:-1] for path in paths if path}
    tree = {"cell": np.arange(len(paths)), "birth": list(map(len, paths)), "lifetime": [1] * len(paths), "died": []}
    tree["divided"] = [place for place, path in enumerate(paths) if path in mothers]
    return {"paths": paths, "first": "", "trees": [["", pack(tree)]], "unit": "generation"} if paths else None


def tree_part(
    visit: Visit, about: str, additions: Additions, holders: Callable[[Reading], list[str]] | None = None
) -> Part:
    """The address names the embryo. Without one it is the fullest control among the `holders`, or else the lineage."""

    def read(store: Reading) -> Data | None:
        rows = store.once(embryo_rows)
        offered = [rows[id] for id in sorted(holders(store) if holders else rows) if rows[id]["named"]]
        fullest = max(
            offered if holders else [], key=lambda row: (bool(row["control"]), row["cells"] or 0), default=None
        )
        embryo = visit.query.get("embryo", fullest["embryo"] if fullest else "")
        tree = named_tree(store, require_named_embryo(store, embryo)) if embryo else store.once(_canonical_tree)
        if not tree or not tree["paths"]:
            return None
        offered += [rows[embryo]] if embryo and rows[embryo] not in offered else []
        choices = [_CANONICAL, *((group_of(row), row["embryo"], {"embryo": row["embryo"]}) for row in offered)]
        return tree | additions(store) | {"picker": picker("Tree of", choices, {"embryo": embryo})}

    missing: dict[str, Any] = {"empty": "The graph has no cells.", "command": "load lineage"}
    return Part(Panel("lineage", "In the lineage", about, widget="lineage", **missing), read)


def _nuclei(store: Reading, result: str) -> tuple[str, set[str]]:
    nuclei = nuclei_by_step(store, result)
    return pack(nuclei), set(nuclei["paths"])


def embryo_part(visit: Visit, about: str, additions: Additions, size: str | None = "wider") -> Part:
    """Of several virtual embryos, the address names one. Without that it is the first that has the cell in focus."""

    def read(store: Reading) -> Data:
        added, results = additions(store), store.graph.results("reference")
        aside = Reading(store.graph, store.graph)
        having = (result for result in results if added.get("focus") in aside.once(_nuclei, result)[1])
        wanted = visit.query.get("reference") or (next(having, None) if "focus" in added else None)
        result = choose_result(store, "reference", wanted)
        choices = [("", each, {"reference": each}) for each in results]
        menu = picker("Result", choices, {"reference": result}) if results[1:] else None
        return added | {"packed": store.once(_nuclei, result)[0], "picker": menu}

    return Part(Panel("embryo", "In the embryo", about, widget="embryo", basis=INFERRED, size=size), read)


def where_of(
    found: pd.DataFrame, subject: str, value: str, acts: Sequence[tuple[str | None, str]], unit: str | None = None
) -> Data:
    """A coloring for each data set in rows of `pathway_expression`, and the marks of the cells in which it `acts`.

    The first coloring has most of those cells, or else most cells.
    """
    colorings, marks = list[Data](), marks_of(acts)
    marked = {path for path, _ in marks["marks"]}
    for dataset, own in found[found[value].notna() & found["dataset"].notna()].groupby("dataset"):
        pairs = [
            (path, level) for cell, level in own[["cell", value]].to_numpy() if (path := path_of(cell)) is not None
        ]
        about = {"subject": subject, "dataset": dataset, "unit": unit or own["unit"].fillna("").iloc[0]}
        values = {"paths": [path for path, _ in pairs], "levels": [float(level) for _, level in pairs]}
        colorings.append({"choice": f"{subject} in {dataset}", **about, **values})
    colorings.sort(key=lambda each: (-len(marked.intersection(each["paths"])), -len(each["paths"])))
    return {"levels": colorings} | marks


def marks_of(reasons: Sequence[tuple[str | None, str]]) -> Data:
    """From cells' names, each with why it is marked."""
    marks = dict[str, list[str]]()
    for cell, reason in reasons:
        if cell and (path := path_of(cell)) is not None:
            marks.setdefault(path, []).append(reason)
    listed = [(path, "; ".join(list(dict.fromkeys(own))[:3])) for path, own in marks.items()]
    return {"marks": listed, "marks_mean": "It acts here: point at the cell for how"}
