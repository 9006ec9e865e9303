"""Quartet Fiduccia-Mattheyses amalgamation (QFM; Reaz, Bayzid and Rahman 2014).

The taxa are split in two so as to maximize the weight of satisfied minus violated quartets, and each side is
solved again with a dummy taxon in place of the other. A dummy is held as the set of leaves that it stands for,
so no quartet is ever copied.

With sides s = +1 or -1, let T and A be the sums of s_i s_j over the pairs that a quartet puts together and
apart, and P the product of its four sides. It is satisfied by (1 + T - A + P) / 8, and its share of the score
is (3 T - A - P - 1) / 8. So a taxon's gain is a row of a matrix, plus a running total of P.
"""

from collections.abc import Iterator

import numpy as np

from lineagraph.analytics.kernels import relaxed_kernel
from lineagraph.analytics.trees.quartets import Quartets, Tally, Totals, quartet_number, tally, votes
from lineagraph.analytics.trees.tree import Tree
from lineagraph.model.arrays import Ints, Mask

_STARTS = 2


def amalgamate(quartets: Quartets) -> Tree:
    """A binary tree, without lengths, that satisfies as much of the quartets' weight as the search finds."""
    leaves = quartets.leaves
    # A taxon is a leaf, or a dummy: one end of the branch of that number. Three taxa make a node.
    ends: list[list[int]] = [[leaf] for leaf in range(leaves)]
    problems = [(np.arange(leaves), np.eye(leaves, dtype=bool))]
    node = leaves
    while problems:
        branches, members = problems.pop()
        if len(branches) == 3:
            for branch in branches:
                ends[branch].append(node)
            node += 1
            continue
        side = best_bipartition(tally(quartets, members))
        for kept in (side, ~side):
            problems.append((np.append(branches[kept], len(ends)), np.vstack([members[kept], members[~kept].any(0)])))
        ends.append([])
    return _interchange(Tree(leaves, [(one, other) for one, other in ends], np.zeros(len(ends))), quartets)


def best_bipartition(weights: Tally) -> Mask:
    candidates = [_improve(weights, sides) for sides in _starts(weights)]
    return max(candidates, key=lambda candidate: candidate[0])[1] > 0


def _starts(weights: Tally) -> Iterator[Ints]:
    """Cuts along the leading eigenvectors of the pairs' tendency to be sisters."""
    affinity = (2 * weights.together - weights.apart).astype(np.float64)
    for vector in np.linalg.eigh(affinity)[1].T[: -_STARTS - 1 : -1]:
        vector = np.round(vector * np.sign(vector[np.abs(vector).round(9).argmax()]), 9)
        sides = np.ones(len(vector), dtype=np.int64)
        sides[np.argsort(vector, kind="stable")[: np.clip((vector < 0).sum(), 2, len(vector) - 2)]] = -1
        yield sides


def _improve(weights: Tally, sides: Ints) -> tuple[tuple[int, int], Ints]:
    """Fiduccia-Mattheyses passes. Returns the best (score, satisfied weight), up to constants, and its sides."""
    scoring, satisfying = 3 * weights.together - weights.apart, weights.together - weights.apart
    products = np.array([_products(weights.totals, sides, taxon)[taxon] for taxon in range(len(sides))])

    def merit(sides: Ints, products: Ints) -> tuple[int, int]:
        quartic = products.sum() // 4
        return sides @ scoring @ sides // 2 - quartic, sides @ satisfying @ sides // 2 + quartic

    best = merit(sides, products), sides, products
    while True:
        before, sides, products = best
        unlocked = np.ones(len(sides), dtype=bool)
        while len(movable := np.flatnonzero(unlocked & ((len(sides) + sides * sides.sum()) // 2 > 2))):
            gains, satisfied = products - sides * (scoring @ sides), -products - sides * (satisfying @ sides)
            taxon = movable[np.lexsort((satisfied[movable], gains[movable]))[-1]]
            products = products - 2 * _products(weights.totals, sides, taxon)
            sides = np.where(np.arange(len(sides)) == taxon, -sides, sides)
            unlocked[taxon] = False
            if (reached := merit(sides, products)) > best[0]:
                best = reached, sides, products
        if best[0] == before:
            return best[:2]


def _products(totals: Totals, sides: Ints, taxon: int) -> Ints:
    """For each taxon, the sum of weight times P over the quartets that it shares with `taxon`."""
    sums = np.zeros(len(sides), dtype=np.int64)
    _sum_products(totals, sides, taxon, sums)
    return sums


@relaxed_kernel
def _sum_products(totals: Totals, sides: Ints, taxon: int, sums: Ints) -> None:
    for c in range(len(sides)):
        for b in range(c):
            if taxon != b and taxon != c:
                sign, total = sides[taxon] * sides[b] * sides[c], 0
                # Up to `taxon`, a is the quartet's first member, and after it the second.
                below = totals[quartet_number(0, b, c, taxon) :]
                for a in range(min(b, taxon)):
                    product = sign * sides[a] * np.int64(below[a])
                    sums[a] += product
                    total += product
                number = quartet_number(taxon, taxon + 1, b, c)
                for a in range(taxon + 1, b):
                    product = sign * sides[a] * np.int64(totals[number])
                    sums[a] += product
                    total += product
                    number += a
                sums[b] += total
                sums[c] += total
                sums[taxon] += total


def _interchange(tree: Tree, quartets: Quartets) -> Tree:
    """Swap subtrees across inner branches while that satisfies more weight. A split is otherwise never revisited."""
    waiting = set(np.flatnonzero(tree.inner).tolist())
    while waiting:
        waiting.remove(edge := min(waiting))
        if winner := int(votes(quartets, tree, edge, weighted=True).argmax()):
            (one, other), around = tree.edges[edge], tree.around(edge)
            (leaving, leaving_edge), (coming, coming_edge) = around[1], around[1 + winner]
            edges = list(tree.edges)
            edges[leaving_edge], edges[coming_edge] = (other, leaving), (one, coming)
            tree = Tree(tree.leaves, edges, tree.lengths)
            waiting.update(branch for _, branch in around if tree.inner[branch])
    return tree
