"""A lab's report, read in Chromium as a curator would."""

import itertools

import pytest
from playwright.sync_api import expect

from tests.report.lab import CONTROL, CORRECTED, EMBRYOS, EXCLUDED
from tests.report.pages import panel_data, sections

BAND, FOUNDER_ABA = "#fff8db", "#0072b2"


@pytest.fixture
def report(open_report, lab):
    report = open_report(lab / "report.html")
    report.resize(1280)
    return report


def test_corrections_name_their_cells_and_warnings_stand_by_their_result(report):
    page = report.page
    notes = [row[1:4] for row in report.rows("#notes")]
    assert notes == [
        ["exclusion", CORRECTED, "MS and its descendants"],
        ["exclusion", EXCLUDED, "the whole embryo"],
        ["swap", CORRECTED, "ABal and ABar"],
    ]
    page.select_option("#lineage select.embryo", CORRECTED)
    remarks = "A curator has excluded MS, with descendants. A curator has swapped ABal and ABar. Not drawn"
    expect(page.locator("#lineage .summary")).to_contain_text(remarks)
    assert "excluded" not in report.text("#lineage .controls strong")
    assert report.search("MS")["lineage"] == len(EMBRYOS) - 1
    assert f"does not show MS. It is in 11 others, such as {CONTROL}" in report.text("#lineage .status")

    for panel in ("verdicts", "cell-defects", "defects"):
        warnings = page.locator(f"#{panel} .view:visible .warnings").inner_text()
        assert "an arrest looks like the end of the tracing" in warnings
        assert "autumn has no controls" in warnings
    page.select_option("#verdicts select.result", index=1)
    view = page.locator("#verdicts .view:visible")
    expect(view.locator("td:text-is('undecided')").first).to_be_visible()
    assert "has only 2 controls" in view.locator(".warnings").inner_text()
    assert "autumn has no controls" not in view.locator(".warnings").inner_text()


def test_after_back_each_menu_names_what_is_drawn(report):
    page = report.page
    page.select_option("#clusters select.result", "linkage=single (stale)")
    page.select_option("#lineage select.coloring", "Cycle length")
    page.goto("about:blank")
    page.go_back()
    page.wait_for_selector("body.ready")
    named = page.input_value("#clusters select.result").removesuffix(" (stale)")
    assert f"result {named} " in page.locator("#clusters .view:visible .run").inner_text()
    by_length = report.text("#lineage .legend b") == "Cycle (minutes)"
    assert (page.input_value("#lineage select.coloring") == "Cycle length") == by_length


def test_search_knows_other_results_descriptions_pathways_and_ids(report):
    page, menu = report.page, "#cell-types select.result"
    first = page.input_value(menu)
    assert "exclude=blood" in first
    assert report.search("blood-2") == {"cell-types": 1}
    assert report.text("#search p").endswith("Another result is shown for it in: Cell-type tree.")
    assert "exclude" not in page.input_value(menu)
    assert page.locator("#cell-types .hit:visible").text_content().startswith("blood-2")

    assert report.search("twice, of muscle 3") == {"cell-types": 1}
    assert page.locator("#cell-types .hit:visible").text_content().startswith("muscle-3")
    assert page.input_value(menu) == first

    by_name = report.search("fate-1")
    assert (by_name["clusters"], by_name["embryos"], by_name["verdicts"]) == (4, 4, 1)
    for text in ("gene0001", "Cell fate choice", "SET1"):
        assert report.search(text) == by_name, text
    for text, what in (("GENE0002", "gene idle-9"), ("idling", "pathway Idling")):
        assert report.search(text) == {}
        assert report.text("#search p") == f"The {what} is in the graph, but no panel shows it."
    assert report.search("whole embryo") == {"notes": 1}
    assert report.search("autumn")["embryos"] == 2


