"""Support finds the branches that are there, and none where there is no tree."""

import numpy as np
import pytest

from lineagraph.analytics.trees.bits import pack, shared_by_pairs
from lineagraph.analytics.trees.evaluation import splits
from lineagraph.analytics.trees.inference import infer_tree
from lineagraph.analytics.trees.joining import correlation_distances, neighbor_joining
from lineagraph.analytics.trees.substitution import Model
from lineagraph.analytics.trees.support import REPLICATES, bootstrap_support, column_blocks
from tests.trees import twins
from tests.trees.matrices import MODEL, WITHOUT_A_TREE, hard, star


@pytest.mark.parametrize("kind", WITHOUT_A_TREE)
def test_at_most_one_branch_in_twenty_is_firm_without_a_tree(kind):
    rng, sizes = np.random.default_rng(0), [(6, 400)] * 6 + [(8, 10_000), (20, 2000)]
    found = [infer_tree(WITHOUT_A_TREE[kind](*size, rng)) for size in sizes]
    support, shares = (
        np.hstack([getattr(f, name)[f.tree.inner] for f in found]) for name in ("support", "quartet_share")
    )
    assert (support >= 0.95).mean() <= 0.05 < (shares >= 0.95).mean()


@pytest.mark.parametrize(("method", "as_published"), [("mlqa", False), ("iqa", True), ("ml", False), ("nj", False)])
def test_firm_branches_are_true_even_where_the_method_errs(method, as_published):
    firm = wrong = 0
    for rng in map(np.random.default_rng, range(3)):
        tree, states = hard(14, 10_000, rng, inner=0.01)
        found = infer_tree(states, method, as_published=as_published)
        sure = splits(found.tree.sides[found.support >= 0.95])
        firm, wrong = firm + len(sure), wrong + len(sure - splits(tree.sides))
    assert firm >= 10 and wrong <= 0.05 * firm


def test_among_identical_samples_no_pair_is_preferred():
    states = hard(6, 3000, np.random.default_rng(0), inner=0.05)[1][[0, 0, 0, 0, 1, 2, 3, 4, 5]]
    found = infer_tree(states)
    copies = np.minimum(found.tree.sides.sum(axis=1), (~found.tree.sides).sum(axis=1))
    within = np.isin(found.tree.sides[:, 4:].sum(axis=1), [0, 5]) & found.tree.inner
    assert found.support[within & (copies == 4)].tolist() == [1] and not found.support[within & (copies < 4)].any()


def test_blocks_are_longer_than_runs_of_alike_columns():
    states = star(8, 300, np.random.default_rng(0))
    assert (len(column_blocks(states)), len(column_blocks(states[:, :90]))) == (200, 90)
    assert 40 <= len(column_blocks(states.repeat(25, axis=1))) <= 100
    assert 20 <= len(column_blocks(states.repeat(80, axis=1))) <= 100


def test_columns_that_are_sorted_as_for_a_heat_map_give_the_same_support():
    _, states = hard(12, 3000, np.random.default_rng(0), inner=0.1)
    found = infer_tree(states)
    assert (found.support >= 0.95).sum() >= 4
    in_order = bootstrap_support(states[:, np.lexsort(states)], found.tree, found.fit.model)
    np.testing.assert_allclose(in_order, found.support, atol=0.15)


@pytest.mark.parametrize(("columns", "firm"), [(1, False), (2, False), (8, True)])
def test_one_or_two_columns_make_no_branch_firm(columns, firm):
    assert (
        np.nanmax(infer_tree(np.repeat([[True], [True], [False], [False]], columns, axis=1)).support) >= 0.95
    ) == firm


def test_support_is_a_plain_bootstrap_of_plain_bionj():
    tree, states = hard(7, 400, np.random.default_rng(1), inner=0.03)
    found, blocks = np.zeros(len(tree.edges)), np.arange(400).reshape(200, 2)
    for rng in map(np.random.default_rng, range(REPLICATES)):
        drawn = states[:, blocks[rng.integers(200, size=rng.poisson(160))].ravel()].astype(float)
        held = twins.bionj_splits(correlation_distances(drawn @ drawn.T, drawn.shape[1], MODEL))
        found += [frozenset(np.flatnonzero(side != side[0]).tolist()) in held for side in tree.sides]
    support = bootstrap_support(states, tree, MODEL)
    np.testing.assert_allclose(support[tree.inner], found[tree.inner] / REPLICATES, atol=0.011)
    assert np.isnan(support[~tree.inner]).all() and 0.1 < np.nanmean(support) < 0.9


def test_correlation_distances_are_the_path_lengths_with_the_unseen_columns_put_back():
    tree, states = hard(8, 50_000, np.random.default_rng(0), inner=0.05, outer=0.05)
    unseen = twins.column_likelihoods(tree, MODEL, np.zeros((8, 1), dtype=bool)).item()
    model = Model(0.3, 0.8, 50_000 * unseen / (1 - unseen))
    distances = correlation_distances(shared_by_pairs(pack(states)), 50_000, model)
    one_way = (tree.sides.T * tree.lengths) @ ~tree.sides
    np.testing.assert_allclose(distances, one_way + one_way.T, rtol=0.1)
    assert splits(neighbor_joining(one_way + one_way.T, weighted=True).sides) == splits(tree.sides)
