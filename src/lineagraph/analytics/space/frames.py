"""Which frame of an embryo shows each step of a template."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.optimize import isotonic_regression

from lineagraph.model.arrays import Floats, Indices, Mask
from lineagraph.model.tracks import Tracks

# How far, in the template's steps, a match may lie from where the shared divisions put it.
_SLACK = 3
_TIE_BREAK = 1e-6
_SNAPSHOT_SIMILARITY = 0.8


@dataclass(frozen=True)
class FrameMatch:
    """`steps` holds the embryo's step for each of the template's, which counts only where `reached`.

    `pace` is the embryo's minutes for one of the template's, or NaN if they share too few divisions.
    """

    steps: Indices
    reached: Mask
    pace: float


def match_frames(template: Tracks, embryo: Tracks) -> FrameMatch:
    """The matching that keeps time in order and has the greatest sum of |A & B| / |A | B| over cell names.

    It stays near a clock that is set by the divisions which both embryos show. That clock settles ties between
    frames with the same cells, and tells which stages a partly traced movie reaches.
    """
    similarity = _jaccard(template, embryo)
    here, there = _shared_births(template, embryo)
    if len(np.unique(here)) < 2:
        steps = _best_ordered(similarity)
        return FrameMatch(steps, similarity[np.arange(len(steps)), steps] >= _SNAPSHOT_SIMILARITY, np.nan)
    births = pd.Series(there).groupby(here).agg(["median", "size"])
    knots = births.index.to_numpy()
    clock = isotonic_regression(births["median"].to_numpy(), weights=births["size"].to_numpy(dtype=float)).x
    pace = float(np.polyfit(knots, clock, 1, w=np.sqrt(births["size"]))[0])
    beyond = template.times - template.times.clip(knots[0], knots[-1])
    expected = np.interp(template.times, knots, clock) + pace * beyond

    off = np.abs(embryo.times - expected[:, None])
    slack = max(_SLACK * pace * np.median(np.diff(template.times)), np.median(np.diff(embryo.times)))
    nearest = off.min(axis=1, keepdims=True)
    steps = _best_ordered(np.where(off <= np.maximum(nearest, slack), similarity - _TIE_BREAK * off, -np.inf))
    return FrameMatch(steps, nearest[:, 0] <= slack, pace)


def _jaccard(template: Tracks, embryo: Tracks) -> Floats:
    ours = (template.row_table[:, :-1] >= 0).astype(np.float32)
    theirs = (embryo.row_table[:, embryo.cells_of(template.paths)] >= 0).astype(np.float32)
    shared = (ours @ theirs.T).astype(np.float64)
    return np.asarray(shared / (template.counts[:, None] + embryo.counts - shared))


def _shared_births(template: Tracks, embryo: Tracks) -> tuple[Floats, Floats]:
    ours, theirs = _births(template), _births(embryo)
    shared = [path for path in ours if path in theirs]
    return np.array([ours[path] for path in shared]), np.array([theirs[path] for path in shared])


def _births(tracks: Tracks) -> dict[str, float]:
    """The birth times of the cells whose mothers were there in the frame before."""
    first = (tracks.row_table[:, :-1] >= 0).argmax(axis=0)
    mothers = tracks.cells_of([path[:-1] for path in tracks.paths])
    seen = (first > 0) & (tracks.row_table[first - 1, mothers] >= 0)
    return {tracks.paths[cell]: tracks.times[first[cell]] for cell in np.flatnonzero(seen)}


def _best_ordered(score: Floats) -> Indices:
    """A column for each row, never to the left of the last row's, with the greatest total score."""
    total = score.copy()
    for row in range(1, len(total)):
        total[row] += np.maximum.accumulate(total[row - 1])
    columns = np.empty(len(total), dtype=np.intp)
    last = total.shape[1] - 1
    for row in reversed(range(len(total))):
        last = columns[row] = int(total[row, : last + 1].argmax())
    return columns
