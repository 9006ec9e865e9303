"""The faces of a weighted Voronoi diagram inside a convex shell.

Each cell starts as a box and is cut by one plane at a time, as in Ray et al. (2018), "Meshless Voronoi on the GPU".
A vertex is the triple of planes that meet in it, and `owner[a, b]` is the vertex at the end of the edge between the
planes a and b. Nothing is triangulated, so flat, tiny or regular sets of points need no special care.
"""

import numpy as np
from numpy.typing import NDArray

from lineagraph.analytics.kernels import kernel
from lineagraph.model.arrays import Floats, Indices

_SHELL = -1
_BOX_PLANES = 6
_TOLERANCE = 1e-9
_NEAR = 1.5  # planes within this many radii cut first, after which most others are seen to miss

Ints = NDArray[np.int32]


def voronoi_faces(
    xyz: Floats, weights: Floats, radii: Floats, normals: Floats, offsets: Floats
) -> tuple[Indices, Indices, Floats]:
    """The pairs i < j of cells that share a face, and its area.

    Cell i holds the x with `normals @ x <= offsets` for which |x - xyz[i]|^2 - weights[i] is least. The points must
    be distinct. `radii` are rough sizes of the cells, which affect only the speed.
    """
    arrays = (np.ascontiguousarray(array, dtype=np.float64) for array in (xyz, weights, radii, normals, offsets))
    faces = np.array(_faces(*arrays)).reshape(-1, 3)
    return faces[:, 0].astype(np.intp), faces[:, 1].astype(np.intp), faces[:, 2]


@kernel(nogil=True)
def _faces(xyz: Floats, weights: Floats, radii: Floats, normals: Floats, offsets: Floats) -> Floats:
    cells = len(xyz)
    room = cells + len(normals) + _BOX_PLANES
    corners, planes = np.empty((4 * room, 3)), np.empty((4 * room, 3), np.int32)
    heights, owner = np.empty(4 * room), np.empty((room, room), np.int32)
    beyond, vector_areas, distances = np.empty(room, np.int32), np.empty((room, 3)), np.empty(cells)
    faces, found = np.empty((8 * cells, 3)), 0
    for i in range(cells):
        x, y, z = xyz[i, 0], xyz[i, 1], xyz[i, 2]
        margins = offsets - normals[:, 0] * x - normals[:, 1] * y - normals[:, 2] * z
        size, used = _box(corners, planes, owner, 4 * np.abs(margins).max()), _BOX_PLANES
        beyond[:used] = _SHELL
        for j in range(cells):
            squared = (xyz[j, 0] - x) ** 2 + (xyz[j, 1] - y) ** 2 + (xyz[j, 2] - z) ** 2
            distances[j] = (squared + weights[i] - weights[j]) / (2 * np.sqrt(squared)) if j != i else np.inf
        for low, high in ((-np.inf, _NEAR * radii[i]), (_NEAR * radii[i], np.inf)):
            reach = _reach(corners, size)
            for j in range(cells + len(normals)):
                distance = distances[j] if j < cells else margins[j - cells]
                if not low <= distance < min(high, reach):
                    continue
                if j < cells:
                    a, b, c = xyz[j, 0] - x, xyz[j, 1] - y, xyz[j, 2] - z
                    distance *= np.sqrt(a * a + b * b + c * c)
                else:
                    a, b, c = normals[j - cells, 0], normals[j - cells, 1], normals[j - cells, 2]
                highest = 0.0
                for v in range(size):
                    heights[v] = a * corners[v, 0] + b * corners[v, 1] + c * corners[v, 2] - distance - _TOLERANCE
                    highest = max(highest, heights[v])
                if highest > 0:
                    size = _cut(corners, planes, owner, heights, size, used)
                    beyond[used] = j if j < cells else _SHELL
                    used += 1
                    reach = _reach(corners, size)
        _sum_areas(corners, planes, owner, size, vector_areas[:used])
        for plane in range(used):
            area = np.sqrt(vector_areas[plane, 0] ** 2 + vector_areas[plane, 1] ** 2 + vector_areas[plane, 2] ** 2)
            if beyond[plane] > i and area > 1e3 * _TOLERANCE:
                if found == len(faces):
                    faces = np.concatenate((faces, faces))
                faces[found, 0], faces[found, 1], faces[found, 2] = i, beyond[plane], area
                found += 1
    return faces[:found]


@kernel(nogil=True)
def _box(corners: Floats, planes: Ints, owner: Ints, half: float) -> int:
    for v in range(8):
        x, y, z = v & 1, v >> 1 & 1, v >> 2
        corners[v, 0], corners[v, 1], corners[v, 2] = (2 * x - 1) * half, (2 * y - 1) * half, (2 * z - 1) * half
        if (x + y + z) % 2:
            _name(planes, owner, v, x, 2 + y, 4 + z)
        else:
            _name(planes, owner, v, x, 4 + z, 2 + y)
    return 8


@kernel(nogil=True, inline="always")
def _name(planes: Ints, owner: Ints, vertex: int, a: int, b: int, c: int) -> None:
    planes[vertex, 0], planes[vertex, 1], planes[vertex, 2] = a, b, c
    owner[a, b] = owner[b, c] = owner[c, a] = vertex


@kernel(nogil=True, inline="always")
def _reach(corners: Floats, size: int) -> float:
    farthest = 0.0
    for v in range(size):
        farthest = max(farthest, corners[v, 0] ** 2 + corners[v, 1] ** 2 + corners[v, 2] ** 2)
    return float(np.sqrt(farthest))


@kernel(nogil=True, inline="always")
def _cut(corners: Floats, planes: Ints, owner: Ints, heights: Floats, size: int, plane: int) -> int:
    """Replace the vertices above `plane` by the points where their edges cross it. Returns the new size."""
    end = size
    for lost in range(size):
        if heights[lost] > 0:
            for side in range(3):
                a, b = planes[lost, side], planes[lost, (side + 1) % 3]
                kept = owner[b, a]
                if heights[kept] <= 0:
                    share = (heights[kept] + _TOLERANCE) / (heights[kept] - heights[lost])
                    for axis in range(3):
                        step = corners[lost, axis] - corners[kept, axis]
                        corners[end, axis] = corners[kept, axis] + max(share, 0.0) * step
                    _name(planes, owner, end, a, b, plane)
                    heights[end] = 0
                    end += 1
    for lost in range(size - 1, -1, -1):
        if heights[lost] > 0:
            end -= 1
            if end > lost:
                for axis in range(3):
                    corners[lost, axis] = corners[end, axis]
                _name(planes, owner, lost, planes[end, 0], planes[end, 1], planes[end, 2])
    return end


@kernel(nogil=True)
def _sum_areas(corners: Floats, planes: Ints, owner: Ints, size: int, vector_areas: Floats) -> None:
    """Each plane's face as a vector: half the sum of v x w over its edges."""
    vector_areas[:] = 0
    for v in range(size):
        for side in range(3):
            plane = planes[v, side]
            w = owner[planes[v, (side + 1) % 3], plane]
            for axis in range(3):
                p, q = (axis + 1) % 3, (axis + 2) % 3
                vector_areas[plane, axis] += (corners[v, p] * corners[w, q] - corners[v, q] * corners[w, p]) / 2
