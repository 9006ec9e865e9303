"""Questions about which cells touch."""

import math

import pandas as pd

from lineagraph.graphdb.store import Store
from lineagraph.model.errors import UsageError
from lineagraph.model.names import name_of
from lineagraph.model.space import Evidence
from lineagraph.queries.catalog import ask, named_query
from lineagraph.queries.lookup import require_cell, require_embryo
from lineagraph.queries.reference import choose_result


def check_share(name: str, value: float) -> float:
    if not 0 <= value <= 1:
        raise UsageError(f"{name} is a share of the controls. Give a number from 0 to 1.")
    return value


@named_query
def canonical_contacts(store: Store, min_support: float = 0.5, result: str | None = None) -> pd.DataFrame:
    """Every contact that this share of the controls show, with its usual span in stages and minutes."""
    result = choose_result(store, "contacts", result)
    return ask(store, "canonical_contacts", result=result, min_support=check_share("min_support", min_support))


@named_query
def cell_neighbors(
    store: Store, cell: str, stage: int | None = None, min_support: float = 0.5, result: str | None = None
) -> pd.DataFrame:
    """The cells that a cell touches in the controls, at a stage (a number of cells) or ever."""
    return ask(
        store,
        "cell_neighbors",
        result=choose_result(store, "contacts", result),
        cell=require_cell(store, cell).name,
        stage=stage,
        min_support=check_share("min_support", min_support),
    )


@named_query
def embryo_neighbors(store: Store, embryo: str, cell: str, stage: int | None = None) -> pd.DataFrame:
    """The cells that a cell touches in one embryo, inferred or measured, at a stage or ever."""
    embryo, cell = require_embryo(store, embryo), require_cell(store, cell).name
    neighbors = ask(store, "embryo_neighbors", embryo=embryo, cell=cell, stage=stage)
    if neighbors.empty and ask(store, "contact_spans", embryo=embryo, evidence="measured").empty:
        require_contacts(store, embryo, "inferred")
    return neighbors


def require_contacts(store: Store, embryo: str, evidence: Evidence) -> None:
    """Raise a UsageError that names the command to run, unless the embryo has contacts of this kind."""
    if evidence == "measured":
        if ask(store, "contact_spans", embryo=embryo, evidence=evidence).empty:
            raise UsageError(f"{embryo} has no measured contacts. Run `lineagraph load contacts` first.")
    elif embryo not in set(ask(store, "contact_runs")["embryo"]):
        raise UsageError(f"{embryo} has no contacts yet. Run `lineagraph analyze contacts` first.")


@named_query
def sublineage_contacts(
    store: Store, root: str, other_root: str, min_support: float = 0.5, result: str | None = None
) -> pd.DataFrame:
    """The contacts between the descendants of two cells in the controls."""
    return ask(
        store,
        "sublineage_contacts",
        result=choose_result(store, "contacts", result),
        root=require_cell(store, root).name,
        other_root=require_cell(store, other_root).name,
        min_support=check_share("min_support", min_support),
    )


@named_query
def contact_changes(
    store: Store,
    embryo: str,
    usual: float = 0.9,
    rare: float = 0.1,
    min_frames: int = 3,
    result: str | None = None,
) -> pd.DataFrame:
    """The contacts that an embryo gains or loses, among cells that are traced in it and in the controls.

    A lost contact has `usual` support or more, and the controls make it before the stage at which this embryo's tracing
    of either cell ends. A gained one has `rare` support or less, and lasts `min_frames`.
    """
    result, usual, rare = (
        choose_result(store, "contacts", result),
        check_share("usual", usual),
        check_share("rare", rare),
    )
    embryo = require_embryo(store, embryo)
    evidence = "measured" if "evidence=measured" in result.split() else "inferred"
    cells = ask(store, "contact_changes", embryo=embryo, evidence=evidence, result=result, min_frames=min_frames)
    if cells.empty:
        command = "load contacts" if evidence == "measured" else "analyze contacts"
        raise UsageError(f"{embryo} has no {evidence} contacts to compare. Run `lineagraph {command}` for it.")
    traced, changes = set(cells["path"]), []
    watched_until = dict(cells.loc[cells["outcome"] == "lost", ["path", "last_stage"]].to_numpy().tolist())
    for path, _, _, touched, lasting, neighbors, supports, first_stages in cells.to_numpy():
        support = dict(zip(neighbors, supports, strict=True))
        due = [
            other
            for other, stage in zip(neighbors, first_stages, strict=True)
            if stage < min(watched_until.get(path, math.inf), watched_until.get(other, math.inf))
        ]
        gained = [("gained", other) for other in lasting if support.get(other, 0) <= rare]
        lost = [("lost", other) for other in set(due).difference(touched) if support[other] >= usual]
        changes += [
            (change, name_of(path), name_of(other), float(support.get(other, 0)), len(path) + len(other))
            for change, other in gained + lost
            if other in traced and path < other
        ]
    table = pd.DataFrame(changes, columns=["change", "cell", "other", "support", "generations"])
    return table.sort_values(["generations", "change", "cell", "other"], ignore_index=True).drop(columns="generations")
