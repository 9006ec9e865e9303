"""Notes written to the graph and taken back, with the corrections that they stand for."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from lineagraph.graphdb.engines.interface import META
from lineagraph.graphdb.transaction import Transaction
from lineagraph.graphdb.writers import bulk
from lineagraph.graphdb.writers.claims import drop_unnamed_positions
from lineagraph.graphdb.writers.corrections import exclude_sample, set_exclusions, swap_subtrees
from lineagraph.graphdb.writers.namings import give_names, take_names_back
from lineagraph.model.claims import PANEL_PREFIX
from lineagraph.model.errors import UsageError
from lineagraph.model.names import name_of


class NoteSubject(NamedTuple):
    """The node that a note is about."""

    label: str
    key: str


def add_notes(tx: Transaction, subjects: Sequence[NoteSubject], properties: Mapping[str, Any]) -> list[int]:
    """Store a note on each subject that does not have this correction yet, and return their numbers."""
    time = datetime.now(UTC).isoformat(timespec="seconds")
    notes = [{**properties, "label": subject.label, "subject": subject.key, "time": time} for subject in subjects]
    repeated = [_earlier(tx, note) for note in notes]
    if all(repeated):
        id, kind = repeated[0], properties["kind"]
        raise UsageError(f"Note {id} has made this {kind} already. `lineagraph note undo {id}` takes it back.")
    return [_add_note(tx, note) for note, earlier in zip(notes, repeated, strict=True) if not earlier]


def _add_note(tx: Transaction, note: dict[str, Any]) -> int:
    """Store a note, and make its correction if it is one. Numbers are never used twice."""
    tx.embryo = note["embryo"]
    counted = tx.write((), f"MATCH {META} SET m.notes = coalesce(m.notes, 0) + 1 RETURN m.notes AS id")
    note["id"] = id = int(counted["id"].item())
    bulk.create_nodes(tx, "Note", [note])
    if note["label"] == "PanelPathway":
        bulk.merge_nodes(
            tx, "PanelPathway", [{"id": note["subject"], "name": note["subject"].removeprefix(PANEL_PREFIX)}]
        )
    bulk.create_edges(tx, "Note", "ABOUT", note["label"], [{"start": id, "end": note["subject"]}])
    _record(tx, tx.command, note, note["author"])
    if note["kind"] == "exclusion" and "sample" in note:
        exclude_sample(tx, note, True)
    elif note["kind"] == "exclusion":
        set_exclusions(tx, note["embryo"], True)
    elif note["kind"] == "swap":
        swap_subtrees(tx, note["embryo"], note["path"])
    elif note["kind"] == "naming":
        give_names(tx, note)
    return id


def _record(tx: Transaction, action: str, note: Mapping[str, Any], author: str | None) -> None:
    """With all that the note says, so that it can still be read once it is undone."""
    subject, label, path = str(note.get("subject")), note.get("label"), note.get("path")
    about = [subject, note.get("embryo"), note.get("sample"), f"note {note['id']}"]
    paths = [] if path is None else [path + "0", path + "1"] if note.get("kind") == "swap" else [path]
    cells = list(map(name_of, paths))
    if label in ("Gene", "Pathway", "PanelPathway"):
        names = tx.read("MATCH (:Note {id: $id})-[:ABOUT]->(n) RETURN n.id, n.name", {"id": note["id"]}).to_numpy()
        for key, name in names:
            subject, about = name or key, [*about, key]
    elif label is not None and label != "Embryo":
        about += (note.get("sample") or subject).split("/")[-1:]
    said = [" and ".join(cells), note.get("text"), note.get("evidence") and f"evidence: {note['evidence']}"]
    detail = "; ".join(filter(None, [f"{note.get('kind')} {note['id']}", *said]))
    tx.record(action, subject, detail, [*about, *cells], author)


def _earlier(tx: Transaction, note: Mapping[str, Any]) -> int | None:
    """The number of a note that has made the same correction."""
    if note["kind"] in ("remark", "naming"):
        return None
    if "sample" in note:
        same = "(n:Note {sample: $sample})-[:ABOUT]->() WHERE n.label = $label AND n.subject = $subject"
    elif note["label"] == "Cell":
        same = "(:Cell {id: $subject})<-[:ABOUT]-(n:Note) WHERE n.embryo = $embryo"
    else:
        same = "(n:Note {embryo: $embryo}) WHERE coalesce(n.path, 'all') = coalesce($path, 'all') AND n.in_file IS NULL"
        same += " AND coalesce(n.label, '') <> 'Cell'"
    return next(iter(tx.read(f"MATCH {same} AND n.kind = $kind RETURN n.id AS id", note)["id"]), None)


def undo_note(tx: Transaction, id: int, author: str | None = None) -> None:
    """Delete a note, and reverse its correction if it is one."""
    for note in tx.read("MATCH (n:Note {id: $id}) RETURN properties(n) AS note", {"id": id})["note"]:
        kind = note.get("kind")
        _record(tx, "note undo", note, author)
        if kind == "exclusion" and "sample" in note:
            exclude_sample(tx, note, False)
        elif kind == "exclusion":
            set_exclusions(tx, note["embryo"], False)
        elif kind == "naming":
            take_names_back(tx, note)
        tx.write(("Note", "ABOUT"), "MATCH (n:Note {id: $id}) DETACH DELETE n", {"id": id})
        if note.get("label") == "PanelPathway":
            drop_unnamed_positions(tx)
        if kind == "exclusion" and "sample" not in note:
            set_exclusions(tx, note["embryo"], True)  # another exclusion may cover the same cells
        elif kind == "swap" and "in_file" not in note:
            swap_subtrees(tx, note["embryo"], note["path"])
