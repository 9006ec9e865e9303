"""One weighted topology for every four leaves, and how they bear on a tree."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from math import comb, prod

import numpy as np
from numpy.typing import NDArray

from lineagraph.analytics.kernels import Spread, relaxed_kernel
from lineagraph.analytics.trees.patterns import PatternCounter, quartets_between
from lineagraph.analytics.trees.quartet_likelihood import quartet_likelihoods
from lineagraph.analytics.trees.substitution import Model
from lineagraph.analytics.trees.tree import Tree
from lineagraph.model.arrays import Bytes, Floats, Ints, Mask

FULL_WEIGHT = 100
_CERTAIN_LEAD = 36.0
_TIE = 1e-7  # log-likelihoods closer than this differ by rounding alone
_BLOCKS, _SMALLEST_BLOCK, _BATCH = 256, 4096, 16384

Totals = NDArray[np.unsignedinteger]
# From the members of some quartets to two rows: their topologies and their weights.
Judge = Callable[[Ints], Bytes]


@dataclass(frozen=True)
class Quartets:
    """In the order of `patterns`. Topologies 0, 1 and 2 are ab|cd, ac|bd and ad|bc; a tie has weight 0."""

    leaves: int
    topologies: Bytes
    weights: Bytes


@dataclass(frozen=True)
class Tally:
    """The quartets whose leaves lie in four different groups, summed by group.

    `together[i, j]` is the weight of those that make groups i and j sisters, and `apart[i, j]` of those that
    hold both and do not. `totals` has the weight on each four groups, in the order of `patterns`.
    """

    together: Ints
    apart: Ints
    totals: Totals


def quartet_blocks(leaves: int) -> list[range]:
    """The quartets' numbers, in blocks that do not depend on who computes them."""
    total = comb(leaves, 4)
    size = max(_SMALLEST_BLOCK, -(-total // _BLOCKS))
    return [range(start, min(start + size, total)) for start in range(0, total, size)]


def likeliest_quartets(states: Mask, model: Model, *, induced: bool, weighted: bool, spread: Spread = map) -> Quartets:
    """Each quartet's likeliest topology under `model`, or if `induced`, under a model fitted to its own rows."""
    blocks = quartet_blocks(len(states))
    judge = likelihood_judge(states, model, induced=induced, weighted=weighted, tabled=True)
    verdicts = np.empty((2, blocks[-1].stop), dtype=np.uint8)
    for verdict, block in zip(spread(partial(_judge_block, judge, len(states)), blocks), blocks, strict=True):
        verdicts[:, block.start : block.stop] = verdict
    return Quartets(len(states), *verdicts)


def likelihood_judge(states: Mask, model: Model, *, induced: bool, weighted: bool, tabled: bool = False) -> Judge:
    counter = PatternCounter(states, model.unseen, tabled=tabled)
    return partial(_likeliest_verdicts, counter, None if induced else model, weighted)


def _likeliest_verdicts(counter: PatternCounter, model: Model | None, weighted: bool, members: Ints) -> Bytes:
    likelihoods = quartet_likelihoods(counter.count(members), model)
    return np.array([likelihoods.argmax(axis=1), _weights(likelihoods, weighted)], dtype=np.uint8)


def _judge_block(judge: Judge, leaves: int, block: range) -> Bytes:
    batches = (quartets_between(start, min(start + _BATCH, block.stop), leaves) for start in block[::_BATCH])
    return np.hstack([judge(members) for members in batches])


def _weights(likelihoods: Floats, weighted: bool) -> Floats:
    """The square root of the winner's lead in log-likelihood grows like a z-score. Its weight does too, up to a cap."""
    _, second, first = np.sort(likelihoods, axis=1).T
    certainty = np.sqrt((first - second) / _CERTAIN_LEAD) if weighted else 0
    return np.where(first - second > _TIE, np.clip(np.round(FULL_WEIGHT * certainty), 1, FULL_WEIGHT), 0)


def four_point_verdicts(distances: Floats | Ints, members: Ints) -> Bytes:
    """ab|cd if d(a, b) + d(c, d) is the least of the three such sums. A tree's path lengths give its own quartets."""
    verdicts = np.empty((2, len(members)), dtype=np.uint8)
    _four_point(np.ascontiguousarray(distances, dtype=np.float64), members, verdicts)
    return verdicts


def closest_quartets(distances: Floats | Ints) -> Quartets:
    """All quartets by the four-point method."""
    judge, leaves = partial(four_point_verdicts, distances.astype(np.float64)), len(distances)
    return Quartets(leaves, *_judge_block(judge, leaves, range(comb(leaves, 4))))


def tally(quartets: Quartets, groups: Iterable[Mask], *, weighted: bool = True) -> Tally:
    """`groups` divide the leaves among them."""
    members = np.array(list(groups))
    together, held = np.zeros((2, len(members), len(members)), dtype=np.int64)
    cap = FULL_WEIGHT if weighted else 1
    # Only a few large groups can overflow 32 bits, and only many small ones make the table large.
    heaviest = cap * prod(sorted(members.sum(axis=1).tolist())[-4:])
    totals: Totals = np.zeros(comb(len(members), 4), dtype=np.uint32 if heaviest < 2**32 else np.uint64)
    leaves, firsts = np.flatnonzero(members) % quartets.leaves, np.append(0, members.sum(axis=1).cumsum())
    _tally(quartets.topologies, quartets.weights, cap, leaves, firsts, together, held, totals)
    return Tally(together + together.T, held + held.T - together - together.T, totals)


def votes(quartets: Quartets, tree: Tree, edge: int, *, weighted: bool) -> Ints:
    """The quartets with a leaf in each of the subtrees A, B | C, D around a branch, that are AB|CD, AC|BD, AD|BC."""
    around = [tree.beyond(branch, node) for node, branch in tree.around(edge)]
    return tally(quartets, around, weighted=weighted).together[0, 1:]


def branch_shares(quartets: Quartets, tree: Tree) -> Floats:
    """For each inner branch, the share of the decided quartets around it that agree with it; else NaN."""
    shares = np.full(len(tree.edges), np.nan)
    for edge in np.flatnonzero(tree.inner).tolist():
        if (cast := votes(quartets, tree, edge, weighted=False)).any():
            shares[edge] = cast[0] / cast.sum()
    return shares


def agreement(quartets: Quartets, other: Quartets) -> tuple[Ints, Ints]:
    """For each leaf: how many of its decided `quartets` are the same in `other`, and how many there are."""
    agreeing, decided = np.zeros((2, quartets.leaves), dtype=np.int64)
    _agreement(quartets.topologies, quartets.weights, other.topologies, other.weights, agreeing, decided)
    return agreeing, decided


@relaxed_kernel
def quartet_number(a: int, b: int, c: int, d: int) -> int:
    """The number of four different leaves, given in any order."""
    a, b, c, d = min(a, b), max(a, b), min(c, d), max(c, d)
    a, b, c, d = min(a, c), max(a, c), min(b, d), max(b, d)
    b, c = min(b, c), max(b, c)
    return a + b * (b - 1) // 2 + c * (c - 1) * (c - 2) // 6 + d * (d - 1) * (d - 2) * (d - 3) // 24


@relaxed_kernel
def _four_point(distances: Floats, members: Ints, verdicts: Bytes) -> None:
    for row in range(len(members)):
        a, b, c, d = members[row, 0], members[row, 1], members[row, 2], members[row, 3]
        ab = distances[b, a] + distances[d, c]
        ac = distances[c, a] + distances[d, b]
        ad = distances[d, a] + distances[c, b]
        least = min(ab, ac, ad)
        near = least * (1 + 1e-12)
        verdicts[0, row] = 0 if ab == least else 1 if ac == least else 2
        verdicts[1, row] = (ab <= near) + (ac <= near) + (ad <= near) == 1


@relaxed_kernel
def _tally(
    topologies: Bytes, weights: Bytes, cap: int, leaves: Ints, firsts: Ints, together: Ints, held: Ints, totals: Totals
) -> None:
    """Group i is `leaves[firsts[i] : firsts[i + 1]]`. Only the quartets that count are visited."""
    place = 0
    for m in range(len(together)):
        for k in range(m):
            for j in range(k):
                shared = 0
                for i in range(j):
                    with_j = with_k = total = 0
                    for z in range(firsts[m], firsts[m + 1]):
                        for y in range(firsts[k], firsts[k + 1]):
                            for x in range(firsts[j], firsts[j + 1]):
                                for w in range(firsts[i], firsts[i + 1]):
                                    a, b, c, d = leaves[w], leaves[x], leaves[y], leaves[z]
                                    number = quartet_number(a, b, c, d)
                                    weight = min(int(np.int64(weights[number])), cap)
                                    # Under topology t, the ranks of two sisters differ by the bits of t + 1.
                                    sister = ((a > b) + (a > c) + (a > d)) ^ (np.int64(topologies[number]) + 1)
                                    with_j += weight * (sister == (b > a) + (b > c) + (b > d))
                                    with_k += weight * (sister == (c > a) + (c > b) + (c > d))
                                    total += weight
                    totals[place] = total
                    place += 1
                    with_m = total - with_j - with_k
                    together[j, i] += with_j
                    together[m, k] += with_j
                    together[k, i] += with_k
                    together[m, j] += with_k
                    together[m, i] += with_m
                    together[k, j] += with_m
                    held[j, i] += total
                    held[k, i] += total
                    held[m, i] += total
                    shared += total
                held[k, j] += shared
                held[m, j] += shared
                held[m, k] += shared


@relaxed_kernel
def _agreement(
    topologies: Bytes, weights: Bytes, others: Bytes, other_weights: Bytes, agreeing: Ints, decided: Ints
) -> None:
    number = 0
    for d in range(len(decided)):
        for c in range(d):
            for b in range(c):
                for a in range(b):
                    if weights[number]:
                        same = other_weights[number] > 0 and others[number] == topologies[number]
                        for leaf in (a, b, c, d):
                            decided[leaf] += 1
                            agreeing[leaf] += same
                    number += 1
