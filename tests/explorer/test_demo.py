"""The demo's graph in a read-only explorer."""

import io
import json
from urllib.parse import quote
from xml.etree import ElementTree

import pandas as pd
import pytest

from lineagraph.explorer.addresses import with_query
from lineagraph.model.jobs.catalog import jobs
from tests.explorer.pages import ask, assert_shows, check_each_page, said
from tests.support.commands import Cli
from tests.support.exploring import explorer_process


@pytest.fixture(scope="module")
def cli(demo):
    return Cli(demo.copy())


@pytest.fixture(scope="module")
def entrance(cli):
    with explorer_process(cli.location) as (_, address):
        yield address


def test_each_page_agrees_with_the_command_line(tab, cli):
    check_each_page(tab, cli, gene="gut-1", condition="fate-1 RNAi")
    assert "Simulated embryos" in tab.text("nav") and "read-only" in tab.text("nav")


def test_nothing_is_said_to_differ_in_a_control(tab):
    assert "within its controls' range" in said(tab.go("/embryo/SIM001"), "inferred")
    assert "timing of" not in said(tab, "inferred") and "show a defect" not in tab.text("#trees")
    assert "outside its controls' range" in said(tab.go("/embryo/SIM015"), "inferred")
    assert said(tab.go("/condition/wild%20type"), "inferred") == ""


def test_every_link_of_three_pages_leads_to_a_page(tab):
    links = set()
    for path in ("/cell/ABp", "/tree", "/gene/GUT1"):
        links.update(
            tab.go(path).page.locator("main a[href^='/']").evaluate_all("all => all.map(a => a.getAttribute(`href`))")
        )
    assert len(links) > 60
    for link in sorted(link for link in links if "/query?" not in link):
        assert tab.page.request.head(tab.origin + link).status == 200, link


def test_each_result_of_the_report_has_a_page(tab):
    links = tab.page.locator("#results a[href^='/results/']").evaluate_all("all => all.map(a => a.pathname)")
    drawn = [link for link in links if tab.go(link).page.locator(".figure:not(:empty)").count()]
    assert len(drawn) > 15 and set(links) - set(drawn) <= {"/results/findings"}


def test_search_and_pages_work_by_keyboard(tab):
    keys = tab.page.keyboard
    keys.press("/")
    keys.type("fate-1")
    tab.page.wait_for_selector("#suggestions li[aria-selected=true]:has-text('fate-1')")
    keys.press("ArrowDown")
    with tab.leaving():
        keys.press("Enter")
    assert tab.text("h1") == "fate-1 RNAi"
    keys.press("Tab"), keys.press("Enter")  # skips the bar
    while not tab.page.evaluate("document.activeElement.matches('#known a[href=\"/cell/MS\"]')"):
        assert tab.page.evaluate("document.activeElement.closest('#trees')") is None
        keys.press("Tab")
    with tab.leaving():
        keys.press("Enter")
    before = tab.picture("embryo")
    tab.page.focus("#embryo [tabindex='0']")
    keys.press("ArrowLeft")
    assert tab.text("h1") == "MS" and tab.picture("embryo") != before


def test_a_view_comes_back_after_a_reload_and_after_back(tab):
    tab.go("/cell/Eal")
    tab.page.click("#neighbors th:has-text('minutes') button")
    tab.page.fill("#neighbors [aria-label='Filter by neighbor']", "MS")
    tab.page.locator("#embryo input[type=range]").press("Home")
    tab.page.wait_for_url("**embryo.step**")
    rows, clock = tab.table("neighbors"), tab.text("#embryo output")
    minutes = [float(row["minutes"]) for row in rows]
    assert len(rows) > 1 and all("MS" in row["neighbor"] for row in rows) and minutes == sorted(minutes)
    tab.page.hover("#neighbors tbody a")
    tab.wait_for_paint()
    assert (scroll := tab.page.evaluate("scrollY")) > 720
    with tab.leaving():
        tab.page.click("#neighbors tbody a")
    assert tab.text("h1") == rows[0]["neighbor"]
    for move in (tab.page.go_back, tab.page.reload):
        move()
        tab.ready().wait_for_paint()
        assert (tab.table("neighbors"), tab.text("#embryo output")) == (rows, clock)
        assert tab.page.evaluate("scrollY") == pytest.approx(scroll, abs=2)
    assert "token" not in tab.path


