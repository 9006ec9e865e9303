"""Whether results still hold. A run is fresh while its statements give the answers that they gave it.

To ask them all after every write would take long. So each write of ours names what it changed, a write by any other
client counts as a change to anything, and only the statements that read some of that are asked again.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any

import orjson

from lineagraph.graphdb.results.reads import Read, digest
from lineagraph.graphdb.store import Store
from lineagraph.graphdb.transaction import ANYTHING, UNCHECKED, Transaction
from lineagraph.model.errors import LineagraphError, QueryError, QueryTimeout, ReadOnlyError
from lineagraph.model.jobs.catalog import entries

StoredRun = dict[str, Any]

_RUNS = """
MATCH (r:Run) WHERE r.output IS NOT NULL
RETURN r {.id, .analysis, .result, .embryo, .output, .inputs, .parameters, .requested, .method, .stale, .reason,
          .doubts} AS run
ORDER BY r.requested, r.output
"""
UNRECORDED = "It was stored without a record of what it read."
NEW_METHOD = "Its method has changed."
_SECONDS_FOR_OTHER_CLIENTS = 5


def checked_runs(
    store: Store, wanted: Callable[[StoredRun], bool] = lambda _: True, *, only_known_changes: bool = False
) -> list[StoredRun]:
    """The runs that are `wanted`, each with `stale` and `reason` as they are now. `was_stale` is what was stored."""
    store = store.aside
    writes = store.count_writes()
    runs: dict[str, StoredRun] = {run["output"]: run for run in store.read(_RUNS)["run"]}
    answer, verdicts = cache(partial(_answer, store)), dict[str, StoredRun]()

    def verdict(output: str) -> StoredRun:
        if output not in verdicts:
            run = verdicts[output] = dict(runs[output])
            run["was_stale"] = run.get("reason") not in (None, UNCHECKED)
            doubts = [ANYTHING] if writes is None else run.get("doubts") or []
            if (only_known_changes and ANYTHING in doubts) or (doubts and not store.checks_runs):
                return run
            reason = run.get("reason") if run["was_stale"] and doubts and writes is not None else None
            if (job := entries().get(f"analyze_{run['analysis']}")) and job.job.method != run.get("method"):
                reason = NEW_METHOD
            elif run.get("doubts") is None:
                reason = UNRECORDED
            elif doubts and reason in (None, NEW_METHOD):
                reason = _first_change(store, answer, run["id"], doubts)
                run["doubts"] = doubts if reason else []
            for name in () if reason else run.get("inputs") or ():
                if name not in runs:
                    reason = "An input is gone."
                elif (its := verdict(name)).get("reason") == UNCHECKED:
                    reason = reason or UNCHECKED
                elif its.get("stale"):
                    reason = f"Its input, {title_of(its)}, is stale."
            run |= {"stale": reason is not None, "reason": reason}
        return verdicts[output]

    found = [verdict(output) for output, run in runs.items() if wanted(run)]
    if changed := [_verdict_of(run) for key, run in verdicts.items() if _verdict_of(run) != _verdict_of(runs[key])]:
        with suppress(LineagraphError):  # this login may only read
            store.write(partial(_store_verdicts, rows=changed, writes=writes))
    return found


def _verdict_of(run: StoredRun) -> StoredRun:
    return {name: run.get(name) for name in ("id", "stale", "reason", "doubts")}


def _answer(store: Store, cypher: str, parameters: str) -> str | None:
    """The statement comes from the graph, so it gets no more leave than a user's."""
    with suppress(QueryError, ReadOnlyError):
        return digest(store.read_for_user(cypher, orjson.loads(parameters)), cypher)
    return None


def _first_change(store: Store, answer: Callable[[str, str], str | None], run: str, doubts: list[str]) -> str | None:
    try:
        stored = store.read("MATCH (r:Run {id: $id}) RETURN r.reads AS reads", {"id": run})["reads"].item()
        reads = [Read(**read) for read in orjson.loads(stored)]
    except (ValueError, TypeError):
        return UNRECORDED
    for read in reads:
        in_doubt = ANYTHING in (*doubts, *read.names) or not set(doubts).isdisjoint(read.names)
        if in_doubt and any(answer(read.cypher, parameters) != expected for parameters, expected in read.calls):
            return f"This has changed: {read.subject[0].lower()}{read.subject[1:]}."
    return None


def _store_verdicts(tx: Transaction, rows: list[StoredRun], writes: int | None) -> None:
    if writes in (tx.writes, None):  # else they are out of date already
        kept = "n += row" if writes is not None else "n.stale = row.stale, n.reason = row.reason"
        tx.write((), f"UNWIND $rows AS row MATCH (n:Run {{id: row.id}}) SET {kept}", {"rows": rows})


def newly_stale(store: Store) -> list[str]:
    """The results that a job has outdated. After a write of unknown effect, the check waits until they are read.

    But a server's other clients read the verdicts as they are stored, so there it is made at once if that is quick.
    """
    runs = checked_runs(store, only_known_changes=True)
    if store.is_on_server:
        with suppress(QueryTimeout), store.time_limit(_SECONDS_FOR_OTHER_CLIENTS):
            runs += checked_runs(store)
    runs, store.were_stale = [run for run in runs if run["id"] not in store.were_stale], set()
    found = (run for run in runs if run.get("reason") not in (None, UNCHECKED) and not run["was_stale"])
    return list(dict.fromkeys(map(title_of, found)))


def title_of(run: StoredRun) -> str:
    return f"{run['analysis']} {run['result']!r}"
