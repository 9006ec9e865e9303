"""Whole embryos written to the graph and removed from it."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace as with_changes
from functools import partial
from typing import Any

import orjson
import pandas as pd

from lineagraph.graphdb import schema
from lineagraph.graphdb.results.outputs import delete_runs
from lineagraph.graphdb.store import Store
from lineagraph.graphdb.transaction import Reader, Transaction
from lineagraph.graphdb.writers import bulk, cells, corrections, curated, values
from lineagraph.graphdb.writers.canonical import ensure_canonical_cells
from lineagraph.graphdb.writers.genes import ensure_genes
from lineagraph.graphdb.writers.replacement import guarded, note_place
from lineagraph.graphdb.writers.sources import forget, set_files, source_id
from lineagraph.graphdb.writers.statements import OF_EMBRYO, Source, Status, state
from lineagraph.model.embryos import CellRecord, EmbryoRecord, genes_in
from lineagraph.model.errors import InputError
from lineagraph.model.wording import log

_GENE_EDGES = {"PERTURBS": "perturbed_gene", "REPORTS": "reporter"}
_STORED = """
MATCH (e:Embryo {id: $id}) OPTIONAL MATCH (e)-[:LOADED_FROM]->(s:Source)
RETURN e.dataset AS dataset, e.fingerprint AS fingerprint, e._stated AS stated, collect(s.id) AS sources,
       collect(s.file) AS files
"""
_NOT_STORED = pd.DataFrame()


class EmbryoWriter:
    """One embryo, ready to be compared with the graph and written to it.

    Its cells are held as JSON, and not in its `record`: so hundreds fit in memory, and pass quickly between processes.
    """

    def __init__(self, record: EmbryoRecord) -> None:
        self.record, self._source = with_changes(record, cells=[]), Source("embryos", record.id)
        self._packed, rows = orjson.dumps(record.cells), cells.CellRows(record.id, record.cells)
        self.cell_count, self.division_count = len(rows.cells), len(rows.divisions)
        self._paths = list(rows.paths)
        self._fingerprint = self._fingerprint_with(record.properties, rows)

    @property
    def size(self) -> int:
        return len(self._packed)

    def _cells(self) -> list[CellRecord]:
        return [CellRecord(**cell) for cell in orjson.loads(self._packed)]

    def _rows(self) -> cells.CellRows:
        return cells.CellRows(self.record.id, self._cells())

    def _fingerprint_with(self, properties: Mapping[str, Any], rows: cells.CellRows | None = None) -> str:
        genes, rows = [genes_in(properties.get(name)) for name in _GENE_EDGES.values()], rows or self._rows()
        content = [properties, *genes, rows.cells, rows.divisions]
        return hashlib.sha256(orjson.dumps(content, option=orjson.OPT_SORT_KEYS)).hexdigest()

    def _fingerprint_in(self, stored: pd.DataFrame) -> str:
        """A sheet's 1 may be read as 1.0 another time, and the graph goes on remembering the first."""
        if stored.empty or stored["fingerprint"].item() == self._fingerprint:
            return self._fingerprint
        earlier = self.earlier_properties(stored)
        return self._fingerprint_with(earlier) if earlier == self.record.properties else self._fingerprint

    def stored(self, graph: Reader) -> pd.DataFrame:
        """What the graph holds under this embryo's id, for the methods below."""
        return graph.read(_STORED, {"id": self.record.id})

    def earlier_properties(self, stored: pd.DataFrame) -> dict[str, Any]:
        """Those that the embryo was loaded with, whatever curators have made of them since."""
        sources = values.by_source(schema.declared()["Embryo"], {"_stated": stored["stated"].item()})
        given = sources.get(self._source.id, {})
        return {name: value for name, value in given.items() if name != "dataset"}

    def status(self, stored: pd.DataFrame) -> Status:
        """What `write` would do."""
        if stored.empty:
            return "added"
        if (dataset := stored["dataset"].item()) != self.record.dataset:
            raise InputError(
                self.record.sources[0].file,
                f"the embryo id {self.record.id!r} is taken by the data set {dataset!r}. Give this embryo "
                "another id in a sample sheet, or name that data set with --dataset to update it.",
            )
        return "unchanged" if stored["fingerprint"].item() == self._fingerprint_in(stored) else "updated"

    def write(self, store: Store, stored: pd.DataFrame, replace: bool) -> Status:
        """Add or update the embryo in one transaction."""
        files = set(map(source_id, self.record.sources))
        if self.status(stored) == "unchanged" and set(stored["sources"].item()) == files:
            note_place(store, self.record.sources[0])
            return "unchanged"
        return store.write(partial(self._write_whole, replace=replace, dry=store.is_rehearsal))

    def _write_whole(self, tx: Transaction, replace: bool, dry: bool) -> Status:
        status = self._write_guarded(tx, self.stored(tx), replace)
        if status == "added" and not dry:  # the cells of a new embryo can neither clash nor change more than it does
            _add_cells(tx, [self])
        return status

    def _write_guarded(self, tx: Transaction, stored: pd.DataFrame, replace: bool) -> Status:
        """All but the cells of a new embryo."""
        tx.turn_to(id := self.record.id)
        tx.record_load(id, self.record.sources[0], self.record.dataset)
        what, apart = f"the embryo {id!r}", "give this one another id in a sample sheet"
        with guarded(tx, "Embryo", [id] * len(stored), self.record.sources[0], replace=replace, what=what, apart=apart):
            self._tell_lost_measures(tx, stored)
            return self._write(tx, stored)

    def _tell_lost_measures(self, tx: Transaction, stored: pd.DataFrame) -> None:
        """A file without its columns of positions or signal still has every cell."""
        earlier = {} if stored.empty else self.earlier_properties(stored)
        for flag, what in (("has_positions", "cells' positions"), ("has_signal", "cells' signals")):
            if earlier.get(flag) and not self.record.properties[flag]:
                tx.stated[what].update(had=earlier["cell_count"], lost=earlier["cell_count"])

    def _write(self, tx: Transaction, stored: pd.DataFrame) -> Status:
        record = self.record
        status, fingerprint = self.status(stored), self._fingerprint_in(stored)
        node = {"id": record.id, "dataset": record.dataset, "fingerprint": fingerprint, **record.properties}
        state(tx, self._source, bulk.Nodes("Embryo", [node | {"findings": list(map(str, record.findings))}]))
        set_files(tx, "Embryo", [record.id], record.sources, "embryos")
        for kind, name in _GENE_EDGES.items():
            genes = ensure_genes(tx, genes_in(record.properties.get(name))).values()
            if genes or status == "updated":
                edges = [{"start": record.id, "end": gene, "loaded": True} for gene in genes]
                state(tx, self._source, bulk.Edges("Embryo", kind, "Gene", edges))
        if status == "added":
            tx.effects.count("added", "Cell", self.cell_count)
            tx.effects.count("added", "Division", self.division_count)
        # Where only the sheet has changed, the cells stay as curators left them.
        elif stored["fingerprint"].item() != self._fingerprint_with(self.earlier_properties(stored)):
            self._update_cells(tx)
        return status

    def _update_cells(self, tx: Transaction) -> None:
        embryo = self.record.id
        corrected = corrections.reapply_swaps(tx, embryo, self._cells())
        for note in corrected.settled:
            log.info("%s: the file now has the swap of note %d, so it is not made again.", embryo, note)
        # Lifted meanwhile, so that an exclusion alone does not keep a dropped cell.
        corrections.set_exclusions(tx, embryo, False)
        cells.update_cells(tx, cells.CellRows(embryo, corrected.cells, corrected.names_in_file))
        corrections.set_exclusions(tx, embryo, True)


