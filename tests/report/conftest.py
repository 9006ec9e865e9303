import pytest

import lineagraph
from tests.report.lab import fill_lab_graph
from tests.support.browser import ReportPage, chromium
from tests.support.demo import demo  # noqa: F401


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def open_report(browser):
    """Opens a report. The test fails if the page raises an error, opens a dialog or sends a request."""
    opened = []

    def open_report(file):
        opened.append(ReportPage(browser, file))
        return opened[-1]

    yield open_report
    for report in opened:
        report.page.close()
    assert [trouble for report in opened for trouble in report.troubles] == []


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    """The folder with the lab's `graph` and its `report.html`."""
    folder = tmp_path_factory.mktemp("lab")
    with lineagraph.open(folder / "graph") as graph, pytest.MonkeyPatch.context() as patch:
        fill_lab_graph(graph, folder)
        patch.setattr("lineagraph.queries.lineage.table._EMBRYOS_A_QUERY", 7)  # as in a large screen
        graph.report(folder / "report.html")
    return folder
