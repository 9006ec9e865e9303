"""An embryo's or a condition's tree beside any other's."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from lineagraph.analytics.timing.averaging import averaged_embryo
from lineagraph.analytics.timing.pairing import pair_trees
from lineagraph.explorer.pages.figures import Choice, embryo_rows, group_of, marks_of, picker
from lineagraph.explorer.pages.page import Part, Visit
from lineagraph.explorer.pages.tables import MEASURED
from lineagraph.explorer.snapshot import Reading, Row
from lineagraph.model.errors import UsageError
from lineagraph.model.lineages import Lineages
from lineagraph.model.names import path_of
from lineagraph.model.wording import counted
from lineagraph.queries.lineage.lookup import require_named_embryo
from lineagraph.queries.lineage.table import known_deaths, pull_lineages
from lineagraph.views.panels.panel import Panel
from lineagraph.workflows.report.shared import Data
from lineagraph.workflows.report.timing import packed_tree

MOST_AVERAGED = 32  # more would take long to read, and hardly move a median


class Side(NamedTuple):
    """An embryo, or else a condition of a data set, or else its controls."""

    embryo: str = ""
    dataset: str = ""
    condition: str = ""

    @property
    def in_address(self) -> dict[str, str]:
        return {"beside": self.embryo, "beside_dataset": self.dataset, "beside_condition": self.condition}


def _groups(store: Reading) -> dict[Side, list[str]]:
    """The embryos that can be averaged: each data set's controls, and then its conditions."""
    groups = defaultdict[Side, list[str]](list)
    usable = [
        row for row in store.once(embryo_rows).values() if row["named"] and not row["excluded"] and row["dataset"]
    ]
    for row in (row for row in usable if row["control"]):
        groups[Side("", row["dataset"])].append(row["embryo"])
    for row in (row for row in usable if row["condition"]):
        groups[Side("", row["dataset"], row["condition"])].append(row["embryo"])
    return dict(groups)


def _tree(store: Reading, side: Side, defects: list[Row]) -> Lineages:
    """One row, whose name is its title."""
    if side.embryo:
        return store.once(pull_lineages, [require_named_embryo(store, side.embryo)])
    name = side.condition or f"Controls of {side.dataset}"
    if not (embryos := store.once(_groups).get(side)):
        raise UsageError(f"{name} has no embryo with Sulston names that is not excluded.")
    some = [embryos[place] for place in np.linspace(0, len(embryos) - 1, min(len(embryos), MOST_AVERAGED)).astype(int)]
    count = f"{len(some)} of {len(embryos):,} embryos" if len(some) < len(embryos) else counted(len(some), "embryo")
    missed = {path_of(row["cell"]) or "" for row in defects if row["kind"] == "missed"}
    dividing = {path_of(row["cell"]) or "" for row in defects if row["kind"] in ("early", "late", "extra")} - missed
    return averaged_embryo(store.once(pull_lineages, some), f"{name}, median of {count}", dividing, missed)


def _defects(store: Reading, side: Side) -> list[Row]:
    if not side.condition:
        return []
    return store.rows("cell_defects", "defects", "reference", condition=side.condition, dataset=side.dataset)


def comparison_part(visit: Visit, own: Side, dataset: str) -> Part:
    """The address names the other side. Without one it is the controls of the data set."""

    def read(store: Reading) -> Data:
        rows, groups = store.once(embryo_rows), store.once(_groups)
        choices: list[Choice] = [
            ("Medians", f"{side.condition or 'Controls'} of {side.dataset}", side.in_address)
            for side in groups
            if side != own
        ]
        choices += [
            (group_of(row), id, Side(id).in_address) for id, row in rows.items() if row["named"] and id != own.embryo
        ]
        other = Side(*(visit.query.get(name, "") for name in own.in_address))
        if other == Side():
            usual = [
                side for side in groups if side.dataset == dataset and groups[side] != groups.get(own, [own.embryo])
            ]
            mates = [
                Side(id) for id, row in rows.items() if row["named"] and id != own.embryo and row["dataset"] == dataset
            ]
            other = next(iter([*usual, *mates, *(side for side in groups if side.dataset != dataset), own]))
        if other.in_address not in (choice[2] for choice in choices):
            choices.insert(0, ("", "Itself" if other == own else other.embryo or other.condition, other.in_address))
        defects = _defects(store, own)
        both = store.once(_tree, own, defects).beside(store.once(_tree, other, _defects(store, other)))
        if not both.present.any(axis=1).all():
            raise UsageError(f"There are no named cells to draw of {both.embryos[int(both.present[0].any())]}.")
        pairing = pair_trees(both.with_known_deaths(known_deaths(store)))
        is_against_controls = other == Side("", own.dataset)
        verdicts = [
            (row["cell"], f"{row['kind']} in {row['embryos']} of {row['judged']}, q = {row['q']:.2g}")
            for row in defects
        ]
        return {
            "paths": both.paths,
            "titles": both.embryos,
            "trees": [
                packed_tree(pairing.aligned, row, rows.get(side.embryo)) for row, side in enumerate((own, other))
            ],
            "anchor": pairing.anchor,
            "pace": pairing.pace,
            "ratios": pairing.ratios.round(3),
            "conflicts": np.flatnonzero(pairing.conflicts),
            "marks": marks_of(verdicts if is_against_controls else [])["marks"],
            "focus": visit.query.get("path"),
            "picker": picker("Beside", choices, other.in_address),
        }

    about = "On one time axis. The colors describe, and test nothing."
    return Part(Panel("trees", "Its tree beside another", about, widget="comparison", basis=MEASURED), read)
