"""How the quartets bear on a tree, from a sample of them, where there are too many to judge them all."""

import numpy as np

from lineagraph.analytics.kernels import Spread
from lineagraph.analytics.trees.quartets import Judge, four_point_verdicts
from lineagraph.analytics.trees.tree import Tree, steps_between
from lineagraph.model.arrays import Bytes, Floats, Ints

PER_BRANCH, PER_LEAF = 200, 1000
_BATCH = 16384


def sampled_shares(judge: Judge, tree: Tree, spread: Spread = map) -> Floats:
    """`branch_shares`, each from PER_BRANCH quartets."""
    rng, inner = np.random.default_rng(0), np.flatnonzero(tree.inner)
    drawn = [
        [rng.choice(np.flatnonzero(tree.beyond(branch, node)), PER_BRANCH) for node, branch in tree.around(edge)]
        for edge in inner.tolist()
    ]
    topologies, weights = _verdicts(judge, np.hstack(drawn).T, spread).reshape(2, len(inner), PER_BRANCH)
    shares = np.full(len(tree.edges), np.nan)
    with np.errstate(invalid="ignore"):
        shares[inner] = ((topologies == 0) & (weights > 0)).sum(axis=1) / (weights > 0).sum(axis=1)
    return shares


def sampled_agreement(judge: Judge, tree: Tree, spread: Spread = map) -> tuple[Ints, Ints]:
    """`agreement` with the tree's own quartets, from about PER_LEAF quartets of each leaf."""
    shuffled = np.random.default_rng(0).permuted(np.tile(np.arange(tree.leaves), (PER_LEAF, 1)), axis=1)
    members = shuffled[:, : tree.leaves // 4 * 4].reshape(-1, 4)
    topologies, weights = _verdicts(judge, members, spread)
    same = topologies == four_point_verdicts(steps_between(tree.sides), members)[0]
    agreeing, decided = members[same & (weights > 0)], members[weights > 0]
    return np.bincount(agreeing.ravel(), minlength=tree.leaves), np.bincount(decided.ravel(), minlength=tree.leaves)


def _verdicts(judge: Judge, members: Ints, spread: Spread) -> Bytes:
    batches = [np.ascontiguousarray(members[start : start + _BATCH]) for start in range(0, len(members), _BATCH)]
    return np.hstack(list(spread(judge, batches)))
