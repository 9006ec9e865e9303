"""Pathway barcodes: where a pathway stands out, or as Niu et al. (2022) have it, where any of its genes is on."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.cluster import hierarchy

from lineagraph.analytics.genes.enrichment import enrichment_p, false_discovery_rates
from lineagraph.analytics.genes.matched import RandomGenes, measured_mean, strata_of
from lineagraph.analytics.timing.clusters import merges_by_place
from lineagraph.model.annotation import ABSENT, BACKGROUND, FAINTEST_SCORE, NOT_ASSAYED, PRESENT, STANDS_OUT
from lineagraph.model.arrays import Floats, Indices, Mask

GROUP_SHARE, _MOST_CELLS = 0.25, 0.5
_SMALLEST_P, _ORDINARY = 2e-5, 0.05


@dataclass(frozen=True)
class Barcodes:
    """Each array is subjects by positions. `score`, `p` and `q` are NaN where nothing was assayed.

    `responds` is 1 or 0, or NaN where that cannot be told.
    """

    digits: NDArray[np.str_]
    assayed: Indices
    score: Floats
    p: Floats
    q: Floats
    responds: Floats

    def texts(self) -> list[str]:
        return ["".join(row) for row in self.digits]


def relative_levels(levels: Floats) -> Floats:
    """Each gene's levels as shares of its highest, so that abundant genes do not outweigh the others."""
    peak = np.fmax.reduce(levels, axis=0, initial=0)
    return np.asarray(levels / np.where(peak > 0, peak, 1))


def group_means(values: Floats, cells_of: Mask) -> Floats:
    """The mean over each group's measured cells."""
    weights = cells_of.astype(float)
    if (is_blank := np.isnan(values)).any():
        measured, values = weights @ ~is_blank, np.nan_to_num(values)
    else:
        measured = weights.sum(axis=1, keepdims=True)
    return np.asarray((weights @ values) / np.where(measured > 0, measured, np.nan))


def group_levels(strength: Floats, cells_of: Mask) -> Floats:
    """As `group_means`, but 0 for a gene that fewer than a quarter of the measured cells express."""
    expressing = group_means(np.where(strength > 0, 1, strength), cells_of)
    return np.asarray(np.where(expressing < GROUP_SHARE, 0, group_means(strength, cells_of)))


def _count(genes: Mask, members: Mask) -> Indices:
    """Subjects by positions: how many of the members are among a subject's genes. Most genes are in no position."""
    listed = members.any(axis=1)
    return np.asarray(genes[:, listed] @ members[listed].astype(float)).round().astype(np.int64)


def published_barcodes(strength: Floats, members: Mask) -> Barcodes:
    """`strength` is subjects by genes: 0 for off, up to 1 for on, NaN for not assayed. `members` is genes by positions.

    A position is present if one of its assayed genes is on. Its score is their mean strength. Its p-value
    compares the genes that are on with all that were assayed in that subject, and q corrects for the whole table.
    """
    is_assayed, is_on, listed = ~np.isnan(strength), strength > 0, members.any(axis=1)
    assayed, expressed = (_count(genes, members) for genes in (is_assayed, is_on))
    p = enrichment_p(expressed, is_on.sum(axis=1, keepdims=True), assayed, is_assayed.sum(axis=1, keepdims=True))
    score = (np.nan_to_num(strength[:, listed]) @ members[listed]) / np.where(assayed > 0, assayed, np.nan)
    score = np.where(expressed > 0, score.round(4).clip(FAINTEST_SCORE), score)
    digits = np.where(assayed == 0, NOT_ASSAYED, np.where(expressed > 0, PRESENT, ABSENT))
    return Barcodes(digits, assayed, score, p, false_discovery_rates(p), np.full(p.shape, np.nan))


