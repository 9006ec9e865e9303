"""Quartet likelihoods and their amalgamation, against plain twins."""

import itertools
import pickle
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lineagraph.analytics.simulation.peaks import evolve, grouped_tree
from lineagraph.analytics.trees import qfm
from lineagraph.analytics.trees.evaluation import splits
from lineagraph.analytics.trees.patterns import PatternCounter, quartets_between
from lineagraph.analytics.trees.quartet_likelihood import quartet_likelihoods
from lineagraph.analytics.trees.quartets import (
    FULL_WEIGHT,
    Quartets,
    agreement,
    branch_shares,
    closest_quartets,
    likeliest_quartets,
    quartet_blocks,
    quartet_number,
    tally,
)
from lineagraph.analytics.trees.substitution import Model, gamma_rates
from lineagraph.analytics.trees.tree import Tree, steps_between
from lineagraph.workflows.parallel import map_tasks
from tests.trees import twins

MODEL = Model(0.3, 0.8)
rngs = st.integers(0, 10**6).map(np.random.default_rng)


def simulated(leaves, columns, seed=0, **lengths):
    rng = np.random.default_rng(seed)
    return evolve(grouped_tree([leaves], rng, **lengths), MODEL, columns, rng)


def all_counts(states):
    return PatternCounter(states).count(np.array(twins.all_quartets(len(states))))


def own_quartets(tree):
    topologies = [twins.topology(tree.sides, members) for members in twins.all_quartets(tree.leaves)]
    return Quartets(tree.leaves, np.array(topologies, dtype=np.uint8), np.ones(len(topologies), dtype=np.uint8))


def random_quartets(leaves, rng):
    size = len(twins.all_quartets(leaves))
    return Quartets(leaves, rng.integers(3, size=size, dtype=np.uint8), rng.integers(5, size=size, dtype=np.uint8))


def test_quartets_are_numbered_both_ways():
    members = twins.all_quartets(9)
    assert quartets_between(17, 126, 9).tolist() == list(map(list, members[17:]))
    for number, quartet in enumerate(members):
        assert {quartet_number(*order) for order in itertools.permutations(quartet)} == {number}


def test_the_blocks_of_200_samples_cover_each_quartet_once():
    blocks = quartet_blocks(200)
    assert [block.start for block in blocks] == [0, *(block.stop for block in blocks[:-1])]
    assert blocks[-1].stop == 64_684_950
    assert quartets_between(blocks[-1].stop - 1, blocks[-1].stop, 200).tolist() == [[196, 197, 198, 199]]


@given(rngs, st.integers(1, 700), st.integers(0, 9))
def test_patterns_are_counted_as_column_by_column(rng, columns, unseen):
    states, members = rng.random((6, columns)) < rng.random(), np.array(twins.all_quartets(6))
    padded = np.pad(states, ((0, 0), (0, unseen)))
    expected = [twins.pattern_counts(padded[quartet]) for quartet in members]
    np.testing.assert_array_equal(PatternCounter(states, unseen).count(members), expected)


def test_category_rates_are_yangs():
    assert gamma_rates(0.5) == pytest.approx([0.0334, 0.2519, 0.8203, 2.8944], abs=1e-4)


@pytest.mark.parametrize("model", [MODEL, None], ids=["mlqa", "iqa"])
@pytest.mark.parametrize(("seed", "columns", "outer"), [(1, 200, 0.1), (2, 5000, 0.03), (3, 5000, 0.3)])
def test_a_quartet_reaches_the_maximum_of_its_plain_likelihood(model, seed, columns, outer):
    states = simulated(4, columns, seed, outer=outer)
    share, alpha = (model.share, model.alpha) if model else (states.mean(), None)
    expected = [twins.best_quartet_log_likelihood(states[[*ab, *cd]], share, alpha) for ab, cd in twins.SISTERS]
    assert quartet_likelihoods(all_counts(states), model)[0] == pytest.approx(expected, abs=1e-4)


@given(st.lists(st.sampled_from([0, 0, 0, 1, 7, 10**6]), min_size=16, max_size=16).filter(any), st.booleans())
def test_any_counts_give_a_likelihood_no_better_than_their_own_frequencies(counts, induced):
    counts = np.array([counts], dtype=float)
    seen = counts[counts > 0]
    likelihoods = quartet_likelihoods(counts, None if induced else MODEL)
    assert np.isfinite(likelihoods).all()
    assert (likelihoods <= seen @ np.log(seen / seen.sum()) + 1e-6).all()


def test_blocks_give_the_same_quartets_on_threads_and_after_pickling():
    def through_pickle(work, tasks):
        return map(pickle.loads(pickle.dumps(work)), pickle.loads(pickle.dumps(tasks)))

    states = simulated(20, 500)
    assert len(quartet_blocks(20)) > 1
    first, *others = (
        likeliest_quartets(states, MODEL, induced=False, weighted=True, spread=spread)
        for spread in (map, map_tasks, through_pickle)
    )
    assert len(set(first.weights)) > 10
    for other in others:
        np.testing.assert_array_equal([other.topologies, other.weights], [first.topologies, first.weights])


