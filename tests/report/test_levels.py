"""The levels by which the report colors cells."""

import pandas as pd
import pytest

from lineagraph.queries.recording import Recorder
from lineagraph.workflows.report import shared
from tests.report.pages import unpack
from tests.support.graphs import store_of


@pytest.mark.parametrize("levels_a_read", [100, 2])
def test_a_large_table_keeps_its_highest_genes_in_however_many_parts_it_is_read(graph, monkeypatch, levels_a_read):
    levels = {"aaa-1": [1, 0, 0], "bbb-2": [0, 9, 2], "ccc-3": [5, 6, 7], "ddd-4": [8, 0, 0], "eee-5": [0, 0, 3]}
    graph.load_expression(pd.DataFrame(levels, ["ABa", "ABp", "EMS"]), dataset="mine")
    monkeypatch.setattr(shared, "MOST_LEVELS", 5)
    monkeypatch.setattr(shared, "_LEVELS_A_READ", levels_a_read)
    (found,) = shared.expression_sets(Recorder(store_of(graph)))
    shown = [{found["paths"][at]: level for at, level in zip(*own, strict=True)} for own in unpack(found["levels"])]
    assert (found["total"], found["genes"]) == (5, ["bbb-2", "ddd-4"])
    assert shown == [{"01": 9, "10": 2}, {"00": 8}]
