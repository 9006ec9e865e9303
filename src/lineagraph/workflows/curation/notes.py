"""`note`: curators' remarks and corrections. Each function returns the notes that it made or took back."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any

import pandas as pd

from lineagraph.graphdb.store import Store
from lineagraph.graphdb.transaction import Transaction
from lineagraph.graphdb.writers import notes as stored
from lineagraph.graphdb.writers.notes import NoteSubject
from lineagraph.loaders.genes.panel import read_panel
from lineagraph.model.authors import author_name
from lineagraph.model.claims import PANEL_PREFIX
from lineagraph.model.errors import UsageError, unknown
from lineagraph.model.jobs.options import Author, EmbryoId, Option
from lineagraph.model.names import name_of, sister_of
from lineagraph.model.wording import log
from lineagraph.queries.curation.notes import notes
from lineagraph.queries.curation.samples import is_sample, require_sample
from lineagraph.queries.genes.names import require_gene
from lineagraph.queries.genes.pathways import find_pathways, pathway_names, stored_positions
from lineagraph.queries.lineage.lookup import require_cell, require_cell_in, require_embryo, require_named_embryo
from lineagraph.workflows.jobs import job

Reason = Annotated[str | None, Option("Why.", "TEXT")]
Evidence = Annotated[str | None, Option("What it rests on: a frame, a figure, a DOI.", "TEXT")]
SampleName = Annotated[
    str | None, Option("A sample: a cell type, a replicate as in K562(2), or a peak set's id.", "NAME")
]

_COLUMNS = "id kind about cells text evidence author time status"


@job("note add", returns=_COLUMNS, example='"Divides late", embryo="SIM001", cell="E"')
def add_note(
    store: Store,
    text: Annotated[str, Option("The remark.", "TEXT")],
    *,
    embryo: Annotated[str | None, Option("On this embryo, or on its --cell.", "ID")] = None,
    cell: Annotated[str | None, Option("On this cell; without an embryo, the canonical one.", "NAME")] = None,
    gene: Annotated[str | None, Option("On this gene.", "NAME|ID")] = None,
    pathway: Annotated[str | None, Option("On this pathway.", "NAME|ID")] = None,
    sample: SampleName = None,
    evidence: Evidence = None,
    author: Author = None,
) -> pd.DataFrame:
    """Make a remark on an embryo, a cell, a gene, a pathway or a sample."""
    if not text.strip():
        raise UsageError("A note needs some text.")
    if sum(each is not None for each in (cell if embryo is None else embryo, gene, pathway, sample)) != 1:
        raise UsageError("Say what the note is about: --embryo, --cell, both of these, --gene, --pathway or --sample.")
    if sample is not None:
        return _write_on_sample(store, sample, author, kind="remark", text=text, evidence=evidence)
    if embryo is not None:
        subject = (
            NoteSubject("Embryo", require_embryo(store, embryo)) if cell is None else _seen_cell(store, embryo, cell)
        )
    elif cell is not None:
        subject = NoteSubject("CanonicalCell", require_cell(store, cell).name)
    elif gene is not None:
        subject = NoteSubject("Gene", require_gene(store, gene))
    else:
        subject = _one_pathway(store, pathway or "")
    return _write(store, [subject], author, kind="remark", embryo=embryo, text=text, evidence=evidence)


@job("note exclude", returns=_COLUMNS, example='"SIM002", "ABpl", reason="Out of focus"')
def exclude(
    store: Store,
    embryo: Annotated[str | None, Option("An embryo's id, or else a sample's name.", "EMBRYO|SAMPLE")] = None,
    cell: Annotated[str | None, Option("Only this cell and its descendants.", "CELL")] = None,
    *,
    sample: SampleName = None,
    reason: Reason = None,
    evidence: Evidence = None,
    author: Author = None,
) -> pd.DataFrame:
    """Leave an embryo, the sublineage of one of its cells, or a sample out of analyses.

    Where an embryo and a sample have one name, it means the embryo, and `sample` names the other.
    """
    if (embryo is None) == (sample is None) or (embryo is None and cell is not None):
        raise UsageError("Say what to leave out: an embryo, an embryo and one of its cells, or a sample.")
    if embryo is None or (cell is None and _means_sample(store, embryo)):
        return _write_on_sample(store, sample or embryo or "", author, kind="exclusion", text=reason, evidence=evidence)
    subject = NoteSubject("Embryo", require_embryo(store, embryo))
    path = None if cell is None else require_cell_in(store, embryo, cell).path
    if cell is not None and path is None:
        subject = _seen_cell(store, embryo, cell)
    if path is not None and store.ask("cells_under", embryo=embryo, path=path, name=None).empty:
        raise UsageError(f"{embryo} shows neither {cell} nor any of its descendants.")
    return _write(store, [subject], author, kind="exclusion", embryo=embryo, path=path, text=reason, evidence=evidence)


@job("note swap", returns=_COLUMNS, example='"SIM003", "ABal", "ABar"')
def swap(
    store: Store,
    embryo: EmbryoId,
    cell: Annotated[str, Option("One of the two sisters.", "CELL")],
    sister: Annotated[str | None, Option("The other, as a check.", "SISTER")] = None,
    *,
    reason: Reason = None,
    evidence: Evidence = None,
    author: Author = None,
) -> pd.DataFrame:
    """Exchange the names of a cell and its sister, and of all their descendants, in one embryo.

    Tracks, notes and curators' additions stay with their nuclei.
    """
    subject = NoteSubject("Embryo", require_named_embryo(store, embryo))
    path = require_cell_in(store, embryo, cell).path
    if path is None:
        raise UsageError(f"{cell} is a tracker's label in {embryo}, and only Sulston names can be swapped.")
    if not path:
        raise UsageError("P0 has no sister. Name one of the two cells that are the wrong way round.")
    mother, other = path[:-1], sister_of(path)
    if sister is not None and require_cell(store, sister).path != other:
        raise UsageError(f"{cell} and {sister} are not sisters. The sister of {cell} is {name_of(other)}.")
    if not (store.ask("cells_under", embryo=embryo, path=mother, name=None)["path"] != mother).any():
        raise UsageError(f"{embryo} shows no cell under {name_of(mother)}, so there is nothing to swap.")
    return _write(store, [subject], author, kind="swap", embryo=embryo, path=mother, text=reason, evidence=evidence)


@job("note undo", returns=_COLUMNS, example="1")
def undo_note(
    store: Store,
    *ids: Annotated[int, Option("Numbers, as `note list` shows them.", "ID", needed=True)],
    author: Author = None,
) -> pd.DataFrame:
    """Delete notes by number, and reverse their corrections."""
    every = notes(store)
    if missing := sorted(set(ids).difference(every["id"])):
        raise UsageError(f"There is no note {missing[0]}. `lineagraph note list` shows their numbers.")

    namings = set(every["id"][every["kind"] == "naming"]).intersection(ids)

    def undo(tx: Transaction) -> None:
        # Other corrections, and later namings, may use a naming's names.
        for id in [*(id for id in ids if id not in namings), *sorted(namings, reverse=True)]:
            stored.undo_note(tx, int(id), author)

    store.write(undo)
    return every[every["id"].isin(ids)].assign(status="undone").reset_index(drop=True)


def _write(store: Store, subjects: Sequence[NoteSubject], author: str | None, **properties: Any) -> pd.DataFrame:
    properties["author"] = author_name(author)
    ids = store.write(partial(stored.add_notes, subjects=subjects, properties=properties))
    made = notes(store, properties["embryo"])
    return made[made["id"].isin(ids)].reset_index(drop=True)


def _write_on_sample(store: Store, name: str, author: str | None, **properties: Any) -> pd.DataFrame:
    """A replicate gets a note for each of its marks."""
    key, peak_sets = require_sample(store, name)
    subjects = [NoteSubject("PeakSet", id) for id in peak_sets] or [NoteSubject("CellType", key)]
    return _write(store, subjects, author, embryo=None, sample=key, **properties)


def _means_sample(store: Store, name: str) -> bool:
    embryos = store.ask("embryos", dataset=None)["embryo"].tolist()
    if not is_sample(store, name):
        if name not in embryos and len(samples := store.ask("peak_sets", mark=None)):
            raise unknown("embryo or sample", name, [*embryos, *samples["cell_type"].unique()])
        return False
    if name in embryos:
        log.warning("%s is taken to mean the embryo. For the sample of that name, give --sample.", name)
    return name not in embryos


def _seen_cell(store: Store, embryo: str, name: str) -> NoteSubject:
    found = store.ask("cells_under", embryo=require_embryo(store, embryo), path=None, name=name)
    if found.empty:
        path = require_cell_in(store, embryo, name).path
        found = store.ask("cells_under", embryo=embryo, path=path, name=None)
        found = found[found["path"] == path]
    if found.empty:
        raise UsageError(f"{embryo} does not show {name}. Leave out --embryo for a note on the canonical cell.")
    return NoteSubject("Cell", found["id"].iloc[0])


def _one_pathway(store: Store, name: str) -> NoteSubject:
    """A loaded one goes before a pathway of a panel, which `panel/<name>` names in any case."""
    found = find_pathways(store, name, None)
    if found["result"].notna().all():
        for position in (*read_panel(), *stored_positions(store)):
            if position.casefold() == name.removeprefix(PANEL_PREFIX).casefold():
                return NoteSubject("PanelPathway", PANEL_PREFIX + position)
    ids: list[str] = found["id"].tolist()
    if not ids:
        raise unknown("pathway", name, pathway_names(store, None))
    if len(ids) > 1 and name not in ids:
        raise UsageError(f"{name} names several pathways. Give one of {', '.join(ids)}.")
    return NoteSubject("Pathway", name if name in ids else ids[0])