def add_embryos(tx: Transaction, writers: Sequence[EmbryoWriter]) -> None:
    """Write embryos that the graph does not have. Together, they may take the bulk path."""
    for writer in writers:
        writer._write_guarded(tx, _NOT_STORED, replace=False)
    _add_cells(tx, writers)


def _add_cells(tx: Transaction, writers: Sequence[EmbryoWriter]) -> None:
    ensure_canonical_cells(tx, {path for writer in writers for path in writer._paths})
    # With each cell come three edges, and with each division one more.
    tx.statements.bulk(sum(4 * writer.cell_count + 2 * writer.division_count for writer in writers))
    cells.create_cells(tx, map(EmbryoWriter._rows, writers))


def embryo_ids(graph: Reader) -> set[str]:
    return set(graph.read("MATCH (e:Embryo) RETURN e.id AS id")["id"])


def embryos_by_file(graph: Reader) -> dict[tuple[str, str], str]:
    """For each data set and Source, an embryo that was loaded from it."""
    found = graph.read("MATCH (e:Embryo)-[:LOADED_FROM]->(s:Source) RETURN e.dataset, s.id, e.id")
    return {(dataset, source): embryo for dataset, source, embryo in found.to_numpy()}


def curated_parts(graph: Reader, embryo: str) -> list[str]:
    """The ids of the embryo and of its cells and divisions, where curators added something."""
    parameters = {"embryo": embryo}
    found = [id for label, match in OF_EMBRYO.items() for id in curated.curated_nodes(graph, label, match, parameters)]
    for label in ("RetiredCell", "RetiredDivision"):
        found += graph.read(f"MATCH (n:{label} {{embryo: $embryo}}) RETURN n.id AS id", parameters)["id"].tolist()
    nodes = graph.read(f"{OF_EMBRYO['Embryo']} RETURN n", parameters)["n"]
    return found or [embryo for node in nodes if values.edits(schema.declared()["Embryo"], node)]


def delete_embryo(tx: Transaction, embryo: str) -> None:
    """Delete an embryo with its cells and notes, and with all that `curated_parts` finds."""
    parameters, tx.embryo = {"embryo": embryo}, embryo
    delete_runs(tx, "MATCH (r:Run {embryo: $embryo}) WHERE r.output IS NOT NULL", parameters)
    forget(tx, Source("contacts", embryo))
    set_files(tx, "Embryo", [embryo], [], "embryos")
    tx.force = True
    for label in ("Note", "RetiredDivision", "RetiredCell"):
        curated.withdraw_nodes(tx, label, f"MATCH (n:{label} {{embryo: $embryo}})", parameters)
    for label in reversed(OF_EMBRYO):
        curated.withdraw_nodes(tx, label, OF_EMBRYO[label], parameters)
