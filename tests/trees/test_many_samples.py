"""Trees of more samples than every quartet can be judged for."""

from functools import partial

import numpy as np
import pytest
from scipy.optimize import minimize

from lineagraph.analytics.simulation.peaks import grouped_tree
from lineagraph.analytics.trees.evaluation import robinson_foulds, splits
from lineagraph.analytics.trees.fitting import Likelihood
from lineagraph.analytics.trees.inference import infer_tree
from lineagraph.analytics.trees.joining import neighbor_joining
from lineagraph.analytics.trees.patterns import PatternCounter
from lineagraph.analytics.trees.pieces import rebuild_in_pieces
from lineagraph.analytics.trees.pruning import Columns
from lineagraph.analytics.trees.quartets import agreement, branch_shares, closest_quartets, four_point_verdicts
from lineagraph.analytics.trees.sampling import sampled_agreement, sampled_shares
from lineagraph.analytics.trees.search import settle_branches
from lineagraph.analytics.trees.steps import bounded_step
from lineagraph.analytics.trees.swaps import fit_pairings
from lineagraph.analytics.trees.tree import Tree, steps_between
from lineagraph.workflows.parallel import map_tasks
from tests.trees import twins
from tests.trees.matrices import MODEL, hard


def swapped(tree, edge, place=2):
    """The branch's second subtree changes places with the third or the fourth."""
    (one, other), around, edges = tree.edges[edge], tree.around(edge), list(tree.edges)
    edges[around[1][1]], edges[around[place][1]] = (other, around[1][0]), (one, around[place][0])
    return Tree(tree.leaves, edges, tree.lengths)


def test_pieces_miss_at_most_two_more_true_splits_than_all_quartets(monkeypatch):
    tree, states = hard(36, 5000, np.random.default_rng(0), inner=0.01)
    monkeypatch.setattr("lineagraph.model.trees.EVERY_QUARTET_SAMPLES", 20)
    every, pieces = infer_tree(states, all_quartets=True), infer_tree(states)
    assert robinson_foulds(pieces.tree.sides, tree.sides) / 2 <= robinson_foulds(every.tree.sides, tree.sides) / 2 + 2
    assert 0 < abs(pieces.satisfied - every.satisfied) < 0.03


def test_neither_order_nor_threads_change_a_tree_built_in_pieces(monkeypatch):
    _, states = hard(83, 600, np.random.default_rng(0), inner=0.02)
    order = np.random.default_rng(1).permutation(83)
    monkeypatch.setenv("LINEAGRAPH_THREADS", "3")
    plain, shuffled = infer_tree(states), infer_tree(states[order], threads=map_tasks, blocks=map_tasks)
    np.testing.assert_array_equal(plain.tree.sides[:, order], shuffled.tree.sides)
    np.testing.assert_array_equal(plain.leaf_satisfied[order], shuffled.leaf_satisfied)
    for by_branch in (lambda f: f.tree.lengths, lambda f: f.support, lambda f: f.quartet_share):
        np.testing.assert_array_equal(by_branch(plain), by_branch(shuffled))


@pytest.mark.parametrize("seed", range(3))
def test_pieces_mend_a_guide_tree_whose_short_branches_are_wrong(seed):
    tree = guide = grouped_tree([70], np.random.default_rng(seed))
    for edge in np.flatnonzero(tree.inner & (tree.lengths < np.median(tree.lengths[tree.inner]))):
        guide = swapped(guide, edge)
    one_way = (tree.sides.T * tree.lengths) @ ~tree.sides
    distances = one_way + one_way.T

    def build(rows):
        return neighbor_joining(distances[np.ix_(rows.argmax(axis=1), rows.argmax(axis=1))])

    assert robinson_foulds(guide.sides, tree.sides) > 50
    assert splits(rebuild_in_pieces(guide, np.eye(70, dtype=bool), distances, build).sides) == splits(tree.sides)


