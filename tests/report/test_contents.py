"""The numbers in the report against the graph's own answers, on the demo's graph."""

import numpy as np
import pytest

import lineagraph
from lineagraph.workflows.report import shared, timing
from tests.report.pages import inflate, panel_data, sections, statements, unpack
from tests.support.distance_twin import twin_distances
from tests.support.graphs import store_of, wipe


@pytest.fixture(scope="module")
def graph(demo):
    with lineagraph.open(demo.copy()) as graph:
        yield graph


@pytest.fixture(scope="module")
def panels(demo):
    return sections(demo.report)


def test_the_tree_has_each_cell_with_its_z_score(graph, panels):
    (data,) = panel_data(panels["lineage"])
    tree = unpack(dict(data["trees"])["SIM017"])
    paths = [data["paths"][cell] for cell in tree["cell"]]
    cells = graph.query("MATCH (c:Cell {embryo: 'SIM017'}) RETURN c.path AS path, c.name AS cell, c.birth AS birth")
    cells = cells.merge(graph.explain_distance("SIM017")[["cell", "z"]], how="left").set_index("path")
    assert sorted(paths) == sorted(cells.index)
    assert tree["birth"] == pytest.approx(cells.loc[paths, "birth"].tolist())
    np.testing.assert_allclose(np.array(tree["z"], dtype=float), cells.loc[paths, "z"], atol=0.051)
    assert cells["z"].max() > 5


def test_the_heat_map_has_the_distances_in_the_clusters_order(graph, panels):
    (data,) = panel_data(panels["clusters"])
    order = graph.cluster_members()["embryo"].tolist()
    assert [member["embryo"] for member in data["members"]] == order
    cells = graph.query("MATCH (c:Cell) WHERE c.cycle IS NOT NULL RETURN c.embryo AS e, c.path AS p, c.cycle AS c")
    cells["c"] = np.log(np.maximum(cells["c"], cells.groupby("p")["c"].transform("median") / 2))  # as log_rms has it
    logs = [dict(cells.loc[cells["e"] == id, ["p", "c"]].to_numpy()) for id in order]
    expected = [twin_distances(a, b)["branch_rms"] for a in logs for b in logs]
    shade = data["largest"] / 254
    np.testing.assert_allclose(np.frombuffer(inflate(data["shades"]), np.uint8) * shade, expected, atol=0.51 * shade)


def test_the_virtual_embryo_has_the_reference_positions(graph, panels):
    (data,) = panel_data(panels["embryo"])
    expected = graph.reference_positions(stage=24).set_index("path")
    step = data["times"].index(expected["time"].iloc[0])
    rows = slice(*data["bounds"][step : step + 2])
    paths = [data["paths"][cell] for cell in data["cell"][rows]]
    assert sorted(paths) == sorted(expected.index)
    np.testing.assert_allclose(np.reshape(data["xyz"], (-1, 3))[rows], expected.loc[paths, list("xyz")], atol=0.0051)


def test_the_barcodes_name_the_genes_behind_each_pathway(graph, panels):
    (data,) = panel_data(panels["barcodes"])
    shown = {
        (row["dataset"], row["subject"], data["pathways"][use["position"] - 1]): (use["genes"], use["q"])
        for row in data["barcodes"]
        if row["kind"] == "tissue"
        for use in row["positions"]
        if row["barcode"][use["position"] - 1] == "1"
    }
    uses = graph.query(
        "MATCH (t:CellType)-[u:USES_PATHWAY]->(p:Pathway) RETURN u.dataset, t.id, p.name, u.genes, u.q"
    ).to_numpy()
    assert len(uses) > 10
    assert shown == {(dataset, tissue, pathway): (genes, q) for dataset, tissue, pathway, genes, q in uses}


def test_past_its_limits_the_report_keeps_a_part_and_says_so(graph, tmp_path, monkeypatch, open_report):
    monkeypatch.setattr(timing, "MOST_TREES", 4)
    monkeypatch.setattr("lineagraph.queries.timing.clusters.MOST_IN_HEAT_MAP", 7)
    monkeypatch.setattr(shared, "MOST_LEVELS", 400)
    monkeypatch.setattr("lineagraph.views.panels.packing.MOST_ROWS", 15)
    page = open_report(graph.report(tmp_path / "part.html"))
    assert "holds 4 of 28 embryos" in page.text("#lineage .status")
    assert "7 evenly spaced embryos of 28" in page.text("#clusters .status")
    assert "first 15 of 28" in page.text("#embryos .pager")
    assert "highest of" in page.page.text_content("#lineage select.coloring")
    page.page.click("#embryos button:text-is('SIM001')")
    assert "holds no tree of SIM001" in page.text("#lineage .status")


@pytest.mark.slow_on_neo4j
def test_neo4j_gives_the_same_panels_and_runs_their_cypher_as_shown(graph, panels, neo4j_uri, tmp_path):
    graph.backup(tmp_path / "demo.backup")
    wipe(neo4j_uri)
    lineagraph.restore(tmp_path / "demo.backup", neo4j_uri)
    with lineagraph.open(neo4j_uri) as server:
        on_server = sections(server.report(tmp_path / "server.html"))
        for id, section in panels.items():
            assert panel_data(on_server[id]) == panel_data(section), id
            assert bool(list(statements(section))) == ("data-widget" in section), id
        for parameters, cypher in {shown for section in panels.values() for shown in statements(section)}:
            # Neo4j Browser reads a :param line in this way.
            values = store_of(server).read(f"RETURN {parameters} AS parameters")["parameters"].item()
            assert len(store_of(server).read(cypher, values)) == len(store_of(graph).read(cypher, values)), cypher
