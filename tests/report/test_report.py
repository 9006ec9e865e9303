"""Reports of graphs that are empty, partly analyzed, stale, or full of names that look like code."""

import pandas as pd
import pytest
from playwright.sync_api import expect

import lineagraph
from lineagraph.workflows.simulate.peaks import simulate_peaks
from tests.graphdb.test_format1 import unpack
from tests.report.pages import panel_data, sections
from tests.support.commands import Cli
from tests.support.embryos import write_table, write_tracks
from tests.support.graphs import snapshot, store_of
from tests.support.texts import AWKWARD

NAMES = [*AWKWARD, "</script><img src=x onerror=alert(2)>", "{{ 7*7 }} ${alert(3)} &amp;", "__proto__"]


def test_names_that_look_like_code_stay_text(graph, tmp_path, open_report):
    sheet = lineagraph.simulate(tmp_path / "screen", embryos=len(NAMES), controls=3, cells=60)
    rows = pd.read_csv(sheet).assign(embryo=NAMES, dataset=NAMES[3], batch=NAMES, control=[True] * 3 + [False] * 3)
    rows.assign(condition=[f"c{name}" for name in NAMES], reporter=[f"g{name}" for name in NAMES]).to_csv(
        sheet, index=False
    )
    peaks = simulate_peaks(tmp_path / "peaks", samples=len(NAMES))
    pd.read_csv(peaks).assign(cell_type=[f"t{name}" for name in NAMES], group=NAMES[0]).to_csv(peaks, index=False)
    graph.load_embryos(sheet=sheet)
    graph.load_peaks(sheet=peaks)
    for name in NAMES:
        graph.add_note(name, embryo=name, author=name, evidence=name)
    graph.analyze_clusters(dataset=NAMES[3])
    graph.analyze_tree(method="nj")
    for analyze in (
        graph.analyze_defects,
        graph.analyze_transformations,
        graph.analyze_reference,
        graph.analyze_expression,
    ):
        analyze()
    before = snapshot(graph)
    shown = open_report(graph.report(tmp_path / "report.html"))
    assert snapshot(graph) == before

    page = shown.page
    assert (shown.text("h1"), page.title()) == (NAMES[3], f"{NAMES[3]} · lineagraph")
    assert f"result dataset={NAMES[3]}" in shown.text("#clusters .run")
    assert set(page.locator("#lineage select.embryo option").all_text_contents()) == set(NAMES)
    assert set(page.locator("#cell-types svg > text").all_text_contents()) >= {f"t{name}" for name in AWKWARD}
    notes = page.locator("#notes td").all_text_contents()
    for name in NAMES:
        assert notes.count(name) == 4  # its subject, text, evidence and author
        assert shown.search(name)["clusters"] == 1
        assert shown.text("#search p").startswith(f"The embryo {name} is in")
        assert shown.text("#lineage .controls strong") == f"c{name}"
    page.hover("#transformations td.tile")
    assert shown.text("#tooltip div").removeprefix("ABa in c") in NAMES
    assert page.locator("img, script:not([type='text/plain'])").count() == 1

    parameters = page.locator("#lineage pre:has-text('UNWIND $embryos')").text_content().partition(";\n")[0]
    assert set(store_of(graph).read(f"RETURN {parameters.removeprefix(':param ')} AS p")["p"].item()["embryos"]) == set(
        NAMES
    )


def test_missing_panels_name_their_command_and_stale_ones_say_so(graph, tmp_path, open_report):
    graph.load_embryos(sheet=lineagraph.simulate(tmp_path / "screen", embryos=5, cells=40, tracks=False))
    graph.analyze_clusters()
    graph.remove("SIM005")
    graph.exclude("SIM004")
    graph.analyze_clusters(linkage="single")
    shown = open_report(graph.report(tmp_path / "report.html"))

    commands = {
        "transformations": "transformations",
        "embryo": "reference",
        "barcodes": "barcodes",
        "cell-types": "tree",
    }
    for panel, analysis in commands.items():
        assert shown.text(f"#{panel}.missing code") == f"lineagraph analyze {analysis}"
    assert shown.text("nav [href='#clusters'] .stale") == "1 of 2 stale"
    runs = graph.runs().set_index("result")["id"]
    view = shown.page.locator("#clusters .view:visible")
    assert view.locator(".warning").inner_text().endswith("their properties. Run lineagraph refresh.")
    assert view.locator(".run").inner_text().startswith(f"stale Run {runs['default']}")
    assert view.locator(".status").inner_text().startswith("4 embryos")

    shown.page.select_option("#clusters select.result", "linkage=single")
    expect(view.locator(".status")).to_contain_text("3 embryos", timeout=60_000)
    assert view.locator(".run").inner_text().startswith(f"up to date Run {runs['linkage=single']}")
    assert view.locator(".warning").count() == 0


@pytest.mark.parametrize("engine", ["embedded"])
def test_one_embryo_without_controls_has_its_tree_and_findings(location, tmp_path, open_report):
    cli, file = Cli(location), tmp_path / "report.html"
    tracks = write_tracks(tmp_path / "lone.csv", extra_rows=[["ABa", 5, 1, 1, 1, 0]])
    cli.rows("load", "embryos", tracks, "--minutes-per-frame", 1)
    assert cli("report", "-o", file).stdout == f"{file}\n"
    findings = [row["finding"] for row in cli.rows("query", "findings")]
    shown = open_report(file)
    assert findings and shown.page.locator("#findings td:last-child").all_text_contents() == findings
    assert shown.text("#lineage .status").startswith("20 cells")
    assert shown.text("#lineage .legend b") == "Founder"
    assert "imulated" not in shown.text("main > header")


@pytest.mark.parametrize("engine", ["embedded"])
def test_a_graph_without_embryos_has_a_report(graph, tmp_path, open_report):
    graph.load_expression(
        write_table(tmp_path / "rna.csv", ["gene", "ABa", "ABp"], [["made-1", 5, 0], ["made-2", 1, 2]])
    )
    shown = open_report(graph.report(tmp_path / "report.html"))
    assert shown.text("#lineage.missing code:last-child") == "lineagraph load embryos"
    assert not any(
        panel_data(section) for id, section in sections(tmp_path / "report.html").items() if id != "findings"
    )


def test_no_report_is_written_of_nothing_or_over_another_kind_of_file(tmp_path):
    cli, sheet = Cli(tmp_path / "typo.db"), tmp_path / "sheet.csv"
    sheet.write_text("mine")
    assert "lineagraph load embryos" in cli.error("report", "-o", tmp_path / "report.html")
    assert "End its name in .html" in cli.error("report", "-o", sheet)
    assert "there is no folder" in cli.error("report", "-o", tmp_path / "none" / "report.html")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("sheet.csv", "mine")]


def test_results_of_the_first_release_are_drawn_without_warnings(tmp_path, open_report):
    with lineagraph.open(unpack("simulated.db.tar.xz", tmp_path) / "simulated.db") as graph:
        shown = open_report(graph.report(tmp_path / "report.html"))
    assert shown.page.locator(".warnings").count() == 0
    assert {row[3] for row in shown.rows("#verdicts")} & {"undecided"}
    assert "present if one of its genes is on" in shown.text("#barcodes .status")
    assert shown.search("MS")["lineage"] > 0
