"""The cells and divisions of embryos, created or updated by key."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from operator import attrgetter
from typing import Any

import numpy as np
import orjson
import pandas as pd

from lineagraph.graphdb.transaction import Transaction
from lineagraph.graphdb.writers import bulk
from lineagraph.graphdb.writers.canonical import ensure_canonical_cells
from lineagraph.graphdb.writers.curated import link, withdraw_edges
from lineagraph.graphdb.writers.statements import Source, state
from lineagraph.model.ahead import one_ahead
from lineagraph.model.embryos import CellRecord
from lineagraph.model.names import name_of

_RECORDED = [field.name for field in fields(CellRecord) if field.name not in ("division_time", "mother")]
_PROPERTIES = ["id", "embryo", "generation", "name_in_file", *_RECORDED]
_values = attrgetter(*_RECORDED)
_BYTES_AT_ONCE = 2**20

Row = dict[str, Any]


class CellRows:
    """An embryo's cells as the rows of its nodes and edges. `names_in_file` has the cells that corrections renamed."""

    def __init__(
        self, embryo: str, cells: Sequence[CellRecord], names_in_file: Mapping[str, str] | None = None
    ) -> None:
        self.embryo = embryo
        self.cells: list[Row] = []
        self.divisions: list[Row] = []
        self.paths = {cell.path: f"{embryo}/{cell.name}" for cell in cells if cell.path is not None}
        daughters = _daughters(cells)
        for position, cell in enumerate(cells):
            id, path = f"{embryo}/{cell.name}", cell.path
            row = {name: value for name, value in zip(_RECORDED, _values(cell), strict=True) if value is not None}
            self.cells.append(row | {"id": id, "embryo": embryo})
            if names_in_file and cell.name in names_in_file:
                self.cells[-1]["name_in_file"] = names_in_file[cell.name]
            if path is not None:
                self.cells[-1] |= {"generation": len(path), "canonical": name_of(path)}
            if cell.outcome == "divided":
                ids = [f"{embryo}/{daughter.name}" for daughter in daughters[position]]
                self.divisions.append({"id": id, "time": cell.division_time, "daughters": ids})


def _daughters(cells: Sequence[CellRecord]) -> dict[int | None, list[CellRecord]]:
    """By the position of their mother."""
    at_path = {cell.path: position for position, cell in enumerate(cells) if cell.path is not None}
    daughters = defaultdict[int | None, list[CellRecord]](list)
    for cell in sorted(cells, key=lambda cell: cell.path or ""):
        is_by_path = cell.mother is None and cell.name_confidence is None
        daughters[at_path.get(cell.path[:-1]) if is_by_path and cell.path else cell.mother].append(cell)
    return daughters


class PackedCells:
    """The same rows as JSON. So hundreds of embryos fit in memory, and pass quickly between processes."""

    def __init__(self, rows: CellRows) -> None:
        self.embryo, self.paths = rows.embryo, list(rows.paths)
        self.cell_count, self.division_count = len(rows.cells), len(rows.divisions)
        linked = {id for row in rows.divisions for id in (row["id"], *row["daughters"])}
        self.to_name = len(linked.difference(rows.paths.values()))
        self.cells, self.divisions = (
            orjson.dumps(each, option=orjson.OPT_SORT_KEYS) for each in (rows.cells, rows.divisions)
        )

    def records(self) -> list[CellRecord]:
        cells = {
            row["id"]: CellRecord(**{name: row.get(name) for name in _RECORDED}) for row in orjson.loads(self.cells)
        }
        position = {id: at for at, id in enumerate(cells)}
        for division in orjson.loads(self.divisions):
            cells[division["id"]].division_time = division["time"]
            for daughter in division["daughters"]:
                cells[daughter].mother = position[division["id"]]
        return list(cells.values())


class _NewCells:
    """The nodes of some embryos, and the edges among them by the nodes' positions."""

    def __init__(self) -> None:
        self.size = 0
        self.cells: list[Row] = []
        self.divisions: list[Row] = []
        self.embryos: list[str] = []
        self.canonical: list[str | None] = []
        self.mothers: list[int] = []
        self.daughters: list[tuple[int, int]] = []

    def add(self, packed: PackedCells) -> None:
        cells = orjson.loads(packed.cells)
        position = {row["id"]: at for at, row in enumerate(cells, len(self.cells))}
        self.embryos += [packed.embryo] * len(cells)
        self.canonical += [row.pop("canonical", None) for row in cells]
        self.cells += cells
        self.size += len(packed.cells)
        for row in orjson.loads(packed.divisions):
            self.mothers.append(position[row["id"]])
            self.daughters += [(len(self.divisions), position[id]) for id in row["daughters"]]
            self.divisions.append({"id": row["id"], "embryo": packed.embryo, "time": row["time"]})


def _in_parts(embryos: Iterable[PackedCells]) -> Iterable[_NewCells]:
    part = _NewCells()
    for packed in embryos:
        if part.size >= _BYTES_AT_ONCE:
            yield part
            part = _NewCells()
        part.add(packed)
    yield part


