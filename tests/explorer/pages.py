"""Each kind of page against the command line, on any graph."""

import re
from statistics import median
from urllib.parse import quote

import pytest


def ask(cli, query, **parameters):
    return cli.rows("query", query, *(word for pair in parameters.items() for word in ("-p", "{}={}".format(*pair))))


def assert_shows(tab, panel, rows, columns):
    """The panel's first page has the first of these rows, and counts them all."""
    shown = tab.table(panel)
    assert rows and len(shown) >= min(len(rows), 8), panel
    if len(rows) > len(shown):
        assert tab.text(f"#{panel} .pager .end").startswith(f"1 to {len(shown)} of {len(rows):,}"), panel
    for own, row in zip(shown, rows[: len(shown)], strict=True):
        for column in columns.split():
            text, value = own.get(column, ""), row[column]
            if isinstance(value, bool) or value is None:
                assert text in {True: ["yes"], False: ["no"], None: ["", "undecided"]}[value], (panel, column)
            elif isinstance(value, int | float):
                assert float(text.replace(",", "")) == pytest.approx(value, rel=0.05 if column == "q" else 0.005)
            else:
                assert text == value, (panel, column)


def said(tab, basis):
    return " ".join(text for own, text in tab.sentences() if own == basis)


def check_each_page(tab, cli, gene, condition):
    check_home(tab, cli)
    check_cell(tab, cli, "ABp", timed="Ea")
    check_gene(tab, cli, gene)
    check_pathway(tab, cli, "Notch")
    check_condition_and_embryo(tab, cli, condition)
    check_tree_and_sample(tab, cli)
    check_query_and_schema(tab, cli)


def check_home(tab, cli):
    (count,) = ask(cli, "MATCH (e:Embryo) RETURN count(e) AS embryos")
    assert f"holds {count['embryos']:,} embryos" in said(tab.go("/"), "measured")
    assert sum(int(row["embryos"]) for row in tab.table("conditions")) == count["embryos"]
    assert_shows(tab.go("/curation"), "history", cli.rows("history"), "action subject")


def check_cell(tab, cli, cell, timed):
    tab.go(f"/cell/{cell}")
    assert_shows(tab, "neighbors", ask(cli, "cell_neighbors", cell=cell), "neighbor support minutes")
    assert_shows(tab, "signals-to", ask(cli, "signals_to", cell=cell), "sender ligand receptor score")
    assert_shows(tab, "sister", ask(cli, "sister_differences", cell=cell), "gene effect")
    (first, *_) = ask(cli, "inductions", cell=cell)
    assert f"{cell} responds to {first['pathway']}, unlike {first['sister']} (q = {first['q']:.2g}" in said(
        tab, "inferred"
    )
    assert f"The likeliest sender is {first['sender']}" in said(tab, "inferred")
    assert f"{cell} is highlighted" in tab.text("#embryo .status") and first["sender"] in tab.text("#embryo .status")

    minutes, dataset, count = re.search(
        r"median cycle among controls is (\S+) in (\S+) \((\d+) embryos\)", said(tab.go(f"/cell/{timed}"), "measured")
    ).groups()
    cypher = """MATCH (e:Embryo {dataset: $dataset, control: true})-[:HAS_CELL]->(c:Cell {name: $cell})
        RETURN e.id AS embryo, c.cycle AS cycle, c.lifetime AS lifetime"""
    own, mothers = (ask(cli, cypher, dataset=dataset, cell=name) for name in (timed, timed[:-1]))
    late = {
        row["embryo"]
        for row in mothers
        if row["cycle"] is None and row["lifetime"] is not None and row["lifetime"] <= 4
    }
    cycles = [row["cycle"] for row in own if row["cycle"] and row["embryo"] not in late]
    assert (float(minutes), int(count)) == (pytest.approx(median(cycles), abs=0.05), len(cycles))


def check_gene(tab, cli, gene):
    tab.go(f"/gene/{gene}")
    facts = ask(cli, "about_gene", gene=gene, limit=100)
    places = [row for topic in ("expression", "reporter", "anatomy") for row in facts if row["topic"] == topic]
    assert_shows(tab, "expression", places, "item value source")
    assert re.search(
        rf"on in {places[0]['total']} of the \d+ cells measured, most of all in {places[0]['item']},",
        said(tab, "measured"),
    )
    assert all(tab.text(f"#{panel} .legend b").startswith(f"{gene} in ") for panel in ("embryo", "lineage"))


def check_pathway(tab, cli, pathway):
    tab.go(f"/pathway/{pathway}")
    found = ask(cli, "inductions", pathway=pathway)
    assert_shows(tab, "inductions", found, "cell sender effect q")
    assert_shows(tab, "expression", ask(cli, "pathway_expression", pathway=pathway), "cell expressed")
    assert f"{found[0]['cell']} (from {found[0]['sender']})" in said(tab, "inferred")


def check_condition_and_embryo(tab, cli, condition):
    tab.go(f"/condition/{quote(condition)}")
    verdicts = [row for row in ask(cli, "gene_defects") if row["condition"] == condition]
    assert_shows(tab, "verdict", verdicts, "affected q embryos clock")
    changes = [row for row in ask(cli, "transformations") if row["condition"] == condition]
    assert_shows(tab, "transformations", changes, "origin destination established first judged")
    first = next(row for row in changes if row["established"])
    assert "{origin} takes the timing of {destination}, in {first} of {judged}".format(**first) in said(tab, "inferred")
    assert "The replicates together show a defect here" in tab.text("#trees")

    with tab.leaving():
        tab.page.click("#embryos tbody a")
    embryo = tab.text("h1")
    own = [row for row in ask(cli, "embryo_defects", condition=condition) if row["embryo"] == embryo]
    assert_shows(tab, "verdict", own, "defective clock timing_distance")
    assert_shows(tab, "nearest", nearest := ask(cli, "nearest_embryos", embryo=embryo), "embryo branch_rms")
    against_controls = tab.picture("trees")
    with tab.leaving():
        tab.page.select_option("#picker-beside", label=nearest[0]["embryo"])
    assert f"beside={nearest[0]['embryo']}" in tab.path and tab.picture("trees") != against_controls


def check_tree_and_sample(tab, cli):
    tab.go("/tree")
    with tab.leaving():
        tab.page.click("#clades tbody a")
    (clade,) = [row for row in ask(cli, "tree_branches") if f"Clade {row['clade']}" == tab.text("h1")]
    members = ",".join(clade["members"])
    assert_shows(tab, "genes", ask(cli, "clade_genes", samples=members), "gene inside outside q")
    assert f"The clade has {len(clade['members'])} samples" in said(tab, "inferred")
    with tab.leaving():
        tab.page.locator("#cell-types .fork").last.click()
    assert tab.text("h1").startswith("Clade ") and tab.text("h1") != f"Clade {clade['clade']}"

    tab.go(f"/sample/{(sample := clade['members'][0])}")
    assert_shows(tab, "relatives", ask(cli, "relatives", cell_type=sample), "sample distance")


def check_query_and_schema(tab, cli):
    tab.go("/query/cell_neighbors").page.fill("#ask-cell", "MS")
    with tab.leaving():
        tab.page.keyboard.press("Enter")
    assert_shows(tab, "answer", ask(cli, "cell_neighbors", cell="MS"), "neighbor support area")
    (count,) = ask(cli, "MATCH (c:Cell) RETURN count(c) AS cells")
    tab.go("/schema").page.click("#schema .node[aria-label='loaded Cell']")
    assert f"{count['cells']:,} nodes" in tab.text("#schema .aside").lower()
