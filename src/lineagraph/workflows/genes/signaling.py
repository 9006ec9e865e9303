"""`analyze signaling`: ligands and receptors across the contacts of cells."""

import numpy as np
import pandas as pd

from lineagraph.analytics.genes.ligand_pairs import classify_pairs
from lineagraph.analytics.genes.signaling import signal_table
from lineagraph.graphdb.results.runs import Run
from lineagraph.graphdb.writers.bulk import Edges
from lineagraph.model import annotation
from lineagraph.model.annotation import CONTACT_SUPPORT, ExpressionData, MinLevel, Panel
from lineagraph.model.errors import UsageError
from lineagraph.model.space import ContactsResult, MinSupport
from lineagraph.model.wording import log
from lineagraph.queries.genes.expression import pull_expression
from lineagraph.queries.genes.ligands import require_ligands
from lineagraph.queries.genes.panel import core_genes, settle_panel
from lineagraph.queries.results import choose_result
from lineagraph.workflows.jobs import analysis

_SHOWN = (
    "dataset sender receiver ligand receptor pathway ligand_level receptor_level score support first_stage last_stage "
    "pooled kind"
)


@analysis(returns=_SHOWN, after=("contacts", "expression"), panel="strongest_signals", method=2)
def analyze_signaling(
    run: Run,
    *,
    dataset: ExpressionData = None,
    contacts: ContactsResult = None,
    panel: Panel = None,
    min_level: MinLevel = None,
    min_support: MinSupport = CONTACT_SUPPORT,
) -> pd.DataFrame:
    """Candidate signals: a cell expresses a ligand, and a cell that it touches expresses the receptor.

    Score = sqrt(ligand * receptor), each as a share of its gene's highest level. A reporter counts from its onset.
    Each data set of expression is read apart. The panel says which pairs are of the kind `core`.
    """
    chosen, pairs = choose_result(run, "contacts", contacts), require_ligands(run)
    pairs = classify_pairs(pairs, core_genes(run, settle_panel(run, panel)))
    touching = run.ask("touching_cells", result=chosen, min_support=min_support)
    if touching.empty:
        raise UsageError(
            f"No contact of the result {chosen!r} has a support of {min_support:g}. Load controls with positions, and "
            "run `lineagraph analyze contacts` again."
        )
    tables: list[pd.DataFrame] = []
    for data in pull_expression(run, dataset, min_level, sorted({*pairs["ligand_id"], *pairs["receptor_id"]})):
        levels = pd.DataFrame(data.levels, data.cells, data.genes["gene"])
        room = annotation.SIGNALS - sum(map(len, tables))
        found = signal_table(levels, data.onset, data.pooled, touching, pairs, room)
        tables.append(found.assign(dataset=data.dataset, unit=data.unit, threshold=data.threshold or np.nan))
        log.info("%s: %d possible signals, with a gene expressed %s.", data.dataset, len(tables[-1]), data.rule)
    signals = pd.concat([table for table in tables if len(table)] or tables[:1])
    signals = signals.sort_values(["dataset", "first_stage", "sender", "receiver", "ligand", "receptor"])
    rows = signals.rename(columns={"sender": "start", "receiver": "end"})
    upheld, *_ = run.publish(Edges("CanonicalCell", "MAY_SIGNAL", "CanonicalCell", rows))
    signals = pd.DataFrame(upheld.rows).rename(columns={"start": "sender", "end": "receiver"})
    log.info(
        "Wrote the result %r. These are candidates. `lineagraph analyze inductions` looks for a response.", run.result
    )
    return signals[_SHOWN.split()].reset_index(drop=True)
