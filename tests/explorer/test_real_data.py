"""The atlas, with Wnt knock-downs and Roadmap's peaks on top."""

import pytest

import lineagraph
from tests.explorer.pages import check_each_page, said
from tests.support.commands import Cli
from tests.support.exploring import explorer_process
from tests.support.mirror import point_at, published_files, serving


@pytest.fixture(scope="module")
def cli(data, new_folder, tmp_path_factory):
    folder = new_folder()
    with (
        serving(published_files(data)) as mirror,
        pytest.MonkeyPatch.context() as patch,
        lineagraph.open(folder) as graph,
    ):
        point_at(mirror, tmp_path_factory.mktemp("cache"), patch)
        graph.atlas()
        graph.analyze_reference()
        graph.load_orthologs(data / "knowledge" / "ortholist2_master.csv.gz")
        graph.load_embryos(sheet=data / "embryos" / "wnt_rnai.csv")
        for analyze in (graph.analyze_distances, graph.analyze_defects, graph.analyze_transformations):
            analyze(dataset="wnt_rnai")
        graph.load_peaks(sheet=data / "peaks" / "roadmap.csv")
        graph.load_tss(data / "mammals" / "GREATv4.genes.hg19.tsv.gz", assembly="hg19")
        graph.analyze_tree("H3K4me3", method="nj")
        graph.analyze_clades()
    return Cli(folder)


@pytest.fixture(scope="module")
def entrance(cli):
    with explorer_process(cli.location) as (_, address):
        yield address


def test_each_page_agrees_with_the_command_line(tab, cli):
    check_each_page(tab, cli, gene="glp-1", condition="pop-1 RNAi")
    assert "imulated" not in tab.text("nav")


def test_the_signal_from_p2_to_abp_is_on_the_first_screen(tab):
    assert "The likeliest sender is P2, with apx-1" in said(tab.go("/cell/ABp"), "inferred")
    assert tab.page.locator("#known .sentences p", has_text="apx-1").first.bounding_box()["y"] < 600
    assert "responds to Notch" not in said(tab.go("/cell/ABa"), "inferred")


@pytest.mark.parametrize(
    ("typed", "title"),
    [
        ("ADAL", "ADAL (ABplapaaaapp)"),
        ("F02A9.6", "glp-1"),
        ("WBGene00001609", "glp-1"),
        ("NOTCH1", "NOTCH1"),
        ("wnt", "Wnt"),
    ],
)
def test_any_name_leads_to_its_page(tab, typed, title):
    assert tab.go(f"/search?q={typed}&go=1").text("h1") == title


def test_a_name_of_many_cells_gives_their_list(tab):
    assert tab.go("/search?q=hyp7&go=1").page.locator("#hits li", has_text="hyp7").count() > 20


def test_a_human_gene_finds_its_worm_orthologs(tab):
    hits = tab.go("/search?q=NOTCH1").page.locator("#hits li").all_inner_texts()
    assert {hit.split()[0] for hit in hits if hit.endswith("ortholog of NOTCH1")} >= {"glp-1", "lin-12"}
