"""Where a fit starts: a first model, and rough branch lengths."""

from dataclasses import replace

import numpy as np

from lineagraph.analytics.kernels import Spread
from lineagraph.analytics.trees.fitting import Fit, Likelihood
from lineagraph.analytics.trees.joining import hamming_distances, neighbor_joining
from lineagraph.analytics.trees.pruning import Columns
from lineagraph.analytics.trees.substitution import MIN_SHARE, Model
from lineagraph.analytics.trees.tree import Tree, least_squares_lengths
from lineagraph.model.arrays import Floats, Mask

_SOME_ROWS = 40


def first_fit(states: Mask, likelihood: Likelihood) -> Fit:
    """The model of the whole matrix, fitted on a neighbor-joining tree."""
    guess = Model(float(np.clip(states.mean(), MIN_SHARE, 1 - MIN_SHARE)), alpha=2.0)
    distances = guess.distances(hamming_distances(states))
    return likelihood.maximize(with_rough_lengths(neighbor_joining(distances), distances), guess)


def model_of_some(states: Mask, spread: Spread = map) -> Model:
    """The model of a matrix without all-zero columns, from a few dozen of its rows: the emptiest to the fullest."""
    ranks = np.linspace(0, len(states) - 1, min(len(states), _SOME_ROWS)).round().astype(int)
    some = states[np.argsort(states.sum(axis=1), kind="stable")[ranks]]
    some = some.compress(some.any(axis=0), axis=1)
    model = first_fit(some, Likelihood(Columns.of(some), True, spread)).model
    return replace(model, unseen=max(0.0, model.unseen + some.shape[1] - states.shape[1]))


def with_rough_lengths(tree: Tree, distances: Floats) -> Tree:
    lengths = least_squares_lengths(tree, distances)
    # A branch of length 0 would make some columns almost impossible, and Newton steps recover slowly from that.
    return tree.with_lengths(np.maximum(lengths, 0.02 * lengths.mean()))
