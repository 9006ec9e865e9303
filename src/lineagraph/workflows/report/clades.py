"""The panel of the clades' genes and pathways."""

import pandas as pd

from lineagraph.model.species import WORM
from lineagraph.queries.recording import Recorder
from lineagraph.views.report.packing import table
from lineagraph.workflows.report.shared import Data

_COLUMNS = "clade samples mark state best_genes best_pathways q"


def clade_table(store: Recorder, result: str) -> Data:
    rows, found = [], store.ask("clade_overview", result=result, genes=8, pathways=3)
    for (clade, mark, state), own in found.groupby(["clade", "mark", "state"]):
        genes, pathways = own[own["is_gene"]], own[~own["is_gene"]]
        # As the search spells them, so that the worm's pathway of the same name does not find these.
        names = [
            name if its == WORM.name else f"{name} ({its})" for name, its in pathways[["name", "species"]].to_numpy()
        ]
        rows.append((clade, own["members"].iloc[0], mark, state, genes["name"].tolist(), names, pathways["q"].min()))
    return table(pd.DataFrame(rows, columns=_COLUMNS.split()).sort_values("q", kind="stable"))
