"""Whole embryos written to the graph and removed from it."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace as with_changes
from functools import cache, partial
from typing import Any

import orjson
import pandas as pd

from lineagraph.graphdb import schema
from lineagraph.graphdb.results.outputs import delete_runs
from lineagraph.graphdb.store import Store
from lineagraph.graphdb.transaction import Reader, Transaction
from lineagraph.graphdb.writers import bulk, cells, corrections, curated, namings, values
from lineagraph.graphdb.writers.genes import ensure_genes
from lineagraph.graphdb.writers.replacement import add_places, guarded, note_place
from lineagraph.graphdb.writers.sources import add_files, forget, set_files, source_id
from lineagraph.graphdb.writers.statements import OF_EMBRYO, Source, Status, state
from lineagraph.model.embryos import EmbryoRecord, genes_in
from lineagraph.model.errors import InputError
from lineagraph.model.wording import log

_GENE_EDGES = {"PERTURBS": "perturbed_gene", "REPORTS": "reporter"}
_STORED = """
MATCH (e:Embryo {id: $id}) OPTIONAL MATCH (e)-[:LOADED_FROM]->(s:Source)
RETURN e.dataset AS dataset, e.fingerprint AS fingerprint, e._stated AS stated, collect(s.id) AS sources,
       collect(s.file) AS files
"""


class EmbryoWriter:
    """One embryo, ready to be compared with the graph and written to it. Its `cells` are no longer in its `record`."""

    def __init__(self, record: EmbryoRecord) -> None:
        self.record, self._source = with_changes(record, cells=[]), Source("embryos", record.id)
        self.cells = cells.PackedCells(cells.CellRows(record.id, record.cells))
        self._fingerprint = self._fingerprint_with(record.properties)

    def _fingerprint_with(self, properties: Mapping[str, Any]) -> str:
        genes = [genes_in(properties.get(name)) for name in _GENE_EDGES.values()]
        content = [properties, *genes, *map(orjson.Fragment, (self.cells.cells, self.cells.divisions))]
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
        return store.write(partial(self._write, replace=replace, dry=store.is_rehearsal))

    def _write(self, tx: Transaction, replace: bool, dry: bool) -> Status:
        if (status := self.status(stored := self.stored(tx))) == "added":
            add_embryos(tx, [self], dry)
            return status
        id = self._turn_to(tx)
        what, apart = f"the embryo {id!r}", "give this one another id in a sample sheet"
        with guarded(tx, "Embryo", [id], self.record.sources[0], replace=replace, what=what, apart=apart):
            self._tell_lost_measures(tx, stored)
            state(tx, self._source, bulk.Nodes("Embryo", [self._node(self._fingerprint_in(stored))]))
            set_files(tx, "Embryo", [id], self.record.sources, "embryos")
            for kind in _GENE_EDGES:
                self._state_genes(tx, kind)
            # Where only the sheet has changed, the cells stay as curators left them.
            if stored["fingerprint"].item() != self._fingerprint_with(self.earlier_properties(stored)):
                self._update_cells(tx)
        return status

    def _turn_to(self, tx: Transaction) -> str:
        tx.turn_to(self.record.id)
        tx.record_load(self.record.id, self.record.sources[0], self.record.dataset)
        return self.record.id

    def _node(self, fingerprint: str) -> dict[str, Any]:
        record = self.record
        node = {"id": record.id, "dataset": record.dataset, "fingerprint": fingerprint, **record.properties}
        return node | {"findings": list(map(str, record.findings))}

    def _gene_names(self, kind: str) -> tuple[str, ...]:
        return tuple(genes_in(self.record.properties.get(_GENE_EDGES[kind])))

    def _gene_edges(self, genes: Iterable[str]) -> list[dict[str, Any]]:
        return [{"start": self.record.id, "end": gene, "loaded": True} for gene in genes]

    def _state_genes(self, tx: Transaction, kind: str) -> None:
        edges = self._gene_edges(ensure_genes(tx, self._gene_names(kind)).values())
        state(tx, self._source, bulk.Edges("Embryo", kind, "Gene", edges))

    def _tell_lost_measures(self, tx: Transaction, stored: pd.DataFrame) -> None:
        """A file without its columns of positions or signal still has every cell."""
        earlier = self.earlier_properties(stored)
        for flag, what in (("has_positions", "cells' positions"), ("has_signal", "cells' signals")):
            if earlier.get(flag) and not self.record.properties[flag]:
                tx.stated[what].update(had=earlier["cell_count"], lost=earlier["cell_count"])

    def _update_cells(self, tx: Transaction) -> None:
        embryo = self.record.id
        corrected = corrections.reapply_swaps(tx, embryo, self.cells.records())
        for note in corrected.settled:
            log.info("%s: the file now has the swap of note %d, so it is not made again.", embryo, note)
        with namings.changing_cells(tx, embryo):
            corrected = namings.reapply_namings(tx, embryo, corrected)
            cells.update_cells(tx, cells.CellRows(embryo, corrected.cells, corrected.names_in_file))


def add_embryos(tx: Transaction, writers: Sequence[EmbryoWriter], dry: bool = False) -> None:
    """Write embryos that the graph does not have. With nothing to compare, each kind of element is written at once."""
    embryo = schema.declared()["Embryo"]
    nodes = [
        values.new_node(embryo, each._source.id, each._node(each._fingerprint))
        | namings.naming_state(len(each.cells.paths), each.cells.to_name)
        for each in writers
    ]
    curated.create(tx, bulk.Nodes("Embryo", nodes))
    add_files(tx, "Embryo", {each.record.id: each.record.sources for each in writers}, "embryos")
    add_places(tx, (each.record.sources[0] for each in writers))

    @cache
    def plain_genes(names: tuple[str, ...]) -> list[str] | None:
        """None if one is named by an alias or the like, of which its edge must keep a record."""
        ends = [tx.named[key] for key in ensure_genes(tx, names).values()]
        return None if any(handle for _, handle in ends) else list(dict.fromkeys(gene for gene, _ in ends))

    edges: dict[str, list[dict[str, Any]]] = {kind: [] for kind in _GENE_EDGES}
    for writer in writers:
        id = writer._turn_to(tx)
        tx.effects.add("added", "Embryo", [id])
        for kind in _GENE_EDGES:
            if (genes := plain_genes(writer._gene_names(kind))) is None:
                writer._state_genes(tx, kind)
            else:
                edges[kind] += [edge | {"sources": [id]} for edge in writer._gene_edges(genes)]
                tx.effects.count("added", kind, len(genes), [(id, gene) for gene in genes])
        tx.effects.count("added", "Cell", writer.cells.cell_count)
        tx.effects.count("added", "Division", writer.cells.division_count)
    for kind, rows in edges.items():
        curated.create(tx, bulk.Edges("Embryo", kind, "Gene", rows))
    if not dry:  # the cells of a new embryo can neither clash nor change more than it does
        cells.create_cells(tx, [each.cells for each in writers])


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
