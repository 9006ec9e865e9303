"""Plain versions of the fast geometry, which read like their definitions."""

import numpy as np
from scipy.optimize import linprog
from scipy.spatial import ConvexHull, HalfspaceIntersection, QhullError
from scipy.spatial.transform import Rotation

from lineagraph.analytics.space.eggshell import NORMALS


def clip_cell(packing, i):
    """Cell i, as the space on its side of the wall to each other cell and inside the shell. None if there is none."""
    xyz, power = packing.xyz, (packing.xyz**2).sum(axis=1) - packing.weights
    walls = np.column_stack([2 * (xyz - xyz[i]), power[i] - power])
    planes = np.vstack([np.delete(walls, i, axis=0), np.column_stack([NORMALS, -packing.offsets])])
    planes /= np.linalg.norm(planes[:, :3], axis=1, keepdims=True)
    inside = xyz[i]
    if (planes @ [*inside, 1]).max() > -1e-3:
        # A large neighbor can push a wall past the nucleus. The center of the largest ball in the cell serves then.
        ball = linprog(
            [0, 0, 0, -1], np.column_stack([planes[:, :3], np.ones(len(planes))]), -planes[:, 3], bounds=(None, None)
        )
        if ball.x[3] < 1e-6:
            return None
        inside = ball.x[:3]
    return HalfspaceIntersection(planes, inside)


def face_areas(packing):
    """The area of the face between each two cells i < j that share one."""
    areas = {}
    for i in range(len(packing.xyz)):
        cell = clip_cell(packing, i)
        for j in range(i + 1, len(packing.xyz) if cell else 0):
            wall = cell.halfspaces[j - 1]
            corners = cell.intersections[np.abs(cell.intersections @ wall[:3] + wall[3]) < 1e-7]
            if len(corners) >= 3:
                flat = corners @ np.linalg.svd(wall[None, :3])[2][1:].T
                try:
                    areas[i, j] = ConvexHull(flat).volume
                except QhullError:
                    continue  # the corners lie on one line
    return areas


def procrustes(points, targets):
    """The points, turned, scaled and shifted to lie closest to the targets."""
    x, y = points - points.mean(axis=0), targets - targets.mean(axis=0)
    turned = Rotation.align_vectors(y, x)[0].apply(x)
    return turned * (turned * y).sum() / (x**2).sum() + targets.mean(axis=0)
