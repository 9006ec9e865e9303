"""The panels of the pathway barcodes and of the inductions."""

import json

from lineagraph.queries.recording import Recorder
from lineagraph.queries.results import stored_results
from lineagraph.views.panels.packing import records, table
from lineagraph.workflows.report.shared import Data


def barcode_grid(store: Recorder, result: str, subjects: list[str] | None = None) -> Data | None:
    barcodes = store.ask("barcode_grid", result=result, subjects=subjects)
    if barcodes.empty:
        return None
    options = json.loads(stored_results(store.aside, "barcodes").set_index("result")["parameters"][result])
    return {
        "pathways": store.ask("barcode_run", result=result)["positions"].item(),
        "barcodes": records(barcodes),
        "as_published": options.get("as_published", True),  # version 0.1.0 had no other way
    }


def induction_table(store: Recorder, result: str) -> Data:
    """With what each data set could test, since no row need not mean no induction."""
    found = store.ask("inductions", result=result, dataset=None, pathway=None, cell=None)
    return table(found) | {"summary": "\n".join(store.ask("induction_run", result=result)["tested"].item())}
