"""The panel of the cell-type trees."""

from lineagraph.queries.recording import Recorder
from lineagraph.views.panels.packing import records, table
from lineagraph.views.trees.layout import explanations, lay_out
from lineagraph.workflows.report.shared import Data


def cell_type_tree(store: Recorder, result: str) -> Data | None:
    branches = store.ask("tree_branches", result=result)
    if branches.empty:
        return None
    trees = store.ask("trees")
    (summary,) = records(trees[trees["result"] == result])
    groups = store.ask("sample_groups")["group"].map(str).tolist()  # of all trees, so that each keeps its color
    nodes = lay_out(branches)
    return summary | {"nodes": records(nodes), "explanations": explanations(nodes), "groups": groups}


def clade_table(store: Recorder, result: str) -> Data:
    return table(store.ask("clade_overview", result=result, genes=8, pathways=3))
