"""The panel of the virtual embryo."""

from lineagraph.queries.recording import Recorder
from lineagraph.queries.space.reference import pull_reference
from lineagraph.views.panels.packing import records
from lineagraph.workflows.report.shared import Data, cell_colorings


def virtual_embryo(store: Recorder, result: str) -> Data:
    nuclei = nuclei_by_step(store, result)
    store.once(cell_colorings)
    return nuclei


def nuclei_by_step(store: Recorder, result: str) -> Data:
    """A row is one cell at one step, and `bounds` holds the first row of each step."""
    reference = pull_reference(store, result)
    (summary,) = records(store.ask("reference", result=result)[["embryos", "body_axes"]])
    return summary | {
        "template": reference.embryo,
        "paths": reference.paths,
        "times": reference.times,
        "bounds": reference.bounds,
        "cell": reference.cell,
        "xyz": reference.xyz.round(2).ravel(),
        "spread": reference.spread.round(2),
    }
