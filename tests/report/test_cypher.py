"""Every block of Cypher in a report runs as it stands, and gives the rows that its panel shows."""

import json
from collections import Counter
from functools import cache

import pytest

import lineagraph
from tests.report.pages import blocks, panel_data, sections, unpack, views
from tests.support.commands import Cli

# The page spells these out from a `path`.
NAMED_FROM_PATHS = {"notes": "cells"}


def tables_in(data):
    """Each list of rows in a panel's data."""
    if isinstance(data, list) and data and isinstance(data[0], dict):
        yield data
    elif isinstance(data, dict):
        for value in data.values():
            yield from tables_in(value)


def as_branches(nodes):
    """A drawn tree without what its layout adds: the top, the places and labels, and the clades' groups."""
    drawn = {"above", "row", "x", "cut", "leaves", "percent", "weak", "label", "remark"}
    return [
        {name: node[name] for name in node.keys() - drawn} | {"group": node["sample"] and node["group"]}
        for node in nodes[1:]
    ]


def tally(rows, columns):
    """Whole numbers compare equal whether or not they came through a column of floats."""
    plain = json.loads(json.dumps([[row[name] for name in columns] for row in rows]), parse_int=float)
    return Counter(json.dumps(row, sort_keys=True) for row in plain)


@pytest.mark.parametrize("name", ["demo", "lab"])
def test_each_block_runs_in_the_query_command_and_gives_its_panels_rows(request, name):
    made = request.getfixturevalue(name)
    graph, report = (made.copy(), made.report) if name == "demo" else (made / "graph", made / "report.html")
    rows_of, compared = cache(lambda block: Cli(graph).rows("query", block)), set()
    for panel, section in sections(report).items():
        for view in views(section):
            answers = [rows for block in blocks(view) if (rows := rows_of(block))]
            assert blocks(view), panel
            for shown in tables_in(panel_data(view)[0]):
                if list(shown[0]) == ["path", "name"]:
                    continue  # the headings of the transformations
                shown = as_branches(shown) if panel == "cell-types" else shown
                columns = [column for column in shown[0] if column != NAMED_FROM_PATHS.get(panel)]
                given = [tally(rows, columns) for rows in answers if set(columns) <= set(rows[0])]
                assert tally(shown, columns) in given, (panel, columns)
                compared.add(panel)
    drawn = {panel for panel, section in sections(report).items() if views(section)}
    assert drawn - compared <= {"lineage", "embryo"}


def test_the_blocks_of_the_lineage_tree_give_every_embryos_cells_in_the_shell_too(lab):
    section = sections(lab / "report.html")["lineage"]
    (data,) = panel_data(section)
    script = [block for block in blocks(section) if "END) AS cells" in block]
    assert len(script) == 2
    printed = Cli(lab / "graph")("query", "--format", "json", input="\n".join(script)).stdout
    first, end = json.JSONDecoder().raw_decode(printed)
    given = {
        row["embryo"]: {path for path, *known in row["cells"] if known} for row in [*first, *json.loads(printed[end:])]
    }
    assert given == {embryo: {data["paths"][cell] for cell in unpack(tree)["cell"]} for embryo, tree in data["trees"]}


def test_a_panel_shows_the_cells_of_its_own_run_alone(demo):
    panels = sections(demo.report)
    (timing,), (geometry,) = panel_data(panels["cell-defects"]), panel_data(panels["geometry"])
    assert {row["kind"] for row in geometry["changes"]["rows"]} == {"angle", "displaced"}
    assert {row["kind"] for row in timing["rows"]} <= {"early", "late", "missed", "extra"}
    with lineagraph.open(demo.copy()) as graph:
        assert len(timing["rows"]) + len(geometry["changes"]["rows"]) == len(graph.cell_defects())
    assert "simulated: not assayed: it has no target of Wnt, Notch." in panel_data(panels["inductions"])[0]["summary"]
