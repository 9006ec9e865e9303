"""Unrooted trees over numbered leaves."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from lineagraph.model.arrays import Floats, Ints, Mask


@dataclass(frozen=True, eq=False)
class Tree:
    """The nodes 0 to `leaves` - 1 are the leaves. Branch i joins the nodes `edges[i]`, and has `lengths[i]`."""

    leaves: int
    edges: list[tuple[int, int]]
    lengths: Floats

    def with_lengths(self, lengths: Floats) -> Self:
        return replace(self, lengths=lengths)

    @cached_property
    def neighbors(self) -> list[dict[int, int]]:
        """For each node, the branch that leads to each of its neighbors."""
        neighbors: list[dict[int, int]] = [{} for _ in range(len(self.edges) + 1)]
        for edge, (one, other) in enumerate(self.edges):
            neighbors[one][other] = neighbors[other][one] = edge
        return neighbors

    def onward(self, node: int, origin: int) -> list[tuple[int, int]]:
        """The neighbors of `node` other than `origin`, each with its branch."""
        return [(other, edge) for other, edge in self.neighbors[node].items() if other != origin]

    def walk(self, top: int) -> Iterator[tuple[int, int, int]]:
        """Each branch as (parent, child, branch), away from `top`, and before the branches below it."""
        waiting = [(top, *step) for step in self.onward(top, -1)]
        while waiting:
            parent, child, edge = waiting.pop()
            yield parent, child, edge
            waiting += [(child, *step) for step in self.onward(child, parent)]

    @cached_property
    def sides(self) -> Mask:
        """Branches by leaves: true for the leaves on the side of each branch's second node."""
        below = np.eye(len(self.neighbors), self.leaves, dtype=bool)
        sides = np.empty((len(self.edges), self.leaves), dtype=bool)
        for parent, child, edge in reversed(list(self.walk(self.leaves))):
            below[parent] |= below[child]
            sides[edge] = below[child] == (self.edges[edge][1] == child)
        return sides

    def beyond(self, edge: int, node: int) -> Mask:
        """The leaves on the side of a branch on which its end `node` lies."""
        return np.asarray(self.sides[edge] == (self.edges[edge][1] == node))

    @cached_property
    def inner(self) -> Mask:
        """True for the branches that end in no leaf."""
        return np.asarray(np.min(self.edges, axis=1) >= self.leaves)

    def around(self, edge: int) -> list[tuple[int, int]]:
        """The four nodes next to an inner branch, each with its own branch. The first two are sisters."""
        one, other = self.edges[edge]
        return self.onward(one, other) + self.onward(other, one)

    def directions(self) -> list[tuple[int, int]]:
        """Each (node, neighbor), after all those that lead to the node from its other neighbors."""
        downward = [(parent, child) for parent, child, _ in self.walk(self.leaves)]
        return [(child, parent) for parent, child in reversed(downward)] + downward

    def renumbered(self, numbers: Ints) -> Self:
        """The tree in which leaf i has become leaf `numbers[i]`."""
        nodes = [*numbers.tolist(), *range(self.leaves, len(self.edges) + 1)]
        return replace(self, edges=[(nodes[one], nodes[other]) for one, other in self.edges])


def steps_between(sides: Mask) -> Ints:
    """The number of branches between each two leaves, from a tree's branches-by-leaves table."""
    one_way = sides.T.astype(np.float64) @ ~sides
    return np.asarray(one_way + one_way.T, dtype=np.int64)


def least_squares_lengths(tree: Tree, distances: Floats) -> Floats:
    """The branch lengths whose sums along paths come closest to `distances`, cut off at 0."""
    inside = tree.sides.astype(np.float64)
    both = inside @ inside.T
    one = both.diagonal()[:, None] - both
    shared_pairs = both * (tree.leaves - both - one - one.T) + one * one.T
    return np.asarray(np.linalg.solve(shared_pairs, ((inside @ distances) * (1 - inside)).sum(axis=1)).clip(min=0))
