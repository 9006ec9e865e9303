"""`refresh`: each stale result computed again, with the options that it was stored with."""

import inspect
import json

import pandas as pd

from lineagraph.graphdb.results.freshness import StoredRun, checked_runs
from lineagraph.graphdb.results.runs import Run
from lineagraph.graphdb.store import Store
from lineagraph.model.errors import IncompleteLoad, LineagraphError, UsageError
from lineagraph.model.jobs.catalog import analyses_in_order
from lineagraph.model.jobs.job import Job
from lineagraph.model.wording import log
from lineagraph.workflows.jobs import job

REFRESHING = "Refreshing"  # begins the message on each result


@job("refresh", returns="analysis result reason status")
def refresh(store: Store) -> pd.DataFrame:
    """Run each stale result again, with its stored options and its inputs first.

    One whose inputs come out as they were is fresh again without being run. One that cannot be run, as when its
    embryos are gone, stays stale and does not stop the others; it fails at the end (`IncompleteLoad`).
    """
    rows, errors = [], []
    for analysis in analyses_in_order().values():
        tried: set[str] = set()
        while run := _next_stale(store, analysis, tried):
            tried.add(run["result"])
            log.info("\n%s %s %r. %s", REFRESHING, analysis.analysis, run["result"], run["reason"])
            try:
                _repeat(store, analysis, run)
                rows.append((analysis.analysis, run["result"], run["reason"], "refreshed"))
            except UsageError as error:
                rows.append((analysis.analysis, run["result"], run["reason"], "still stale"))
                remedy = f"`lineagraph remove --run {run['id']}` takes it away"
                errors.append(
                    LineagraphError(f"{analysis.analysis} {run['result']!r} stays stale, and {remedy}. {error}")
                )
    table = pd.DataFrame(rows, columns=["analysis", "result", "reason", "status"])
    if errors:
        raise IncompleteLoad(errors, table)
    if table.empty:
        log.info("No result is stale.")
    return table


def _next_stale(store: Store, analysis: Job, tried: set[str]) -> StoredRun | None:
    """Embryos' shares are computed with a whole result, so one is taken up only if none of those has seen to it."""
    runs = checked_runs(store, lambda run: run["analysis"] == analysis.analysis)
    wholes = {run["result"]: run for run in runs if run.get("embryo") is None}
    stale = sorted((run for run in runs if run["stale"]), key=lambda run: run.get("embryo") is not None)
    found = next((run for run in stale if run["result"] not in tried), None)
    return found and wholes.get(found["result"], found) | {"reason": found["reason"]}


def _repeat(store: Store, analysis: Job, stored: StoredRun) -> None:
    try:
        arguments, keywords = analysis.split(json.loads(stored["parameters"]))
        options = analysis.checked(*arguments, **keywords)
    except (TypeError, ValueError):
        raise UsageError("Its stored options are not those of this analysis.") from None
    arguments, keywords = analysis.split(options)
    Run(store, analysis, options, stored).perform(inspect.unwrap(analysis.load()), *arguments, **keywords)
    for run in checked_runs(store, lambda run: run["output"] == stored["output"]):
        if run["stale"]:
            raise UsageError(run["reason"])
