"""Sets of samples and genes that mean nothing, for the tests and for the calibration in benchmarks/."""

from dataclasses import replace

import numpy as np

from lineagraph.analytics.trees.markers import GeneTest
from lineagraph.queries.trees.clade_genes import MarkGenes
from lineagraph.queries.trees.gene_matrix import pull_gene_matrices
from tests.support.graphs import store_of


def unrelated(states, rng):
    """Pairs of samples trade genes (Strona et al. 2014), so that each keeps its depth and each gene its count."""
    states = states.copy()
    for _ in range(20 * len(states)):
        one, other = rng.choice(len(states), 2, replace=False)
        differing = np.flatnonzero(states[one] != states[other])
        states[one, differing] = rng.permutation(states[one, differing])
        states[other, differing] = ~states[one, differing]
    return states


def false_calls(graph, tree: str, draws: int) -> dict[str, float]:
    """How often there is any call where there should be none."""
    store, rng = store_of(graph), np.random.default_rng(0)
    leaves = store.ask("clade_markers", result=tree)
    (matrix,) = pull_gene_matrices(store, leaves, 2000, None, None)
    pathways, places = store.ask("gene_sets", species=matrix.species.name), np.arange(len(leaves))
    real = MarkGenes(matrix, pathways, False, 0.05)
    random = [real.of(rng.permutation(places) < rng.integers(3, 9)) for _ in range(draws)]
    clades = [leaves["sample"].isin(own).to_numpy() for own in store.ask("tree_clades", result=tree)["members"]]
    clades, shuffled = [within for within in clades if not within.all() and real.of(within)[2]], []
    while len(shuffled) < draws:
        order = rng.permutation(len(matrix.genes))
        mixed = MarkGenes(replace(matrix, levels=matrix.levels[:, order]), pathways, False, 0.05)
        shuffled += [len(mixed.of(within)[1]) for within in clades]
    tests = [GeneTest(unrelated(matrix.levels > 0, rng)) for _ in range(10)]
    null = [tests[draw % 10].contrast(rng.permutation(places) < rng.integers(3, 9)) for draw in range(draws)]
    return {
        "random sets of 3 to 8 unrelated samples with any gene": np.mean(
            [(each.exclusive | (each.q <= 0.05)).any() for each in null]
        ),
        "random sets of 3 to 8 samples with any gene": np.mean([count > 0 for *_, count in random]),
        "random sets of 3 to 8 samples with any pathway": np.mean([len(found) > 0 for _, found, _ in random]),
        "clades with any pathway, once the genes are shuffled": np.mean(np.array(shuffled[:draws]) > 0),
    }
