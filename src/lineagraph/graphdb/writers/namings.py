"""The names that `name` gives: a correction like a swap, made in the graph, made again after a reload, and undone.

Its Note has the `paths` that it gave, in today's names, and beside them the `nuclei` that got them.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import orjson
import pandas as pd

from lineagraph.graphdb.transaction import Transaction
from lineagraph.graphdb.writers import bulk, curated
from lineagraph.graphdb.writers.canonical import ensure_canonical_cells
from lineagraph.graphdb.writers.cells import withdraw_instances
from lineagraph.graphdb.writers.corrections import Corrected, set_exclusions
from lineagraph.graphdb.writers.renaming import rename_cells, renamed
from lineagraph.model.embryos import CellRecord
from lineagraph.model.errors import UsageError
from lineagraph.model.names import name_of
from lineagraph.model.namings import NamedNucleus, found_again, new_names
from lineagraph.model.wording import counted

_CELLS = """
MATCH (c:Cell {embryo: $embryo})
RETURN c.id AS id, c.name AS name, coalesce(c.name_in_file, c.name) AS label, c.path AS path,
       c.name_confidence IS NOT NULL AS was_named
"""
_NAMED_CELLS = """
MATCH (c:Cell {embryo: $embryo})
RETURN count(c.path) AS named, sum(CASE WHEN c.path IS NOT NULL THEN 0
    WHEN c.outcome = 'divided' OR size([(c)<-[:PRODUCES]-(d:Division) | 1]) > 0 THEN 1 ELSE 0 END) AS to_name
"""


def as_note(nuclei: Sequence[NamedNucleus]) -> dict[str, Any]:
    return {"paths": [each.path for each in nuclei], "nuclei": orjson.dumps([each[1:] for each in nuclei]).decode()}


def _nuclei(note: Mapping[str, Any]) -> list[NamedNucleus]:
    stored = zip(note["paths"], orjson.loads(note["nuclei"]), strict=True)
    return [NamedNucleus._make((path, *rest, tuple(place))) for path, (*rest, place) in stored]


def naming_state(named: int, to_name: int) -> dict[str, Any]:
    """An embryo's properties, from its numbers of named cells and of linked cells without names."""
    return {"unnamed": not named or None, "cells_to_name": to_name or None}


@contextmanager
def changing_cells(tx: Transaction, embryo: str) -> Iterator[None]:
    """Exclusions are lifted meanwhile, so that they then follow the new names, and none keeps a dropped cell."""
    set_exclusions(tx, embryo, False)
    yield
    set_exclusions(tx, embryo, True)
    named, to_name = tx.read(_NAMED_CELLS, {"embryo": embryo}).fillna(0).to_numpy(dtype=int)[0].tolist()
    bulk.update_nodes(tx, "Embryo", [{"id": embryo, **naming_state(named, to_name)}])


def give_names(tx: Transaction, note: Mapping[str, Any]) -> None:
    embryo, nuclei = note["embryo"], _nuclei(note)
    cells = tx.read(_CELLS, {"embryo": embryo}).to_dict("records")
    free = {cell["label"]: at for at, cell in enumerate(cells) if not isinstance(cell["path"], str)}
    if any(each.label not in free for each in nuclei) or set(note["paths"]) & {cell["path"] for cell in cells}:
        raise UsageError(f"{embryo} was changed while its names were worked out. Run `lineagraph name` again.")
    _supersede(tx, note)
    named = {free[each.label]: each for each in nuclei}
    names = new_names([cell["name"] for cell in cells], {at: each.path for at, each in named.items()})
    rows = [
        renamed(embryo, cells[at]["id"], name, cells[at]["label"], **_placed(named.get(at)))
        for at, name in names.items()
    ]
    with changing_cells(tx, embryo):
        rename_cells(tx, rows)
    ensure_canonical_cells(tx, note["paths"])
    instances = [{"start": f"{embryo}/{names[at]}", "end": names[at]} for at in named]
    curated.create(tx, bulk.Edges("Cell", "INSTANCE_OF", "CanonicalCell", instances))


def _supersede(tx: Transaction, note: Mapping[str, Any]) -> None:
    """Earlier corrections may speak of these names, from before a reload took them away."""
    paths = set(note["paths"])
    earlier = "MATCH (n:Note {embryo: $embryo}) WHERE n.id < $id RETURN properties(n) AS n ORDER BY n.id"
    for other in tx.read(earlier, {"embryo": note["embryo"], "id": note["id"]})["n"]:
        if other["kind"] == "swap" and paths >= {f"{other['path']}0", f"{other['path']}1"}:
            raise UsageError(
                f"In {note['embryo']}, note {other['id']} swaps two cells that have since lost their names. Run "
                f"`lineagraph note undo {other['id']}`, name them, and swap them again if they need it."
            )
        if other["kind"] == "naming" and not paths.isdisjoint(other["paths"]):
            kept = as_note([each for each in _nuclei(other) if each.path not in paths])
            bulk.update_nodes(tx, "Note", [{"id": other["id"], **kept}])


