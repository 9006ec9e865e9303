"""Adding a sample to a finished tree, where it lengthens the tree least (balanced minimum evolution).

Only the matrix that places it need be at its depth, so the other samples' splits stay as they are.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from lineagraph.analytics.trees.joining import row_distances
from lineagraph.analytics.trees.starts import model_of_some
from lineagraph.analytics.trees.support import REPLICATES, Resampler
from lineagraph.analytics.trees.tree import Tree, steps_between
from lineagraph.model.arrays import Floats, Ints, Mask

if TYPE_CHECKING:
    from lineagraph.analytics.trees.inference import Inference

_TRIPLES = 5000
_SHORTEST = 1e-6


def with_placed(inference: "Inference", built: Ints, placed: Ints, states_for: Callable[[int], Mask]) -> "Inference":
    """The tree of the samples `built` with those `placed`, one after another. Its leaves are then all samples.

    `states_for` gives the matrix of all samples that one is to be placed by.
    """
    samples, backbone = built.tolist(), inference.tree
    homes = np.arange(len(backbone.edges))  # for each branch, the first tree's branch that it lies on or hangs from
    on_backbone = insertion_costs(backbone)
    for sample in placed.tolist():
        samples.append(sample)
        states = states_for(sample)[samples]
        states = states.compress(states.any(axis=0), axis=1)
        model = model_of_some(states)
        distances = row_distances(states, model)
        # Samples of one odd depth look alike, so the first tree alone says which of its branches a sample goes to.
        on_tree = insertion_costs(inference.tree)
        near = np.flatnonzero(homes == (home := int(on_backbone(distances).argmin())))
        chances = np.zeros(len(homes))
        for order, drawn in map(Resampler(states, model).draw, map(np.random.default_rng, range(REPLICATES))):
            drawn = drawn[np.ix_(order.argsort(), order.argsort())]
            won = _least(on_backbone(drawn))[homes] / np.bincount(homes)[homes]
            won[near] = won[near].sum() * (_least(on_tree(drawn)[near]) if len(near) > 1 else 1)
            chances += won / REPLICATES
        costs = on_tree(distances)
        best = int(near[costs[near].argmin()])
        inference = _place(inference, distances, best, costs[best], chances)
        homes = np.append(homes, [home, home])
    tree = inference.tree.renumbered(np.array(samples))
    return replace(inference, tree=tree, leaf_satisfied=inference.leaf_satisfied[np.argsort(samples)])


def _least(costs: Floats) -> Floats:
    """One vote, shared among the cheapest branches."""
    winners = np.isclose(costs, costs.min(), rtol=1e-6)
    return np.asarray(winners / winners.sum())


def _place(inference: "Inference", distances: Floats, best: int, twig: float, chances: Floats) -> "Inference":
    """The last row goes on the branch `best`. Each support is multiplied by how surely it lies on its side."""
    tree = inference.tree
    paths = (tree.sides.T * tree.lengths) @ ~tree.sides
    scale = 2 * paths.sum() / max(distances[:-1, :-1].sum(), _SHORTEST)  # from this matrix's units to the tree's
    grown = _grafted(tree, best, max(scale * twig, _SHORTEST))

    # For each branch of the new tree, the old branches on which the leaf would give the same split.
    near = (grown.sides == grown.sides[:, -1:])[:, :-1].astype(np.float32)
    sides = tree.sides.astype(np.float32)
    same_split = ((1 - near) @ sides.T == 0) | ((1 - near) @ (1 - sides).T == 0)
    among_others = np.append(inference.support, [inference.support[best], np.nan])
    if not tree.inner[best] and np.isfinite(inference.support).any():
        among_others[[best, -2]] = 1  # no split of the others is at stake
    support = np.where(grown.inner, (among_others * (same_split @ chances)).round(6), np.nan)
    satisfied = _satisfied(grown, distances) if np.isfinite(inference.satisfied) else np.nan
    shares = np.append(inference.quartet_share, [inference.quartet_share[best], np.nan])
    leaf_satisfied = np.append(inference.leaf_satisfied, satisfied)
    return replace(inference, tree=grown, support=support, quartet_share=shares, leaf_satisfied=leaf_satisfied)


def insertion_costs(tree: Tree) -> Callable[[Floats], Floats]:
    """From distances, the length of the twig that would lead from each branch to the last row x.

    With the branch's two sides A and B, each averaged at every fork, it is (d(x, A) + d(x, B) - d(A, B)) / 2.
    """
    weights, leaves = _balanced_weights(tree), tree.leaves
    second, first = weights * tree.sides, weights * ~tree.sides
    return lambda far: (weights @ far[-1, :leaves] - np.vecdot(first @ far[:leaves, :leaves], second)) / 2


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


def _satisfied(tree: Tree, distances: Floats) -> float:
    """The share of some of the last leaf's quartets that the tree pairs as their distances do."""
    triples = np.sort(np.random.default_rng(0).integers(tree.leaves - 1, size=(_TRIPLES, 3)), axis=1)
    a, b, c = triples[np.diff(triples).all(axis=1)].T
    by_tree, by_data = (
        np.array([far[-1, a] + far[b, c], far[-1, b] + far[a, c], far[-1, c] + far[a, b]]).argmin(axis=0)
        for far in (steps_between(tree.sides), distances)
    )
    return float((by_tree == by_data).mean())
