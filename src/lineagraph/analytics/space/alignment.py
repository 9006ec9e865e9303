"""One embryo laid over a template, step by step."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lineagraph.analytics.space.frames import FrameMatch, match_frames
from lineagraph.analytics.space.procrustes import MIRROR, Superposition, superpose
from lineagraph.model.arrays import Floats, Indices, Mask
from lineagraph.model.tracks import Tracks

# A misfit is an RMSD as a share of the template's radius. Wild types score about 0.2, and unrelated shapes about 1.
_WORST_MEDIAN_MISFIT = 0.3
_WORST_STEP_MISFIT = 0.4
_FEWEST_CELLS = 4
_LEAST_SHARED = 0.4
# Early embryos are nearly flat, and a flat embryo fits its mirror image.
_CELLS_TO_SHOW_HANDEDNESS = 12
_MIRRORED_RMSD_RATIO = 0.8
_REWEIGHTINGS = 3


@dataclass(frozen=True)
class EmbryoAlignment:
    """`xyz` has a row for each of the template's, with NaN where the embryo lacks the cell.

    `fit` has a group for each of the template's steps, which counts only where `aligned`.
    """

    embryo: str
    match: FrameMatch
    frames: Indices
    mirrored: bool
    fit: Superposition
    aligned: Mask
    xyz: Floats

    @property
    def misfit(self) -> Floats:
        return np.asarray(self.fit.rmsd / np.where(self.aligned, self.fit.radius, np.nan))

    @property
    def fits_badly(self) -> bool:
        return bool(self.aligned.any() and np.nanmedian(self.misfit) > _WORST_MEDIAN_MISFIT)

    @property
    def good(self) -> Mask:
        """The steps that are fit to be averaged."""
        return (self.misfit <= _WORST_STEP_MISFIT) & (not self.fits_badly)

    def place(self, xyz: Floats, template: Tracks, step: int) -> tuple[Floats, float]:
        """Where points of the embryo's frame lie at one of the template's steps, and by what they were scaled.

        Least squares shrinks an embryo that fits badly, so the shared cells are given the template's center and size.
        """
        rows = template.rows_at(step)
        shared = np.isfinite(self.xyz[rows, 0])
        own, target = self.xyz[rows][shared], template.xyz[rows][shared]
        growth = np.sqrt(target.var(axis=0).sum() / max(own.var(axis=0).sum(), 1e-12))
        fitted = self.fit.apply(xyz * (MIRROR if self.mirrored else 1), np.full(len(xyz), step))
        return (fitted - own.mean(axis=0)) * growth + target.mean(axis=0), float(growth * self.fit.scale[step])


def align(template: Tracks, embryo: Tracks, *, robust: bool = False) -> EmbryoAlignment:
    """Match frames, and superpose each on the template's by the cells that both have.

    An embryo whose mirror image fits clearly better is reflected, at all steps alike, and marked `mirrored`.
    With `robust`, cells far from their targets lose weight, so that a defect is not spread over the normal cells.
    """
    match = match_frames(template, embryo)
    steps = len(template.times)
    source = embryo.row_table[match.steps[template.step], embryo.cells_of(template.paths)[template.cell]]
    shared = (source >= 0) & embryo.placed[source] & template.placed & match.reached[template.step]
    counts = np.bincount(template.step[shared], minlength=steps)
    enough = counts >= np.maximum(_FEWEST_CELLS, _LEAST_SHARED * template.counts)
    rows = np.flatnonzero(shared & enough[template.step])
    points, targets, step = embryo.xyz[source[rows]], template.xyz[rows], template.step[rows]

    fit, reflected = (superpose(points * flip, targets, step, steps) for flip in (1, MIRROR))
    telling = np.isfinite(fit.rmsd) & (counts >= _CELLS_TO_SHOW_HANDEDNESS)
    mirrored = bool(reflected.rmsd[telling].sum() + 1e-3 < _MIRRORED_RMSD_RATIO * fit.rmsd[telling].sum())
    if mirrored:
        fit, points = reflected, points * MIRROR
    for _ in range(_REWEIGHTINGS if robust else 0):
        fit = _reweighted(fit, points, targets, step)
    xyz = np.full_like(template.xyz, np.nan)
    xyz[rows] = fit.apply(points, step)
    return EmbryoAlignment(embryo.embryo, match, embryo.frames[match.steps], mirrored, fit, np.isfinite(fit.rmsd), xyz)


def robust_refit(template: Tracks, alignment: EmbryoAlignment) -> tuple[Floats, Floats]:
    """A plain alignment's `xyz` with less weight on outlying cells, and the whole rotation at each step.

    Least squares shrinks an embryo that fits badly, which would move all its outer cells inward. So the cells are
    given the size of the template's.
    """
    rows, steps = np.flatnonzero(np.isfinite(alignment.xyz[:, 0])), len(template.times)
    points, targets, step = alignment.xyz[rows], template.xyz[rows], template.step[rows]
    fit = superpose(points, targets, step, steps)
    for _ in range(_REWEIGHTINGS):
        fit = _reweighted(fit, points, targets, step)
    fitted, counts = fit.apply(points, step), np.bincount(step, minlength=steps).clip(min=1)
    centers = (np.column_stack([np.bincount(step, axis, steps) for axis in fitted.T]) / counts[:, None])[step]
    radius = np.sqrt(np.bincount(step, ((fitted - centers) ** 2).sum(axis=1), steps) / counts)
    xyz = np.full_like(template.xyz, np.nan)
    xyz[rows] = centers + (fitted - centers) * (fit.radius / radius.clip(min=1e-9))[step, None]
    return xyz, alignment.fit.rotation @ fit.rotation


def describe_fit(template: Tracks, alignment: EmbryoAlignment, *, control: bool) -> dict[str, Any]:
    """The properties of an ALIGNED_TO edge."""
    aligned, counted = alignment.aligned, alignment.good if control else alignment.aligned
    rmsds, stages = alignment.fit.rmsd[aligned], template.stages[counted].tolist()
    status, note = "averaged" if control else "compared", None
    if not aligned.any():
        status, note = "left out", "shares too few cells with the template"
    elif alignment.fits_badly:
        status, note = "left out" if control else status, "fits badly"
    elif not counted[-1]:
        note = "fits badly at the last stage" if aligned[-1] else "does not reach the last stage"
    return {
        "embryo": alignment.embryo,
        "status": status,
        "note": note,
        "mirrored": alignment.mirrored,
        "pace": round(alignment.match.pace, 4),
        "scale": np.median(alignment.fit.scale[aligned]).round(4) if aligned.any() else np.nan,
        "rmsd": np.median(rmsds).round(3) if aligned.any() else np.nan,
        "last_rmsd": alignment.fit.rmsd[-1].round(3),
        "first_stage": min(stages, default=None),
        "last_stage": max(stages, default=None),
        "displaced": None,
        "steps": np.flatnonzero(aligned),
        "frames": alignment.frames[aligned],
        "rmsds": rmsds.round(3),
    }


def _reweighted(fit: Superposition, points: Floats, targets: Floats, step: Indices) -> Superposition:
    """One round of Cauchy weights. The RMSD stays that of least squares, so that all embryos' are comparable."""
    astray = np.nan_to_num(((fit.apply(points, step) - targets) ** 2).sum(axis=1) / (fit.rmsd[step] ** 2 + 1e-9))
    refit = superpose(points, targets, step, len(fit.rmsd), 1 / (1 + astray))
    return Superposition(refit.rotation, refit.scale, refit.shift, fit.rmsd, fit.radius)
