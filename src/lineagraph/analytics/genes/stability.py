"""How well clusters survive the resampling of their members, beside clusters that were cut from an even cloud."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from lineagraph.model.arrays import Floats, Indices, Mask

STARTS = 50
_ROUNDS, _RESAMPLED_SHARE, _STARTS_WHEN_RESAMPLED = 30, 0.8, 5
_CLOUDS, _LEAST_PEERS = 200, 200
_MOST_ITERATIONS = 100


@dataclass(frozen=True)
class Stability:
    """For each cluster: its mean Jaccard index, that of clusterless data, and the chance of one as high there.

    `agreement` is the mean adjusted Rand index of the whole partition.
    """

    jaccard: Floats
    chance: Floats
    p: Floats
    agreement: float


def measure_stability(points: Floats, labels: Indices, rng: np.random.Generator) -> Stability:
    """Clusters 80% of the points again, 30 times, and matches each cluster with its best new one (Hennig 2007).

    K-means cuts any cloud into parts, and some of them recur. So the same is done to 200 normal clouds that have the
    points' covariance. Stability depends on size, so a cluster's peers are those clouds' clusters of the nearest sizes.
    """
    from sklearn.metrics import adjusted_rand_score

    sizes = np.bincount(labels)
    if len(sizes) == len(np.unique(points.round(6) + 0.0, axis=0)):  # nothing was left to choose
        ones = np.ones(len(sizes))
        return Stability(ones, ones, ones, 1.0)
    jaccard, samples, again = _resample(points, labels, rng)
    agreement = np.mean([adjusted_rand_score(labels[s], new[s]) for s, new in zip(samples, again, strict=True)])
    peers = np.hstack([_clusterless(points, len(sizes), rng) for _ in range(_CLOUDS)])
    gaps = np.abs(np.log(sizes[:, None] / peers[0]))
    alike = gaps <= np.sort(gaps, axis=1)[:, [min(_LEAST_PEERS, gaps.shape[1]) - 1]]
    as_high = (alike & (peers[1] >= jaccard[:, None] - 1e-9)).sum(axis=1)
    count = alike.sum(axis=1)
    return Stability(jaccard, alike @ peers[1] / count, (1 + as_high) / (1 + count), float(agreement))


def _clusterless(points: Floats, clusters: int, rng: np.random.Generator) -> Floats:
    """The sizes and the stabilities of the clusters in one cloud. The points are principal components."""
    cloud = rng.normal(size=points.shape) * points.std(axis=0)
    # The genes' images all have one length, and a cloud's far outliers would pass for clusters.
    lengths = rng.permutation(np.linalg.norm(points, axis=1, keepdims=True))
    cloud *= lengths / np.linalg.norm(cloud, axis=1, keepdims=True)
    (found,) = k_means(cloud, np.ones((1, len(cloud)), dtype=bool), np.array([clusters]), STARTS, rng)
    labels = np.unique(found, return_inverse=True)[1]
    return np.array([np.bincount(labels), _resample(cloud, labels, rng)[0]])


def _resample(points: Floats, labels: Indices, rng: np.random.Generator) -> tuple[Floats, Mask, Indices]:
    """Each cluster's mean Jaccard index, and each round's sample and new labels."""
    samples = rng.permuted(np.tile(np.arange(len(points)), (_ROUNDS, 1)), axis=1) < _RESAMPLED_SHARE * len(points)
    numbers = np.arange(labels.max() + 1)[:, None]
    old = (labels == numbers) & samples[:, None]
    present = old.any(axis=2)
    again = k_means(points, samples, present.sum(axis=1), _STARTS_WHEN_RESAMPLED, rng)
    new = (again[:, None] == numbers) & samples[:, None]
    shared = old.astype(float) @ new.transpose(0, 2, 1)
    either = old.sum(axis=2)[:, :, None] + new.sum(axis=2)[:, None] - shared
    best = (shared / np.maximum(either, 1)).max(axis=2)
    return best.sum(axis=0) / np.maximum(present.sum(axis=0), 1), samples, again


def k_means(points: Floats, samples: Mask, clusters: Indices, starts: int, rng: np.random.Generator) -> Indices:
    """The best of some starts for each row of `samples`, with its own number of `clusters`.

    It is scikit-learn's method, greedy k-means++ and then Lloyd's steps, but takes all starts together: there are
    40,000 of them, each too small to be worth a call.
    """
    weights = np.repeat(samples, starts, axis=0).astype(np.float32)
    unused = np.where(np.arange(clusters.max()) < np.repeat(clusters, starts)[:, None], 0, np.inf).astype(np.float32)
    x = points.astype(np.float32)
    centers = x[_first_centers(points, weights, int(clusters.max()), rng)]
    labels, inertia = np.full(weights.shape, -1), np.zeros(len(weights))
    moving = np.arange(len(weights))
    for _ in range(_MOST_ITERATIONS):
        own = centers[moving]
        costs = (own.reshape(-1, x.shape[1]) @ (-2 * x.T)).reshape(len(moving), -1, len(x))
        costs += (np.vecdot(own, own) + unused[moving])[:, :, None]
        nearest = costs.argmin(axis=1)
        inertia[moving] = np.vecdot(costs.min(axis=1), weights[moving])
        changed = (nearest != labels[moving]).any(axis=1)
        labels[moving] = nearest
        if not len(moving := moving[changed]):
            break
        members = (labels[moving, None] == np.arange(centers.shape[1])[:, None]) * weights[moving, None]
        counts = members.sum(axis=2, keepdims=True)
        means = ((members / np.maximum(counts, 1)).reshape(-1, len(x)) @ x).reshape(len(moving), -1, x.shape[1])
        centers[moving] = np.where(counts > 0, means, centers[moving])
    return np.asarray(labels[starts * np.arange(len(samples)) + inertia.reshape(-1, starts).argmin(axis=1)])


def _first_centers(points: Floats, weights: np.ndarray, clusters: int, rng: np.random.Generator) -> Indices:
    """Each is the best of a few points that are drawn by their squared distance from the earlier ones."""
    squared, runs = cdist(points, points, "sqeuclidean").astype(np.float32), np.arange(len(weights))
    chances, gaps, chosen = weights, np.full_like(weights, np.inf), []
    for number in range(clusters):
        edges = chances.cumsum(axis=1)
        draws = edges[:, -1:] * rng.random((len(runs), 2 + int(np.log(clusters)) if number else 1), np.float32)
        tried = (edges[:, None] > draws[:, :, None]).argmax(axis=2)
        left = np.minimum(gaps[:, None], squared[tried])
        best = np.vecdot(left, weights[:, None]).argmin(axis=1)
        chosen.append(tried[runs, best])
        gaps = left[runs, best]
        chances = gaps * weights
    return np.column_stack(chosen)