def test_sampled_quartets_estimate_what_all_of_them_give():
    rng = np.random.default_rng(0)
    tree, noise = grouped_tree([22], rng), rng.normal(0, 0.8, (22, 22))
    distances = steps_between(tree.sides) + noise + noise.T + 10
    judge, quartets = partial(four_point_verdicts, distances), closest_quartets(distances)
    np.testing.assert_allclose(sampled_shares(judge, tree), exact := branch_shares(quartets, tree), atol=0.11)
    assert np.nanmin(exact) < 0.5 < 0.7 < np.nanmax(exact)
    by_leaf = np.divide(*agreement(quartets, closest_quartets(steps_between(tree.sides))))
    np.testing.assert_allclose(np.divide(*sampled_agreement(judge, tree)), by_leaf, atol=0.05)


def test_patterns_are_counted_without_a_table_for_members_in_any_order():
    rng = np.random.default_rng(0)
    states, members = rng.random((9, 333)) < 0.4, np.array([rng.permutation(9)[:4] for _ in range(20)])
    expected = [twins.pattern_counts(states[rows].astype(int)) for rows in members]
    np.testing.assert_array_equal(PatternCounter(states, tabled=False).count(members), expected)


def test_each_pairing_has_the_plain_likelihood_of_its_lengths_and_the_true_one_wins():
    tree, states = hard(6, 2000, np.random.default_rng(2), inner=0.1)
    edge = int(np.flatnonzero(tree.inner)[tree.lengths[tree.inner].argmax()])
    wrong = swapped(tree, edge)
    (values,), (lengths,) = fit_pairings(Likelihood(Columns.of(states), False), wrong, MODEL, np.array([edge]))
    for pairing, shape in enumerate([wrong, swapped(wrong, edge, 2), swapped(wrong, edge, 3)]):
        a, b, c, d = (branch for _, branch in wrong.around(edge))
        own = tree.lengths.copy()
        own[[[a, b, c, d, edge], [a, c, b, d, edge], [a, d, c, b, edge]][pairing]] = lengths[pairing]
        plain = twins.tree_log_likelihood(shape.with_lengths(own), MODEL, states, False)
        assert values[pairing] - 2000 * 6 * np.log(2) == pytest.approx(plain, abs=1e-6)
        assert (values.argmax() == pairing) == (splits(shape.sides) == splits(tree.sides))


def test_swaps_mend_the_doubtful_branches_and_keep_the_others():
    tree, states = hard(20, 5000, np.random.default_rng(0), inner=0.08)
    longest = np.flatnonzero(tree.inner)[np.argsort(tree.lengths[tree.inner])[-3:]]
    likelihood = Likelihood(Columns.of(states), True)
    start = likelihood.maximize(swapped(swapped(swapped(tree, longest[0]), longest[1], 3), longest[2]), MODEL)
    assert splits(tree.sides[longest]) <= splits(settle_branches(likelihood, start, tree.inner).tree.sides)
    kept = np.arange(len(tree.edges)) == longest[0]
    assert splits(start.tree.sides[kept]) <= splits(settle_branches(likelihood, start, tree.inner & ~kept).tree.sides)


def test_regrafts_reach_likelier_trees_than_swaps_alone(monkeypatch):
    _, states = hard(30, 3000, np.random.default_rng(0), inner=0.006)
    likelihood = Likelihood(Columns.of(states), True)
    start = likelihood.maximize(grouped_tree([30], np.random.default_rng(1)), MODEL)
    both = settle_branches(likelihood, start, start.tree.inner)
    monkeypatch.setattr("lineagraph.analytics.trees.search._REGRAFT_ROUNDS", 0)
    assert both.log_likelihood > settle_branches(likelihood, start, start.tree.inner).log_likelihood + 10


@pytest.mark.parametrize("rank", [3, 30])
def test_a_bounded_step_is_the_maximum_that_a_general_optimizer_finds(rank):
    rng = np.random.default_rng(rank)
    root, gradient, low, high = rng.normal(size=(8, rank)), 9 * rng.normal(size=8), -rng.random(8), rng.random(8)
    step, gain = bounded_step(gradient, root @ root.T, low, high)
    best = minimize(lambda x: x @ root @ root.T @ x / 2 - gradient @ x, np.zeros(8), bounds=np.c_[low, high], tol=1e-12)
    assert gain == pytest.approx(-best.fun, rel=1e-5)
    np.testing.assert_allclose(step, best.x, atol=0.01)