def test_trees_show_each_support_and_keep_the_groups_colors(report, lab):
    page, view, colors = report.page, report.page.locator("#cell-types .view:visible"), []
    for place, tree in enumerate(panel_data(sections(lab / "report.html")["cell-types"])):
        page.select_option("#cell-types select.result", index=place)
        view.get_by_label("Branch lengths to scale").check()
        supports = [node["support"] for node in tree["nodes"][1:] if node["clade"]]
        written = list(map(int, view.locator(".support").all_text_contents()))
        assert written == pytest.approx([100 * each for each in supports], abs=1)
        boxes = view.locator("svg > text").evaluate_all("texts => texts.map(text => text.getBoundingClientRect())")
        frame = view.locator("svg").bounding_box()
        assert max(box["right"] for box in boxes) <= frame["x"] + frame["width"]
        for a, b in itertools.combinations(boxes, 2):
            across = min(a["right"], b["right"]) - max(a["left"], b["left"])
            assert across <= 0 or min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]) < 2
        assert "sorted twice, of stem 1" in view.locator("svg").text_content()
        entries = "all => all.map(entry => [entry.textContent, entry.firstChild.style.background])"
        colors.append(dict(view.locator(".legend > span").evaluate_all(entries)))
    assert colors[0] == {group: color for group, color in colors[1].items() if group != "blood"}
    assert len(set(colors[1].values())) == 5


def test_names_and_tables_are_whole_at_any_width(report):
    page, whole = report.page, report.rows("#embryos")[0]
    page.evaluate("""() => {
        const { fillText } = CanvasRenderingContext2D.prototype;
        window.written = new Map();
        CanvasRenderingContext2D.prototype.fillText = function (text, x, y, room = Infinity) {
            const right = this.getTransform().transformPoint({ x: Math.min(this.measureText(text).width, room) }).x;
            written.set(text, right <= this.canvas.width);
            fillText.apply(this, arguments);
        };
    }""")
    for width in (1279, 900, 600):
        report.resize(width)
        fits = dict(page.evaluate("[...written]"))
        assert all(fits[embryo] for embryo in EMBRYOS if embryo != EXCLUDED)
        cut = "all => all.filter(each => each.scrollWidth > each.clientWidth).map(each => each.closest('section').id)"
        assert set(page.locator(".scroll:visible").evaluate_all(cut)) <= (
            {"transformations"} if width < 1000 else set()
        )
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert sorted(report.rows("#embryos")[0]) == sorted(whole)
    assert page.locator("#embryos tbody .folded").count() == 10


def test_columns_are_filtered_one_by_one(report):
    def kept(**typed):
        for column, text in typed.items():
            report.page.fill(f"#embryos [aria-label='Filter by {column}']", text)
        return [row[0] for row in report.rows("#embryos")]

    assert kept(dataset="AUT") == sorted([CORRECTED, EXCLUDED])
    assert kept(excluded="yes") == [EXCLUDED]
    assert len(kept(dataset="", excluded="", embryo="_L1")) == 4
    assert kept(embryo=f"={CONTROL}") == [CONTROL]
    assert kept(duration="> 1e4") == []
    assert report.text("#embryos .pager .end span") == "No rows"
    assert kept(duration=">= 10") == [CONTROL]


def test_a_click_shows_its_branch_whatever_was_marked_or_colored(report):
    page = report.page
    report.search("ABp")
    page.select_option("#lineage select.coloring", "Founder")
    page.click(f"#embryos button:text-is('{CONTROL}')")
    expect(page.locator("#lineage .legend b")).to_contain_text("Cycle against the controls")
    assert "highlighted" not in report.text("#lineage .status")
    assert report.pixels("lineage", BAND) == report.pixels("lineage", FOUNDER_ABA) == 0

    report.search("ABp")
    page.locator(f"#defects circle[data-embryo='{EMBRYOS[6]}']").first.dispatch_event("click")
    expect(page.locator("#lineage .status")).to_contain_text("MS is highlighted")


def test_headings_and_tiles_work_from_the_keyboard(report):
    page, keys = report.page, report.page.keyboard
    page.focus("#embryos th button >> nth=0")
    keys.press("Enter")
    keys.press("Space")
    assert report.rows("#embryos")[0][0] == EMBRYOS[-1]

    page.focus("#transformations th button >> nth=-1")
    keys.press("Tab")
    assert report.text("#tooltip div") == "ABa in fate-1 RNAi"
    for _ in range(page.locator("#transformations th.tile").all_text_contents().index("MS")):
        keys.press("ArrowRight")
    assert report.text("#tooltip div") == "MS in fate-1 RNAi"
    keys.press("Enter")
    expect(page.locator("#lineage .status")).to_contain_text("MS is highlighted")
    expect(page.locator("#lineage select.embryo")).to_be_focused()
