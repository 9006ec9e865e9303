import pytest

from tests.support.browser import chromium
from tests.support.demo import demo  # noqa: F401
from tests.support.exploring import ExplorerPage


@pytest.fixture(scope="module")
def browser():
    with chromium(offline=False, width=1280, height=720) as browser:
        yield browser


@pytest.fixture
def tab(browser, entrance):
    """The first page of the module's explorer. A script's error, a dialog or a foreign request fails the test."""
    tab = ExplorerPage(browser, entrance)
    yield tab
    tab.page.close()
    assert tab.troubles == []
