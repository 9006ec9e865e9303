"""Least-squares superposition of many pairs of point sets at once."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from lineagraph.model.arrays import Floats, Indices

MIRROR = np.array([1.0, 1.0, -1.0])


@dataclass(frozen=True)
class Superposition:
    """For each group, the map x -> scale * x @ rotation + shift, and how well it fits.

    `radius` is the targets' root mean square distance from their center. A group without extent has NaN for `rmsd`.
    """

    rotation: Floats
    scale: Floats
    shift: Floats
    rmsd: Floats
    radius: Floats

    def apply(self, points: Floats, group: Indices) -> Floats:
        linear = self.rotation * self.scale[:, None, None]
        return np.asarray(np.einsum("ni,nij->nj", points, linear[group]) + self.shift[group])


def superpose(
    points: Floats, targets: Floats, group: Indices, groups: int, weights: Floats | None = None
) -> Superposition:
    """Minimize sum w |s x R + t - y|^2 within each group, over scales s, proper rotations R and shifts t.

    With U S V' the SVD of the covariance of x and y, and D = diag(1, 1, det U V'), R = U D V' and
    s = tr(S D) / var x (Umeyama 1991). D is what forbids a reflection.
    """
    weights = np.ones(len(group)) if weights is None else weights
    shares = weights / np.bincount(group, weights, groups)[group]
    mean = csr_array((shares, (group, np.arange(len(group)))), shape=(groups, len(group)))
    center, target_center = np.asarray(mean @ points), np.asarray(mean @ targets)
    x, y = points - center[group], targets - target_center[group]
    rotation, explained = best_rotations((mean @ (x[:, :, None] * y[:, None, :]).reshape(-1, 9)).reshape(-1, 3, 3))
    variance, target_variance = mean @ (x**2).sum(axis=1), mean @ (y**2).sum(axis=1)
    scale = explained / np.where(np.minimum(variance, target_variance) > 1e-12, variance, np.nan)
    shift = target_center - scale[:, None] * np.einsum("gi,gij->gj", center, rotation)
    rmsd = np.sqrt(np.maximum(target_variance - scale * explained, 0))
    return Superposition(rotation, scale, shift, rmsd, np.sqrt(target_variance))


def best_rotations(covariances: Floats) -> tuple[Floats, Floats]:
    """The R and the tr(S D) of `superpose`, for any array of 3 by 3 covariances."""
    u, singular, vt = np.linalg.svd(covariances)
    handedness = np.sign(np.linalg.det(u @ vt))
    u[..., 2] *= handedness[..., None]
    singular[..., 2] *= handedness
    return u @ vt, singular.sum(axis=-1)
