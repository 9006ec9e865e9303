"""Morphogenetic domains: genes clustered by their section images (Niu et al. 2022)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from lineagraph.analytics.genes.enrichment import false_discovery_rates
from lineagraph.analytics.genes.stability import STARTS, Stability, measure_stability
from lineagraph.model.arrays import Floats, Indices, Mask

FIRM = 0.05  # the q up to which a domain is more stable than chance
_NEARLY_ALL = 2 / 3
_LEAST_ODDS_RATIO = 3


@dataclass(frozen=True)
class Patterns:
    """`clusters` numbers each gene's cluster from 0, largest first, and `fit` is its correlation with the mean image.

    `principal_images` has a row a component, and `variance` each one's share.
    """

    clusters: Indices
    fit: Floats
    principal_images: Floats
    variance: Floats
    stability: Stability


def standardized(rows: Floats) -> Floats:
    """Each row with mean 0 and length 1, so that distance measures pattern and not brightness. NaN becomes 0."""
    known = np.isfinite(rows)
    mean = np.where(known, rows, 0).sum(axis=1, keepdims=True) / np.maximum(known.sum(axis=1, keepdims=True), 1)
    centered = np.where(known, rows - mean, 0)
    length = np.linalg.norm(centered, axis=1, keepdims=True)
    return np.asarray(centered / np.where(length > 1e-9 * (1 + np.abs(mean)), length, np.inf))


def find_patterns(images: Floats, components: int, clusters: int, seed: int) -> Patterns:
    """K-means on the leading principal components of two or more `standardized` images, which have a row a gene.

    There are no more clusters than distinct images.
    """
    from sklearn.cluster import KMeans  # a second, which the plots of domains need not wait
    from sklearn.decomposition import PCA

    pca = PCA(min(components, len(images) - 1, images.shape[1]), random_state=seed)
    with np.errstate(invalid="ignore"):  # identical images have no variance to share out
        features = pca.fit_transform(images)
    distinct = len(np.unique(features.round(6) + 0.0, axis=0))
    with threadpool_limits(1):  # threads would make the sums, and so the ties, differ between runs
        found = KMeans(min(clusters, distinct), n_init=STARTS, random_state=seed).fit_predict(features)
        _, first, found, sizes = np.unique(found, return_index=True, return_inverse=True, return_counts=True)
        labels = np.argsort(np.lexsort((first, -sizes)))[found]
        stability = measure_stability(features, labels, np.random.default_rng(seed))
    centers = standardized(np.array([images[labels == cluster].mean(axis=0) for cluster in range(len(sizes))]))
    fit = (images * centers[labels]).sum(axis=1)
    return Patterns(labels, fit, pca.components_, np.nan_to_num(pca.explained_variance_ratio_), stability)


def measured_means(marks: Mask, values: Floats) -> Floats:
    """For each row of `marks`, the mean of the marked rows of `values`. It is NaN where none was measured."""
    counts = marks @ np.isfinite(values).astype(float)
    return np.asarray(marks @ np.nan_to_num(values) / np.where(counts > 0, counts, np.nan))


def mean_patterns(marks: Mask, values: Floats) -> Floats:
    """The `measured_means` of the `standardized` rows."""
    return measured_means(marks, np.where(np.isfinite(values), standardized(values), np.nan))


def bright_cells(profile: Floats) -> Mask:
    """The cells above the cut that best separates high values from low ones (Otsu 1979). NaN is never above."""
    ordered = np.sort(profile[np.isfinite(profile)])
    below = np.arange(1, len(ordered))
    sums = np.cumsum(ordered)[:-1]
    contrast = below * below[::-1] * ((ordered.sum() - sums) / below[::-1] - sums / below) ** 2
    return np.asarray(profile > ordered[contrast.argmax()])


def domain_cells(marks: Mask, z: Floats) -> tuple[Mask, Floats]:
    """Which cells each domain has, and its genes' mean z-score in each. `marks` is domains by genes."""
    return np.array([bright_cells(profile) for profile in mean_patterns(marks, z)]), measured_means(marks, z)


def breadths(marks: Mask, members: Mask, called: Mask, z: Floats) -> Floats:
    """The share of the measured cells that each domain holds or, if that is more, that its median gene is on in.

    A gene that is on everywhere still has a brightest part, so the domain's cells alone would not show it.
    """
    measured = np.isfinite(z)
    on = (called & measured).sum(axis=1) / measured.sum(axis=1)
    held = members.sum(axis=1) / (marks @ measured).sum(axis=1)
    return np.asarray(np.maximum(held, [np.median(on[own]) for own in marks]))


def stands_out(share: float, elsewhere: float) -> bool:
    """Whether a tissue's odds are three times as high in a domain as in the other cells."""
    return share > elsewhere and share * (1 - elsewhere) >= _LEAST_ODDS_RATIO * elsewhere * (1 - share)


def main_tissues(shares: pd.DataFrame) -> np.ndarray:
    padded = np.column_stack([np.zeros(len(shares)), shares.to_numpy(dtype=float)])
    return np.asarray(np.array([None, *shares.columns], dtype=object)[padded.argmax(axis=1)])


def describe_domains(
    patterns: Patterns, names: pd.Series, members: Mask, breadth: Floats, tissues: pd.DataFrame
) -> Iterator[dict[str, object]]:
    """A domain is named after its commonest tissue, unless it is near-ubiquitous or that is as common elsewhere."""
    best_first = np.argsort(-patterns.fit.round(6), kind="stable")
    stability = patterns.stability
    q = false_discovery_rates(stability.p)
    for cluster, cells in enumerate(members):
        shares = tissues[cells].mean().round(3).sort_values(ascending=False, kind="stable")
        shares = shares[shares > 0]
        ubiquitous = bool(breadth[cluster] >= _NEARLY_ALL)
        named = len(shares) and not ubiquitous and stands_out(shares.iloc[0], tissues[shares.index[0]][~cells].mean())
        yield {
            "number": cluster + 1,
            "genes": names.iloc[best_first[patterns.clusters[best_first] == cluster]].tolist(),
            "cells": int(cells.sum()),
            "breadth": round(float(breadth[cluster]), 3),
            "ubiquitous": ubiquitous,
            "stability": round(float(stability.jaccard[cluster]), 3),
            "chance_stability": round(float(stability.chance[cluster]), 3),
            "p": float(stability.p[cluster]),
            "q": float(q[cluster]),
            "tissue": shares.index[0] if named else None,
            "tissue_share": shares.iloc[0] if named else None,
            "tissues": shares.index.tolist(),
            "tissue_shares": shares.tolist(),
        }


def domain_borders(members: Mask, cell: Indices, other: Indices) -> tuple[Indices, Indices]:
    """For each two domains, the cells that they share, and the contacts between their other cells.

    `members` is domains by cells, and `cell[k]` touches `other[k]`.
    """
    only = members[:, None, :] & ~members[None, :, :]
    one_way = (only[:, :, cell] & only.transpose(1, 0, 2)[:, :, other]).sum(axis=2)
    return members.astype(np.int64) @ members.T, one_way + one_way.T
