"""The search for a likelier tree, among all moves nearby or only across doubtful branches."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from lineagraph.analytics.trees.evaluation import split_keys, splits
from lineagraph.analytics.trees.fitting import GAIN, Fit, Likelihood
from lineagraph.analytics.trees.regrafts import Move, ranked_moves, regrafted
from lineagraph.analytics.trees.swaps import swap_branches
from lineagraph.analytics.trees.tree import Tree
from lineagraph.model.arrays import Mask

_RADIUS = 4
# The fewest and most trees refitted in a round. More are tried where many moves lose less than _NEAR.
_TRIES, _NEAR = (8, 32), 20.0
_WEAK_LEAD, _SWAP_ROUNDS, _REGRAFT_ROUNDS = 10.0, 20, 4
_FARTHEST, _MOVES, _SCORES = 8, 60_000, 10**9


def settle_branches(likelihood: Likelihood, fit: Fit, doubtful: Mask) -> Fit:
    """A quick climb that keeps every branch but the `doubtful` ones, and refits the whole tree only at its end.

    Swaps alone get stuck where a subtree is several very short branches from its place, so regrafts cross those.
    """
    tree, kept = fit.tree, splits(fit.tree.sides[~doubtful])
    leads, waiting = np.full(len(tree.edges), np.inf), doubtful
    for rounds_left in range(_REGRAFT_ROUNDS, -1, -1):
        changed = waiting
        for _ in range(_SWAP_ROUNDS):
            if waiting.any():
                tree, swapped, leads[waiting] = swap_branches(likelihood, tree, fit.model, waiting)
                waiting = doubtful & _near(tree, swapped)
                changed = changed | waiting
        weak = doubtful & (leads < _WEAK_LEAD)
        if not rounds_left or not (start := weak & _near(tree, changed)).any():
            break
        radius = _radius_within(min(_MOVES, _SCORES // len(likelihood.columns.counts)), tree, weak, start)
        ranked = ranked_moves(likelihood, tree, fit.model, radius, across=weak, start=start)
        before, tree = tree, regrafted(tree, [move for gain, move in ranked if gain > GAIN and len(move.path) > 3])
        doubtful = tree.inner & [key not in kept for key in split_keys(tree.sides)]
        waiting = doubtful & _near(tree, (tree.sides != before.sides).any(axis=1))
    return likelihood.maximize(tree, fit.model)


def _radius_within(moves: int, tree: Tree, across: Mask, start: Mask) -> int:
    """How far regrafts may go for about so many moves. Where all branches are weak, each step doubles them."""
    steps = [ends[::way] for ends, begins in zip(tree.edges, start, strict=True) if begins for way in (1, -1)]
    for radius in range(_FARTHEST):
        if (moves := moves - 8 * len(steps)) < 0:
            return max(radius, 2)
        steps = [(node, other) for last, node in steps for other, edge in tree.onward(node, last) if across[edge]]
    return _FARTHEST


def _near(tree: Tree, branches: Mask) -> Mask:
    """The branches that are at most two steps from one of these."""
    ends = np.array(tree.edges)
    for _ in range(2):
        branches = np.asarray(np.isin(ends, ends[branches]).any(axis=1))
    return branches


def likeliest_tree(likelihood: Likelihood, fit: Fit) -> Fit:
    """Each round makes the moves that gain, and refits. When none gains, the nearest misses are refitted too."""
    while True:
        ranked = ranked_moves(likelihood, fit.tree, fit.model, _RADIUS)
        near = sum(gain > -_NEAR for gain, _ in ranked)
        for tree in islice(_candidates(fit.tree, ranked), int(np.clip(near, *_TRIES))):
            refitted = likelihood.maximize(tree, fit.model, rival=fit.log_likelihood)
            if refitted.log_likelihood > fit.log_likelihood + GAIN:
                fit = refitted
                break
        else:
            return fit


def _candidates(tree: Tree, ranked: list[tuple[float, Move]]) -> Iterator[Tree]:
    """Trees of new shapes: first with all gaining moves, then with each move alone."""
    seen = {splits(tree.sides)}
    for moves in ([move for gain, move in ranked if gain > GAIN], *([move] for _, move in ranked)):
        candidate = regrafted(tree, moves)
        if (shape := splits(candidate.sides)) not in seen:
            seen.add(shape)
            yield candidate
