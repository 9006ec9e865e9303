"""Samples of uneven depth, and peaks with nothing to rank them by. All are simulated."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest

from lineagraph.analytics.simulation.peaks import call_peaks, evolve, grouped_tree
from lineagraph.analytics.trees import regions
from lineagraph.analytics.trees.depth import common_depth, even_depth
from lineagraph.analytics.trees.evaluation import splits
from lineagraph.analytics.trees.inference import infer_tree
from lineagraph.analytics.trees.joining import hamming_distances
from lineagraph.analytics.trees.placement import insertion_costs, with_placed
from lineagraph.analytics.trees.substitution import Model
from lineagraph.model.trees import MarkMatrix, Peaks
from lineagraph.model.wording import warnings_apart
from lineagraph.queries.trees.peak_matrix import peak_matrix
from lineagraph.workflows.trees.uneven import infer_and_place, judge_depth
from tests.trees.matrices import WITHOUT_A_TREE

JOIN = partial(infer_tree, method="nj")
TRUE = grouped_tree([3] * 4, np.random.default_rng(1), inner=0.06, outer=0.05)
STATES = evolve(TRUE, Model(0.3, 1.0), 8000, np.random.default_rng(2))


def sequenced(states, seed=0):
    """Each site has its own strength, a tenth of it where it is off. A deeper sample sees weaker ones."""
    rng = np.random.default_rng(seed)
    signals = rng.lognormal(0, 1, states.shape[1]) * (0.1 + states) * rng.lognormal(0, 0.3, states.shape)
    depths = rng.permutation(np.geomspace(1, 4, len(states)))
    return [on_sites(np.flatnonzero(own * depth > 1.5), own) for own, depth in zip(signals, depths, strict=True)]


def on_sites(sites, signal):
    return Peaks(["chr1"], np.array([len(sites)]), 1000 * sites, 1000 * sites + 200, signal[sites])


def thinned(peaks, count):
    kept = np.sort(np.argsort(-peaks.strengths)[:count])
    return Peaks(["chr1"], np.array([count]), peaks.starts[kept], peaks.ends[kept], peaks.strengths[kept])


def tree_of(peaks, window=None):
    matrix = peak_matrix("mark", [f"s{number}" for number in range(len(peaks))], peaks, window, False)
    return matrix, infer_and_place([matrix], matrix.states, JOIN)


PEAKS = sequenced(STATES)


@pytest.mark.parametrize(
    ("counts", "depth"),
    [
        ([2, 30, 40, 50, 200], 30),
        ([10, 14, 40, 50, 60, 70], 40),
        ([30, 40, 50, 60, 70, 300], 30),
        ([10, 11, 12, 50, 60, 70, 80], 10),  # too many to be stragglers
        ([1, 1, 1, 50, 60, 70, 80], 50),
        ([10, 50, 60, 70], 10),  # three samples have no tree to place it on
    ],
)
def test_stragglers_do_not_set_the_depth(counts, depth):
    assert common_depth(np.array(counts)) == depth


@pytest.mark.parametrize("window", [None, 700])
@pytest.mark.parametrize("factor", [2, 4, 10])
def test_shallow_samples_change_nothing_for_the_others_and_go_beside_their_originals(factor, window):
    before, alone = tree_of(PEAKS, window)
    shallow = [thinned(PEAKS[sample], min(map(len, PEAKS)) // factor) for sample in (0, 6)]
    after, found = tree_of([*shallow, *PEAKS], window)
    assert (after.states[2:] == before.states).all()
    assert splits(found.tree.sides[:, 2:]) == splits(alone.tree.sides) == splits(TRUE.sides)
    with_twins = np.vstack([TRUE.sides, np.eye(12, dtype=bool)])[:, [0, 6, *range(12)]]
    assert splits(found.tree.sides) == splits(with_twins)
    assert [warning[:25] for warning in after.warnings] == ["mark of s0, s1: far fewer"] and not before.warnings


def test_the_order_of_the_samples_changes_nothing():
    peaks = [thinned(PEAKS[0], 100), thinned(PEAKS[7], 100), *PEAKS[1:7], *PEAKS[8:]]
    forward, backward = tree_of(peaks)[1], tree_of(peaks[::-1])[1]
    assert splits(forward.tree.sides) == splits(backward.tree.sides[:, ::-1])
    assert forward.leaf_satisfied == pytest.approx(backward.leaf_satisfied[::-1], abs=0.03)


def test_insertion_costs_are_those_of_averaging_at_each_fork():
    states = np.vstack([STATES[:, :300], STATES[:1, 300:600]])

    def mean(node, origin):
        below = [mean(other, node) for other, _ in TRUE.onward(node, origin)]
        return np.mean(below, axis=0) if below else states[node].astype(float)

    def distance(a, b):
        return (a * (1 - b) + b * (1 - a)).sum()

    new, sides = states[-1].astype(float), [(mean(a, b), mean(b, a)) for a, b in TRUE.edges]
    expected = [(distance(new, a) + distance(new, b) - distance(a, b)) / 2 for a, b in sides]
    assert insertion_costs(TRUE)(300 * hamming_distances(states)) == pytest.approx(expected)


def test_a_placement_has_support_only_where_the_sample_has_a_relative():
    def twig_support(states):
        found = with_placed(
            JOIN(states[:-1]), np.arange(len(states) - 1), np.array([len(states) - 1]), lambda _: states
        )
        sides = found.tree.sides == found.tree.sides[:, -1:]
        return np.nanmax([0, *found.support[sides.sum(axis=1) == 2]])

    assert twig_support(STATES[[0, 1, 3, 4, 6, 7, 9, 9]]) > 0.95
    rng = np.random.default_rng(0)
    without = [simulate(6, 10_000, rng) for simulate in WITHOUT_A_TREE.values() for _ in range(5)]
    assert np.mean([twig_support(states) >= 0.95 for states in without]) <= 0.05


@pytest.mark.parametrize("kind", ["fixed", "jittered", "by site", "tied"])
def test_peaks_are_not_cut_by_an_order_that_means_nothing(kind):
    rng = np.random.default_rng(0)
    by_site = rng.integers(500, size=STATES.shape[1])

    def unranked(peaks):
        more = {"jittered": rng.integers(500, size=len(peaks)), "by site": by_site[peaks.starts // 1000]}.get(kind, 0)
        return replace(peaks, ends=peaks.ends + more, strengths=np.ones(len(peaks)) if kind == "tied" else None)

    matrix, _ = tree_of(list(map(unranked, PEAKS)))
    assert matrix.states.sum(axis=1).tolist() == list(map(len, PEAKS))
    assert "depth could not be corrected" in matrix.warnings[0]


def test_one_deep_sample_keeps_all_its_peaks_where_none_can_be_ranked():
    sets = [on_sites(np.arange(first, first + count), np.ones(99)) for first, count in enumerate([20] * 5 + [60])]
    assert tree_of(sets)[0].states.sum(axis=1).tolist() == [20] * 5 + [60]


def test_widths_rank_peaks_where_they_grow_with_strength():
    peaks = [replace(own, strengths=None) for own in call_peaks(STATES, np.random.default_rng(0))]
    matrix, found = tree_of(peaks)
    assert splits(found.tree.sides) == splits(TRUE.sides) and not matrix.warnings


def test_peaks_that_tie_stay_together():
    sets = [on_sites(np.arange(5), np.array([1.0, 5, 2, 7, 5]))] * 4
    assert even_depth(regions.lay_out(sets)).cut(2).starts[0].tolist() == [1000, 3000, 4000]


def test_a_few_samples_without_strengths_do_not_group_by_that():
    deepest = np.argsort(list(map(len, PEAKS)))[-3:]
    matrix, found = tree_of([replace(own, strengths=None) if i in deepest else own for i, own in enumerate(PEAKS)])
    assert np.flatnonzero(matrix.apart).tolist() == sorted(deepest)
    groups = splits(np.eye(4, dtype=bool).repeat(3, axis=1))
    assert groups <= splits(found.tree.sides) and not groups <= splits(JOIN(matrix.states).tree.sides)
    assert splits(found.tree.sides[:, ~matrix.apart]) == splits(TRUE.sides[:, ~matrix.apart])


@pytest.mark.parametrize(("seen", "warns"), [(1, False), (0.3, True)])
def test_a_tree_that_follows_depth_is_called_so(seen, warns):
    states = STATES.copy()
    states[::3, int(seen * states.shape[1]) :] = False
    with warnings_apart() as warnings:
        judge_depth(JOIN(states).tree, [MarkMatrix("mark", states, list)], pd.Series(list("abcdefghijkl")))
    assert ["follows depth" in warning for warning in warnings] == [True] * warns


def test_uneven_depth_that_the_tree_does_not_follow_gives_no_warning():
    states = STATES.copy()
    states[::3, 2000:] = False
    with warnings_apart() as warnings:
        assert judge_depth(TRUE, [MarkMatrix("mark", states, list)], pd.Series(list("abcdefghijkl"))) < 0.5
    assert not warnings
