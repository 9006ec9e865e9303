"""The demo's report, used in Chromium as a reader would."""

import pytest
from playwright.sync_api import expect

import lineagraph
from tests.support.graphs import count

HIGHLIGHT, BAND, NO_VALUE = "#ffc400", "#fff8db", "#d3d8df"
HIGHEST_LEVEL, ABA = "#8f1260", "#0072b2"


@pytest.fixture
def report(open_report, demo):
    return open_report(demo.report)


@pytest.fixture(scope="module")
def graph(demo):
    with lineagraph.open(demo.copy()) as graph:
        yield graph


def test_every_panel_is_drawn_with_its_run_and_cypher(report):
    page = report.page
    for panel in page.locator("section[data-widget]").all():
        assert panel.locator(".figure :is(canvas, svg, tbody tr)").first.is_visible(), panel.get_attribute("id")
        assert "up to date" in panel.locator("footer").inner_text()
    assert page.locator(".warning").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.click("#clusters summary")
    assert report.text("#clusters pre").startswith(':param {result: "default"};')
    assert "IN_CLUSTER" in report.text("#clusters pre")


def test_a_cell_is_highlighted_in_any_letter_case(report, graph):
    assert report.pixels("lineage", BAND) == report.pixels("embryo", HIGHLIGHT) == 0
    hits = report.search("ms")
    embryo = report.page.input_value("#lineage select.embryo")
    assert hits["lineage"] == len(graph.subtree(embryo, "MS"))
    assert hits["embryo"] == count(
        graph, "(r:Reference), (c:ReferenceCell) WHERE c.path STARTS WITH '100' AND size(r.times) - 1 IN c.steps"
    )
    assert report.pixels("lineage", BAND) > 10_000
    assert report.pixels("embryo", HIGHLIGHT) > 100
    assert {"→E\n4/4", "→MS\n4/4"} <= set(report.page.locator("#transformations td.hit").all_inner_texts())
    assert "MS" in report.text("#contacts tr.hit").split()

    report.page.fill("#search input", "")
    expect(report.page.locator("nav .hits:not(:empty), .hit")).to_have_count(0)
    assert report.pixels("lineage", BAND) == 0
    assert report.search("no-such-gene") == {}
    assert report.text("#search p") == "Nothing here is called no-such-gene."


def test_a_gene_colors_its_cells_and_marks_its_embryos(report, graph):
    assert report.pixels("lineage", HIGHEST_LEVEL) == 0
    hits = report.search("gut-1")
    embryo = report.page.input_value("#lineage select.embryo")
    pattern = f"(:Cell {{embryo: '{embryo}'}})-->()-[:EXPRESSES {{result: 'default'}}]->(:Gene {{name: 'gut-1'}})"
    assert hits["lineage"] == count(graph, pattern) > 0
    assert report.pixels("lineage", HIGHEST_LEVEL) > 0
    assert report.text("#lineage .legend b").startswith("gut-1") and report.text("#embryo .legend b").startswith(
        "gut-1"
    )

    hits = report.search("fate-1")
    assert (hits["clusters"], hits["defects"], hits["transformations"]) == (4, 4, 1)
    assert report.pixels("clusters", HIGHLIGHT) > 0
    assert report.text("#lineage .controls strong") == "fate-1 RNAi"


def test_a_gene_is_found_in_the_barcodes_and_a_sample_in_its_tree(report, graph):
    gene = graph.query("MATCH (n)-[u:USES_PATHWAY]->() WHERE NOT n:Clade RETURN min(u.genes[0]) AS gene")["gene"].item()
    assert report.search(gene)["barcodes"] > 0
    report.page.hover("#barcodes td.hit")
    assert gene in report.text("#tooltip")
    assert report.search("R-CEL-195721")["barcodes"] > 0  # a gene set that the panel's Wnt takes in
    assert report.text("#barcodes th.hit") == "Wnt"
    assert report.search("blood-2") == {"cell-types": 1, "clades": 3}
    assert report.page.text_content("#cell-types .hit").startswith("blood-2")


def test_the_tree_zooms_and_takes_other_colors(report):
    page, whole = report.page, report.picture("lineage")
    page.click("#lineage [aria-label='Zoom in']")
    assert (zoomed := report.picture("lineage")) != whole
    page.drag_and_drop(
        "#lineage canvas", "#lineage canvas", source_position={"x": 500, "y": 9}, target_position={"x": 600, "y": 9}
    )
    assert report.picture("lineage") not in (whole, zoomed)
    page.click("#lineage [aria-label='Reset the view']")
    assert report.picture("lineage") == whole

    assert report.pixels("lineage", ABA) == 0
    for choice, title in (("Cycle length", "Cycle"), ("Reporter signal", "Mean signal"), ("Founder", "Founder")):
        page.select_option("#lineage select.coloring", choice)
        expect(page.locator("#lineage .legend b")).to_contain_text(title)
    assert report.pixels("lineage", ABA) > 1000


def test_a_transformation_and_a_row_of_the_heat_map_open_their_embryo(report, graph):
    report.page.click("#transformations td:text-matches('→MS')")
    expect(report.page.locator("#lineage .status")).to_contain_text("E is highlighted")
    assert report.text("#lineage .controls strong") == "fate-4 RNAi"

    place = {"x": 70, "y": 152}  # in the first row and column
    first = graph.cluster_members()["embryo"].iloc[0]
    report.page.hover("#clusters canvas", position=place)
    assert report.text("#tooltip").startswith(f"Distance 0\n{first}")
    report.page.click("#clusters canvas", position=place)
    expect(report.page.locator("#lineage select.embryo")).to_have_value(first)


def test_the_embryo_follows_its_slider_and_turns(report):
    page, last = report.page, report.picture("embryo")
    page.fill("#embryo input[type=range]", "0")
    assert report.text("#embryo output").endswith(" 4 cells")
    assert (first := report.picture("embryo")) != last
    page.drag_and_drop(
        "#embryo canvas", "#embryo canvas", source_position={"x": 9, "y": 9}, target_position={"x": 90, "y": 40}
    )
    assert report.picture("embryo") != first
    report.search("MSa")
    assert "MSa is highlighted, as its ancestor EMS" in report.text("#embryo .status")
    page.click("#embryo button:text-is('Play')")
    expect(page.locator("#embryo output")).not_to_contain_text(" 4 cells", timeout=60_000)


def test_a_table_turns_pages_sorts_and_filters(report):
    page, first = report.page, "#embryos tbody td"
    page.click("#embryos [aria-label='Next page']")
    assert report.text(first) == "SIM011"
    page.dblclick("#embryos th button:has(:text-is('embryo'))")
    assert report.text(first) == "SIM028"
    page.fill("#embryos .pager input", "FATE-1")
    assert (report.text(first), report.text("#embryos .pager .end span")) == ("SIM016", "1 to 4 of 4")
