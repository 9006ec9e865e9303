"""Quartet amalgamation for many leaves: a guide tree is cut into pieces, and each piece is built anew.

A piece is a connected set of inner nodes. Each branch that leaves it is stood for by the nearest leaf beyond, since
quartets of near leaves are the surest (Erdos, Steel, Szekely and Warnow 1999). All quartets of those leaves are judged.
"""

from collections.abc import Callable

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from lineagraph.analytics.kernels import Spread
from lineagraph.analytics.trees.tree import Tree, least_squares_lengths
from lineagraph.model.arrays import Floats, Mask

PIECE_ENDS = 16
_ROUNDS = 2


def rebuild_in_pieces(
    tree: Tree, states: Mask, distances: Floats, build: Callable[[Mask], Tree], spread: Spread = map
) -> Tree:
    """`build` gives the tree of some rows. The branches at which one round cuts lie within the next round's pieces."""
    cut = np.zeros(len(tree.edges), dtype=bool)
    for _ in range(_ROUNDS):
        pieces, nearest = _pieces(tree, first=cut), _nearest_leaves(tree)
        ends = [
            [(node, *step) for node in nodes for step in tree.onward(node, -1) if step[0] not in nodes]
            for nodes in pieces
        ]
        rows = [states[[nearest[beyond, node] for node, beyond, _ in own]] for own in ends]
        edges, cut = [list(edge) for edge in tree.edges], tree.inner.copy()
        for nodes, own, built in zip(pieces, ends, spread(build, rows), strict=True):
            within = sorted({edge for node in nodes for other, edge in tree.onward(node, -1) if other in nodes})
            cut[within] = False
            for low, high in map(sorted, built.edges):
                if low < len(own):
                    node, _, edge = own[low]
                    edges[edge][tree.edges[edge].index(node)] = nodes[high - len(own)]
                else:
                    edges[within.pop()] = [nodes[low - len(own)], nodes[high - len(own)]]
        tree = Tree(tree.leaves, [(one, other) for one, other in edges], tree.lengths)
        tree = tree.with_lengths(least_squares_lengths(tree, distances))
    return tree


def _pieces(tree: Tree, first: Mask) -> list[list[int]]:
    """Nodes are merged across the `first` branches and then the shortest, so that the cuts fall on sure branches."""
    pieces = DisjointSet(range(tree.leaves, len(tree.neighbors)))
    for edge in np.lexsort((tree.lengths, ~first)):
        if tree.inner[edge] and sum(map(pieces.subset_size, tree.edges[edge])) + 2 <= PIECE_ENDS:
            pieces.merge(*tree.edges[edge])
    return [sorted(nodes) for nodes in pieces.subsets() if len(nodes) > 1]


def _nearest_leaves(tree: Tree) -> dict[tuple[int, int], int]:
    """For a node and its neighbor: the leaf on the node's side that is nearest to it."""
    found: dict[tuple[int, int], tuple[float, int]] = {}
    for node, neighbor in tree.directions():
        behind = [(found[other, node], tree.lengths[edge]) for other, edge in tree.onward(node, neighbor)]
        found[node, neighbor] = min(((far + length, leaf) for (far, leaf), length in behind), default=(0.0, node))
    return {direction: leaf for direction, (_, leaf) in found.items()}
