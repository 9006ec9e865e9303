"""How far a tree follows something else that is known of its leaves: their lineage, their tissue or their depth.

Four leaves can be paired in three ways. A measure is the share of some quartets that the tree pairs as that knowledge
does. It is 1 for a tree that follows it and about 1/3 for one that does not, whatever the root and the branch lengths.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from math import comb

import numpy as np
import pandas as pd

from lineagraph.analytics.trees.tree import Tree, steps_between
from lineagraph.model.arrays import Floats, Ints, Mask
from lineagraph.model.limits import LINEAGE_DEPTH

SHUFFLES = 199
_DRAWN, _JUDGED = 100_000, 10_000
_PAIRINGS = np.array([[0, 1, 2, 3], [0, 2, 1, 3], [0, 3, 1, 2]])
_UNEVEN = 1.5


@dataclass(frozen=True)
class Measure:
    """`share` of `cases` agree with the tree. `shuffled` is the mean share once the leaves have swapped names."""

    measure: str
    cases: int
    share: float
    shuffled: float
    p: float


def follows_depth(steps: Ints, depths: Ints) -> float:
    """Of the quartets with two leaves far shallower than the others, the share paired so. NaN if there are none."""
    order = np.argsort(depths, kind="stable")
    quartets = order[np.sort(_quartets(np.arange(len(depths)), np.random.default_rng(0)), axis=1)]
    quartets = quartets[_UNEVEN * depths[quartets[:, 1]] < depths[quartets[:, 2]]]
    return float(_paired(steps, quartets).mean()) if len(quartets) else np.nan


def fair_steps(tree: Tree, states: Mask) -> Ints:
    """The branches between each two leaves, once identical ones have swapped places at random.

    A tree holds those in the order of their names, which for cells is that of the lineage.
    """
    order = _shuffled(
        pd.factorize(np.array([np.packbits(row).tobytes() for row in states], object))[0], np.random.default_rng(1)
    )
    return steps_between(tree.sides)[np.ix_(order, order)]


def follows_lineage(steps: Ints, cells: Sequence[Sequence[str]], tissues: Sequence[str | None]) -> list[Measure]:
    """`steps` counts the branches between leaves. `cells` has each leaf's paths: several for a pool.

    A measure without any case is left out.
    """
    rng = np.random.default_rng(0)
    tissue = pd.factorize(np.array(tissues, dtype=object))[0]
    lineage = _Lineage(cells, rng)
    # In a series of stages, cells of one age are alike, and shuffling across ages would pass that off as descent.
    age = np.array([len(own[0]) for own in cells]) * lineage.has_ancestors
    measure = partial(_measure, steps, rng=rng)

    quartets = _quartets(np.arange(len(cells)), rng)
    by_lineage, by_tissue = lineage.pairing(quartets), _class_pairing(tissue[quartets])
    conflict = (by_lineage >= 0) & (by_tissue >= 0) & (by_lineage != by_tissue)
    within = np.vstack([quartets[:0], *_within(tissue, rng)])
    known = age + (age.max() + 1) * (tissue >= 0)
    found = [
        measure("lineage", _paired, _arranged(quartets, by_lineage), age),
        measure("tissue", _paired, _arranged(quartets, by_tissue), known),
        measure("lineage against tissue", _paired, _arranged(quartets[conflict], by_lineage[conflict]), known),
        measure("tissue against lineage", _paired, _arranged(quartets[conflict], by_tissue[conflict]), known),
        measure(
            "lineage within tissue", _paired, _arranged(within, lineage.pairing(within)), age + (age.max() + 1) * tissue
        ),
        measure("generation", _paired, _arranged(quartets, _class_pairing(age[quartets])), np.zeros_like(age)),
        measure("sisters", _side_by_side, _sisters([] if lineage.has_ancestors else cells), age),
    ]
    return [each for each in found if each is not None]


class _Lineage:
    """Paths as numbers of equal width, so that their first differing bit tells where two cells parted."""

    def __init__(self, cells: Sequence[Sequence[str]], rng: np.random.Generator) -> None:
        paths = [path[:LINEAGE_DEPTH] for own in cells for path in own]
        self.codes = np.array([int(path.ljust(LINEAGE_DEPTH, "0"), 2) for path in paths])
        self.lengths, self.counts, self.rng = np.array(list(map(len, paths))), np.array(list(map(len, cells))), rng
        self.has_ancestors = not {path[:end] for path in paths for end in range(len(path))}.isdisjoint(paths)

    def pairing(self, quartets: Ints) -> Ints:
        """Each quartet's pairing, or -1 if one of its cells descends from another. A pool gives a random cell."""
        cells = (self.counts.cumsum() - self.counts)[quartets] + self.rng.integers(self.counts[quartets])
        one, other = cells[:, _PAIRINGS[:, ::2]], cells[:, _PAIRINGS[:, 1::2]]
        shared = LINEAGE_DEPTH - np.frexp(self.codes[one] ^ self.codes[other])[1]
        descends = (shared >= np.minimum(self.lengths[one], self.lengths[other])).any(axis=(1, 2))
        return np.where(descends, -1, shared.sum(axis=2).argmax(axis=1))


