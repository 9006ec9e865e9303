"""Distances between rows, and neighbor joining."""

import numpy as np

from lineagraph.analytics.trees.tree import Tree
from lineagraph.model.arrays import Floats, Mask


def hamming_distances(states: Mask) -> Floats:
    """The share of columns in which each two rows differ."""
    bits = np.packbits(states, axis=1)
    return np.array([np.bitwise_count(bits ^ row).sum(axis=1) / states.shape[1] for row in bits])


def neighbor_joining(distances: Floats) -> Tree:
    """Join, again and again, the pair with the least (n - 2) d(i, j) - sum d(i, .) - sum d(j, .).

    Saitou and Nei (1987). A negative branch length becomes 0.
    """
    leaves = len(distances)
    nodes, remaining = list(range(leaves)), distances.astype(np.float64)
    edges: list[tuple[int, int]] = []
    lengths: list[float] = []
    for new in range(leaves, 2 * leaves - 2):
        totals = remaining.sum(axis=1) / (len(nodes) - 2)
        criterion = remaining - (totals[:, None] + totals)
        np.fill_diagonal(criterion, np.inf)
        i, j = divmod(int(criterion.argmin()), len(nodes))
        edges += [(new, nodes[i]), (new, nodes[j])]
        lengths += [(remaining[i, j] + sign * (totals[i] - totals[j])) / 2 for sign in (1, -1)]
        remaining[i] = remaining[:, i] = (remaining[i] + remaining[j] - remaining[i, j]) / 2
        remaining = np.delete(np.delete(remaining, j, axis=0), j, axis=1)
        nodes[i] = new
        del nodes[j]
    return Tree(leaves, [*edges, (nodes[0], nodes[1])], np.array([*lengths, remaining[0, 1]]).clip(min=0))