def test_a_panel_shows_its_run_and_cypher_that_gives_its_rows(tab, cli):
    (run,) = [row for row in cli.rows("runs") if row["analysis"] == "signaling"]
    tab.go("/cell/MS").page.click("#signals-to summary")
    assert run["id"] in tab.text("#signals-to details") and "up to date" in tab.text("#signals-to footer")
    tab.page.click("#neighbors summary")
    shown = [row["neighbor"] for row in tab.table("neighbors")]
    with tab.leaving():
        tab.page.click("#neighbors pre:has-text('AS neighbor') + a")
    assert shown and [row["neighbor"] for row in tab.table("answer")][: len(shown)] == shown


@pytest.mark.parametrize(
    ("path", "panel", "text"),
    [
        ("/cell/ABp", "embryo", "P2"),
        ("/embryo/SIM015", "trees", "SIM015"),
        ("/tree", "cell-types", "blood-1"),
        ("/cell/ABp", "barcode", "Notch"),
    ],
)
def test_a_figure_saves_as_shapes_and_text(tab, path, panel, text):
    drawing = ElementTree.fromstring(tab.go(path).download(f"#{panel} button:has-text('Save as SVG')"))
    assert text in {each.text for each in drawing.findall(".//{*}text")}
    assert len(drawing.findall(".//{*}path") + drawing.findall(".//{*}rect")) > 5


def test_the_editor_completes_runs_and_gives_the_whole_result(tab, cli):
    keys = tab.go("/query").page.keyboard
    keys.type("MATCH (c:Cel")
    tab.page.wait_for_selector(".cm-tooltip-autocomplete li:has-text('CellType')")
    assert tab.page.locator(".cm-line span", has_text="MATCH").count()
    cypher = "MATCH (c:Cell) RETURN c.embryo AS embryo, c.name AS name, c.cycle AS cycle ORDER BY embryo, name"
    tab.page.fill("#cypher", cypher)
    with tab.leaving():
        keys.press("Control+Enter")
    rows = ask(cli, cypher)
    assert f"the first 5,000 of {len(rows):,}" in tab.text("#answer .pager")
    assert json.loads(tab.download("#answer a:text('JSON')")) == rows
    assert len(pd.read_csv(io.StringIO(tab.download("#answer a:text('CSV')")))) == len(rows)
    tab.page.fill("#answer [aria-label='Filter by cycle']", "> 50")
    assert all(float(row["cycle"]) > 50 for row in tab.table("answer")) and tab.table("answer")


def test_each_named_query_has_a_form_that_takes_its_example(tab):
    for name, job in jobs("named_query").items():
        _, *given = eval(f"bind(None, {job.example})", {"bind": job.signature.bind}).arguments.items()
        values = {key: json.dumps(value) if isinstance(value, list) else value for key, value in given}
        for part in ({}, {"panel": "answer"}):
            answer = tab.page.request.get(tab.origin + with_query(f"/query/{name}", **values, **part))
            is_lacking = part and name == "known_transformations"  # the demo has none
            assert ("`lineagraph load" if is_lacking else 'id="answer"') in answer.text(), (name, answer.text()[:300])


def test_the_cookbook_gives_the_examples(tab, cli):
    tab.go("/query").page.click("summary:text('Examples')")
    with tab.leaving():
        tab.page.click(".menu[open] a")
    rows = ask(cli, tab.page.input_value("#editor textarea"))
    assert_shows(tab, "answer", rows, next(iter(rows[0])))


def test_a_node_is_expanded_and_stays_so(tab):
    tab.go("/query?text=" + quote("MATCH (c:CanonicalCell {name: 'ABp'}) RETURN c"))
    tab.page.press("#answer .node", "Enter")
    tab.page.click("#answer .aside button:has-text('→ PARENT_OF (2)')")
    tab.page.wait_for_url("**expanded**")
    for _ in range(2):
        assert sorted(tab.page.locator("#answer .node").all_text_contents()) == ["ABp", "ABpl", "ABpr"]
        tab.page.reload()
        tab.ready()


def test_an_unknown_name_gets_its_near_ones(tab):
    tab.go("/embryo/SIM01")
    assert "404" in tab.troubles.pop()
    assert "SIM01" in tab.text("main .warning") and "SIM010" in tab.text("#hits")
    assert tab.go("/cell/ABp").page.locator("#curate").count() == 0
