"""The search for the likeliest tree, by subtree pruning and regrafting (SPR).

Each round scores every move within a radius without refitting any length, as RAxML's lazy SPR does, makes
the moves that gain and do not touch each other, and refits. When none gains, the nearest misses are refitted.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from lineagraph.analytics.trees.evaluation import splits
from lineagraph.analytics.trees.fitting import TINY, Fit, Likelihood
from lineagraph.analytics.trees.pruning import Columns, Program, Subtree
from lineagraph.analytics.trees.tree import Tree
from lineagraph.model.arrays import Floats

_RADIUS = 4
# The fewest and most trees refitted in a round. More are tried where many moves lose less than _NEAR.
_TRIES, _NEAR = (8, 32), 20.0
_GAIN = 0.01
_CHUNK, _SCORES = 512, 2**24


@dataclass(frozen=True)
class _Move:
    """The node `joint` and its `subtree` go along `path`, onto the last branch, `offset` from that one's start."""

    subtree: int
    joint: int
    path: tuple[int, ...]
    offset: float


def likeliest_tree(likelihood: Likelihood, fit: Fit) -> Fit:
    """Climb from `fit` until no move gains."""
    while True:
        ranked = _ranked_moves(likelihood, fit)
        near = sum(gain > -_NEAR for gain, _ in ranked)
        for tree in islice(_candidates(fit.tree, ranked), int(np.clip(near, *_TRIES))):
            refitted = likelihood.maximize(tree, fit.model, rival=fit.log_likelihood)
            if refitted.log_likelihood > fit.log_likelihood + _GAIN:
                fit = refitted
                break
        else:
            return fit


def _candidates(tree: Tree, ranked: list[tuple[float, _Move]]) -> Iterator[Tree]:
    """Trees of new shapes: first with all gaining moves, then with each move alone."""
    seen = {splits(tree.sides)}
    for moves in ([move for gain, move in ranked if gain > _GAIN], *([move] for _, move in ranked)):
        candidate = _apply(tree, moves)
        if (shape := splits(candidate.sides)) not in seen:
            seen.add(shape)
            yield candidate


def _ranked_moves(likelihood: Likelihood, fit: Fit) -> list[tuple[float, _Move]]:
    """The moves with their gains in log-likelihood, best first."""
    tree, program = fit.tree, Program(fit.tree, fit.model)
    one, other = tree.edges[0]
    program.read_likelihood(0, program.facing[one, other], (program.facing[other, one], tree.lengths[0]))
    spare = [program.new_slot() for _ in range(_RADIUS + 1)]
    short = float(np.quantile(tree.lengths[tree.inner], 0.25)) + 1e-4
    moves: list[_Move] = []

    def explore(subtree: int, joint: int, pruned: Subtree, path: tuple[int, ...], behind: Subtree) -> None:
        """`behind` is the rest of the tree without `pruned`, as the end of `path` sees it."""
        node = path[-1]
        ahead = tree.onward(node, path[-2])
        for (target, edge), (aside, aside_edge) in zip(ahead, ahead[::-1], strict=True):
            length = tree.lengths[edge]
            near = program.join(behind, (program.facing[aside, node], tree.lengths[aside_edge]), spare[len(path) - 1])
            for offset in sorted({length / 2, min(short, length / 2)}):
                moves.append(_Move(subtree, joint, (*path, target), offset))
                graft = program.join((near, offset), (program.facing[target, node], length - offset), spare[0])
                program.read_likelihood(len(moves), graft, pruned)
            if len(path) <= _RADIUS:
                explore(subtree, joint, pruned, (*path, target), (near, length))

    for joint in range(tree.leaves, len(tree.neighbors)):
        for subtree, stem in tree.neighbors[joint].items():
            pruned, ends = (program.facing[subtree, joint], tree.lengths[stem]), tree.onward(joint, subtree)
            merged = sum(tree.lengths[edge] for _, edge in ends)
            for (toward, _), (away, _) in zip(ends, ends[::-1], strict=True):
                explore(subtree, joint, pruned, (joint, toward), (program.facing[away, joint], merged))

    width = min(_CHUNK, 64 * max(1, _SCORES // (64 * program.rows)))
    # A gain with the unseen columns held at their number is also a gain in the conditioned likelihood.
    chunks = [*likelihood.columns.chunks(width), Columns.all_zero(tree.leaves, fit.model.unseen)]
    scores = np.sum(list(likelihood.spread(partial(_log_likelihoods, program), chunks)), axis=0)
    return sorted(zip(scores[1:] - scores[0], moves, strict=True), key=lambda scored: -scored[0])


def _log_likelihoods(program: Program, columns: Columns) -> Floats:
    output = program.run(columns)
    return np.asarray(np.log(np.maximum(output, TINY, out=output), out=output) @ columns.counts)


def _apply(tree: Tree, moves: list[_Move]) -> Tree:
    """Make each move that touches no node of an earlier one."""
    edges, lengths = list(tree.edges), tree.lengths.copy()
    touched: set[int] = set()
    for move in moves:
        (one, kept), (other, freed) = tree.onward(move.joint, move.subtree)
        if touched.isdisjoint(nodes := {*move.path, one, other, move.subtree}):
            touched |= nodes
            near, far = move.path[-2:]
            target = tree.neighbors[near][far]
            edges[kept], edges[freed], edges[target] = (one, other), (near, move.joint), (move.joint, far)
            lengths[kept] += lengths[freed]
            lengths[freed], lengths[target] = move.offset, lengths[target] - move.offset
    return Tree(tree.leaves, edges, lengths)