def take_names_back(tx: Transaction, note: Mapping[str, Any]) -> None:
    """Raises UsageError while other corrections speak of these names."""
    embryo, paths = note["embryo"], set(note["paths"])
    cells = tx.read(_CELLS, {"embryo": embryo})
    own = cells[cells["path"].isin(paths) & cells["was_named"].astype(bool)]
    if resting := _resting_on(tx, note, set(own["path"])):
        ids = " ".join(map(str, [note["id"], *resting]))
        raise UsageError(f"Other corrections use the names of note {note['id']}. Undo them together: note undo {ids}")
    displaced = cells[cells["path"].isna() & (cells["name"] != cells["label"]) & cells["label"].isin(own["name"])]
    with changing_cells(tx, embryo):
        _unname(tx, embryo, dict(pd.concat([own, displaced])[["id", "label"]].to_numpy()))


def _unname(tx: Transaction, embryo: str, labels: Mapping[str, str]) -> None:
    """`labels` is by the cells' ids."""
    withdraw_instances(tx, list(labels))
    rename_cells(tx, [renamed(embryo, id, label, label, **_placed(None)) for id, label in labels.items()])


def _resting_on(tx: Transaction, note: Mapping[str, Any], paths: set[str]) -> list[int]:
    later = "MATCH (n:Note {embryo: $embryo}) WHERE n.id > $id RETURN n {.id, .kind, .path, .paths} AS n ORDER BY n.id"
    resting = []
    for other in tx.read(later, {"embryo": note["embryo"], "id": note["id"]})["n"]:
        path = other.get("path")
        used = [f"{path}0", f"{path}1"] if other["kind"] == "swap" else [path]
        if not paths.isdisjoint([*used, *(each[:-1] for each in other.get("paths") or ())]):
            resting.append(int(other["id"]))
    return resting


def _placed(nucleus: NamedNucleus | None) -> dict[str, Any]:
    values = (nucleus.path, len(nucleus.path), nucleus.confidence) if nucleus else (None,) * 3
    return dict(zip(("path", "generation", "name_confidence"), values, strict=True))


def reapply_namings(tx: Transaction, embryo: str, corrected: Corrected) -> Corrected:
    """Name the cells of an embryo's new file as before, as far as it has the same nuclei and links."""
    namings = "MATCH (n:Note {embryo: $embryo}) WHERE n.kind = 'naming' RETURN properties(n) AS n ORDER BY n.id"
    if not (notes := tx.read(namings, {"embryo": embryo})["n"].tolist()):
        return corrected
    cells, labels = list(corrected.cells), dict(corrected.names_in_file)
    in_file = {cell.path for cell in cells}
    places, kept = found_again(cells, [each for note in notes for each in _nuclei(note)])
    named = {at: nucleus for nucleus, at in kept.items()}
    for at, name in new_names([cell.name for cell in cells], {at: each.path for at, each in named.items()}).items():
        labels |= {name: cells[at].name} if name != cells[at].name else {}
        cells[at] = replace(cells[at], name=name)
        if at in named:
            cells[at] = replace(cells[at], path=named[at].path, name_confidence=named[at].confidence)
    _follow_nuclei(tx, embryo, cells, labels, {each.path: at for each, at in places.items()})
    for note in notes:
        is_in_file = bool(note["paths"]) and in_file.issuperset(note["paths"])
        bulk.update_nodes(tx, "Note", [{"id": note["id"], "in_file": is_in_file or None}])
        if lost := sorted(set(note["paths"]) - in_file - {each.path for each in kept}, key=len):
            tx.messages.append(
                f"{embryo}: the file no longer has the nuclei or the links for {counted(len(lost), 'name')} of note "
                f"{note['id']}, from {name_of(lost[0])} on. `lineagraph name` names what it has now."
            )
    return replace(corrected, cells=cells, names_in_file=labels)


def _follow_nuclei(
    tx: Transaction, embryo: str, cells: Sequence[CellRecord], labels: Mapping[str, str], places: Mapping[str, int]
) -> None:
    """Rename the stored cells that lose or regain a name, so that what curators added to them stays with them."""
    stored = tx.read(_CELLS, {"embryo": embryo})
    ids, names = dict(stored[["name", "id"]].to_numpy()), {cell.name for cell in cells}
    lost = {cells[at].name: name_of(path) for path, at in places.items() if cells[at].path is None}
    regained = {cell.name: labels.get(cell.name, "") for cell in cells if cell.name_confidence is not None}
    lost, regained = (
        {ids[old]: new for new, old in moves.items() if old in ids and old not in names and new not in ids}
        for moves in (lost, regained)
    )
    _unname(tx, embryo, lost)
    rename_cells(tx, [renamed(embryo, id, name, labels[name]) for id, name in regained.items()])
