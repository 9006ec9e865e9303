"""`demo`: the main job on a small simulated screen."""

import logging
import tempfile
from pathlib import Path

import pandas as pd

from lineagraph.graphdb.store import Store
from lineagraph.queries.embryos import nearest_embryos
from lineagraph.workflows.distances import analyze_distances
from lineagraph.workflows.load_embryos import load_embryos
from lineagraph.workflows.simulate import simulate

log = logging.getLogger(__name__)


def demo(store: Store) -> pd.DataFrame:
    """Load a small simulated screen, compute its distances, and return one knock-down's nearest embryos."""
    log.info("All data in this demo are simulated.")
    with tempfile.TemporaryDirectory() as folder:
        sheet = simulate(Path(folder), embryos=24, controls=12, cells=200)
        load_embryos(store, sheet=sheet)
    analyze_distances(store)
    log.info("The embryos nearest to SIM013, in which MS was made to behave as E:")
    return nearest_embryos(store, "SIM013")
