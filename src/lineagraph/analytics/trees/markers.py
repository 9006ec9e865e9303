"""The regions and genes that tell a clade from the other samples."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import scipy

from lineagraph.analytics.trees.regions import Layout
from lineagraph.model.arrays import Floats, Ints, Mask

LEAST_DIFFERENCE = 0.5
_FITTING_ROUNDS = 50
_SURE = 0.001  # the Poisson tail of a clade's number of exclusive genes


def peak_levels(layout: Layout, starts: Ints, ends: Ints) -> Iterator[Floats]:
    """For each sample, the level of its best peak in each interval, or 0. Both bounds of the intervals must ascend.

    A level is the share of the sample's peaks that are no stronger, so that peak callers compare. Width breaks ties.
    """
    for own_starts, own_ends, strengths in zip(layout.starts, layout.ends, layout.strengths, strict=True):
        widths = own_ends - own_starts
        keys = (widths if strengths is None else strengths) + 1j * widths
        order, ranks = np.argsort(keys), np.empty(len(keys))
        ranks[order] = np.searchsorted(keys[order], keys[order], side="right") / len(keys)
        first = np.searchsorted(ends, own_starts, side="right")
        counts = np.maximum(np.searchsorted(starts, own_ends) - first, 0)
        reached = np.repeat(first - (counts.cumsum() - counts), counts) + np.arange(counts.sum())
        levels = np.zeros(len(starts))
        np.maximum.at(levels, reached, np.repeat(ranks, counts))
        yield levels


def best_first(difference: Floats, strength: Floats) -> Ints:
    """Shares that are equal but for rounding count as equal."""
    return np.lexsort((-strength, -difference.round(12)))


def depth_odds(states: Mask) -> Floats:
    """Each sample's log odds of having a gene, whatever the gene: a Rasch model, fitted by joint likelihood."""
    samples, totals = len(states), states.sum(axis=0)
    varying = (totals > 0) & (totals < samples)
    sizes, genes = np.unique(totals[varying], return_counts=True)
    if not len(sizes):
        return np.zeros(samples)
    # The half keeps a sample with all of those genes, or with none, finite.
    found = (states[:, varying].sum(axis=1) + 0.5 * sizes @ genes / samples / genes.sum()) / (1 + 0.5 / genes.sum())
    odds, ease = np.zeros(samples), scipy.special.logit(sizes / samples)
    for _ in range(_FITTING_ROUNDS):
        chance = scipy.special.expit(odds[:, None] + ease)
        odds += np.clip((found - chance @ genes) / (chance * (1 - chance) @ genes), -1, 1)
        chance = scipy.special.expit(odds[:, None] + ease)
        ease += np.clip((sizes - chance.sum(axis=0)) / (chance * (1 - chance)).sum(axis=0), -1, 1)
    return np.asarray((odds - odds.mean()) * (samples - 1) / samples)  # a joint fit is too wide by this factor


def _subset_sums(odds: Floats) -> Floats:
    """For each size, the log of the summed odds of all subsets of that size."""
    sums = np.append(0.0, np.full(len(odds), -np.inf))
    for done, own in enumerate(odds, 1):
        sums[1 : done + 1] = np.logaddexp(sums[1 : done + 1], sums[:done] + own)
    return sums


def chances_inside(odds: Floats, within: Mask) -> Floats:
    """By k and x: the chance that x of a gene's k samples are in the clade. With equal odds it is hypergeometric."""
    inside, outside = _subset_sums(odds[within]), _subset_sums(odds[~within])
    rest = np.arange(len(odds) + 1)[:, None] - np.arange(len(inside))
    logs = np.where((rest >= 0) & (rest < len(outside)), inside + outside[rest.clip(0, len(outside) - 1)], -np.inf)
    return np.asarray(scipy.special.softmax(logs, axis=1))


@dataclass(frozen=True)
class Contrast:
    """By gene. `q` is 1 unless it is in most of the clade, and half more than of the rest. `possible` ones could be.

    `exclusive` ones are in all of the clade and nowhere else, and there are far more of them than chance gives. With
    few samples that is all that a gene can show, and its own q may still be high.
    """

    inside: Floats
    outside: Floats
    p: Floats
    q: Floats
    possible: Mask
    exclusive: Mask


class GeneTest:
    """Tests the columns of one matrix against many clades."""

    def __init__(self, states: Mask) -> None:
        self._states, self._totals, self._odds = states, states.sum(axis=0), depth_odds(states)
        self._genes_by_total = np.bincount(self._totals, minlength=len(states) + 1)

    def contrast(self, within: Mask) -> Contrast:
        """The test is discrete, so q sets the genes found at each p against the number that chance gives there."""
        size, others = int(within.sum()), int((~within).sum())
        few = within if size <= others else ~within
        found = self._states[few].sum(axis=0)
        cell = self._totals, found if few is within else self._totals - found
        chances = chances_inside(self._odds, within)
        tails = np.minimum(chances[:, ::-1].cumsum(axis=1)[:, ::-1], 1)
        total, inside = np.arange(len(chances))[:, None], np.arange(size + 1)
        outside = (total - inside) / others
        marks = (inside / size - outside >= LEAST_DIFFERENCE - 1e-12) & (outside >= 0) & (outside < 0.5)
        marks &= 2 * inside > size  # or a clade would be given the genes of one of its halves
        seen = np.bincount(np.ravel_multi_index(cell, chances.shape), minlength=chances.size).reshape(chances.shape)
        _, step = np.unique(tails[marks], return_inverse=True)
        expected = np.bincount(step, (chances * self._genes_by_total[:, None])[marks]).cumsum()
        rates = expected / np.maximum(np.bincount(step, seen[marks]).cumsum(), 1)
        q = np.ones(chances.shape)
        q[marks] = np.minimum.accumulate(np.minimum(rates, 1)[::-1])[::-1][step]
        by_chance = chances[size, size] * self._genes_by_total[size]
        are_many = seen[size, size] >= 2 * by_chance and scipy.special.gammainc(seen[size, size], by_chance) <= _SURE
        exclusive = (cell[0] == size) & (cell[1] == size) & are_many
        possible = np.asarray(marks.any(axis=1))[self._totals]
        return Contrast(cell[1] / size, outside[cell], tails[cell], q[cell], possible, exclusive)
