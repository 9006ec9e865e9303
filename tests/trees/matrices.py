"""Simulated matrices with and without a tree, for the tests and for the calibration in benchmarks/."""

import numpy as np

from lineagraph.analytics.simulation.peaks import evolve, grouped_tree
from lineagraph.analytics.trees.substitution import Model
from lineagraph.analytics.trees.tree import Tree

MODEL = Model(0.3, 0.8)


def hard(leaves, columns, rng, inner=0.005, outer=0.12):
    """A tree whose inner branches are short, some next to nothing, and its matrix without all-zero columns."""
    tree = grouped_tree([leaves], rng)
    tree = tree.with_lengths(rng.exponential(np.where(tree.inner, inner, outer)) + 0.01 * ~tree.inner)
    states = evolve(tree, MODEL, 2 * columns, rng)
    return tree, states[:, states.any(axis=0)][:, :columns]


def star(leaves, columns, rng):
    """Its branches differ up to twentyfold, so that the long ones attract each other."""
    lengths = np.exp(rng.uniform(np.log(0.02), np.log(0.4), leaves))
    return evolve(Tree(leaves, [(leaves, leaf) for leaf in range(leaves)], lengths), MODEL, columns, rng)


WITHOUT_A_TREE = {
    "star": star,
    "star, in runs of ten equal columns": lambda n, columns, rng: star(n, columns // 10, rng).repeat(10, axis=1),
    "noise, each column with its own share": lambda n, columns, rng: (
        rng.random((n, columns)) < rng.beta(0.3, 1, columns)
    ),
    "noise, each row with its own share": lambda n, columns, rng: (
        rng.random((n, columns)) < rng.uniform(0.05, 0.6, (n, 1))
    ),
}
