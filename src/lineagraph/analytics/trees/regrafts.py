"""Subtrees pruned and regrafted elsewhere (SPR), each move scored without refitting any length, as by RAxML."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from lineagraph.analytics.trees.fitting import TINY, Likelihood
from lineagraph.analytics.trees.pruning import Columns, Program, Subtree
from lineagraph.analytics.trees.substitution import Model
from lineagraph.analytics.trees.tree import Tree
from lineagraph.model.arrays import Floats, Mask

_CHUNK, _SCORES = 512, 2**24


@dataclass(frozen=True)
class Move:
    """The node `joint` and its `subtree` go along `path`, onto the last branch, `offset` from that one's start."""

    subtree: int
    joint: int
    path: tuple[int, ...]
    offset: float


def ranked_moves(
    likelihood: Likelihood,
    tree: Tree,
    model: Model,
    radius: int,
    *,
    across: Mask | None = None,
    start: Mask | None = None,
) -> list[tuple[float, Move]]:
    """The moves past at most `radius` branches, with their gains in log-likelihood, best first.

    A move passes only the branches `across`, and the first of them is one of `start`.
    """
    program = Program(tree, model)
    across = tree.inner if across is None else across
    start = across if start is None else start
    one, other = tree.edges[0]
    program.read_likelihood(0, program.facing[one, other], (program.facing[other, one], tree.lengths[0]))
    spare = [program.new_slot() for _ in range(radius + 1)]
    short = float(np.quantile(tree.lengths[tree.inner], 0.25)) + 1e-4
    moves: list[Move] = []

    def explore(subtree: int, joint: int, pruned: Subtree, path: tuple[int, ...], behind: Subtree) -> None:
        """`behind` is the rest of the tree without `pruned`, as the end of `path` sees it."""
        node = path[-1]
        ahead = tree.onward(node, path[-2])
        for (target, edge), (aside, aside_edge) in zip(ahead, ahead[::-1], strict=True):
            length = tree.lengths[edge]
            near = program.join(behind, (program.facing[aside, node], tree.lengths[aside_edge]), spare[len(path) - 1])
            for offset in sorted({length / 2, min(short, length / 2)}):
                moves.append(Move(subtree, joint, (*path, target), offset))
                graft = program.join((near, offset), (program.facing[target, node], length - offset), spare[0])
                program.read_likelihood(len(moves), graft, pruned)
            if len(path) <= radius and across[edge]:
                explore(subtree, joint, pruned, (*path, target), (near, length))

    for joint in range(tree.leaves, len(tree.neighbors)):
        for subtree, stem in tree.neighbors[joint].items():
            pruned, ends = (program.facing[subtree, joint], tree.lengths[stem]), tree.onward(joint, subtree)
            merged = sum(tree.lengths[edge] for _, edge in ends)
            for (toward, edge), (away, _) in zip(ends, ends[::-1], strict=True):
                if start[edge]:
                    explore(subtree, joint, pruned, (joint, toward), (program.facing[away, joint], merged))

    width = min(_CHUNK, 64 * max(1, _SCORES // (64 * program.rows)))
    scores = likelihood.summed(partial(_log_likelihoods, program), model, width)
    return sorted(zip(scores[1:] - scores[0], moves, strict=True), key=lambda scored: -scored[0])


def _log_likelihoods(program: Program, columns: Columns) -> Floats:
    output = program.run(columns)
    return np.asarray(np.log(np.maximum(output, TINY, out=output), out=output) @ columns.counts)


def regrafted(tree: Tree, moves: list[Move]) -> Tree:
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
