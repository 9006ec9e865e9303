"""The panels of what conditions do to positions, angles, contacts and reporters."""

import pandas as pd

from lineagraph.queries.recording import Recorder
from lineagraph.views.panels.packing import table
from lineagraph.workflows.report.shared import Data, changed_cells, surest_first, tally

_ALL = {"dataset": None, "condition": None}


def geometry_defects(store: Recorder, result: str) -> Data:
    return _verdicts(store, "reference", result, changed_cells(store, "reference", result))


def contact_defects(store: Recorder, result: str) -> Data:
    return _verdicts(store, "contacts", result, store.ask("contact_defects", result=result, **_ALL))


def reporter_changes(store: Recorder, result: str) -> Data:
    return _verdicts(store, "reporters", result, store.ask("reporter_changes", result=result, reporter=None, **_ALL))


def _verdicts(store: Recorder, analysis: str, result: str, changes: pd.DataFrame) -> Data:
    """Each condition's verdict, which tells no change from too few embryos, and below them the changes."""
    verdicts = store.ask("change_verdicts", results=[f"{analysis}/{result}"], measure=None, **_ALL)
    below = table(surest_first(changes)) if len(changes) else None
    summary = tally(verdicts["verdict"]) or "No condition was compared with controls."
    return table(verdicts) | {"summary": summary, "changes": below}
