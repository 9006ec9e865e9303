"""A panel filled with each stored result of its analysis."""

from dataclasses import replace

import pandas as pd

from lineagraph.graphdb.store import Store
from lineagraph.model.atlas import ATLAS
from lineagraph.queries.recording import Recorder
from lineagraph.queries.results import stored_results
from lineagraph.views.panels.packing import records
from lineagraph.views.panels.panel import Panel, View
from lineagraph.workflows.report.shared import Reader


def results_in_order(store: Store) -> pd.DataFrame:
    """The stored results with their warnings, in the order in which queries prefer them."""
    runs = stored_results(store).merge(store.ask("run_warnings"), how="left")
    runs = runs.sort_values("finished", ascending=False, kind="stable")
    return runs.sort_values("result", key=lambda names: (names != "default") * 1 + (names == ATLAS), kind="stable")


def filled(store: Recorder, read: Reader, panel: Panel, runs: pd.DataFrame) -> Panel:
    own = records(runs[runs["analysis"] == panel.analysis])
    coloring = records(runs[runs["analysis"] == "expression"]) if panel.shows_expression else []
    views = []
    for result, its in [(run["result"], [run]) for run in own] if panel.analysis else [("loaded", [])]:
        data, asked = read(store, result), store.take()
        if data is not None:
            views.append(View(result, data, its, coloring, asked))
    empty = "What was analyzed has since been removed." if own else panel.empty
    command = f"analyze {panel.analysis}" if panel.analysis else panel.command
    return replace(panel, empty=empty, command=command, views=views)
