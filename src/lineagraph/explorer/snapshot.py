"""The graph between two writes, which reads everything once, and a panel's way of reading it."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from typing import Any, NoReturn, TypeVar, cast

import pandas as pd

from lineagraph.explorer.memory import Memory
from lineagraph.graphdb.engines.interface import Parameters
from lineagraph.graphdb.results.runs import output_of
from lineagraph.graphdb.store import Store, View
from lineagraph.model.errors import ReadOnlyError, UsageError
from lineagraph.model.jobs.catalog import named_queries
from lineagraph.model.wording import log, messages_diverted
from lineagraph.queries.recording import Recorder
from lineagraph.views.panels.packing import records
from lineagraph.workflows.report.filling import results_in_order

T = TypeVar("T")
Row = dict[str, Any]


class Snapshot(View):
    """It cannot write. `state` tells whether the graph is still as it was."""

    def __init__(self, store: Store, writes: int | None, state: Hashable, checks_runs: bool) -> None:
        super().__init__(store)
        self.checks_runs = checks_runs
        self._writes, self.state, self.memory = writes, state, Memory()

    @property
    def aside(self) -> Store:
        return self

    def read(self, cypher: str, parameters: Parameters | None = None) -> pd.DataFrame:
        return self.memory.keep((cypher, repr(parameters)), partial(self._store.read, cypher, parameters)).copy()

    def read_for_user(self, cypher: str, parameters: Parameters) -> pd.DataFrame:
        return self.memory.keep(
            (cypher, repr(parameters)), partial(self._store.read_for_user, cypher, parameters)
        ).copy()

    def write(self, work: object) -> NoReturn:
        raise ReadOnlyError

    def count_writes(self) -> int | None:
        return self._writes

    @property
    def runs(self) -> pd.DataFrame:
        return self.memory.keep("runs", partial(results_in_order, self))

    def results(self, *analyses: str) -> list[str]:
        """The names of their stored results, the preferred first."""
        runs = self.memory.keep("results", lambda: self.runs[["analysis", "result"]].to_numpy().tolist())
        return list(dict.fromkeys(result for analysis, result in runs if analysis in analyses))


class Reading(Recorder):
    """The statements and the stored results behind one panel."""

    def __init__(self, store: Store, graph: Snapshot) -> None:
        super().__init__(store)
        self.graph = graph

    def once(self, pull: Callable[..., T], *arguments: Any, **keywords: Any) -> T:
        """`pull(self, ...)`, made once for all pages. What it read and said counts for each. Do not change it."""

        def make() -> tuple[T, Any, set[str], list[str]]:
            with messages_diverted() as messages:
                found = pull(own := Reading(self._store, self.graph), *arguments, **keywords)
            return found, own.take(), own.inputs, messages

        found, asked, inputs, messages = self.graph.memory.keep((pull, repr((arguments, keywords))), make)
        self._asked += asked
        self.inputs |= inputs
        for message in messages:
            log.info("%s", message)
        return found

    def kept(self, read: Callable[..., T], /, *arguments: Any, **keywords: Any) -> T:
        """Not for a query on its own connection, which may be cancelled."""
        is_shared = self._store is self.graph
        return self.once(read, *arguments, **keywords) if is_shared else read(self, *arguments, **keywords)

    def table(self, query: str, /, **parameters: Any) -> pd.DataFrame:
        """A named query's answer."""
        return cast(pd.DataFrame, self.once(named_queries()[query].job.load(), **parameters))

    def of_all(self, query: str, /, *analyses: str, **parameters: Any) -> pd.DataFrame:
        """Its answers for every result of `analyses`, since each data set may have its own, in the column `result`.

        Only results with rows count as inputs, if any has some.
        """
        results = self.graph.results(*analyses or [str(named_queries()[query].job.reads)])
        if not results:
            return self.table(query, **parameters)  # which names the missing step
        tables, errors, before, used = [], [], set(self.inputs), set[str]()
        for result in results:
            self.inputs = set()
            try:
                tables.append(self.table(query, result=result, **parameters).assign(result=result))
            except UsageError as error:
                errors.append(error)
            else:
                (before if len(tables[-1]) else used).update(self.inputs)
        found = [table for table in tables if len(table)]
        self.inputs = before if found else before | used
        if not tables:
            raise errors[0]
        return (
            pd.concat([each.astype(object) for each in found], ignore_index=True) if found[1:] else (found or tables)[0]
        )

    def rows(self, query: str, /, *analyses: str, **parameters: Any) -> list[Row]:
        """For a sentence or a mark, which is left out if the graph cannot answer. With `analyses`, it is `of_all`."""
        with suppress(UsageError), messages_diverted():
            return records(self.of_all(query, *analyses, **parameters) if analyses else self.table(query, **parameters))
        return []

    def runs_read(self) -> list[Row]:
        """The stored results that were chosen by name, or read by the id of their run."""
        given = {value for _, values in self._asked for value in values.values() if isinstance(value, str)}
        outputs, runs = self.graph.memory.keep("outputs", partial(_outputs, self.graph))
        used = self.inputs | {outputs[id] for id in given & outputs.keys()}
        return [run for output, run in runs.items() if output in used]


def _outputs(graph: Snapshot) -> tuple[dict[str, str], dict[str, Row]]:
    by_id = {run["id"]: output_of(run["analysis"], run["result"]) for run in records(graph.ask("run_ids"))}
    return by_id, {output_of(run["analysis"], run["result"]): run for run in records(graph.runs)}
