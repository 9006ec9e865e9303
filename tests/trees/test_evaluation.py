"""Pure clades, distances between trees, principal components, regions and Newick."""

import itertools

import networkx as nx
import numpy as np
import pandas as pd
from hypothesis import example, given
from hypothesis import strategies as st
from sklearn.decomposition import PCA

from lineagraph.analytics.simulation.peaks import grouped_tree
from lineagraph.analytics.trees import regions
from lineagraph.analytics.trees.components import principal_components
from lineagraph.analytics.trees.evaluation import pure_clades, quartet_distance, robinson_foulds
from lineagraph.model.trees import Peaks
from lineagraph.views.exports.newick import newick
from tests.trees import twins

rngs = st.integers(0, 10**6).map(np.random.default_rng)
peak = st.tuples(st.sampled_from(["chr1", "chr2", "chrY", "chrM"]), st.integers(0, 60), st.integers(1, 12))
samples = st.lists(st.lists(peak, max_size=8).map(lambda own: [("chr1", 70, 3), *own]), min_size=1, max_size=4)


def as_peaks(rows, strengths=None):
    """From (chromosome, start, width)."""
    names, starts, widths = map(np.array, zip(*sorted(rows), strict=True))
    chromosomes, counts = np.unique(names, return_counts=True)
    return Peaks(chromosomes.tolist(), counts, starts, starts + widths, strengths and np.array(strengths, dtype=float))


def columns_of(layout, found):
    return dict(zip(regions.locate(layout.chromosomes, found.starts, found.ends), found.states.T.tolist(), strict=True))


@given(rngs)
def test_pure_clades_are_the_maximal_ones_from_either_side_of_each_branch(rng):
    sides, group = grouped_tree([10], rng).sides, np.arange(10) < rng.integers(1, 10)
    pure = {frozenset(np.flatnonzero(side)) for side in (*sides, *~sides) if group[side].all()}
    expected = sorted((len(clade) for clade in pure if not any(clade < other for other in pure)), reverse=True)
    assert pure_clades(sides ^ (rng.random((len(sides), 1)) < 0.5), group) == expected


@given(rngs)
def test_distances_count_the_splits_and_quartets_that_differ(rng):
    # Without its last branch, the second tree may have a node of four.
    first, second = grouped_tree([8], rng).sides, grouped_tree([8], rng).sides[:-1]
    shown = [
        {frozenset(map(frozenset, map(np.flatnonzero, (side, ~side)))) for side in sides if 1 < side.sum() < 7}
        for sides in (first, second)
    ]
    assert robinson_foulds(first, second) == len(shown[0] ^ shown[1])
    shapes = [(twins.topology(first, q), twins.topology(second, q)) for q in twins.all_quartets(8)]
    assert quartet_distance(first, second) == sum(one != other or one is None for one, other in shapes)


def test_principal_components_agree_with_scikit_learn():
    states = np.random.default_rng(0).random((9, 300)) < 0.3
    scores, shares = principal_components(states)
    peer = PCA(2, svd_solver="full")
    np.testing.assert_allclose(abs(scores), abs(peer.fit_transform(states.astype(float))))
    np.testing.assert_allclose(shares, peer.explained_variance_ratio_)


@given(samples)
def test_overlap_regions_are_the_components_of_the_interval_graph(samples):
    graph = nx.Graph()
    graph.add_nodes_from((c, s, s + w, row) for row, own in enumerate(samples) for c, s, w in own if c[-1].isdigit())
    pairs = itertools.combinations(graph, 2)
    graph.add_edges_from([(a, b) for a, b in pairs if a[0] == b[0] and a[1] <= b[2] and b[1] <= a[2]])
    expected = {}
    for component in nx.connected_components(graph):
        names, starts, ends, rows = zip(*component, strict=True)
        expected[f"{names[0]}:{min(starts)}-{max(ends)}"] = [row in rows for row in range(len(samples))]
    layout = regions.lay_out(list(map(as_peaks, samples)))
    assert columns_of(layout, regions.overlap_regions(layout)) == expected


@given(samples, st.integers(1, 25), st.booleans())
def test_a_window_is_1_where_a_peak_overlaps_it(samples, size, empty_too):
    covered = [{(c, base // size) for c, s, w in own for base in range(s, s + w) if c[-1].isdigit()} for own in samples]
    windows = set().union(*covered)
    if empty_too:
        windows |= {(name, earlier) for name, number in windows for earlier in range(number)}
    expected = {f"{c}:{n * size}-{n * size + size}": [(c, n) in own for own in covered] for c, n in windows}
    layout = regions.lay_out(list(map(as_peaks, samples)))
    found = regions.window_regions(layout, size, regions.window_spans(layout, size, empty_too=empty_too))
    assert columns_of(layout, found) == expected


# DendroPy takes a label of one punctuation mark for that mark, even in quotes.
@given(st.lists(st.text(min_size=2, max_size=8), min_size=3, max_size=3, unique=True))
@example(["a_b", "a b", "A_b"])
@example(["K562(1)", "it's [so];", "1e5"])
@example(["((", ", ", ":;"])
def test_newick_round_trips_any_label(labels):
    branches = pd.DataFrame({"parent": "C0", "clade": None, "sample": labels, "support": None, "length": 1.5e-7})
    leaves = twins.read_newick(newick(branches)).leaf_nodes()
    assert [(leaf.taxon.label, leaf.edge.length) for leaf in leaves] == [(label, 1.5e-7) for label in labels]
