"""The space that the cells of one frame fill, and how they share it."""

from dataclasses import dataclass

import numpy as np

from lineagraph.model.arrays import Floats

_FACETS = 96
# Both count in radii of half the way to the nearest nucleus. A ball of a cell's volume is about 1.4 of those.
_MARGIN = 0.75
_WEIGHT = 1.4**2


def _even_directions(count: int) -> Floats:
    """Unit vectors on a Fibonacci spiral."""
    height = 1 - (2 * np.arange(count) + 1) / count
    angle = np.pi * (3 - np.sqrt(5)) * np.arange(count)
    return np.column_stack([np.sqrt(1 - height**2) * np.cos(angle), np.sqrt(1 - height**2) * np.sin(angle), height])


NORMALS = _even_directions(_FACETS)
_AROUND = np.linspace(0, 2 * np.pi, _FACETS // 2, endpoint=False)
_FLAT_NORMALS = np.vstack([np.column_stack([np.cos(_AROUND), np.sin(_AROUND), 0 * _AROUND]), [[0, 0, 1], [0, 0, -1]]])


@dataclass(frozen=True)
class Packing:
    """Nuclei with their cells' radii and Voronoi weights, in the shell `normals @ x <= offsets`."""

    xyz: Floats
    radii: Floats
    weights: Floats
    normals: Floats
    offsets: Floats


def pack(xyz: Floats, radii: Floats) -> Packing:
    """The shell is wrapped around a ball at each nucleus. A larger cell pushes its walls further out."""
    offsets = (xyz @ NORMALS.T + _MARGIN * radii[:, None]).max(axis=0)
    return Packing(xyz, radii, _WEIGHT * radii**2, NORMALS, offsets)


def pack_flat(xyz: Floats, radii: Floats) -> Packing:
    """Nuclei in one plane, in a shell that is one unit thick. So a face's area is the length of its edge."""
    offsets = (xyz @ _FLAT_NORMALS.T + _MARGIN * radii[:, None]).max(axis=0)
    offsets[-2:] = 0.5 + xyz[0, 2], 0.5 - xyz[0, 2]
    return Packing(xyz, radii, _WEIGHT * radii**2, _FLAT_NORMALS, offsets)
