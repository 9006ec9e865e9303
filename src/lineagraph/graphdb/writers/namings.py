"""The names that `name` gives: a correction like a swap, made in the graph, made again after a reload, and undone.

Its Note has the `paths` that it gave, in today's names, and beside them the `nuclei` that got them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import orjson

from lineagraph.graphdb.transaction import Transaction
from lineagraph.graphdb.writers import bulk, curated
from lineagraph.graphdb.writers.canonical import ensure_canonical_cells
from lineagraph.graphdb.writers.corrections import Corrected, set_exclusions
from lineagraph.graphdb.writers.renaming import Renamed, rename_cells, renamed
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
    return [NamedNucleus(path, share, label, frame, tuple(place)) for path, (share, label, frame, place) in stored]


def naming_state(named: int, to_name: int) -> dict[str, Any]:
    """An embryo's properties, from its numbers of named cells and of linked cells without names."""
    return {"unnamed": not named or None, "cells_to_name": to_name or None}


def update_naming_state(tx: Transaction, embryo: str) -> None:
    named, to_name = tx.read(_NAMED_CELLS, {"embryo": embryo}).fillna(0).to_numpy(dtype=int)[0].tolist()
    bulk.update_nodes(tx, "Embryo", [{"id": embryo, **naming_state(named, to_name)}])


def give_names(tx: Transaction, note: Mapping[str, Any]) -> None:
    embryo, nuclei = note["embryo"], _nuclei(note)
    cells = tx.read(_CELLS, {"embryo": embryo}).to_dict("records")
    free = {cell["label"]: at for at, cell in enumerate(cells) if not isinstance(cell["path"], str)}
    if any(each.label not in free for each in nuclei) or set(note["paths"]) & {cell["path"] for cell in cells}:
        raise UsageError(f"{embryo} was changed while its names were worked out. Run `lineagraph name` again.")
    named = {free[each.label]: each for each in nuclei}
    names = new_names([cell["name"] for cell in cells], {at: each.path for at, each in named.items()})
    rows = [
        renamed(embryo, cells[at]["id"], name, cells[at]["label"], **_placed(named.get(at)))
        for at, name in names.items()
    ]
    _rename(tx, embryo, rows)
    ensure_canonical_cells(tx, note["paths"])
    instances = [{"start": f"{embryo}/{names[at]}", "end": names[at]} for at in named]
    curated.create(tx, bulk.Edges("Cell", "INSTANCE_OF", "CanonicalCell", instances))


def take_names_back(tx: Transaction, note: Mapping[str, Any]) -> None:
    """Raises UsageError while other corrections speak of these names."""
    embryo, paths = note["embryo"], set(note["paths"])
    cells = tx.read(_CELLS, {"embryo": embryo})
    own = cells[cells["path"].isin(paths) & cells["was_named"].astype(bool)]
    if resting := _resting_on(tx, note, set(own["path"])):
        ids = " ".join(map(str, [note["id"], *resting]))
        raise UsageError(f"Other corrections use the names of note {note['id']}. Undo them together: note undo {ids}")
    displaced = cells[cells["path"].isna() & (cells["name"] != cells["label"]) & cells["label"].isin(own["name"])]
    instances = "UNWIND $ids AS id MATCH (:Cell {id: id})-[r:INSTANCE_OF]->(:CanonicalCell)"
    curated.withdraw_edges(tx, "INSTANCE_OF", instances, {"ids": own["id"].tolist()})
    labels = [pair for each in (own, displaced) for pair in zip(each["id"], each["label"], strict=True)]
    _rename(tx, embryo, [renamed(embryo, id, label, label, **_placed(None)) for id, label in labels])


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


def _rename(tx: Transaction, embryo: str, rows: Renamed) -> None:
    set_exclusions(tx, embryo, False)
    rename_cells(tx, rows)
    set_exclusions(tx, embryo, True)
    update_naming_state(tx, embryo)


def reapply_namings(tx: Transaction, embryo: str, corrected: Corrected) -> Corrected:
    """Name the cells of an embryo's new file as before, as far as it has the same nuclei and links."""
    namings = "MATCH (n:Note {embryo: $embryo}) WHERE n.kind = 'naming' RETURN properties(n) AS n ORDER BY n.id"
    cells, labels = list(corrected.cells), dict(corrected.names_in_file)
    in_file = {cell.path for cell in cells}
    notes = tx.read(namings, {"embryo": embryo})["n"].tolist()
    found = found_again(cells, [each for note in notes for each in _nuclei(note)]) if notes else {}
    for at, name in new_names([cell.name for cell in cells], {at: each.path for at, each in found.items()}).items():
        labels |= {name: cells[at].name} if name != cells[at].name else {}
        cells[at] = replace(cells[at], name=name)
        if at in found:
            cells[at] = replace(cells[at], path=found[at].path, name_confidence=found[at].confidence)
    for note in notes:
        bulk.update_nodes(tx, "Note", [{"id": note["id"], "in_file": in_file.issuperset(note["paths"]) or None}])
        if lost := sorted(set(note["paths"]) - in_file - {each.path for each in found.values()}, key=len):
            tx.messages.append(
                f"{embryo}: the file no longer has the nuclei or the links for {counted(len(lost), 'name')} of note "
                f"{note['id']}, from {name_of(lost[0])} on. `lineagraph name` names what it has now."
            )
    return replace(corrected, cells=cells, names_in_file=labels)