def create_cells(tx: Transaction, embryos: Sequence[PackedCells]) -> None:
    """Write the cells of embryos that have none yet."""
    ensure_canonical_cells(tx, {path for packed in embryos for path in packed.paths})
    # With each cell come three edges, and with each division one more. Tracks take their time too.
    tx.statements.bulk(sum(4 * each.cell_count + 2 * each.division_count + len(each.cells) // 500 for each in embryos))
    cells, divisions, mothers, produced, owners, names = [], [], [], [], [], []
    for part in one_ahead(_in_parts(embryos)):
        cells.append(bulk.create_nodes(tx, "Cell", part.cells))
        divisions.append(bulk.create_nodes(tx, "Division", part.divisions))
        mothers.append(cells[-1][part.mothers])
        by, daughters = np.array(part.daughters, dtype=int).reshape(-1, 2).T
        produced.append((divisions[-1][by], cells[-1][daughters]))
        owners += part.embryos
        names += part.canonical
    every = np.concatenate(cells)
    owner = bulk.ids_of(tx, "Embryo", pd.Series(owners, dtype=object))
    canonical = bulk.ids_of(tx, "CanonicalCell", pd.Series(names, dtype=object))
    bulk.join(tx, "HAS_CELL", owner, every)
    bulk.join(tx, "INSTANCE_OF", every[canonical >= 0], canonical[canonical >= 0])
    bulk.join(tx, "DIVIDES", np.concatenate(mothers), np.concatenate(divisions))
    bulk.join(tx, "PRODUCES", *np.concatenate(produced, axis=1))


def update_cells(tx: Transaction, rows: CellRows) -> None:
    """Bring an embryo's cells up to date."""
    ensure_canonical_cells(tx, rows.paths)
    divisions = [{"id": row["id"], "embryo": rows.embryo, "time": row["time"]} for row in rows.divisions]
    cells = [{name: row.get(name) for name in _PROPERTIES} for row in rows.cells]
    state(tx, Source("embryos", rows.embryo), bulk.Nodes("Division", divisions), bulk.Nodes("Cell", cells))
    _unlink_changed(tx, rows)
    link(tx, "Embryo", "HAS_CELL", "Cell", ((rows.embryo, row["id"]) for row in rows.cells))
    link(tx, "Cell", "INSTANCE_OF", "CanonicalCell", ((id, name_of(path)) for path, id in rows.paths.items()))
    link(tx, "Cell", "DIVIDES", "Division", ((row["id"], row["id"]) for row in rows.divisions))
    link(tx, "Division", "PRODUCES", "Cell", ((row["id"], id) for row in rows.divisions for id in row["daughters"]))
    _retime_contacts(tx, rows)


def _unlink_changed(tx: Transaction, rows: CellRows) -> None:
    """A label says nothing of its cell's place, so in a new file it may have another mother, or lose its path."""
    stored = tx.read(
        "MATCH (c:Cell {embryo: $embryo}) RETURN c.id, [(c)<-[:PRODUCES]-(d:Division) | d.id], "
        "c.path IS NULL AND size([(c)-[:INSTANCE_OF]->(k:CanonicalCell) | 1]) > 0",
        {"embryo": rows.embryo},
    ).to_numpy()
    mothers = {id: row["id"] for row in rows.divisions for id in row["daughters"]}
    given = {row["id"] for row in rows.cells}
    moved = [[id, old] for id, olds, _ in stored for old in olds if old != mothers.get(id) and id in given]
    if moved:
        match = "UNWIND $pairs AS pair MATCH (:Cell {id: pair[0]})<-[r:PRODUCES]-(d:Division) WHERE d.id = pair[1]"
        withdraw_edges(tx, "PRODUCES", match, {"pairs": moved})
    if unplaced := [id for id, _, is_placed_without_path in stored if is_placed_without_path and id in given]:
        withdraw_instances(tx, unplaced)


def withdraw_instances(tx: Transaction, ids: list[str]) -> None:
    match = "UNWIND $ids AS id MATCH (:Cell {id: id})-[r:INSTANCE_OF]->(:CanonicalCell)"
    withdraw_edges(tx, "INSTANCE_OF", match, {"ids": ids})


def _retime_contacts(tx: Transaction, rows: CellRows) -> None:
    """Measured contacts are given in frames, so their minutes follow the embryo's calibration."""
    if len(tx.read("MATCH (:Embryo {id: $embryo})-[:CONTACTS_FROM]->() RETURN 1", {"embryo": rows.embryo})):
        tracks = (zip(row["frames"], row["times"], strict=True) for row in rows.cells if row.get("frames"))
        tx.write(
            "CONTACTS",
            """
            MATCH (:Cell {embryo: $embryo})-[r:CONTACTS]->() WHERE r.loaded = true
            SET r.first_time = $times[toString(r.frames[0])], r.last_time = $times[toString(r.frames[-1])]
            """,
            {"embryo": rows.embryo, "times": {str(frame): time for track in tracks for frame, time in track}},
        )
