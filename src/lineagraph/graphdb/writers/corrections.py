"""Exclusions and swaps, made in the graph and made again after a reload.

An embryo's is a Note with an `embryo` and a `path`: that of the excluded root, or of the swapped sisters' mother. A
swap moves the paths of the corrections beneath it, so all paths are in today's names, and no order matters.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from lineagraph.graphdb.transaction import Transaction
from lineagraph.graphdb.writers import bulk
from lineagraph.graphdb.writers.canonical import ensure_canonical_cells
from lineagraph.graphdb.writers.linked_exclusions import excluded_by_links
from lineagraph.graphdb.writers.renaming import rename_cells, renamed
from lineagraph.model.embryos import CellRecord
from lineagraph.model.names import name_of
from lineagraph.model.swaps import are_crossed, name_at, swapped_path


def set_exclusions(tx: Transaction, embryo: str, excluded: bool) -> None:
    """Set, or take away, the property `excluded` wherever an embryo's exclusion notes ask for it."""
    notes = "MATCH (note:Note {embryo: $embryo}) WHERE note.kind = 'exclusion'"
    parameters = {"embryo": embryo, "excluded": excluded or None}
    by_path = f"{notes} AND coalesce(note.label, '') <> 'Cell' RETURN DISTINCT [note.path] AS path"
    for path in tx.read(by_path, parameters)["path"]:
        if path == [None]:
            tx.write("Embryo", "MATCH (e:Embryo {id: $embryo}) SET e.excluded = $excluded", parameters)
        else:
            tx.write(
                "Cell",
                "MATCH (c:Cell {embryo: $embryo}) WHERE c.path STARTS WITH $path SET c.excluded = $excluded",
                parameters | {"path": path[0]},
            )
    if ids := excluded_by_links(tx, embryo):
        tx.write(
            "Cell", "UNWIND $ids AS id MATCH (c:Cell {id: id}) SET c.excluded = $excluded", parameters | {"ids": ids}
        )


def exclude_sample(tx: Transaction, note: Mapping[str, Any], excluded: bool) -> None:
    """Set, or take away, `excluded` on a note's cell type or peak set. A reload keeps the node, and so this mark."""
    cypher = "MATCH (:Note {id: $id})-[:ABOUT]->(n) SET n.excluded = $excluded"
    tx.write(note["label"], cypher, {"id": note["id"], "excluded": excluded or None})


def swap_subtrees(tx: Transaction, embryo: str, mother: str) -> None:
    """Exchange the names of the subtrees under a path. Every property and edge stays with its own nucleus."""
    below = "WHERE n.path STARTS WITH $mother AND n.path <> $mother"
    parameters = {"embryo": embryo, "mother": mother}
    moved: dict[str, list[dict[str, Any]]] = {"Cell": [], "RetiredCell": []}
    for label, rows in moved.items():
        found = tx.read(
            f"MATCH (n:{label} {{embryo: $embryo}}) {below} "
            "RETURN n.id AS id, n.path AS path, coalesce(n.name_in_file, n.name) AS name",
            parameters,
        )
        for id, path, name in found.to_numpy():
            rows.append(renamed(embryo, id, name_at(path := swapped_path(path, mother), name), name, path=path))
    rename_cells(tx, *moved.values())
    _move_instances(tx, {row["new"]["id"]: row["new"]["path"] for row in moved["Cell"]})
    notes = tx.read(f"MATCH (n:Note {{embryo: $embryo}}) {below} RETURN n.id AS id, n.path AS path", parameters)
    bulk.update_nodes(tx, "Note", notes.assign(path=[swapped_path(path, mother) for path in notes["path"]]))
    namings = "MATCH (n:Note {embryo: $embryo}) WHERE n.kind = 'naming' RETURN n.id, n.paths"
    for id, paths in tx.read(namings, parameters).to_numpy():
        bulk.update_nodes(tx, "Note", [{"id": int(id), "paths": [swapped_path(path, mother) for path in paths]}])


def _move_instances(tx: Transaction, paths: dict[str, str]) -> None:
    ensure_canonical_cells(tx, paths.values())
    tx.write(
        "INSTANCE_OF",
        """
        UNWIND $rows AS row
        MATCH (c:Cell {id: row.id})-[old:INSTANCE_OF]->(:CanonicalCell)
        WITH c, row, old, properties(old) AS kept MATCH (k:CanonicalCell {name: row.canonical})
        DELETE old CREATE (c)-[new:INSTANCE_OF]->(k) SET new = kept
        """,
        {"rows": [{"id": id, "canonical": name_of(path)} for id, path in paths.items()]},
    )


@dataclass(frozen=True)
class Corrected:
    """A file's cells under their corrected names. `settled` has the swaps that the file has just taken over."""

    cells: Sequence[CellRecord]
    names_in_file: dict[str, str]
    settled: list[int]


def reapply_swaps(tx: Transaction, embryo: str, cells: Sequence[CellRecord]) -> Corrected:
    """Make an embryo's swaps in the cells of its new file, except those that the file has made itself."""
    swaps = tx.read(
        """
        MATCH (n:Note {embryo: $embryo}) WHERE n.kind = 'swap'
        RETURN n.id AS id, n.path AS mother, n.in_file IS NOT NULL AS in_file ORDER BY size(mother), in_file, id
        """,
        {"embryo": embryo},
    )
    if swaps.empty:
        return Corrected(cells, {}, [])
    stored = tx.read(
        "MATCH (c:Cell {embryo: $embryo}) RETURN c {.path, .birth, .lifetime, .x, .y, .name_confidence} AS cell",
        {"embryo": embryo},
    )["cell"]
    # The names that `name` gave are in the new file only if the lab has taken them over.
    views = stored, [cell for cell in stored if cell.get("name_confidence") is None]
    moved, settled = list(cells), []
    for id, mother, was_in_file in swaps.itertuples(index=False):
        in_new_file = list(map(asdict, moved))
        verdicts = (are_crossed(in_new_file, view, mother) for view in views)
        crossed = next((verdict for verdict in verdicts if verdict is not None), None)
        in_file = was_in_file if crossed is None else not crossed
        bulk.update_nodes(tx, "Note", [{"id": int(id), "in_file": True if in_file else None}])
        if not in_file:
            moved = [replace(cell, path=cell.path and swapped_path(cell.path, mother)) for cell in moved]
        elif not was_in_file:
            settled.append(int(id))
    named = [cell if cell.path is None else replace(cell, name=name_at(cell.path, cell.name)) for cell in moved]
    names_in_file = {new.name: old.name for new, old in zip(named, cells, strict=True) if new.name != old.name}
    return Corrected(named, names_in_file, settled)
