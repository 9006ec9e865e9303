"""Contacts of cells that have only links: no names, no shell, and perhaps no depth."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.spatial import Delaunay

from lineagraph.analytics.space.contacts import free_contacts, infer_contacts
from lineagraph.analytics.space.free_packing import fitted_radii
from lineagraph.analytics.space.volumes import cell_shares
from lineagraph.model.forest import Forest, key_of
from lineagraph.model.tracks import LinkedTracks
from lineagraph.queries.lineage.tracks import as_tracks


def movie(cells):
    """From each cell's key, mother's key, frame and position."""
    rows = [
        {"name": key, "path": key, "frames": [frame], "times": [frame], "signal": None}
        | {axis: [value] for axis, value in zip("xyz", xyz, strict=True)}
        for key, _, frame, xyz in cells
    ]
    forest = Forest({key: mother for key, mother, *_ in cells})
    return LinkedTracks(**vars(as_tracks("movie", pd.DataFrame(rows))), forest=forest)


def label(*parts):
    return key_of(str(parts), None)


def pairs_of(tracks):
    found = infer_contacts(tracks, 0.85)
    assert found.partial == []
    ends = zip(found.touches.cell, found.touches.other, strict=True)
    return {frozenset((tracks.paths[a], tracks.paths[b])) for a, b in ends}, found.touches.area


@pytest.mark.parametrize("layers", [1, 3])
def test_two_colonies_touch_within_and_never_across(layers):
    spots = list(product((0, 1), range(4), range(4), range(layers)))
    pairs, areas = pairs_of(
        movie([(label(c, x, y, z), None, 1, (40 * c + 2 * x, 2 * y, 2 * z)) for c, x, y, z in spots])
    )
    beside = [(a, b) for a in spots for b in spots if a[0] == b[0] and np.abs(np.subtract(a, b)).sum() == 1]
    assert pairs == {frozenset((label(*a), label(*b))) for a, b in beside}
    assert np.isnan(areas).all() if layers == 1 else np.isfinite(areas).all()


def test_flat_contacts_are_edges_of_the_triangulation():
    grid = np.array([(x + y % 2 / 2, y * 0.87) for x in range(12) for y in range(12)])
    xy = grid + np.random.default_rng(0).normal(0, 0.08, grid.shape)
    i, j, _ = free_contacts(np.column_stack([xy, np.full(len(xy), 7.0)]), np.full(len(xy), 0.45), flat=True)
    edges = {tuple(sorted(corners[[a, a - 1]])) for corners in Delaunay(xy).simplices for a in range(3)}
    found = set(zip(i, j, strict=True))
    assert found <= edges and len(found) > 0.97 * sum(np.linalg.norm(xy[a] - xy[b]) < 1.4 for a, b in edges)


def test_scattered_cells_touch_only_their_newborn_sisters():
    places = list(product(range(0, 400, 100), repeat=2))
    cells = [(label(at), None, 1, (*at, 0)) for at in places]
    cells += [(label(at, side), label(at), 2, (at[0] + 5 * side, at[1], 0)) for at in places[:3] for side in (0, 1)]
    assert pairs_of(movie(cells))[0] == {frozenset((label(at, 0), label(at, 1))) for at in places[:3]}


@pytest.mark.parametrize(("shrinkage", "expected"), [(1, 1), (2 ** (-1 / 3), 2 ** (-4 / 3)), (0.5, 2 ** (-4 / 3))])
def test_cells_shrink_with_their_divisions_only_as_far_as_the_movie_shows(shrinkage, expected):
    cells = [
        (label(depth, n), label(depth - 1, n // 2) if depth > 1 else None, depth, np.full(3, n * shrinkage**depth))
        for depth in range(1, 6)
        for n in range(2**depth)
    ]
    radii = dict(zip((tracks := movie(cells)).paths, fitted_radii(tracks), strict=True))
    assert radii[label(5, 0)] / radii[label(1, 0)] == pytest.approx(expected)


def test_unnamed_cells_of_a_worm_take_their_share_from_their_kin():
    links = {label("AB"): None, "00": label("AB"), "01": label("AB"), label("a"): "00", label("b"): "00"}
    tracks = movie([(key, mother, frame, (frame, 0, 0)) for frame, (key, mother) in enumerate(links.items())])
    shares = dict(zip(tracks.paths, cell_shares(tracks), strict=True))
    assert shares == pytest.approx({label("AB"): 0.6, "00": 0.3, "01": 0.3, label("a"): 0.15, label("b"): 0.15})
