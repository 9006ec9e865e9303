"""What each command adds to its job: the parsing of its words, and the import of its module. It prints JSON.

Each is measured in a fork of a process that has imported what all commands need, and that starts no Java.
"""

import contextlib
import io
import json
import multiprocessing
import sys
import time

import lineagraph.graphdb.store  # noqa: F401
from lineagraph.cli import app
from lineagraph.model.jobs.catalog import entries


def added_seconds(name):
    entry, start = entries()[name], time.process_time()
    with contextlib.redirect_stdout(io.StringIO()):
        app([*(entry.command or "query").split(), "--help"], standalone_mode=False)
    entry.job.load()
    return time.process_time() - start


if __name__ == "__main__":
    # Jobs in one file cost the same.
    firsts = {entries()[name].file: name for name in sys.argv[1:]}
    with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
        seconds = dict(zip(firsts, pool.map(added_seconds, firsts.values(), 1), strict=True))
    print(json.dumps({name: seconds[entries()[name].file] for name in sys.argv[1:]}))
