"""`name`: Sulston's names for tracked cells, from the named controls."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Annotated, Any, NamedTuple

import numpy as np
import pandas as pd

from lineagraph.analytics.curation.controls import ControlSet
from lineagraph.analytics.curation.naming import Naming, name_cells
from lineagraph.analytics.curation.pedigrees import pedigree
from lineagraph.graphdb.store import Store
from lineagraph.graphdb.writers.namings import as_note
from lineagraph.graphdb.writers.notes import NoteSubject, add_notes
from lineagraph.loaders.embryos.worm_names import is_worm
from lineagraph.model.authors import author_name
from lineagraph.model.errors import UsageError, unknown
from lineagraph.model.jobs.options import Author, Controls, Dataset, Option
from lineagraph.model.limits import CELLS_TO_NAME
from lineagraph.model.links import LinkedCells
from lineagraph.model.names import name_of, path_of
from lineagraph.model.namings import NamedNucleus
from lineagraph.model.wording import counted, listed, log
from lineagraph.queries.curation.named_controls import NamedControls
from lineagraph.queries.curation.namings import pull_cells_to_name
from lineagraph.queries.lineage.lookup import matching_embryos, require_dataset, require_embryo
from lineagraph.workflows.jobs import job
from lineagraph.workflows.parallel import map_tasks
from lineagraph.workflows.progress import track
from lineagraph.workflows.space.tracked_embryos import report_embryos

_COLUMNS = "embryo named unnamed uncertain_divisions least_confidence mirrored misfit controls note problem"
_ABOUT = ("species", "has_positions", "unnamed", "cells_to_name")


class _Task(NamedTuple):
    table: pd.DataFrame
    cells: LinkedCells
    controls: ControlSet
    given: dict[int, str]


@job("name", returns=_COLUMNS, example="min_confidence=0.95", fails_on="problem")
def name(
    store: Store,
    *embryos: Annotated[str, Option("Default: every embryo with linked cells that have no name.", "EMBRYO")],
    dataset: Dataset = None,
    controls: Controls = (),
    given: Annotated[Sequence[str], Option("A name that you know, in one embryo.", "LABEL=NAME")] = (),
    min_confidence: Annotated[float, Option("Give no name that is less sure.", "SHARE", least=0.5, most=1)] = 0.9,
    dry_run: Annotated[bool, Option("Say what it would name, and write nothing.")] = False,
    author: Author = None,
) -> pd.DataFrame:
    """Give Sulston's names to tracked cells, by how the named controls divide.

    Names that an embryo has are kept. An uncertain division leaves its descendants unnamed, and `query cell_namings`
    lists both kinds. Each embryo's names are one correction, which `note undo` takes back. `named` counts the new ones.
    """
    if given and len(embryos) != 1:
        raise UsageError("--given speaks of one embryo's cells. Name that embryo.")
    if not dry_run:
        store.engine.require_writable()
    chosen = _chosen(store, embryos, require_dataset(store, dataset))
    named = NamedControls(store, controls, chosen["dataset"].unique().tolist())

    def tasks() -> Iterator[_Task]:
        for embryo, own in zip(chosen["embryo"], chosen["dataset"], strict=True):
            table, cells = pull_cells_to_name(store, embryo)
            yield _Task(table, cells, named.of(embryo, own), _known(table, cells, given))

    rows = []
    for task, naming in track(map_tasks(partial(_name, min_confidence), tasks()), "Naming cells", len(chosen)):
        doubts = _doubts(task, naming)
        rows.append(row := _tell(task, naming, doubts))
        if row["named"] and not dry_run:
            note = _note(task, naming, doubts) | {"author": author_name(author)}
            subjects = [NoteSubject("Embryo", task.cells.embryo)]
            (row["note"],) = store.write(partial(add_notes, subjects=subjects, properties=note))
    return pd.DataFrame(rows, columns=_COLUMNS.split()).astype({"note": "Int64", "mirrored": "boolean"})


def _chosen(store: Store, embryos: Sequence[str], dataset: str | None) -> pd.DataFrame:
    """An embryo that was asked for and cannot be named is an error. Any other is passed over."""
    found = matching_embryos(store, *_ABOUT, atlas_too=True, unnamed_too=True, datasets=dataset and [dataset])
    if missing := sorted(set(embryos).difference(found["embryo"])):
        elsewhere = f", or not in {dataset}" if dataset else ""
        raise UsageError(f"{require_embryo(store, missing[0])} is excluded{elsewhere}.")
    found = found[found["embryo"].isin(embryos)] if embryos else found
    is_due = found["cells_to_name"].notna() | found["unnamed"]
    if embryos and not is_due.all():
        log.info("Every linked cell has a name in %s.", listed(found["embryo"][~is_due]))
    elif not is_due.any():
        log.info("No embryo has linked cells without names.")
    found = found[is_due]
    obstacles = {
        "Not C. elegans": found["species"].map(lambda text: isinstance(text, str) and not is_worm(text)),
        "No positions in three dimensions, in microns": ~found["has_positions"].isin([True]),
        f"Past the limit of {CELLS_TO_NAME:,} cells to name": found["cells_to_name"].astype(float) > CELLS_TO_NAME,
    }
    for obstacle, applies in obstacles.items():
        hindered = found["embryo"][applies[found.index].astype(bool)]
        if embryos and len(hindered):
            raise UsageError(f"{obstacle}, so no names can be given: {listed(hindered)}.")
        report_embryos(f"{obstacle} (left unnamed)", hindered)
        found = found.drop(hindered.index)
    return found


def _known(table: pd.DataFrame, cells: LinkedCells, given: Sequence[str]) -> dict[int, str]:
    """The paths that the embryo has, and those that the user gives."""
    known = {cell: path for cell, path in enumerate(cells.paths) if path is not None}
    by_label = {label: cell for column in ("name", "label") for cell, label in enumerate(table[column])}
    for text in given:
        label, _, name = (part.strip() for part in text.rpartition("="))
        if not label or (path := path_of(name)) is None:
            raise UsageError(f"--given is {text!r}; give a cell's label and a lineage name, as in 17=ABal.")
        if label not in by_label:
            raise unknown(f"cell of {cells.embryo} labelled", label, by_label)
        if (earlier := known.setdefault(by_label[label], path)) != path:
            raise UsageError(f"{label} is {name_of(earlier)} already. `note swap` or `note undo` changes a name.")
    return known


def _name(min_confidence: float, task: _Task) -> tuple[_Task, Naming]:
    confidences = {int(cell): each for cell, each in enumerate(task.table["confidence"]) if pd.notna(each)}
    return task, name_cells(pedigree(task.cells), task.controls, task.given, min_confidence, confidences)


def _new_nuclei(task: _Task, naming: Naming) -> list[NamedNucleus]:
    cells, nuclei = task.cells, []
    bounds, frames = np.searchsorted(cells.cell, np.arange(len(cells.names) + 1)), task.table["frames"].tolist()
    for cell, label in enumerate(task.table["label"]):
        if cell in naming.paths and cells.paths[cell] is None:
            middle = len(frames[cell]) // 2
            place = tuple(xyz.tolist()) if np.isfinite(xyz := cells.xyz[bounds[cell] + middle]).all() else ()
            confidence = round(naming.confidences[cell], 6)
            is_linked = int(cells.mothers[cell]) in naming.paths
            nuclei.append(NamedNucleus(naming.paths[cell], confidence, label, is_linked, frames[cell][middle], place))
    return nuclei


def _doubts(task: _Task, naming: Naming) -> Mapping[int, str]:
    """For each linked cell that stays unnamed though her mother has a name, or has no mother, why."""
    mothers = task.cells.mothers.tolist()
    counts = np.bincount(np.add(mothers, 1), minlength=len(mothers) + 1)[1:].tolist()
    doubts = {}
    for cell, mother in enumerate(mothers):
        if cell not in naming.paths and mother in naming.paths:
            doubts[cell] = naming.doubts.get(mother, f"{counted(counts[mother], 'daughter')}, not 2")
        elif cell not in naming.paths and mother < 0 and counts[cell]:
            doubts[cell] = "no link leads to a named cell"
    return doubts


def _note(task: _Task, naming: Naming, doubts: Mapping[int, str]) -> dict[str, Any]:
    nuclei, labels = _new_nuclei(task, naming), task.table["label"].tolist()
    controls = ", ".join(each.cells.embryo for each in task.controls.embryos)
    return as_note(nuclei) | {
        "kind": "naming",
        "embryo": task.cells.embryo,
        "text": f"Named {counted(len(nuclei), 'cell')}" + ", in a mirrored stack" * bool(naming.mirrored),
        "evidence": f"controls: {controls}",
        "doubts": json.dumps({labels[cell]: why for cell, why in doubts.items()}),
    }


def _tell(task: _Task, naming: Naming, doubts: Mapping[int, str]) -> dict[str, Any]:
    """Log what stays unnamed, and give the embryo's row."""
    cells, labels = task.cells, task.table["label"].tolist()
    new = [cell for cell in naming.paths if cells.paths[cell] is None]
    linked = {*np.flatnonzero(cells.mothers >= 0).tolist(), *cells.mothers[cells.mothers >= 0].tolist()}
    uncertain: dict[tuple[int, str], list[str]] = {}
    for cell, why in doubts.items():
        uncertain.setdefault((int(cells.mothers[cell]), why), []).append(labels[cell])
    if naming.problem:
        log.warning("%s cannot be named: %s.", cells.embryo, naming.problem)
    elif uncertain:
        parts = []
        for mother, why in sorted(uncertain, key=lambda each: len(naming.paths.get(each[0], ""))):
            under = f" under {name_of(naming.paths[mother])}" if mother >= 0 else ""
            parts.append(f"{listed(uncertain[mother, why], 3)}{under} ({why})")
        log.warning("%s: left unnamed, with their descendants: %s.", cells.embryo, listed(parts))
    if disputed := listed(name_of(naming.paths[mother]) for mother in naming.disputed):
        log.warning(
            "%s: the daughters of %s keep their names, but the controls have them the other way round. If these are "
            "swapped, so may the new names below them be. `query suspect_names` has the evidence.",
            *(cells.embryo, disputed),
        )
    if naming.by_axis:
        log.info(
            "%s: no control shows %s, so the long axis decided there.",
            *(cells.embryo, counted(len(naming.by_axis), "late division")),
        )
    return {
        "embryo": cells.embryo,
        "named": len(new),
        "unnamed": len(linked - naming.paths.keys()),
        "uncertain_divisions": len({mother for mother, _ in uncertain} - {-1}),
        "least_confidence": round(min((naming.confidences[cell] for cell in new), default=np.nan), 3),
        "mirrored": naming.mirrored,
        "misfit": round(naming.misfit, 2),
        "controls": len(task.controls.embryos),
        "problem": naming.problem,
    }
