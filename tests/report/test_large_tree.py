import lineagraph
from lineagraph.views.trees.layout import lay_out
from tests.support.trees import made_up_branches


def test_a_large_tree_scrolls_to_what_is_sought_and_shows_what_is_not_firm(
    new_folder, tmp_path, monkeypatch, open_report
):
    branches = made_up_branches(1000, caterpillar=True)
    branches.loc[branches["sample"] == "s5", "length"] = 90
    branches.loc[branches["clade"] == "C1", "support"] = 0.9499
    # The stored tree only gives the panel a result, since a thousand samples would take long to load.
    monkeypatch.setattr("lineagraph.workflows.report.trees.lay_out", lambda _: lay_out(branches))
    (tmp_path / "m.fa").write_text(">a\n1100\n>b\n1101\n>c\n0011\n>d\n0010\n")
    with lineagraph.open(new_folder()) as graph:
        graph.load_matrix(tmp_path / "m.fa")
        graph.analyze_tree(method="nj")
        report = open_report(graph.report(tmp_path / "tree.html"))
    panel = report.page.locator("#cell-types")
    assert panel.bounding_box()["height"] < 1200 and "confidence" in report.text("#cell-types .status")
    assert panel.locator(".support").first.text_content() == "94"
    assert panel.locator(".support.weak").count() == (branches["support"] < 0.95).sum()
    assert panel.locator(".cut").text_content() == "// 90 //"

    def shows(name):
        report.wait_for_paint()
        frame, text = panel.locator(".tall").bounding_box(), panel.get_by_text(name, exact=True).bounding_box()
        return frame["y"] < text["y"] < frame["y"] + frame["height"]

    assert not shows("s800")
    assert report.search("s800") == {"cell-types": 1} and shows("s800")
    panel.locator(".overview").click()
    assert shows("s500") and not shows("s800")