def standing_out(
    logs: Floats,
    cells_of: Mask | None,
    strength: Floats,
    members: Mask,
    targets: Mask,
    further: Mask,
    seed: int = 0,
    pending: Mask | None = None,
) -> Barcodes:
    """The barcodes of the cells of `logs`, which is cells by genes, or of groups of them.

    A position is present if its `targets` or its other `members` are higher in the subject than in the average cell, by
    more than random genes of like expression are. Targets count by their fold change, as they switch on. The others
    count in their own standard deviations, as they shift together by little. A position is absent only if no member,
    and none of its `further` genes, is on in any of the cells. q corrects for the whole table.

    A `pending` gene is off in a cell but may be on in truth. It keeps a position from being absent or unresponsive.
    """
    strata, changes = strata_of(logs), logs - measured_mean(logs)
    spread = np.sqrt(measured_mean(changes**2))
    if cells_of is not None:
        logs, changes = group_means(logs, cells_of), group_means(changes, cells_of)
        pending = None if pending is None else group_means(pending.astype(float), cells_of) >= _MOST_CELLS
    pending = np.zeros(logs.shape, dtype=bool) if pending is None else pending
    p = np.empty((len(logs), 2, members.shape[1]))
    for kind, sets in enumerate([targets, members & ~targets]):
        if kind:
            changes /= np.where(spread > 0, spread, 1)
        random = RandomGenes(changes, strata, seed)
        for position, genes in enumerate(sets.T):
            mean, chance = random.test(np.flatnonzero(genes), _SMALLEST_P)
            p[:, kind, position] = np.where(mean <= 1e-9, 1, chance)
    q, passes, found = false_discovery_rates(p), p <= STANDS_OUT, published_barcodes(strength, members)
    any_on = _count((logs > 0) | pending, members | further) > 0
    digits = np.select([found.assayed == 0, passes.any(axis=1), any_on], [NOT_ASSAYED, PRESENT, BACKGROUND], ABSENT)
    responds = np.select([passes[:, 0], (p[:, 0] > _ORDINARY) & (_count(pending, targets) == 0)], [1, 0], np.nan)
    return replace(found, digits=digits, p=np.fmin.reduce(p, axis=1), q=np.fmin.reduce(q, axis=1), responds=responds)


def has_any(strength: Floats, genes: Mask, counts: Indices) -> Floats:
    """For each subject and position: 1 if one of `genes` is on, 0 if all its `counts` genes are off, and else NaN."""
    on, off = (_count(each, genes) for each in (strength > 0, strength == 0))
    return np.select([on > 0, (off >= counts) & (counts > 0)], [1, 0], np.nan)


def barcode_tree(score: Floats, present: Mask) -> Floats:
    """The average linkage of two or more barcodes.

    Their distance is the mean, over the positions assayed in both, of the difference in presence plus the
    difference in score. The second term orders the barcodes that the digits alone cannot tell apart.
    """
    distances = []
    for row in range(len(score) - 1):
        differences = np.abs(score[row + 1 :] - score[row]) + (present[row + 1 :] != present[row])
        distances.append(np.nan_to_num(measured_mean(differences, axis=1)))
    return np.asarray(hierarchy.linkage(np.concatenate(distances), "average"), dtype=float)


def ordered_merges(score: Floats, present: Mask) -> tuple[Indices, Floats]:
    """The order of the tree's leaves, and its rows of left, right and height, with the leaves numbered in it."""
    if len(score) < 2:
        return np.arange(len(score)), np.empty((0, 3))
    tree = barcode_tree(score, present)
    return hierarchy.leaves_list(tree).astype(np.int64), merges_by_place(tree)


def cluster_barcodes(score: Floats, present: Mask) -> tuple[Indices, Indices]:
    """Each barcode's cluster from 1, cut at the tree's widest gap, and its place from 0 among the tree's leaves."""
    if len(score) < 2:
        return np.ones(len(score), dtype=np.int64), np.zeros(len(score), dtype=np.int64)
    tree = barcode_tree(score, present)
    heights = np.concatenate([[0], tree[:, 2]])
    gap = int(np.diff(heights).argmax())
    clusters = hierarchy.fcluster(tree, (heights[gap] + heights[gap + 1]) / 2, "distance")
    return clusters.astype(np.int64), np.argsort(hierarchy.leaves_list(tree))


def shared_pathways(keys: list[str], present: pd.Series, borders: pd.DataFrame) -> pd.DataFrame:
    """The pairs of domains in which the same positions are `present`, with their `borders`."""
    counts = {(start, end): (shared, contacts) for start, end, shared, contacts in borders.to_numpy()}
    rows = [
        (a, b, shared, (a, b) in counts, *counts.get((a, b), (0, 0)))
        for (a, own), (b, theirs) in combinations(zip(keys, present, strict=True), 2)
        if (shared := [name for name in own if name in theirs])
    ]
    return pd.DataFrame(rows, columns=["start", "end", "pathways", "touching", "shared_cells", "contacts"])
