"""Which fate each sublineage has taken, by a rule that is calibrated on left-out controls.

A sublineage is `unperturbed` within the controls' range (see `mismatch.judge`). Outside it, it is `transformed`
if another fate fits clearly better than its own on the same cells, in both of its halves, and a mere change of
pace does not explain it as well. Otherwise it is `perturbed`.
"""

from dataclasses import dataclass

import numpy as np

from lineagraph.analytics.timing.alignment import Alignment
from lineagraph.analytics.timing.baseline import Baseline, Norms
from lineagraph.analytics.timing.clocks import ratio
from lineagraph.analytics.timing.mismatch import LEAST_CELLS, chance_spread, fit, judge
from lineagraph.model.arrays import Floats, Indices, Mask
from lineagraph.model.timing import Call

_CLEARLY_BETTER = 0.75
_CLEAR_SDS = 2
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
    # Knock-downs are seldom complete, so a fate is judged by its best fit from halfway there to all the way. But any
    # slowed sublineage is on its way to a much later generation, so such a fate must be reached.
    least_way = np.array([0.5 if abs(len(root) - len(alignment.roots[origin])) <= 1 else 1 for root in alignment.roots])

    shape = len(baseline.logs), len(alignment.roots)
    mismatch, completeness = np.full(shape, np.nan), np.full(shape, np.nan)
    cells, better = np.zeros(shape, dtype=np.intp), np.zeros(shape, dtype=bool)
    for rows, norms in baseline.folds:
        rows = rows[(verdict.abnormal & enough)[rows]]
        if len(rows):
            fates = Norms(alignment.values(norms.typical)[:, used], alignment.values(norms.variance)[:, used])
            for block in np.array_split(rows, len(rows) // _ROWS_A_BLOCK + 1):
                contest = _contest(baseline.logs[np.ix_(block, columns)], fates, origin, halves, least_way)
                mismatch[block], cells[block], completeness[block], better[block] = contest

    best = np.where(better, mismatch, np.inf).min(axis=1, keepdims=True)
    tied = better & (mismatch <= best * np.exp(_CLEAR_SDS * chance_spread(cells)))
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
    logs: Floats, fates: Norms, origin: int, halves: list[tuple[Indices, float]], least_way: Floats
) -> tuple[Floats, Indices, Floats, Mask]:
    """Each sublineage against each fate: mismatch, cells, the share of the way there, and if it beats its own."""
    own_variance = fates.variance[origin]
    # Both sides of a contest are measured with one ruler, so that a noisy fate gains nothing.
    variance = np.where(np.isnan(own_variance), fates.variance, (own_variance + fates.variance) / 2)
    step = fates.typical - fates.typical[origin]
    to_fate = logs[:, None, :] - fates.typical
    to_own = to_fate + step

    whole_way = np.nansum(np.where(np.isnan(to_own), np.nan, step**2 / variance), axis=-1)
    completeness = ratio(np.nansum(to_own * step / variance, axis=-1), whole_way)
    to_part = to_fate + (1 - np.clip(completeness, least_way, 1))[..., None] * np.nan_to_num(step)

    sides = np.where(np.isnan(to_own), np.nan, to_part), to_own
    there, here = (fit(side, variance) for side in sides)
    better = (there.cells >= LEAST_CELLS) & (there.mismatch < _CLEARLY_BETTER * here.mismatch)
    for half, limit in halves:
        there, here = (fit(side[..., half], variance[:, half]) for side in sides)
        # Some halves never have more than one cycle, as in the germ line.
        least = np.minimum(np.count_nonzero(~np.isnan(step[:, half]), axis=1), _CELLS_TO_SHOW_A_HALF)
        better &= (there.cells >= least) & (there.mismatch < limit * here.mismatch)

    # A partial transformation has a free number that a whole one lacks, so it must fit clearly better to count.
    whole, part = fit(to_fate, variance), fit(to_part, variance)
    mismatch = np.fmin(whole.mismatch, part.mismatch * np.exp(_CLEAR_SDS * chance_spread(part.cells)))
    # Its own pattern at another pace is a slowed sublineage, whichever fate has that pace. That reading has a free
    # number too, so a near tie goes to the fate.
    own = fit(logs - fates.typical[origin], own_variance)
    better &= mismatch < (own.pattern * np.exp(chance_spread(own.cells)))[:, None]
    return mismatch, whole.cells, completeness, better
