"""The body axes of an embryo at each step, read from where its sublineages lie."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from lineagraph.model.arrays import Floats
from lineagraph.model.names import path_of
from lineagraph.model.tracks import Tracks

# Sublineages at the start and the end of each axis (Sulston et al. 1983). The first pair that is present is used.
_ANTERIOR_POSTERIOR = ((["ABa"], ["P2"]), (["AB"], ["P1"]))
_LEFT_RIGHT = ((["ABpl"], ["ABpr"]),)
_VENTRAL_DORSAL = ((["MS", "P3"], ["C", "ABarp"]), (["EMS"], ["ABp"]))
_SMOOTHING_STEPS = 4

Landmarks = tuple[tuple[list[str], list[str]], ...]


def body_axes(tracks: Tracks) -> tuple[Floats, bool]:
    """For each step, the orthogonal matrix that turns positions into body axes; and whether landmarks were found.

    A-P is the long axis. An embryo rolls about it in its shell, so the other two are found anew at each step, from
    both of their landmarks, and smoothed over time. The matrices reflect if the stack's axes are left-handed.
    Without landmarks, they give the principal axes.
    """
    principal = np.array([_principal_axes(tracks, step) for step in range(len(tracks.times))])
    toward_tail, toward_right, toward_back = (
        _direction(tracks, landmarks) for landmarks in (_ANTERIOR_POSTERIOR, _LEFT_RIGHT, _VENTRAL_DORSAL)
    )
    if not toward_tail.any() or not (toward_right.any() or toward_back.any()):
        return np.broadcast_to(principal[-1].T, principal.shape), False
    long = principal[:, 0] * np.sign((principal[:, 0] * toward_tail).sum(axis=1, keepdims=True))
    # A round embryo has no long axis worth the name.
    long = np.where((long * toward_tail).sum(axis=1, keepdims=True) > 0.7, long, toward_tail)
    right, back = (_unit(np.cross(np.cross(long, toward), long)) for toward in (toward_right, toward_back))
    hand = -1 if (np.cross(long, right) * back).sum() < 0 else 1
    right = _unit(right + hand * np.cross(back, long))
    rough = np.stack([long, right, hand * np.cross(long, right)], axis=2)
    known = np.flatnonzero(right.any(axis=1))
    if len(known) == 0:
        return np.broadcast_to(principal[-1].T, principal.shape), False
    rough = rough[known[np.searchsorted(known, np.arange(len(rough))).clip(max=len(known) - 1)]]
    u, _, vt = np.linalg.svd(gaussian_filter1d(rough, _SMOOTHING_STEPS, axis=0, mode="nearest"))
    return u @ vt, True


def _principal_axes(tracks: Tracks, step: int) -> Floats:
    xyz = tracks.xyz[tracks.rows_at(step)]
    centered = xyz - xyz.mean(axis=0)
    first, second = np.linalg.eigh(centered.T @ centered)[1].T[[2, 1]]
    return np.array([first, second, np.cross(first, second)])


def _direction(tracks: Tracks, landmarks: Landmarks) -> Floats:
    """A unit vector a step, or zeros where no pair of landmarks is present."""
    direction = np.full((len(tracks.times), 3), np.nan)
    for start, end in landmarks:
        direction = np.where(np.isnan(direction), _center(tracks, end) - _center(tracks, start), direction)
    return _unit(np.nan_to_num(direction))


def _center(tracks: Tracks, roots: list[str]) -> Floats:
    prefixes = tuple(str(path_of(root)) for root in roots)
    member = np.array([path.startswith(prefixes) for path in tracks.paths])[tracks.cell]
    # A cell counts by its share of the lineage, so that a division does not move the center.
    weights = member * 0.5 ** np.array([len(path) for path in tracks.paths])[tracks.cell]
    total = np.add.reduceat(weights, tracks.bounds[:-1])
    return np.add.reduceat(tracks.xyz * weights[:, None], tracks.bounds[:-1]) / np.where(total, total, np.nan)[:, None]


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9))