def _class_pairing(classes: Ints) -> Ints:
    """The pairing that keeps two cells of one class apart from two of others, or -1. So is an unknown class."""
    a, b, c, d = np.moveaxis(classes[:, _PAIRINGS], 2, 0)
    fits = ((a == b) | (c == d)) & (a != c) & (a != d) & (b != c) & (b != d)
    return np.where(fits.any(axis=1) & (classes >= 0).all(axis=1), fits.argmax(axis=1), -1)


def _quartets(leaves: Ints, rng: np.random.Generator, most: int = _DRAWN) -> Ints:
    """All of them in random order or, if those are too many, a random sample."""
    if comb(len(leaves), 4) <= most:
        return rng.permutation(np.array(list(combinations(leaves, 4)), dtype=np.int64).reshape(-1, 4))
    drawn = np.sort(rng.choice(leaves, (most, 4)), axis=1)
    return np.asarray(drawn[np.diff(drawn).all(axis=1)])


def _within(tissue: Ints, rng: np.random.Generator) -> Iterator[Ints]:
    """Quartets of one tissue. Each tissue gives in proportion to its cells."""
    for each in range(tissue.max() + 1):
        members = np.flatnonzero(tissue == each)
        yield _quartets(members, rng, _JUDGED * len(members) // int((tissue >= 0).sum()))


def _arranged(quartets: Ints, pairings: Ints) -> Ints:
    """Those that have a pairing, with the first two leaves as one pair."""
    return np.take_along_axis(quartets, _PAIRINGS[pairings], axis=1)[pairings >= 0][:_JUDGED]


def _sisters(cells: Sequence[Sequence[str]]) -> Ints:
    """The pairs of leaves whose cells are each other's sisters."""
    leaf_of = {frozenset(own): leaf for leaf, own in enumerate(cells) if all(own)}
    sisters = ((leaf, frozenset(path[:-1] + "10"[int(path[-1])] for path in own)) for own, leaf in leaf_of.items())
    pairs = [(leaf, leaf_of[other]) for leaf, other in sisters if leaf_of.get(other, -1) > leaf]
    return np.array(pairs, dtype=np.int64).reshape(-1, 2)


def _paired(steps: Ints, quartets: Ints) -> Mask:
    """By the four-point condition. The two other sums are equal where this one is the least."""
    a, b, c, d = quartets.T
    return np.asarray(steps[a, b] + steps[c, d] < steps[a, c] + steps[b, d])


def _side_by_side(steps: Ints, pairs: Ints) -> Mask:
    return np.asarray(steps[pairs[:, 0], pairs[:, 1]] == 2)


def _shuffled(strata: Ints, rng: np.random.Generator) -> Ints:
    return np.lexsort((rng.random(len(strata)), strata))[np.argsort(np.argsort(strata, kind="stable"))]


def _measure(
    steps: Ints, name: str, agrees: Callable[[Ints, Ints], Mask], cases: Ints, strata: Ints, rng: np.random.Generator
) -> Measure | None:
    """Leaves swap names only within their stratum. Quartets overlap, so only shuffling whole leaves gives a true p."""
    if not len(cases):
        return None
    shuffles = (_shuffled(strata, rng) for _ in range(SHUFFLES))
    share = float(agrees(steps, cases).mean())
    chance: Floats = np.array([agrees(steps, renamed[cases]).mean() for renamed in shuffles])
    return Measure(name, len(cases), share, float(chance.mean()), float(1 + (chance >= share).sum()) / (SHUFFLES + 1))
