"""Adding a sample to a finished tree, where it lengthens the tree least (balanced minimum evolution).

Only the matrix that places it need be at its depth, so the other samples' splits stay as they are.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from lineagraph.analytics.trees.joining import hamming_distances
from lineagraph.analytics.trees.tree import Tree, steps_between
from lineagraph.model.arrays import Floats, Ints, Mask

if TYPE_CHECKING:
    from lineagraph.analytics.trees.inference import Inference

_BLOCKS, _RESAMPLINGS, _TRIPLES = 100, 1000, 5000
_SHORTEST = 1e-6


def with_placed(inference: "Inference", built: Ints, placed: Ints, states_for: Callable[[int], Mask]) -> "Inference":
    """The tree of the samples `built` with those `placed`, one after another. Its leaves are then all samples.

    `states_for` gives the matrix of all samples that one is to be placed by.
    """
    samples, backbone = built.tolist(), inference.tree
    homes = np.arange(len(backbone.edges))  # for each branch, the first tree's branch that it lies on or hangs from
    for sample in placed.tolist():
        samples.append(sample)
        states = states_for(sample)[samples]
        # Samples of one odd depth look alike, so the first tree alone says which of its branches a sample goes to.
        costs = insertion_costs(backbone, states[[*range(len(built)), -1]])
        home, chances = int(costs.sum(axis=1).argmin()), _chances(costs)[homes] / np.bincount(homes)[homes]
        if len(near := np.flatnonzero(homes == home)) > 1:
            costs = insertion_costs(inference.tree, states)
            chances[near] = chances[near].sum() * _chances(costs[near])
        best = int(near[costs[near].sum(axis=1).argmin()])
        inference = _place(inference, states, best, costs[best].sum() / states.shape[1], chances)
        homes = np.append(homes, [home, home])
    tree = inference.tree.renumbered(np.array(samples))
    return replace(inference, tree=tree, leaf_satisfied=inference.leaf_satisfied[np.argsort(samples)])


def _chances(costs: Floats) -> Floats:
    """How often each branch is the cheapest when the blocks of columns are resampled."""
    blocks = costs.shape[1]
    resampled = np.random.default_rng(0).multinomial(blocks, np.full(blocks, 1 / blocks), _RESAMPLINGS) @ costs.T
    winners = np.isclose(resampled, resampled.min(axis=1, keepdims=True), rtol=1e-6)
    return np.asarray((winners / winners.sum(axis=1, keepdims=True)).mean(axis=0))


def _place(inference: "Inference", states: Mask, best: int, twig: float, chances: Floats) -> "Inference":
    """The last row goes on the branch `best`. Each support is multiplied by how surely it lies on its side."""
    tree = inference.tree
    differing, paths = hamming_distances(states), (tree.sides.T * tree.lengths) @ ~tree.sides
    scale = 2 * paths.sum() / max(differing[:-1, :-1].sum(), _SHORTEST)  # from this matrix's units to the tree's
    grown = _grafted(tree, best, max(scale * twig, _SHORTEST))

    # For each branch of the new tree, the old branches on which the leaf would give the same split.
    near = (grown.sides == grown.sides[:, -1:])[:, :-1].astype(np.float32)
    sides = tree.sides.astype(np.float32)
    same_split = ((1 - near) @ sides.T == 0) | ((1 - near) @ (1 - sides).T == 0)
    among_others = np.append(inference.support, [inference.support[best], np.nan])
    if not tree.inner[best] and np.isfinite(inference.support).any():
        among_others[[best, -2]] = 1  # no split of the others is at stake
    support = np.where(grown.inner, among_others * (same_split @ chances).clip(max=1), np.nan)
    satisfied = _satisfied(grown, differing) if np.isfinite(inference.satisfied) else np.nan
    shares = np.append(inference.quartet_share, [inference.quartet_share[best], np.nan])
    leaf_satisfied = np.append(inference.leaf_satisfied, satisfied)
    return replace(inference, tree=grown, support=support, quartet_share=shares, leaf_satisfied=leaf_satisfied)


def insertion_costs(tree: Tree, states: Mask) -> Floats:
    """Branches by blocks of columns: the length of the twig that would lead from a branch to the last row.

    With a and b as the mean states of the branch's two sides, each halved at every fork, it is (x - a)(x - b).
    """
    weights = _balanced_weights(tree)
    second, first = weights * tree.sides, weights * ~tree.sides
    costs = []
    for block in np.array_split(states, min(_BLOCKS, states.shape[1]), axis=1):
        others, new = block[:-1].astype(np.float64), block[-1]
        costs.append(((new - first @ others) * (new - second @ others)).sum(axis=1))
    return np.column_stack(costs)


def _balanced_weights(tree: Tree) -> Floats:
    """Branches by leaves: a half for each fork between the two."""
    steps = np.zeros((len(tree.neighbors), tree.leaves))
    walk = list(tree.walk(tree.leaves))
    steps[tree.leaves] = sum(tree.beyond(edge, child).astype(np.int64) for _, child, edge in walk)
    for parent, child, edge in walk:
        steps[child] = steps[parent] + np.where(tree.beyond(edge, child), -1, 1)
    return np.asarray(0.5 ** steps[np.array(tree.edges)].min(axis=1))


def _grafted(tree: Tree, edge: int, length: float) -> Tree:
    """The new leaf hangs from the middle of `edge`, whose second half and the twig are the last two branches."""
    edges = [(one + (one >= tree.leaves), other + (other >= tree.leaves)) for one, other in tree.edges]
    fork, (one, other) = len(tree.neighbors) + 1, edges[edge]
    edges[edge] = one, fork
    lengths = np.append(tree.lengths, [tree.lengths[edge], length])
    lengths[[edge, -2]] /= 2
    return Tree(tree.leaves + 1, [*edges, (fork, other), (fork, tree.leaves)], lengths)


def _satisfied(tree: Tree, differing: Floats) -> float:
    """The share of some of the last leaf's quartets that the tree pairs as their distances do."""
    triples = np.sort(np.random.default_rng(0).integers(tree.leaves - 1, size=(_TRIPLES, 3)), axis=1)
    a, b, c = triples[np.diff(triples).all(axis=1)].T
    by_tree, by_data = (
        np.array([far[-1, a] + far[b, c], far[-1, b] + far[a, c], far[-1, c] + far[a, b]]).argmin(axis=0)
        for far in (steps_between(tree.sides), differing)
    )
    return float((by_tree == by_data).mean())
