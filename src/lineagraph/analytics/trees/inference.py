"""From a binary matrix to a tree with branch lengths and support, by any of the four methods."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from lineagraph.analytics.kernels import Spread
from lineagraph.analytics.trees.fitting import Fit, Likelihood
from lineagraph.analytics.trees.joining import hamming_distances, neighbor_joining, row_distances
from lineagraph.analytics.trees.pieces import rebuild_in_pieces
from lineagraph.analytics.trees.pruning import Columns
from lineagraph.analytics.trees.qfm import amalgamate
from lineagraph.analytics.trees.quartets import (
    Judge,
    Quartets,
    agreement,
    branch_shares,
    closest_quartets,
    four_point_verdicts,
    likeliest_quartets,
    likelihood_judge,
)
from lineagraph.analytics.trees.sampling import sampled_agreement, sampled_shares
from lineagraph.analytics.trees.search import likeliest_tree, settle_branches
from lineagraph.analytics.trees.starts import first_fit, model_of_some, with_rough_lengths
from lineagraph.analytics.trees.substitution import Model
from lineagraph.analytics.trees.support import bootstrap_support
from lineagraph.analytics.trees.tree import Tree, steps_between
from lineagraph.model.arrays import Floats, Ints, Mask
from lineagraph.model.trees import JUDGED_SAMPLES, TreeMethod, takes_all_quartets

_AGREED = 0.95


@dataclass(frozen=True)
class Inference:
    """`support` and `quartet_share` are by branch, and `leaf_satisfied` by leaf. Neighbor joining has no `fit`."""

    tree: Tree
    support: Floats
    quartet_share: Floats
    satisfied: float
    leaf_satisfied: Floats
    fit: Fit | None


@dataclass(frozen=True)
class _Jury:
    """How all quartets, or a sample of them, bear on any tree."""

    shares: Callable[[Tree], Floats]
    agreement: Callable[[Tree], tuple[Ints, Ints]]

    @classmethod
    def of_all(cls, quartets: Quartets) -> "_Jury":
        def agree(tree: Tree) -> tuple[Ints, Ints]:
            return agreement(quartets, closest_quartets(steps_between(tree.sides)))

        return cls(partial(branch_shares, quartets), agree)

    @classmethod
    def of_sample(cls, judge: Judge, spread: Spread) -> "_Jury":
        return cls(partial(sampled_shares, judge, spread=spread), partial(sampled_agreement, judge, spread=spread))


def infer_tree(
    states: Mask,
    method: TreeMethod = "mlqa",
    *,
    as_published: bool = False,
    all_quartets: bool = False,
    threads: Spread = map,
    blocks: Spread = map,
) -> Inference:
    """The tree of four rows or more, not all alike. `blocks` spreads the quartets, and `threads` the rest.

    Unless `as_published`, all-zero columns count as unobservable, quartets are weighted by their certainty, and
    the whole matrix's likelihood decides the branches on which the quartets are divided. Many rows are joined in
    pieces, unless `all_quartets`.
    """
    # Ties are broken by position, so the rows are first put in an order that depends only on their content.
    order = np.array(sorted(range(len(states)), key=lambda row: np.packbits(states[row]).tobytes()))
    seen = states.compress(states.any(axis=0), axis=1)[order]
    states = states[order] if as_published else seen
    all_quartets = takes_all_quartets(method, len(states), as_published, all_quartets)
    if method == "nj":
        fit, tree = None, neighbor_joining(differing := hamming_distances(states))
        if len(states) > JUDGED_SAMPLES:
            blank = np.full(len(tree.edges), np.nan)
            return Inference(tree.renumbered(order), blank, blank, np.nan, blank[: len(states)], None)
        sample = _Jury.of_sample(partial(four_point_verdicts, differing), threads)
        jury = _Jury.of_all(closest_quartets(differing)) if all_quartets else sample
    else:
        likelihood = Likelihood(Columns.of(states), not as_published, threads)
        fit, jury = (_from_all_quartets if all_quartets else _from_pieces)(states, likelihood, method, blocks)
        if method == "ml":
            fit = likeliest_tree(likelihood, fit if all_quartets else settle_branches(likelihood, fit, fit.tree.inner))
        elif not as_published:
            # A piece saw only a few of a branch's quartets, so none of its branches is beyond doubt.
            agreed = jury.shares(fit.tree) >= _AGREED if all_quartets else ~fit.tree.inner
            fit = settle_branches(likelihood, fit, fit.tree.inner & ~agreed)
        tree = fit.tree

    model = fit.model if fit and not as_published else model_of_some(seen, threads)
    support, (agreeing, decided) = bootstrap_support(seen, tree, model, threads), jury.agreement(tree)
    with np.errstate(invalid="ignore"):
        overall, by_leaf = float(agreeing.sum() / decided.sum()), agreeing / decided
    return Inference(tree.renumbered(order), support, jury.shares(tree), overall, by_leaf[np.argsort(order)], fit)


def _from_all_quartets(states: Mask, likelihood: Likelihood, method: TreeMethod, blocks: Spread) -> tuple[Fit, _Jury]:
    first = first_fit(states, likelihood)
    quartets = likeliest_quartets(
        states, first.model, induced=method == "iqa", weighted=likelihood.conditioned, spread=blocks
    )
    distances = row_distances(states, first.model)
    fit = likelihood.maximize(with_rough_lengths(amalgamate(quartets), distances), first.model)
    return first if method == "ml" and first.log_likelihood > fit.log_likelihood else fit, _Jury.of_all(quartets)


def _from_pieces(states: Mask, likelihood: Likelihood, method: TreeMethod, blocks: Spread) -> tuple[Fit, _Jury]:
    model = model_of_some(states, likelihood.spread)
    distances = row_distances(states, model)
    build = partial(_amalgamated, model, method == "iqa")
    tree = rebuild_in_pieces(neighbor_joining(distances, weighted=True), states, distances, build, blocks)
    fit = likelihood.maximize(with_rough_lengths(tree, distances), model, rough=True)
    return fit, _Jury.of_sample(likelihood_judge(states, fit.model, induced=method == "iqa", weighted=True), blocks)


def _amalgamated(model: Model, induced: bool, states: Mask) -> Tree:
    return amalgamate(likeliest_quartets(states, model, induced=induced, weighted=True))
