"""Expression as matrices of cells by genes, from loaded tables and from pooled reporters alike."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from lineagraph.graphdb.store import Store
from lineagraph.model.annotation import EXPRESSED_FROM
from lineagraph.model.arrays import Floats, Indices, Mask
from lineagraph.model.errors import UsageError, unknown
from lineagraph.model.names import name_of, path_of
from lineagraph.model.tracks import Reference
from lineagraph.model.wording import log
from lineagraph.queries.genes.levels import pull_table
from lineagraph.queries.kept import kept_until_a_write
from lineagraph.queries.results import find_result
from lineagraph.queries.space.profiles import Atlas, pull_atlas

_FAINTEST_CALL = 1e-3


@dataclass(frozen=True)
class Expression:
    """One data set. `levels` is cells by genes: 0 where a gene is below `threshold`, and NaN where it was not assayed.

    `threshold` is None where the calls of `analyze expression` decide. `genes` has the columns gene (its id) and name.
    `pooled` marks the cells whose levels are those of a pool, and `onset` is the stage from which a gene is on, or 0.
    `denied` has, by a cell's path, the columns whose levels a negative claim withdraws. They are NaN, since a 0 would
    pass for a measurement.
    """

    dataset: str
    unit: str
    threshold: float | None
    cells: list[str]
    genes: pd.DataFrame
    levels: Floats
    pooled: Mask
    onset: Floats
    denied: Mapping[str, list[int]] = field(default_factory=dict)

    @property
    def reporters(self) -> bool:
        return self.threshold is None

    @property
    def paths(self) -> list[str]:
        return [path_of(cell) or "" for cell in self.cells]

    @cached_property
    def logs(self) -> Floats:
        """log2(1 + level / threshold), on which genes are compared."""
        logs = self.levels / (self.threshold or 1)
        logs += 1
        return np.log2(logs, out=logs)

    @cached_property
    def pending(self) -> Mask | None:
        """Where a reporter is dark, though its gene may be on already."""
        from lineagraph.analytics.genes.sisters import not_shining_yet

        return not_shining_yet(self.paths, self.levels) if self.reporters else None

    def columns_of(self, ids: Iterable[str]) -> Indices:
        """Those of the genes with these ids that it has."""
        return np.flatnonzero(self.genes["gene"].isin(set(ids)))

    @property
    def rule(self) -> str:
        """When a gene counts as expressed."""
        if self.reporters:
            return "where its reporter was called"
        return f"from a level of {self.threshold:g} (unit: {self.unit})"


def require_dataset(store: Store, dataset: str | None, reporters: str | None) -> None:
    """Raise a UsageError unless there are EXPRESSES edges of this data set, or of any."""
    _check_dataset(store, dataset, _reporter_datasets(store, reporters))


@kept_until_a_write
def _reporter_datasets(store: Store, result: str | None) -> tuple[str, ...]:
    return tuple(store.ask("reporter_datasets", result=result)["dataset"])


def _check_dataset(store: Store, dataset: str | None, pooled: Iterable[str]) -> None:
    if not (known := [*store.aside.ask("expression_sets", dataset=None)["dataset"], *pooled]):
        raise UsageError("The graph has no expression yet. Run `lineagraph load expression` or `analyze expression`.")
    if dataset is not None and dataset not in known:
        raise unknown("data set of expression", dataset, known)


def pull_expression(
    store: Store,
    dataset: str | None = None,
    min_level: float | None = None,
    genes: Sequence[str] | None = None,
    reporters: str | None = None,
    only: Callable[[str], bool] | None = None,
    as_measured: bool = False,
) -> Iterator[Expression]:
    """Each data set in turn, or the one named, with all its genes or with those of these ids.

    `reporters` names the result of `analyze expression` to use. It is one data set, named after its embryos'.
    `min_level` is in the unit of the loaded tables, so it does not apply there. Of a table, `only` picks the cells.
    With `as_measured`, no claim is heeded.
    """
    tables, ids = store.ask("expression_sets", dataset=dataset), None if genes is None else list(genes)
    pooled = {}
    if (dataset is None or tables.empty) and (reporters := reporters or find_result(store, "expression")):
        name = "+".join(_reporter_datasets(store, reporters)) or "reporters"
        pooled[name if store.ask("expression_sets", dataset=name).empty else f"{name} reporters"] = reporters
    _check_dataset(store, dataset, pooled)
    for name, unit, cells, least_stored in tables.to_numpy():
        threshold = max(min_level or EXPRESSED_FROM, least_stored)
        found = pull_table(store, name, cells := list(filter(only, cells)), threshold, ids)
        table = Expression(name, str(unit), threshold, cells, *found, np.broadcast_to(0.0, found.levels.shape))
        denied = store.ask("denied_levels", dataset=name, min_level=threshold, result=None, genes=ids)
        if ids is None and table.cells and denied.empty and not (table.levels > 0).any():
            log.warning(
                "%s counts as not assayed: no level reaches %g. Give a --min-level in its unit.", name, threshold
            )
            table.levels[:] = np.nan
        yield _with_denied(table, denied, as_measured)
    for name, result in pooled.items():
        denied = store.ask("denied_levels", dataset=None, min_level=0, result=result, genes=ids)
        data = _all_reporters(store, name, result) if ids is None else _pooled_reporters(store, name, result, ids)
        own = replace(data, genes=data.genes.copy(), levels=data.levels.copy(), pooled=data.pooled.copy())
        yield _with_denied(own, denied, as_measured)


def _with_denied(data: Expression, levels: pd.DataFrame, as_measured: bool) -> Expression:
    """`data` was read without these levels, and so has 0 in their place."""
    if levels.empty:
        return data
    rows = pd.Index(data.cells).get_indexer(pd.Index(levels["cell"]))
    columns = pd.Index(data.genes["gene"]).get_indexer(pd.Index(levels["gene"]))
    paths, denied = data.paths, dict[str, list[int]]()
    for row, column, level, is_pooled in zip(rows, columns, levels["level"], levels["pooled"], strict=True):
        if row >= 0 and column >= 0:
            data.pooled[row] |= is_pooled
            data.levels[row, column] = max(level, _FAINTEST_CALL) if as_measured else np.nan
            denied.setdefault(paths[row], []).append(int(column))
    return data if as_measured else replace(data, denied=denied)


@kept_until_a_write
def _all_reporters(store: Store, dataset: str, result: str) -> Expression:
    return _pooled_reporters(store, dataset, result, None)


@kept_until_a_write
def _mid_lives(store: Store, result: str) -> tuple[Reference, dict[str, int]]:
    """The virtual embryo that reporters were pooled on, and its row at the middle of each cell's life."""
    reference = pull_atlas(store, result).reference
    lives = zip(reference.paths, reference.rows_by_cell(), strict=True)
    return reference, {name_of(path): int(rows[len(rows) // 2]) for path, rows in lives if len(rows)}


def _pooled_reporters(store: Store, dataset: str, result: str, ids: list[str] | None) -> Expression:
    """The cells are those of the virtual embryo. One was assayed if it has a call, or a reading at mid-life."""
    reference, middles = _mid_lives(store, result)
    cells, found = list(middles), Atlas(store, result, reference).samples(list(middles.values()), ids)
    genes = found.genes[["gene", "name"]].sort_values("gene")
    levels, onset = np.where(np.isnan(found.z[genes.index].T), np.nan, 0), np.zeros((len(cells), len(genes)))

    calls = store.ask("reporter_calls", result=result, genes=ids)
    unit = next(iter(calls["unit"]), "")
    calls = calls[calls["cell"].isin(cells) & calls["gene"].isin(genes["gene"])]
    called_cells, called_genes = pd.Index(calls["cell"]), pd.Index(calls["gene"])
    at = pd.Index(cells).get_indexer(called_cells), pd.Index(genes["gene"]).get_indexer(called_genes)
    levels[at] = calls["level"].to_numpy(dtype=float).clip(_FAINTEST_CALL)
    minutes = calls["onset"].to_numpy(dtype=float, na_value=np.nan)
    onset[at] = np.nan_to_num(np.floor(np.interp(minutes, reference.times, reference.stages)))
    return Expression(
        dataset, unit, None, cells, genes.reset_index(drop=True), levels, np.zeros(len(cells), bool), onset
    )
