"""`analyze distances`: how far apart embryos' lineages are."""

import logging
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pandas as pd

from lineagraph.analytics.timing.distances import Distances, lineage_distances
from lineagraph.analytics.timing.neighbors import nearest
from lineagraph.graphdb.runs import Edges, Run, result_name
from lineagraph.graphdb.store import Store
from lineagraph.model.choices import BranchValue
from lineagraph.model.errors import UsageError
from lineagraph.model.lineages import Indices, Mask
from lineagraph.queries.lineage_table import pull_lineages
from lineagraph.queries.lookup import embryos_to_analyze, require_cell
from lineagraph.views.text import spreadsheet_text
from lineagraph.workflows.output_files import replacing

log = logging.getLogger(__name__)

ALL_PAIRS_UP_TO = 500
NEIGHBORS = 30
_PAIRS_A_BLOCK = 4_000_000


def analyze_distances(
    store: Store,
    *,
    value: BranchValue = "cycle",
    root: str | None = None,
    prune: bool = False,
    dataset: str | None = None,
    all_pairs: bool = False,
    matrix: Path | str | None = None,
) -> pd.DataFrame:
    """Write DISTANCE edges between embryos, and return a row for each edge.

    Up to 500 embryos, or with `all_pairs`, every pair gets an edge. Above that, an embryo gets edges to its
    30 nearest and to its 30 nearest controls. `matrix` names a CSV file that gets every pair regardless.
    """
    embryos_topic = ("embryos", dataset) if dataset else ("embryos",)
    subject = require_cell(store, root) if root else None
    options = {"value": None if value == "cycle" else value, "root": subject and subject.name, "prune": prune}
    result = result_name(dataset=dataset, **options)
    parameters = options | {"value": value, "dataset": dataset, "all_pairs": all_pairs}
    run = Run(store, "distances", result=result, parameters=parameters, inputs=[embryos_topic])

    embryos = embryos_to_analyze(store, dataset)
    if len(embryos) < 2:
        raise UsageError("Distances need two embryos or more. Run `lineagraph load embryos` with another.")
    if value == "signal" and not embryos["has_signal"].any():
        raise UsageError("No embryo has a reporter signal. Load files that hold one, or use --value cycle.")
    ids = embryos["embryo"].to_numpy(dtype=object)
    lineages = pull_lineages(store, ids.tolist())
    ends = embryos["duration"].to_numpy(dtype=float, na_value=np.nan) if prune else None
    every_pair = all_pairs or len(ids) <= ALL_PAIRS_UP_TO

    blocks = []
    with ExitStack() as open_files:
        matrix_file = None
        if matrix is not None:
            draft = open_files.enter_context(replacing(matrix))
            matrix_file = open_files.enter_context(draft.open("w", encoding="utf-8", newline=""))
        for rows in np.array_split(np.arange(len(ids)), len(ids) ** 2 // _PAIRS_A_BLOCK + 1):
            distances = lineage_distances(
                lineages, value=value, root=subject.path if subject else "", ends=ends, rows=rows
            )
            later = rows[:, None] < np.arange(len(ids))
            blocks.append(_pairs(distances, rows, later if every_pair else _near(distances, rows, embryos)))
            if matrix_file:
                safe_ids = np.array([spreadsheet_text(id) for id in ids], dtype=object)
                table = _named(_pairs(distances, rows, later), safe_ids)
                table.to_csv(matrix_file, index=False, header=rows[0] == 0)
    pairs = pd.concat(blocks).drop_duplicates(["embryo", "other"]).sort_values(["embryo", "other"])
    pairs = _named(pairs.reset_index(drop=True), ids)

    run.publish(Edges("Embryo", "DISTANCE", "Embryo", pairs.rename(columns={"embryo": "start", "other": "end"})))
    log.info("Wrote %d DISTANCE edges among %d embryos as the result %r.", len(pairs), len(ids), result)
    if not every_pair:
        log.info(
            "Above %d embryos, each gets edges to its %d nearest and to %d controls only. "
            "--all-pairs writes every edge, and --matrix FILE writes every pair to a file.",
            *(ALL_PAIRS_UP_TO, NEIGHBORS, NEIGHBORS),
        )
    return pairs


def _near(distances: Distances, rows: Indices, embryos: pd.DataFrame) -> Mask:
    """Each row's nearest embryos and nearest controls: of its own data set, unless that has none."""
    others = rows[:, None] != np.arange(len(embryos))
    datasets, controls = pd.factorize(embryos["dataset"])[0], embryos["control"].to_numpy(dtype=bool)
    own_controls = (datasets[rows, None] == datasets) & controls
    eligible = np.where(own_controls.any(axis=1, keepdims=True), own_controls, controls) & others
    return nearest(distances.branch_rms, others, NEIGHBORS) | nearest(distances.branch_rms, eligible, NEIGHBORS)


def _pairs(distances: Distances, rows: Indices, wanted: Mask) -> pd.DataFrame:
    """The wanted pairs, each with the lower of its two embryo positions first."""
    i, j = np.nonzero(wanted)
    ends = {"embryo": np.minimum(rows[i], j), "other": np.maximum(rows[i], j)}
    table = pd.DataFrame(ends | {name: values[i, j] for name, values in distances.by_name().items()})
    return table.astype({"tree_edit": int, "shared_cells": int})


def _named(pairs: pd.DataFrame, ids: np.ndarray) -> pd.DataFrame:
    return pairs.assign(embryo=ids[pairs["embryo"]], other=ids[pairs["other"]])
