"""Cells given other names in place, so that every property and edge stays with its own nucleus."""

from collections.abc import Mapping, Sequence
from typing import Any

from lineagraph.graphdb.transaction import Transaction, keys_of
from lineagraph.graphdb.writers import bulk

Renamed = Sequence[Mapping[str, Any]]


def renamed(embryo: str, id: str, name: str, name_in_file: str, **properties: Any) -> dict[str, Any]:
    """One row for `rename_cells`."""
    new = {"id": f"{embryo}/{name}", "name": name, "name_in_file": None if name == name_in_file else name_in_file}
    return {"old": id, "new": new | properties}


def rename_cells(tx: Transaction, cells: Renamed, retired: Renamed = ()) -> None:
    """A division has its mother's id, and so is renamed with her."""
    ids = [{"old": row["old"], "new": {"id": row["new"]["id"]}} for row in (*cells, *retired)]
    for label, rows in (("Cell", cells), ("RetiredCell", retired), ("Division", ids)):
        _rename(tx, label, rows)
    if "Division" in tx.kinds_with_retired:
        _rename(tx, "RetiredDivision", ids)


def _rename(tx: Transaction, label: str, rows: Renamed) -> None:
    """Ids must always be unique, so those that another node takes are put aside. No true id ends in a slash."""
    match, taken = f"MATCH (n:{label} {{id: row.old}})", {row["new"]["id"] for row in rows}
    tx.changed.update([keys_of(label)] * bool(rows))
    bulk.for_each(tx, label, [row for row in rows if row["old"] in taken], f"{match} SET n.id = row.old + '/'")
    aside = [{**row, "old": row["old"] + "/" * (row["old"] in taken)} for row in rows]
    bulk.for_each(tx, label, aside, f"{match} SET n += row.new")
