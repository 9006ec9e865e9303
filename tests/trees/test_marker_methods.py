"""The arithmetic of a clade's genes and pathways, against plain twins, planted signals and noise."""

from itertools import combinations

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import hypergeom

from lineagraph.analytics.trees.gene_sets import GeneSets, Loci
from lineagraph.analytics.trees.markers import GeneTest, chances_inside, depth_odds, peak_levels
from lineagraph.analytics.trees.regions import Layout

DEPTHS = np.linspace(-2, 2, 20)
DEEPEST = np.arange(20) >= 15


def noise(rng, genes=4000):
    """Samples that differ only in depth."""
    return rng.random((len(DEPTHS), genes)) < expit(DEPTHS[:, None] + rng.normal(-1, 1.5, genes))


def test_a_level_is_the_best_rank_among_the_peaks_that_overlap():
    rng = np.random.default_rng(0)
    starts, strengths = rng.integers(0, 3000, 60), rng.permutation(60).astype(float)
    ends, left = starts + rng.integers(1, 90, 60), np.sort(rng.integers(0, 3000, 200))
    (levels,) = peak_levels(Layout([], [starts], [ends], [strengths]), left, left + 20)
    plain = [max((strengths[(starts < at + 20) & (ends > at)] + 1) / 60, default=0) for at in left]
    assert levels.tolist() == plain and 0 in plain


def test_the_chances_are_those_of_all_subsets():
    odds, within = np.array([0.5, -1, 2, 0, 1, -0.3]), np.array([1, 0, 1, 0, 0, 1], dtype=bool)
    plain = np.zeros((7, 4))
    for size in range(7):
        for subset in map(list, combinations(range(6), size)):
            plain[size, within[subset].sum()] += np.exp(odds[subset].sum())
    np.testing.assert_allclose(chances_inside(odds, within), plain / plain.sum(axis=1, keepdims=True))


def test_depth_alone_marks_no_gene():
    rng = np.random.default_rng(1)
    np.testing.assert_allclose(depth_odds(noise(rng)), DEPTHS, atol=0.2)
    found = [GeneTest(noise(rng)).contrast(DEEPEST) for _ in range(20)]
    assert min((each.inside - each.outside >= 0.5).sum() for each in found) > 500
    assert sum((each.exclusive | (each.q <= 0.05)).any() for each in found) <= 1


@pytest.mark.parametrize("within", [np.roll(DEEPEST, -3), DEEPEST[::-1]], ids=["deep", "shallow"])
def test_planted_genes_are_found_at_either_depth(within):
    states = noise(np.random.default_rng(2))
    states[:, :400] = within[:, None]
    marked = GeneTest(states).contrast(within).q <= 0.05
    assert marked[:400].all() and marked[400:].sum() <= 0.1 * marked.sum()


def test_a_clade_does_not_get_the_genes_of_one_half():
    states = np.random.default_rng(6).random((20, 1000)) < 0.3
    states[:, :400] = (half := np.arange(20) < 5)[:, None]
    assert (GeneTest(states).contrast(half).q[:400] <= 0.05).all()
    assert (GeneTest(states).contrast(np.arange(20) < 10).q[:400] == 1).all()


def test_among_six_samples_a_pair_has_exclusive_genes_only_if_they_were_planted():
    rng, pairs = np.random.default_rng(5), [np.isin(range(6), pair) for pair in combinations(range(6), 2)]
    for _ in range(10):
        test = GeneTest(states := rng.random((6, 1000)) < 0.3)
        assert not any((found.exclusive | (found.q <= 0.05)).any() for found in map(test.contrast, pairs))
    states[:, :100] = pairs[0][:, None]
    found = GeneTest(states).contrast(pairs[0])
    assert found.exclusive[:100].all() and found.q.min() > 0.05


def random_sets(rng):
    sizes = rng.integers(3, 200, 300)
    return np.repeat(np.arange(300), sizes), np.concatenate([rng.choice(2000, size, replace=False) for size in sizes])


def test_without_clusters_the_test_is_the_hypergeometric():
    rng = np.random.default_rng(3)
    (pathways, genes), background = random_sets(rng), rng.random(2000) < 0.7
    marked = background & (rng.random(2000) < 0.1)
    marked[genes[pathways == 0]] = background[genes[pathways == 0]]
    found = GeneSets(pathways, genes, 300, None).enrichment(marked, background)
    hits, sizes = (np.bincount(pathways, mask[genes]) for mask in (marked, background))
    plain = np.where(sizes >= 3, hypergeom.sf(hits - 1, background.sum(), marked.sum(), sizes), np.nan)
    np.testing.assert_allclose(found.p, plain, rtol=1e-8)
    assert np.flatnonzero(found.q <= 0.05).tolist() == [0]


def test_random_genes_are_in_no_pathway():
    rng = np.random.default_rng(4)
    sets = GeneSets(*random_sets(rng), 300, None)
    found = [sets.enrichment(rng.random(2000) < 0.1, np.ones(2000, dtype=bool)) for _ in range(200)]
    assert sum((each.q <= 0.05).any() for each in found) <= 10


@pytest.mark.parametrize(("spacing", "width", "loci"), [(10**6, 1, 12), (20_000, 1, 1), (10**6, 12 * 10**6, 1)])
def test_a_family_under_one_peak_or_side_by_side_counts_once(spacing, width, loci):
    starts = np.append(np.arange(12) * spacing * (width == 1), np.arange(100, 1088) * 10**6)
    places = Loci(starts, starts + np.where(np.arange(1000) < 12, width, 1))
    sets = GeneSets(np.zeros(20, dtype=int), np.arange(20), 1, places)
    found = sets.enrichment(np.arange(1000) < 12, np.ones(1000, dtype=bool))
    assert (found.hits[0], found.sizes[0], found.q[0] <= 0.05) == (loci, loci + 8, loci > 1)
