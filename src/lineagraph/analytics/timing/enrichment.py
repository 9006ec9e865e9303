"""Whether defects fall in the lineages that express a gene.

Relatives share both their expression and their defects, so cells are no independent draws. Instead, sister sublineages
are swapped at random at every division. That keeps each cell's generation and its relatives, and moves the defects as
whole sublineages.
"""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from lineagraph.analytics.timing.clocks import MAD_TO_SD, ratio
from lineagraph.model.arrays import Floats, Indices, Mask
from lineagraph.model.names import lineage_order

_ROUNDS_A_CHUNK = 1000
_NOISES, _SHARE_OF_THE_PEAK = 5.0, 0.1
_TIES = 1e-9


def shining(signal: Floats) -> Mask:
    """The cells of one embryo that are above its dim half by 5 deviations, and by a tenth of its brightest signals."""
    known = signal[~np.isnan(signal)]
    background, middle, peak = np.quantile(known, [0.25, 0.5, 0.99])
    noise = MAD_TO_SD * np.median(np.abs(known[known <= middle] - background))
    bright: Mask = signal - background > max(_NOISES * noise, _SHARE_OF_THE_PEAK * (peak - background))
    return bright


def defect_enrichment(
    cells: pd.DataFrame, expressing: Mapping[str, bool], rounds: int, rng: np.random.Generator
) -> dict[str, float]:
    """`cells` has a path, and the numbers of embryos in which it was `judged` and has `defects`.

    A cell is in an expressing lineage if it or an ancestor is in `expressing` as true. p is one-sided, and NaN if there
    are no defects, or if all judged cells or none are in such lineages.
    """
    paths = {path[:end] for path in (*cells["path"], *expressing) for end in range(len(path) + 1)}
    tree = pd.Index(sorted(paths, key=lineage_order))
    inherited: dict[str, bool] = {}
    for path in tree:
        inherited[path] = expressing.get(path, False) or inherited.get(path[:-1], False)
    inside, at = np.array(list(inherited.values())), tree.get_indexer(pd.Index(cells["path"]))
    judged, defects = (cells[name].to_numpy(dtype=float) for name in ("judged", "defects"))

    def excess(marks: Floats) -> Floats:
        """Defects in the marked cells beyond their share, in standard deviations."""
        share = judged @ marks / judged.sum()
        return ratio(defects @ marks - share * defects.sum(), np.sqrt(defects.sum() * share * (1 - share)))

    own, p, marks = inside[at], np.nan, inside.astype(float)
    if not np.isnan(observed := excess(marks[at])):
        shuffled = np.concatenate([excess(marks.take(places)) for places in swapped_sisters(tree, at, rounds, rng)])
        p = (1 + np.count_nonzero(shuffled >= observed - _TIES)) / (1 + rounds)
    rate, other_rate = (float(ratio(defects[side].sum(), judged[side].sum())) for side in (own, ~own))
    counts = {"cells": own.sum(), "defects": int(defects[own].sum()), "rate": rate}
    others = {"other_cells": (~own).sum(), "other_defects": int(defects[~own].sum()), "other_rate": other_rate}
    return counts | others | {"fold": rate / other_rate if other_rate else np.nan, "p": p}


def swapped_sisters(tree: pd.Index, cells: Indices, rounds: int, rng: np.random.Generator) -> Iterator[Indices]:
    """These cells by some rounds at a time: where each lands.

    `tree` is in lineage order, and one that lands below it stays at its end.
    """
    size, lines = len(tree), {path[:end] for path in tree[cells] for end in range(len(path) + 1)}
    followed = np.flatnonzero(tree.isin(lines))
    paths = tree[followed]
    mothers, turns = paths.get_indexer(paths.str[:-1]), paths.str.endswith("1")
    generations = np.split(np.arange(len(paths)), np.flatnonzero(np.diff(paths.str.len())) + 1)
    # A place from `size` on is that of a cell below the tree. Each place has the next for either turn.
    daughters = np.array([tree.get_indexer(tree + digit) for digit in "01"]).T
    ends = np.arange(size, 2 * size).repeat(2).reshape(size, 2)
    following = np.concatenate([np.where(daughters >= 0, daughters, ends), ends]).ravel()
    wanted, landing = np.searchsorted(followed, cells), np.tile(np.arange(size), 2)
    for first in range(0, rounds, _ROUNDS_A_CHUNK):
        count = min(_ROUNDS_A_CHUNK, rounds - first)
        swaps = np.frombuffer(rng.bytes(size * count), np.uint8).reshape(size, count)[followed] >= 128
        places = np.zeros((len(paths), count), dtype=np.intp)
        for own in generations[1:]:
            places[own] = following.take(2 * places[mothers[own]] + (swaps[mothers[own]] ^ turns[own, None]))
        yield landing.take(places[wanted])
