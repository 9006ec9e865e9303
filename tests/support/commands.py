"""The command line, run inside the test process or as a process of its own."""

import json
import subprocess
import sys

from click.testing import CliRunner

from lineagraph.cli import app


class Cli:
    """Commands on one graph. An embedded graph must not be open meanwhile."""

    def __init__(self, location):
        self.location = str(location)

    def __call__(self, *arguments, input=None):
        """The result has `exit_code`, `stdout` and `stderr`. A traceback fails the test."""
        words = ["--graph", self.location, *map(str, arguments)]
        return CliRunner().invoke(app, words, input=input, catch_exceptions=False)

    def rows(self, *arguments):
        """The table that a successful command prints."""
        result = self(*arguments, "--format", "json")
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    def error(self, *arguments):
        """What a failing command says."""
        result = self(*arguments)
        assert result.exit_code == 1, result.output
        return result.stderr

    def start(self, *arguments, **options):
        command = [sys.executable, "-m", "lineagraph", "--graph", self.location, *map(str, arguments)]
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)
