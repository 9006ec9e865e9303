"""An unrooted tree hung from one point, so that it can be stored, written and drawn."""

from dataclasses import dataclass

import numpy as np

from lineagraph.analytics.trees.tree import Tree
from lineagraph.model.arrays import Mask


@dataclass(frozen=True)
class Branch:
    """The way from the node `parent` down to `child`, along all or half of the tree's branch `edge`."""

    parent: int
    child: int
    edge: int
    length: float
    members: Mask


def hang(tree: Tree, outgroup: Mask | None = None) -> list[Branch]:
    """The branches from the top down, smaller clades first.

    The top is the tree's most central node. With an `outgroup`, it is a new node, halfway along the branch to
    the smallest clade that holds the outgroup.
    """

    def below(node: int, origin: int) -> list[Branch]:
        steps = tree.onward(node, origin)
        return [Branch(node, child, edge, float(tree.lengths[edge]), tree.beyond(edge, child)) for child, edge in steps]

    def rank(branch: Branch) -> tuple[int, int]:
        return int(branch.members.sum()), int(branch.members.argmax())

    if outgroup is None:
        tops = (below(node, -1) for node in range(tree.leaves, len(tree.neighbors)))
        first = min(tops, key=lambda branches: sorted(map(rank, branches), reverse=True))
    else:
        root = len(tree.neighbors)
        halves = [
            Branch(root, node, edge, float(tree.lengths[edge] / 2), tree.beyond(edge, node))
            for edge, ends in enumerate(tree.edges)
            for node in ends
        ]
        stem = min((half for half in halves if np.all(half.members[outgroup])), key=rank)
        first = [half for half in halves if half.edge == stem.edge]
    branches, waiting = [], sorted(first, key=rank, reverse=True)
    while waiting:
        branches.append(branch := waiting.pop())
        origin = sum(tree.edges[branch.edge]) - branch.child
        waiting += sorted(below(branch.child, origin), key=rank, reverse=True)
    return branches
