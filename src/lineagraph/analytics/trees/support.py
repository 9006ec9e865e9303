"""How sure each branch of a tree is: a bootstrap over blocks of neighboring columns (Felsenstein 1985; Kuensch 1989).

Each replicate gets a whole tree of its own, so that a branch competes with every other way to group the leaves. A test
of a branch against its two nearest alternatives would not: among many unrelated rows, some two are always alike.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from lineagraph.analytics.kernels import Spread
from lineagraph.analytics.trees.bits import pack, shared_by_pairs
from lineagraph.analytics.trees.evaluation import split_keys, splits
from lineagraph.analytics.trees.joining import correlation_distances, neighbor_joining
from lineagraph.analytics.trees.substitution import Model
from lineagraph.analytics.trees.tree import Tree
from lineagraph.model.arrays import Floats, Ints, Mask

REPLICATES = 200
DRAWN = 0.8  # with as many blocks as the matrix has, four unrelated rows reach 0.95 a little over 5% of the time
_FEWEST_BLOCKS, _MOST_BLOCKS = 10, 200
_RUNS_PER_BLOCK, _UNRELATED = 4, 0.1
_LONGEST_RUN, _FEWEST_RUNS = 50, 40
_TASKS = 20
_NO_LENGTH = 1e-9


class Resampler:
    """The distances between a matrix's rows, from blocks of its columns that are drawn at random."""

    def __init__(self, states: Mask, model: Model) -> None:
        blocks = column_blocks(states)
        self._model, self._widths = model, np.array([block.shape[1] for block in blocks])
        padded = (np.pad(block, ((0, 0), (0, self._widths[0] - block.shape[1]))) for block in blocks)
        self._words = np.stack([pack(block) for block in padded], axis=1)

    def draw(self, rng: np.random.Generator) -> tuple[Ints, Floats]:
        """A random order of the rows, since ties go to the first ones, and their distances in that order."""
        drawn = rng.integers(len(self._widths), size=rng.poisson(DRAWN * len(self._widths)))
        if not len(drawn):  # a fixed number of draws would make a lone column certain
            return np.arange(len(self._words)), np.zeros((len(self._words),) * 2)
        order, columns = rng.permutation(len(self._words)), self._widths[drawn].sum()
        shared = shared_by_pairs(self._words[np.ix_(order, drawn)].reshape(len(order), -1))
        model = replace(self._model, unseen=self._model.unseen * columns / self._widths.sum())
        return order, correlation_distances(shared, columns, model)


def bootstrap_support(states: Mask, tree: Tree, model: Model, spread: Spread = map) -> Floats:
    """For each inner branch, the share of the replicates' trees that have it; else NaN."""
    count = partial(_count_found, Resampler(states, model), split_keys(tree.sides))
    found = sum(spread(count, np.array_split(np.arange(REPLICATES), _TASKS)))
    return np.where(tree.inner, found / REPLICATES, np.nan)


def column_blocks(states: Mask) -> list[Mask]:
    """Each is several times as long as the runs of alike columns, such as a peak's windows."""
    columns, run = states.shape[1], _run_length(states)
    if run > max(_LONGEST_RUN, columns / _FEWEST_RUNS):  # sorted, as for a heat map, so the order tells nothing
        states, run = states[:, np.random.default_rng(0).permutation(columns)], 1
    blocks = columns if run == 1 else max(columns // (_RUNS_PER_BLOCK * run), _FEWEST_BLOCKS)
    return np.array_split(states, min(blocks, columns, _MOST_BLOCKS), axis=1)


def _run_length(states: Mask) -> int:
    """How far apart two columns must be before the differences between rows are unrelated."""
    pairs = np.linspace(0, len(states) - 2, min(len(states) - 1, 16)).astype(int)
    differences = states[pairs].astype(np.float32) - states[pairs + 1]
    differences -= differences.mean(axis=1, keepdims=True)
    columns, lag = states.shape[1], 1
    alike = max(_UNRELATED, 3 / np.sqrt(differences.size)) * np.vdot(differences, differences)
    while lag < columns and np.vecdot(differences[:, lag:], differences[:, :-lag]).sum() > alike:
        lag += 1 + lag // 4
    return lag


def _count_found(resampler: Resampler, wanted: list[bytes], seeds: Ints) -> Ints:
    found = np.zeros(len(wanted), dtype=np.int64)
    for seed in seeds:
        order, distances = resampler.draw(np.random.default_rng(seed))
        tree = neighbor_joining(distances, weighted=True)
        held = splits(tree.renumbered(order).sides[tree.lengths > _NO_LENGTH])
        found += [key in held for key in wanted]
    return found
