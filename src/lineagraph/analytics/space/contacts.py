"""Which cells of an embryo touch, frame by frame."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from lineagraph.analytics.space.eggshell import pack, pack_flat
from lineagraph.analytics.space.free_packing import fitted_radii, is_flat
from lineagraph.analytics.space.volumes import cell_radii, cell_shares
from lineagraph.analytics.space.voronoi import voronoi_faces
from lineagraph.model.arrays import Floats, Indices
from lineagraph.model.tracks import LinkedTracks, Tracks

# A face below this share of the smaller cell's cross-section comes and goes with the noise of the positions.
_SLIVER = 0.02
# Nuclei this many times farther apart than their radii reach have room for another cell between them.
_REACH = 2.5


@dataclass(frozen=True)
class Touches:
    """A row is two cells, as positions in an embryo's `paths`, that touch at one step. `area` may be NaN."""

    step: Indices
    cell: Indices
    other: Indices
    area: Floats


@dataclass(frozen=True)
class InferredContacts:
    """`partial` lists the frames that were passed over, and `stacked` the nuclei that share a point with another."""

    touches: Touches
    partial: list[int]
    stacked: list[tuple[str, int]]


def frame_contacts(xyz: Floats, radii: Floats) -> tuple[Indices, Indices, Floats]:
    """The pairs among distinct nuclei whose cells share a face inside the eggshell, and its area."""
    packing = pack(xyz, radii)
    i, j, area = voronoi_faces(xyz, packing.weights, packing.radii, packing.normals, packing.offsets)
    wide = area > _SLIVER * np.pi * np.minimum(packing.radii[i], packing.radii[j]) ** 2
    return i[wide], j[wide], area[wide]


def free_contacts(xyz: Floats, radii: Floats, flat: bool) -> tuple[Indices, Indices, Floats]:
    """As `frame_contacts`, where no shell presses the cells together, so that none reaches across a gap.

    A flat movie does not show how high a face is, so it gives no areas.
    """
    if flat:
        packing = pack_flat(xyz, radii)
        i, j, length = voronoi_faces(xyz, packing.weights, radii, packing.normals, packing.offsets)
        wide = length > 2 * np.sqrt(_SLIVER) * np.minimum(radii[i], radii[j])
        i, j, area = i[wide], j[wide], np.full(wide.sum(), np.nan)
    else:
        i, j, area = frame_contacts(xyz, radii)
    near = np.linalg.norm(xyz[i] - xyz[j], axis=1) < _REACH * (radii[i] + radii[j])
    return i[near], j[near], area[near]


def infer_contacts(tracks: Tracks, min_traced: float) -> InferredContacts:
    """The contacts in each frame whose placed cells are expected to fill `min_traced` of the embryo.

    In other frames, cells would meet across the gaps where untraced ones lie. Nuclei at one point take their
    space together, and get no contacts in that frame, since nothing tells which lies on which side. Without any
    names, nothing tells what is missing, so each frame has its `free_contacts`.
    """
    touching: Callable[[Floats, Floats], tuple[Indices, Indices, Floats]] = frame_contacts
    if isinstance(tracks, LinkedTracks) and not tracks.has_names:
        shares, radii, min_traced = np.zeros(len(tracks.paths)), fitted_radii(tracks), 0.0
        touching = partial(free_contacts, flat=is_flat(tracks))
    else:
        shares, radii = cell_shares(tracks), cell_radii(tracks)
    none = np.empty(0, dtype=np.intp)
    found, passed, stacked = [(none, none, none, np.empty(0))], [], []
    for step, frame in enumerate(tracks.frames.tolist()):
        rows = tracks.placed_rows_at(step)
        cells = tracks.cell[rows]
        if shares[cells].sum() < min_traced - 1e-9:
            passed.append(frame)
        elif len(rows) > 1:
            points = np.ascontiguousarray(tracks.xyz[rows] + 0.0).view("V24").ravel()  # adding 0 turns -0 into 0
            _, first, site, nuclei = np.unique(points, return_index=True, return_inverse=True, return_counts=True)
            stacked += [(tracks.names[cell], frame) for cell in cells[nuclei[site] > 1]]
            i, j, area = touching(tracks.xyz[rows[first]], np.cbrt(np.bincount(site, radii[cells] ** 3)))
            single = (nuclei[i] == 1) & (nuclei[j] == 1)
            found.append((np.full(single.sum(), step), cells[first[i[single]]], cells[first[j[single]]], area[single]))
    return InferredContacts(Touches(*map(np.concatenate, zip(*found, strict=True))), passed, stacked)


def contact_table(tracks: Tracks, touches: Touches) -> pd.DataFrame:
    """A row for each pair of cell ids, with its frames, its areas and their mean, and its span in time and stages."""
    cell, other = np.minimum(touches.cell, touches.other), np.maximum(touches.cell, touches.other)
    pair = cell * len(tracks.paths) + other
    order = np.argsort(pair * len(tracks.times) + touches.step)
    step, area = touches.step[order], touches.area[order]
    starts = np.flatnonzero(np.diff(pair[order], prepend=-1))
    ends = np.append(starts, len(step))[1:]
    spans = list(map(slice, starts.tolist(), ends.tolist()))
    frames, areas = tracks.frames[step].tolist(), area.round(2).tolist()
    ids = np.array([f"{tracks.embryo}/{name}" for name in tracks.names], dtype=object)
    mean_area = np.add.reduceat(area, starts) / (ends - starts)
    return pd.DataFrame(
        {
            "start": ids[cell[order[starts]]],
            "end": ids[other[order[starts]]],
            "frames": [frames[span] for span in spans],
            "areas": [
                areas[span] if known else None for span, known in zip(spans, np.isfinite(mean_area), strict=True)
            ],
            "area": mean_area.round(2),
            "first_time": tracks.times[step[starts]],
            "last_time": tracks.times[step[ends - 1]],
            "first_stage": tracks.stages[step[starts]],
            "last_stage": tracks.stages[step[ends - 1]],
        }
    )