@given(rngs, st.integers(4, 9))
def test_a_tally_sums_the_quartets_that_span_four_groups(rng, groups):
    quartets, group_of = random_quartets(9, rng), rng.permutation(np.arange(9) % groups)
    together, apart = np.zeros((2, groups, groups), dtype=int)
    totals = dict.fromkeys(twins.all_quartets(groups), 0)
    for members, chosen, weight in zip(twins.all_quartets(9), quartets.topologies, quartets.weights, strict=True):
        if len(set(spanned := group_of[list(members)])) == 4:
            totals[tuple(sorted(spanned))] += int(weight)
            for i, j in itertools.permutations(range(4), 2):
                (together if (min(i, j), max(i, j)) in twins.SISTERS[chosen] else apart)[spanned[i], spanned[j]] += (
                    weight
                )
    found = tally(quartets, [group_of == group for group in range(groups)])
    np.testing.assert_array_equal([found.together, found.apart], [together, apart])
    assert found.totals.tolist() == list(totals.values())


@pytest.mark.parametrize("seed", range(8))
def test_no_single_move_improves_a_bipartition(seed):
    quartets = random_quartets(10, np.random.default_rng(seed))
    side = qfm.best_bipartition(tally(quartets, np.eye(10, dtype=bool)))
    assert 2 <= side.sum() <= 8
    moved = [other for other in side ^ np.eye(10, dtype=bool) if 2 <= other.sum() <= 8]
    assert max(twins.bipartition_score(quartets, other) for other in moved) <= twins.bipartition_score(quartets, side)


def test_a_taxons_products_are_summed_over_its_quartets():
    rng = np.random.default_rng(0)
    totals, sides = rng.integers(100, size=126, dtype=np.uint32), rng.choice([-1, 1], 9)
    expected = np.zeros((9, 9), dtype=int)
    for members, total in zip(twins.all_quartets(9), totals, strict=True):
        expected[np.ix_(members, members)] += int(total) * sides[list(members)].prod()
    np.testing.assert_array_equal([qfm._products(totals, sides, taxon) for taxon in range(9)], expected)


@given(rngs, st.integers(4, 9))
def test_the_four_point_method_gives_a_trees_own_quartets(rng, leaves):
    tree = grouped_tree([leaves], rng)
    found = closest_quartets(steps_between(tree.sides))
    assert found.weights.all()
    np.testing.assert_array_equal(found.topologies, own_quartets(tree).topologies)


@given(rngs, st.integers(4, 30))
def test_qfm_recovers_any_tree_from_its_own_quartets(rng, leaves):
    tree = grouped_tree([leaves], rng)
    assert splits(qfm.amalgamate(closest_quartets(steps_between(tree.sides))).sides) == splits(tree.sides)


def test_qfm_recovers_a_caterpillar_with_uneven_weights_and_a_tenth_of_its_quartets_wrong():
    rng = np.random.default_rng(0)
    leaves = rng.permutation(30).tolist()
    edges = [(30 + min(max(place - 1, 0), 27), leaf) for place, leaf in enumerate(leaves)]
    tree = Tree(30, edges + list(itertools.pairwise(range(30, 58))), np.ones(57))
    own, noise = closest_quartets(steps_between(tree.sides)), random_quartets(30, rng)
    noisy = np.where(rng.random(len(own.weights)) < 0.15, noise.topologies, own.topologies)
    assert splits(qfm.amalgamate(Quartets(30, noisy, noise.weights)).sides) == splits(tree.sides)


def test_support_and_agreement_count_decided_quartets():
    tree = Tree(5, [(5, 0), (5, 1), (5, 6), (6, 2), (6, 7), (7, 3), (7, 4)], np.ones(7))
    own = own_quartets(tree)
    # 0123 is wrong and 0134 undecided. The branches 01|234 and 012|34 have 0123 and 0124, and 0234 and 1234.
    quartets = Quartets(5, np.array([1, 0, 0, 0, 0], dtype=np.uint8), np.array([9, 1, 0, 1, 1], dtype=np.uint8))
    np.testing.assert_array_equal(branch_shares(quartets, tree), [np.nan, np.nan, 0.5, np.nan, 1, np.nan, np.nan])
    np.testing.assert_array_equal(agreement(quartets, own), [[2, 2, 3, 2, 3], [3, 3, 4, 3, 3]])


def test_the_weight_on_four_large_groups_does_not_overflow():
    size = 81
    topologies, weights = (np.broadcast_to(np.uint8(value), comb(4 * size, 4)) for value in (0, FULL_WEIGHT))
    summed = tally(Quartets(4 * size, topologies, weights), np.eye(4, dtype=bool).repeat(size, axis=1))
    assert summed.totals.item() == summed.together[0, 1] == FULL_WEIGHT * size**4 > 2**32
