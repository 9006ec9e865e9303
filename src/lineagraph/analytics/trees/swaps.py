"""Subtrees swapped across branches (nearest-neighbor interchanges), where the whole matrix gets likelier.

The four subtrees around a branch can be paired in three ways. Each way gets its own best five lengths, with the rest
of the tree held still, and one pass over the columns serves all branches at once.
"""

from functools import partial

import numpy as np

from lineagraph.analytics.kernels import relaxed_kernel
from lineagraph.analytics.trees.fitting import GAIN, TINY, Likelihood
from lineagraph.analytics.trees.pruning import Columns, Program
from lineagraph.analytics.trees.steps import bounded_step
from lineagraph.analytics.trees.substitution import MAX_LENGTH, MIN_LENGTH, Model
from lineagraph.analytics.trees.tree import Tree
from lineagraph.model.arrays import Floats, Ints, Mask

_PAIRINGS = np.array([[0, 1, 2, 3], [0, 2, 1, 3], [0, 3, 2, 1]])
_PASSES = 6
_CHUNK = 512


def swap_branches(likelihood: Likelihood, tree: Tree, model: Model, branches: Mask) -> tuple[Tree, Mask, Floats]:
    """One round: the new tree, the branches swapped across, and the lead of each given one's best pairing."""
    edges = np.flatnonzero(branches)
    values, lengths = fit_pairings(likelihood, tree, model, edges)
    return *_swap(tree, edges, values, lengths), np.diff(np.sort(values))[:, 1]


def fit_pairings(likelihood: Likelihood, tree: Tree, model: Model, edges: Ints) -> tuple[Floats, Floats]:
    """Branches by pairings: the log-likelihood but for a constant, and the four outer lengths and the inner one.

    The first pairing is the tree's own. A pairing is given up once it cannot be its branch's best.
    """
    total = likelihood.columns.counts.sum()
    around = np.array([tree.around(edge) for edge in edges])[:, _PAIRINGS]
    # The other two pairings start with a short inner branch, as they mostly end with none.
    best = np.dstack([tree.lengths[around[..., 1]], tree.lengths[edges, None] / [1, 8, 8]])
    trial = np.maximum(best, np.array([[MIN_LENGTH], [0.1 / total], [0.1 / total]]))
    values, hopes = np.full(best.shape[:2], -np.inf), np.full(best.shape[:2], np.inf)
    for _ in range(_PASSES):
        rivals = hopes >= values.max(axis=1, keepdims=True)
        open_ = np.argwhere(rivals & (hopes > values + GAIN) & (rivals.sum(axis=1, keepdims=True) > 1))
        if not len(open_):
            break
        program = Program(tree, model)
        spare = [program.new_slot() for _ in range(3)]
        for row, at in enumerate(map(tuple, open_)):
            slots = [program.facing[node, sum(tree.edges[branch]) - node] for node, branch in around[at].tolist()]
            _read_pairing(program, 6 * row, slots, trial[at].tolist(), spare)
        summed = likelihood.summed(partial(_sum_columns, program), model, _CHUNK)
        for at, sums in zip(map(tuple, open_), summed, strict=True):
            if sums[0, 0] > values[at]:
                values[at], best[at] = sums[0, 0], trial[at]
                ceiling = np.minimum(MAX_LENGTH, 3 * best[at] + 0.05)
                step, gain = bounded_step(sums[0, 1:], sums[1:, 1:], MIN_LENGTH - best[at], ceiling - best[at])
                trial[at], hopes[at] = best[at] + step, values[at] + 4 * gain
            else:
                trial[at] = best[at] + (trial[at] - best[at]) / 3
    return values, best


def _read_pairing(program: Program, row: int, slots: list[int], lengths: list[float], spare: list[int]) -> None:
    """Six rows: the likelihood, and its derivatives by the five lengths."""
    subtrees, inner = list(zip(slots, lengths, strict=False)), lengths[4]
    pairs = program.join(subtrees[0], subtrees[1], spare[0]), program.join(subtrees[2], subtrees[3], spare[1])
    program.read_likelihood(row, pairs[0], (pairs[1], inner))
    for place, subtree in enumerate(subtrees):
        rest = program.join(subtrees[place ^ 1], (pairs[1 - place // 2], inner), spare[2])
        program.read_slope(row + 1 + place, rest, subtree)
    program.read_slope(row + 5, pairs[0], (pairs[1], inner))


def _sum_columns(program: Program, columns: Columns) -> Floats:
    """For each pairing, the log-likelihood and its gradient in the first row, and below them the information."""
    scores = program.run(columns).reshape(program.rows // 6, 6, -1)
    sums = np.zeros((len(scores), 6, 6))
    sums[:, 0, 0] = np.log(np.maximum(scores[:, 0], TINY)) @ columns.counts
    _sum_scores(scores, columns.counts, sums)
    return sums


@relaxed_kernel
def _sum_scores(scores: Floats, counts: Floats, sums: Floats) -> None:
    for pairing in range(len(scores)):
        own = scores[pairing]
        for i in range(len(counts)):
            own[0, i] = 1 / max(own[0, i], TINY)
        for a in range(1, 6):
            total = 0.0
            for i in range(len(counts)):
                own[a, i] *= own[0, i]
                total += counts[i] * own[a, i]
            sums[pairing, 0, a] = total
            for b in range(1, a + 1):
                total = 0.0
                for i in range(len(counts)):
                    total += counts[i] * own[a, i] * own[b, i]
                sums[pairing, a, b] = sums[pairing, b, a] = total


def _swap(tree: Tree, edges: Ints, values: Floats, lengths: Floats) -> tuple[Tree, Mask]:
    """Make each swap that gains, the best first, unless it shares a branch with an earlier one."""
    ends, new_lengths = [list(edge) for edge in tree.edges], tree.lengths.copy()
    moved, touched = np.zeros(len(ends), dtype=bool), set[int]()
    gains = values.max(axis=1) - values[:, 0]
    for at in np.argsort(-gains, kind="stable")[: (gains > GAIN).sum()]:
        if touched.isdisjoint(nodes := tree.edges[edges[at]]):
            winner = values[at].argmax()
            around = np.array(tree.around(edges[at]))[_PAIRINGS[winner]]
            touched.update(nodes, around[:, 0].tolist())
            for place, (node, branch) in enumerate(around.tolist()):
                ends[branch][1 - tree.edges[branch].index(node)] = nodes[place // 2]
            new_lengths[[*around[:, 1], edges[at]]], moved[edges[at]] = lengths[at, winner], True
    return Tree(tree.leaves, [(one, other) for one, other in ends], new_lengths), moved
