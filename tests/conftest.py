"""Fixtures for tests on both engines.

LINEAGRAPH_TEST_NEO4J lists a Neo4j for each test process. Each has one database, which these fixtures empty. So a
module uses either the per-test fixtures (`location`, `graph`, `cli`) or the per-module ones, never both.
"""

import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

import lineagraph
from lineagraph.graphdb.engines import class_archive
from tests.support.commands import Cli
from tests.support.graphs import wipe

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

NEO4J_URIS = os.environ.get("LINEAGRAPH_TEST_NEO4J", "").split()
# Areas that share a costly graph run in one process. So do the tests on Neo4j, whose server plans each statement once.
SHARED_GRAPHS = {"genes": "epic", "space": "epic", "report": "demo", "curation": "demo", "manual": "demo"}
LONG_GROUPS = ("neo4j", "demo", "epic")
# `make check` leaves out what needs real data, a server, a browser or processes to kill.
SLOW_FIXTURES = {"data", "neo4j_uri", "browser", "disk", "kill"}

# The test processes, which inherit this, keep the cores busy by themselves.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")


def pytest_sessionstart(session):
    """Before the workers start, so that every Java runtime of the tests gains from it."""
    if not hasattr(session.config, "workerinput"):
        class_archive.provide()


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    return len(NEO4J_URIS) or 2


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    if not os.environ.get("LINEAGRAPH_TEST_THOROUGHLY"):
        items[:] = [item for item in items if not _is_slow_on_neo4j(item)]
    for item in items:
        area = item.path.parent.name
        used = (name for name in ("epic", "demo") if name in item.fixturenames)
        group = next(used, "neo4j" if _is_on_neo4j(item) else SHARED_GRAPHS.get(area, f"{area}-{item.path.stem}"))
        item.add_marker(pytest.mark.xdist_group(group))
        if _is_on_neo4j(item) or not SLOW_FIXTURES.isdisjoint(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_finish(session):
    """The long groups are handed out first, so that the short ones can even out the processes' ends."""
    if hasattr(session.config, "workerinput"):
        rank = {group: place for place, group in enumerate(LONG_GROUPS)}
        session.items.sort(key=lambda item: rank.get(item.get_closest_marker("xdist_group").args[0], len(rank)))


def _is_on_neo4j(item):
    return "neo4j" in item.name.partition("[")[2]


def _is_slow_on_neo4j(item):
    return item.get_closest_marker("slow_on_neo4j") and (_is_on_neo4j(item) or "neo4j_uri" in item.fixturenames)


def pytest_sessionfinish(session):
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped")
    if skipped and os.environ.get("LINEAGRAPH_TEST_NO_SKIPS"):
        print(f"\n{len(skipped)} tests were skipped, and LINEAGRAPH_TEST_NO_SKIPS allows none.")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def data():
    """The folder of real public data."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the real data in ../shared/data, which is not part of the project")
    return folder


@pytest.fixture(scope="session")
def neo4j_uri(worker_id):
    if not NEO4J_URIS:
        pytest.skip("needs a Neo4j: run `make test-neo4j`, or set LINEAGRAPH_TEST_NEO4J to a server it may empty")
    return NEO4J_URIS[0 if worker_id == "master" else int(worker_id.removeprefix("gw"))]


@pytest.fixture(scope="session")
def new_folder(tmp_path_factory):
    """Makes an empty embedded graph, as a copy of one, which is quicker than creating it."""
    template = tmp_path_factory.mktemp("template") / "graph"
    lineagraph.open(template).close()
    # The commands that tests start from here on are too short to gain from Java's optimizing compiler.
    os.environ.setdefault("LINEAGRAPH_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1")
    return lambda: shutil.copytree(template, tmp_path_factory.mktemp("store") / "graph")


@pytest.fixture(scope="module", params=["embedded", "neo4j"])
def engine(request):
    """A module or test that needs one engine only overrides or parametrizes this."""
    return request.param


def _empty_graph(request, engine):
    if engine == "embedded":
        folder = request.getfixturevalue("new_folder")()
        yield folder
        shutil.rmtree(folder)
    else:
        wipe(uri := request.getfixturevalue("neo4j_uri"))
        yield uri


@pytest.fixture
def location(request, engine):
    yield from _empty_graph(request, engine)


@pytest.fixture
def graph(location):
    with lineagraph.open(location) as graph:
        yield graph


@pytest.fixture
def cli(location):
    return Cli(location)


@pytest.fixture(scope="module")
def module_location(request, engine):
    yield from _empty_graph(request, engine)


@pytest.fixture(scope="module")
def module_graph(module_location):
    with lineagraph.open(module_location) as graph:
        yield graph
