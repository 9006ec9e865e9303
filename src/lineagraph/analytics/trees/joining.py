"""Distances between rows, and neighbor joining."""

import numpy as np

from lineagraph.analytics.kernels import relaxed_kernel
from lineagraph.analytics.trees.bits import pack, shared_by_pairs
from lineagraph.analytics.trees.substitution import Model
from lineagraph.analytics.trees.tree import Tree
from lineagraph.model.arrays import Floats, Ints, Mask

_STEADY_ERRORS, _KNOTS = 8, 1000


def hamming_distances(states: Mask) -> Floats:
    """The share of columns in which each two rows differ."""
    shared = shared_by_pairs(pack(states))
    return np.asarray((shared.diagonal() + shared.diagonal()[:, None] - 2 * shared) / states.shape[1])


def correlation_distances(shared: Floats, columns: int, model: Model) -> Floats:
    """Path lengths, from the 1s that each two rows share among `columns`, to which come the model's unseen ones.

    Two rows with few 1s differ in few columns even if they are unrelated. Their correlation is not misled by that.
    """
    shares = shared.diagonal() / (columns + model.unseen)
    scale = 1 / np.sqrt(np.maximum(shares * (1 - shares), 1e-300))
    correlations = (shared / (columns + model.unseen) - np.outer(shares, shares)) * scale * scale[:, None]
    # Lengths grow without bound as correlations near 0. Where noise would drown them, they go on in a straight line.
    steady = np.linspace(np.clip(_STEADY_ERRORS / np.sqrt(columns), 0.03, 0.9), 1, _KNOTS)
    lengths = model.path_lengths(steady)
    places = (correlations - steady[0]) / (steady[1] - steady[0])
    knots = places.astype(np.intp).clip(0, _KNOTS - 2)
    distances: Floats = lengths[knots] + (places - knots) * np.diff(lengths)[knots]
    np.fill_diagonal(distances, 0)
    return distances


def row_distances(states: Mask, model: Model) -> Floats:
    """`correlation_distances` of a whole matrix."""
    return correlation_distances(shared_by_pairs(pack(states)), states.shape[1], model)


def neighbor_joining(distances: Floats, *, weighted: bool = False) -> Tree:
    """Join, again and again, the pair with the least (n - 2) d(i, j) - sum d(i, .) - sum d(j, .).

    Saitou and Nei (1987). A negative branch length becomes 0. If `weighted`, a new node's distances lean on the
    child whose own are shorter, and so surer (BIONJ; Gascuel 1997).
    """
    leaves = len(distances)
    edges, lengths = np.empty((2 * leaves - 3, 2), dtype=np.int64), np.empty(2 * leaves - 3)
    _join(distances.astype(np.float64), distances.astype(np.float64) if weighted else np.empty((0, 0)), edges, lengths)
    return Tree(leaves, [(one, other) for one, other in edges.tolist()], lengths.clip(min=0))


@relaxed_kernel
def _join(distances: Floats, variances: Floats, edges: Ints, lengths: Floats) -> None:
    """The nodes that are left have the first rows."""
    leaves = len(distances)
    nodes, totals = np.arange(leaves), np.zeros(leaves)
    for i in range(leaves):
        for k in range(leaves):
            totals[i] += distances[i, k]
    for left in range(leaves, 2, -1):
        scale, least, i, j = 1 / (left - 2), np.inf, 0, 1
        for b in range(1, left):
            # Counting is done four at a time, and most rows have nothing better.
            bound, better = least + scale * totals[b], 0
            for a in range(b):
                better += distances[b, a] - scale * totals[a] < bound
            for a in range(b if better else 0):
                criterion = distances[b, a] - scale * (totals[a] + totals[b])
                if criterion < least:
                    least, i, j = criterion, a, b
        new, edge, last = 2 * leaves - left, 2 * (leaves - left), left - 1
        to_i = (distances[i, j] + scale * (totals[i] - totals[j])) / 2
        to_j = distances[i, j] - to_i
        edges[edge, 0], edges[edge, 1], lengths[edge] = new, nodes[i], to_i
        edges[edge + 1, 0], edges[edge + 1, 1], lengths[edge + 1] = new, nodes[j], to_j
        weight = 0.5
        if len(variances) and variances[i, j] > 0:
            for k in range(left):
                weight += scale * (variances[j, k] - variances[i, k]) / (2 * variances[i, j])
            weight = min(max(weight, 0.0), 1.0)
        totals[i] = 0
        for k in range(left):
            if k != i and k != j:
                merged = weight * (distances[i, k] - to_i) + (1 - weight) * (distances[j, k] - to_j)
                totals[k] += merged - distances[i, k] - distances[j, k]
                totals[i] += merged
                distances[i, k] = distances[k, i] = merged
                if len(variances):
                    merged = weight * variances[i, k] + (1 - weight) * (variances[j, k] - weight * variances[i, j])
                    variances[i, k] = variances[k, i] = merged
        nodes[i], nodes[j], totals[j] = new, nodes[last], totals[last]
        for k in range(last):
            distances[j, k] = distances[k, j] = 0.0 if k == j else distances[last, k]
            if len(variances):
                variances[j, k] = variances[k, j] = 0.0 if k == j else variances[last, k]
    edges[-1, 0], edges[-1, 1], lengths[-1] = nodes[0], nodes[1], distances[0, 1]
