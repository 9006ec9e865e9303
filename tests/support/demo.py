"""The demo, which is run once for all tests, on the embedded engine, with the command that users type."""

import contextlib
import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support.commands import Cli


@dataclass(frozen=True)
class Demo:
    """`folder` is where the command ran, `found` the rows that it printed, and `messages` its stderr."""

    folder: Path
    found: list
    messages: str
    new_folder: object

    @property
    def report(self):
        return self.folder / "demo-report.html"

    def copy(self):
        """The folder of a new copy of the graph, which a test may change."""
        return shutil.copytree(self.folder / "lineagraph.db", self.new_folder("demo-copy") / "graph")


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """A test module imports this fixture. Each import is a fixture of its own to pytest, so the run is kept on disk."""
    built = tmp_path_factory.getbasetemp() / "demo"
    output = built.with_suffix(".json")
    if not built.exists():
        draft = tmp_path_factory.mktemp("demo-draft")
        with contextlib.chdir(draft):
            result = Cli(draft / "lineagraph.db")("demo", "--format", "json")
        assert result.exit_code == 0, result.stderr
        output.write_text(json.dumps([json.loads(result.stdout), result.stderr]))
        draft.rename(built)
    return Demo(built, *json.loads(output.read_text()), tmp_path_factory.mktemp)
