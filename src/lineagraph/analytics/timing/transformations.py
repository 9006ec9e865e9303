"""Which fate each sublineage has taken, by a rule that is calibrated on left-out controls.

A sublineage is `unperturbed` within the controls' range (see `mismatch.judge`). Outside it, it is
`transformed` if another fate fits clearly better than its own on the same cells, in both of its halves, and better
than its own pattern at any pace. Otherwise it is `perturbed`.
"""

from dataclasses import dataclass

import numpy as np

from lineagraph.analytics.timing.alignment import Alignment
from lineagraph.analytics.timing.baseline import Baseline, Norms
from lineagraph.analytics.timing.clocks import ratio
from lineagraph.analytics.timing.mismatch import LEAST_CELLS, chance_spread, fit, judge
from lineagraph.model.lineages import Floats, Indices, Mask
from lineagraph.model.timing import Call

_CLEARLY_BETTER = 0.75
_CELLS_TO_SHOW_A_HALF = 2
_ROWS_A_BLOCK = 64


@dataclass(frozen=True)
class Calls:
    """One origin in every embryo. The matrices have a column for each root as a destination.

    `ranks` is 1 for the nearest fate, 2 and up for those that timing cannot tell from it, and otherwise 0.
    `measures` and `fate_measures` are the rule's own evidence, by name.
    """

    call: np.ndarray
    ranks: Indices
    measures: dict[str, np.ndarray]
    fate_measures: dict[str, np.ndarray]


def name_calls(enough: Mask, abnormal: Mask, transformed: Mask) -> np.ndarray:
    choices = [Call.TRANSFORMED.value, Call.PERTURBED.value, Call.UNPERTURBED.value]
    return np.select([transformed, abnormal, enough], choices, Call.TOO_FEW_CELLS.value).astype(object)


def rank(costs: Floats, ranked: Mask) -> Indices:
    """1, 2, ... by rising cost among each row's `ranked` columns, and 0 for the others."""
    order = np.argsort(np.where(ranked, costs, np.inf), axis=1, kind="stable")
    return np.where(ranked, np.argsort(order, axis=1) + 1, 0)


def calibrated_calls(baseline: Baseline, alignment: Alignment, origin: int) -> Calls:
    used = np.flatnonzero(alignment.columns[origin] >= 0)
    columns = alignment.columns[origin, used]
    verdict = judge(baseline, columns)
    enough = verdict.fit.cells >= LEAST_CELLS
    halves = []
    for digit, sister in ("01", "10"):
        positions = np.flatnonzero([alignment.positions[at].startswith(digit) for at in used])
        # A change in one half alone belongs to that daughter, if she is judged too.
        must_move = alignment.roots[origin] + sister in alignment.roots
        halves.append((positions, _CLEARLY_BETTER if must_move else 1 / _CLEARLY_BETTER))

    shape = len(baseline.logs), len(alignment.roots)
    mismatch, completeness = np.full(shape, np.nan), np.full(shape, np.nan)
    cells, better = np.zeros(shape, dtype=np.intp), np.zeros(shape, dtype=bool)
    for rows, norms in baseline.folds:
        rows = rows[(verdict.abnormal & enough)[rows]]
        if len(rows):
            fates = Norms(alignment.values(norms.typical)[:, used], alignment.values(norms.variance)[:, used])
            for block in np.array_split(rows, len(rows) // _ROWS_A_BLOCK + 1):
                contest = _contest(baseline.logs[np.ix_(block, columns)], fates, origin, halves)
                mismatch[block], cells[block], completeness[block], better[block] = contest

    best = np.where(better, mismatch, np.inf).min(axis=1, keepdims=True)
    # Its own pattern at another pace is a slowed sublineage, whichever fate has that pace.
    best[best >= verdict.fit.pattern[:, None]] = np.nan
    tied = better & (mismatch <= best * np.exp(2 * chance_spread(cells)))
    return Calls(
        name_calls(enough, verdict.abnormal, np.isfinite(best[:, 0])),
        rank(mismatch, tied),
        {
            "cells": verdict.fit.cells,
            "score": verdict.score,
            "mismatch": verdict.fit.mismatch,
            "pace": np.exp(verdict.fit.pace),
            "topology_conflicts": verdict.conflicts,
        },
        {"mismatch": mismatch, "completeness": completeness, "shared_cells": cells},
    )


def _contest(
    logs: Floats, fates: Norms, origin: int, halves: list[tuple[Indices, float]]
) -> tuple[Floats, Indices, Floats, Mask]:
    """Each sublineage against each fate: mismatch, cells, the share of the way there, and if it beats its own."""
    own_variance = fates.variance[origin]
    # Both sides of a contest are measured with one ruler, so that a noisy fate gains nothing.
    variance = np.where(np.isnan(own_variance), fates.variance, (own_variance + fates.variance) / 2)
    step = fates.typical - fates.typical[origin]
    to_fate = logs[:, None, :] - fates.typical
    to_own = to_fate + step
    shared = np.where(np.isnan(to_own), np.nan, to_fate)

    there, here = fit(shared, variance), fit(to_own, variance)
    better = (there.cells >= LEAST_CELLS) & (there.mismatch < _CLEARLY_BETTER * here.mismatch)
    for half, limit in halves:
        there, here = fit(shared[..., half], variance[:, half]), fit(to_own[..., half], variance[:, half])
        better &= (there.cells >= _CELLS_TO_SHOW_A_HALF) & (there.mismatch < limit * here.mismatch)

    # Knock-downs are seldom complete, so a fate is ranked by its best fit from halfway there to all the way.
    whole_way = np.nansum(np.where(np.isnan(to_own), np.nan, step**2 / variance), axis=-1)
    completeness = ratio(np.nansum(to_own * step / variance, axis=-1), whole_way)
    shortfall = 1 - np.clip(completeness, 0.5, 1)
    whole, partial = fit(to_fate, variance), fit(to_fate + shortfall[..., None] * np.nan_to_num(step), variance)
    return np.fmin(whole.mismatch, partial.mismatch), whole.cells, completeness, better
