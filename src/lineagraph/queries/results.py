"""Which stored result a query reads: the one that is named, or else the one called `default`, or else the latest."""

import pandas as pd

from lineagraph.graphdb.results.freshness import checked_runs
from lineagraph.graphdb.results.outputs import PREFERRED_FIRST
from lineagraph.graphdb.results.runs import Run, output_of
from lineagraph.graphdb.store import Store
from lineagraph.model.atlas import ATLAS
from lineagraph.model.errors import UsageError, unknown
from lineagraph.model.jobs.job import DEFAULT_RESULT
from lineagraph.model.wording import log, warnings_apart
from lineagraph.queries.recording import Recorder

_REFRESH = "Run `lineagraph refresh`."
_CHOICE = f"""// Which result of its input counts
MATCH (r:Run {{analysis: $analysis}}) WHERE r.embryo IS NULL AND ($result IS NULL OR r.result = $result)
WITH r ORDER BY {PREFERRED_FIRST} LIMIT 1 RETURN r.result AS result
"""


def find_result(store: Store, analysis: str, result: str | None = None) -> str | None:
    """As `choose_result`, but None if the analysis has not been run and no result is named."""
    # The atlas rests on its own results alone, whatever a lab analyzes beside it.
    wanted = ATLAS if result is None and isinstance(store, Run) and store.result == ATLAS else result
    for chosen in store.read(_CHOICE, {"analysis": analysis, "result": wanted})["result"]:
        output = output_of(analysis, chosen)
        if isinstance(store, Run | Recorder):
            store.inputs.add(output)
        if wanted is None and chosen != DEFAULT_RESULT:
            log.info("Using the %s result %r.", analysis, chosen)
        for run in checked_runs(store, lambda run: run["output"] == output):  # noqa: B023
            if run["stale"]:
                with warnings_apart():  # not kept with a result, which may outlast its input's being stale
                    log.warning("The %s result %r is stale. %s %s", analysis, chosen, run["reason"], _REFRESH)
        return str(chosen)
    if result is None:
        return None
    known = store.aside.ask("run_ids").query("analysis == @analysis and embryo.isna()")["result"]
    raise unknown(f"{analysis} result", result, known) if len(known) else _not_run(analysis)


def choose_result(store: Store, analysis: str, result: str | None = None) -> str:
    """The name of the result to read, with a warning if it is stale. An analysis that asks takes it as an input."""
    if (chosen := find_result(store, analysis, result)) is None:
        raise _not_run(analysis)
    return chosen


def _not_run(analysis: str) -> UsageError:
    return UsageError(f"The graph has no {analysis} yet. Run `lineagraph analyze {analysis}` first.")


def stored_results(store: Store, analysis: str | None = None) -> pd.DataFrame:
    """The rows of the `runs` query, checked. A graph that cannot be written does not hold the verdicts itself."""
    runs = checked_runs(store, lambda run: analysis in (None, run["analysis"]))
    reasons = {(run["analysis"], run["result"]): run["reason"] for run in runs if run["stale"]}
    found = store.ask("runs")
    found = found[(found["analysis"] == analysis) | (analysis is None)].reset_index(drop=True)
    reason = pd.Series([reasons.get(key) for key in zip(found["analysis"], found["result"], strict=True)], dtype=object)
    return found.assign(stale=reason.notna(), reason=reason)
