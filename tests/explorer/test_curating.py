"""A small simulated graph on both engines, in an explorer that may write."""

import time
from urllib.parse import quote

import pandas as pd
import pytest

import lineagraph
from lineagraph.explorer.addresses import address
from tests.explorer.pages import ask, said
from tests.support import trackers
from tests.support.commands import Cli
from tests.support.embryos import write_table
from tests.support.exploring import ExplorerPage, explorer_process

MARKUP = "<img src=x onerror=alert(1)></script>'\"{{7*7}}"
EMBRYO, CONDITION = f"a/b?c#d%20 é {MARKUP}", f"=1+1 {MARKUP}"
RUNAWAY = (
    "MATCH (a:Cell), (b:Cell), (c:Cell), (d:Cell) WHERE a.birth + b.birth + c.birth + d.birth < -1e9 RETURN count(*)"
)


@pytest.fixture(scope="module")
def cli(module_location, tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    sheet = lineagraph.simulate(folder, embryos=9, controls=6, cells=60, tracks=False)
    rows = pd.read_csv(sheet)
    rows.loc[rows.index[-1], ["embryo", "condition"]] = EMBRYO, CONDITION
    rows.to_csv(sheet, index=False)
    (folder / "sets.gmt").write_text(f"SET1\t{MARKUP}\tfate-1\n")
    with lineagraph.open(module_location) as graph:
        graph.load_genes(
            write_table(folder / "genes.csv", ["id", "name"], [["GENE0001", "fate-1"], ["GENE0002", "idle-9"]])
        )
        graph.load_pathways(folder / "sets.gmt")
        graph.load_embryos(sheet=sheet)
        graph.load_embryos(trackers.write_trackmate(folder / "tracked.xml", trackers.worm()))
        graph.analyze_distances()
    return Cli(module_location)


@pytest.fixture(scope="module")
def entrance(cli):
    with explorer_process(cli.location, "--write") as (_, address):
        yield address


def save(tab, form, **values):
    tab.page.select_option("#which-form", label=form)
    for name, value in values.items():
        tab.page.fill(f"#curate form:visible [name={name}]", value)
    with tab.leaving():
        tab.page.keyboard.press("Enter")


def test_users_text_stays_text(tab, cli):
    for kind, name in (("embryo", EMBRYO), ("condition", CONDITION), ("pathway", MARKUP)):
        assert tab.go(address(kind, name)).text("h1") == name
        assert name in tab.text("#known")
    with tab.leaving():
        tab.go("/gene/fate-1").page.click("#roles tbody a")
    assert tab.text("h1") == MARKUP
    tab.page.fill("#search input", "<img")
    assert EMBRYO in tab.text("#suggestions:has(li)")
    assert CONDITION in tab.go("/search?q=" + quote(MARKUP)).text("#hits")

    cypher = "MATCH (e:Embryo) WHERE e.id STARTS WITH 'a/b' RETURN e, e.condition AS `</textarea><b>`"
    tab.go("/query?text=" + quote(cypher)).page.click("#answer .node")
    assert EMBRYO in tab.text("#answer .aside:has(h3)") and tab.page.input_value("#editor textarea") == cypher
    assert "'=1+1 <img" in tab.download("#answer a:text('CSV')")
    assert tab.page.locator("img, main b:empty").count() == 0


def test_a_note_and_a_claim_are_made_and_taken_back(tab, cli):
    tab.go("/cell/Ea").page.fill("#curate .author", "reviewer")
    save(tab, "Note on Ea", text=MARKUP)
    (note,) = [row for row in ask(cli, "notes") if row["text"] == MARKUP]
    assert note["author"] == "reviewer" and MARKUP in said(tab, "curated")
    assert tab.table("history")[0]["author"] == "reviewer" and tab.page.locator("img").count() == 0
    tab.answer = ""
    with tab.leaving():
        tab.page.click("#notes button:text('Undo')")
    assert note not in ask(cli, "notes") and said(tab, "curated") == ""

    tab.page.select_option("#which-form", label="Claim: Ea expresses …")
    tab.page.fill("#curate form:visible [name=evidence]", "simulated")
    tab.page.fill("#curate form:visible [name=object]", "nothing-9")
    tab.page.keyboard.press("Enter")
    assert "nothing-9" in tab.text("#curate .warning:visible") and "400" in tab.troubles.pop()
    save(tab, "Claim: Ea expresses …", object="fate-1")
    assert "Ea expresses fate-1 (simulated)." in said(tab.go("/gene/fate-1"), "curated")
    tab.answer = "a slip"
    with tab.leaving():
        tab.page.click("#claims button:text('Retract')")
    assert ask(cli, "claims") == [] and "a slip" in cli.rows("history")[0]["detail"]


@pytest.mark.parametrize(("path", "subject"), [("/pathway/Notch", "Notch"), ("/condition/fate-1%20RNAi", "fate-1")])
def test_a_note_shows_on_the_page_that_it_was_made_on(tab, path, subject):
    save(tab.go(path), f"Note on {subject}", text=f"Made on {path}")
    assert tab.table("notes")[0]["text"] == f"Made on {path}"


def test_a_correction_makes_a_result_stale_and_refresh_renews_it(tab, cli):
    before = tab.go("/embryo/SIM002").table("nearest")
    save(tab, "Swap two sisters", cell="MS")
    assert "swap of" in said(tab, "curated") and "lineagraph refresh" in tab.text("#nearest .warning")
    assert tab.text("nav .stale") == "1 stale"
    with tab.go("/curation").leaving():
        tab.page.click("#refresh .start")
        tab.page.wait_for_selector("#refresh progress:visible")
    assert "The refresh is done." in tab.text("#told") and not any(row["stale"] for row in cli.rows("runs"))
    assert float(tab.go("/embryo/SIM002").table("nearest")[0]["branch_rms"]) > float(before[0]["branch_rms"])


def test_cypher_writes_only_with_the_box_ticked_and_never_from_an_address(tab, cli):
    cypher, count = "CREATE (:Scribble)", "MATCH (s:Scribble) RETURN count(s) AS n"
    assert "could change the graph" in tab.go("/query?text=" + quote(cypher)).text("#answer")
    assert "400" in tab.troubles.pop() and ask(cli, count) == [{"n": 0}]
    tab.page.check("#editor .writes")
    tab.page.click("#editor .primary")
    tab.page.wait_for_selector("#answer .count")
    assert ask(cli, count) == [{"n": 1}]


def test_what_a_command_writes_shows_at_once(tab, cli, tmp_path):
    assert said(tab.go("/cell/MS"), "curated") == ""
    assert cli("note", "add", "Seen twice", "--cell", "MS").exit_code == 0
    assert "Seen twice" in said(tab.go("/cell/MS"), "curated")
    (tmp_path / "more.gmt").write_text("SET2\tA newcomer\tidle-9\n")
    assert cli("load", "pathways", tmp_path / "more.gmt").exit_code == 0
    assert tab.go("/search?q=a+newcomer&go=1").path.startswith("/pathway/")


def test_missing_data_names_its_command(tab):
    tab.go("/cell/Ep")
    for panel, command in (("embryo", "analyze reference"), ("genes", "load expression"), ("fate", "load lineage")):
        assert f"lineagraph {command}" in tab.text(f"#{panel}")
    assert "lineagraph analyze tree" in tab.go("/tree").text("main")
    assert "lineagraph name" in tab.go("/embryo/tracked").text("#known") and tab.picture("trees")


def test_a_runaway_query_leaves_the_pages_working_and_ends_when_cancelled(tab, browser, entrance):
    for _ in range(5):  # one more than may run at once
        tab.page.goto(f"{tab.origin}/query?text={quote(RUNAWAY)}")
        tab.page.wait_for_selector("#answer .cancel")
        time.sleep(0.3)
        if _ == 0:
            other = ExplorerPage(browser, entrance)
            assert "a daughter of ABa" in said(other.go("/cell/ABal"), "annotated")
            assert other.go("/query?text=RETURN+7+AS+n").table("answer") == [{"n": "7"}] and other.troubles == []
            other.page.close()
        tab.page.click("#answer .cancel")
        assert tab.text("#answer .warning") == "The query was cancelled."
    assert tab.go("/query?text=RETURN+8+AS+n").table("answer") == [{"n": "8"}]
