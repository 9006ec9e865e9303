"""The command line, telling on stdout when it begins a transaction and when one is committed.

Embryos are loaded one by one. With `--in-bulk` first, they go in groups, and every write takes the bulk path.
"""

import sys

from lineagraph.cli import main
from lineagraph.graphdb.backup.refill import Refill
from lineagraph.graphdb.store import Store
from lineagraph.workflows.load import embryos
from tests.support.bulk import always_in_bulk


def announced(write):
    def announcing(*arguments):
        print("begin", flush=True)
        result = write(*arguments)
        print("committed", flush=True)
        return result

    return announcing


if __name__ == "__main__":
    Store.write, Refill._run = announced(Store.write), announced(Refill._run)
    embryos.GROUP_BYTES = 0
    if sys.argv[1] == "--in-bulk":
        del sys.argv[1]
        embryos.GROUP_BYTES = 2**21
        always_in_bulk(setattr)
    main()
