"""Simulated cell-type trees, the binary characters that evolve along them, and peak sets that show those."""

import numpy as np

from lineagraph.analytics.trees.substitution import Model
from lineagraph.analytics.trees.tree import Tree
from lineagraph.model.arrays import Ints, Mask
from lineagraph.model.trees import Peaks

_CHROMOSOMES = ("chr1", "chr2", "chr3")
_SPACING = 5000


def grouped_tree(sizes: list[int], rng: np.random.Generator, *, inner: float = 0.03, outer: float = 0.1) -> Tree:
    """Random pairs joined, so that each run of `sizes[i]` leaves is a clade. `inner` and `outer` are mean lengths."""
    leaves = sum(sizes)
    edges: list[tuple[int, int]] = []

    def join(nodes: list[int]) -> int:
        while len(nodes) > 1:
            parent = leaves + len(edges) // 2
            edges.extend((parent, nodes.pop(rng.integers(len(nodes)))) for _ in range(2))
            nodes.append(parent)
        return nodes[0]

    join([join(group.tolist()) for group in np.split(np.arange(leaves), np.cumsum(sizes)[:-1])])
    edges[-2:] = [(edges[-2][1], edges[-1][1])]  # the last join would be a root
    means = np.array([outer if min(edge) < leaves else inner for edge in edges])
    return Tree(leaves, edges, means * rng.gamma(3, 1 / 3, len(edges)))


def evolve(tree: Tree, model: Model, columns: int, rng: np.random.Generator) -> Mask:
    """Leaves by columns, with a rate for each column from the continuous gamma distribution."""
    rates = rng.gamma(model.alpha, 1 / model.alpha, columns) / model.saturation
    states = np.empty((len(tree.neighbors), columns), dtype=bool)
    states[tree.leaves] = rng.random(columns) < model.share
    for parent, child, edge in tree.walk(tree.leaves):
        kept = rng.random(columns) < np.exp(-rates * tree.lengths[edge])
        states[child] = np.where(kept, states[parent], rng.random(columns) < model.share)
    return states[: tree.leaves]


def start_sites(columns: int) -> tuple[list[str], Ints]:
    """The chromosome and position of a gene under the peak of each column."""
    chromosomes, places = np.divmod(2 * np.arange(columns), -(-2 * columns // len(_CHROMOSOMES)))
    return [_CHROMOSOMES[number] for number in chromosomes], _SPACING * places + 1100


def planted_sets(states: Mask, groups: list[Mask], rng: np.random.Generator) -> list[Ints]:
    """For each group, a set of 24 columns of which half are among its most specific. Twenty random sets follow."""
    best = [np.argsort(states[~own].mean(axis=0) - states[own].mean(axis=0), kind="stable")[:20] for own in groups]
    planted = [np.union1d(rng.permutation(own)[:12], rng.choice(states.shape[1], 12)) for own in best]
    return [*planted, *(np.unique(rng.choice(states.shape[1], 24)) for _ in range(20))]


def call_peaks(states: Mask, rng: np.random.Generator) -> list[Peaks]:
    """A strong peak for each 1. Samples differ in depth: a deeper one also has weak peaks at shared faint sites."""
    columns = states.shape[1]
    samples = []
    for row, depth in zip(states, rng.permutation(np.linspace(0, 1, len(states))), strict=True):
        faint = rng.random(columns) < depth * (np.linspace(1, 0, columns) < depth)
        sites = np.flatnonzero(np.column_stack([row, faint]))
        chromosomes, places = np.divmod(sites, -(-2 * columns // len(_CHROMOSOMES)))
        strengths = np.where(sites % 2, rng.uniform(2, 5, len(sites)), 5 + rng.exponential(20, len(sites))).round(2)
        starts = _SPACING * places + rng.integers(1000, 1100, len(sites))
        ends = starts + 150 + np.minimum(20 * strengths, 3000).astype(np.int64)
        samples.append(Peaks(list(_CHROMOSOMES), np.bincount(chromosomes, minlength=3), starts, ends, strengths))
    return samples
