from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lineagraph.analytics.space.contact_changes import changed_contacts
from lineagraph.analytics.space.contacts import infer_contacts
from lineagraph.analytics.space.eggshell import NORMALS, pack
from lineagraph.analytics.space.sections import cut
from lineagraph.analytics.space.support import contact_support
from lineagraph.analytics.space.volumes import cell_radii
from lineagraph.analytics.space.voronoi import voronoi_faces
from lineagraph.analytics.space.walls import Walls
from tests.space import twins
from tests.space.embryos import one_frame, simulated, under

RHOMBUS = {"ABa": (-15, 0, 0), "ABp": (0, 0, 8), "EMS": (0, 0, -8), "P2": (15, 0, 0)}


def assert_same_faces(xyz, radii):
    packing = pack(np.array(xyz, dtype=float), radii)
    i, j, area = voronoi_faces(packing.xyz, packing.weights, packing.radii, NORMALS, packing.offsets)
    fast, plain = dict(zip(zip(i, j, strict=True), area, strict=True)), twins.face_areas(packing)
    assert plain
    for pair in fast.keys() | plain.keys():
        assert fast.get(pair, 0) == pytest.approx(plain.get(pair, 0), abs=1e-4)


def touching(tracks, min_traced=0.0):
    touches = infer_contacts(tracks, min_traced).touches
    return {
        "-".join(sorted((tracks.names[a], tracks.names[b]))) for a, b in zip(touches.cell, touches.other, strict=True)
    }


@settings(max_examples=25)
@given(st.integers(0, 10_000), st.integers(2, 30), st.sampled_from([1, 1, 0]))
def test_areas_equal_those_of_clipping_each_cell_with_scipy(seed, cells, thickness):
    rng = np.random.default_rng(seed)
    assert_same_faces(rng.uniform(0, 1, (cells, 3)) * [50, 30, 20 * thickness], rng.uniform(1, 4, cells))


@pytest.mark.parametrize("shape", [(5, 1, 1), (3, 3, 1), (3, 3, 3)], ids=["line", "plane", "cube"])
def test_areas_are_right_on_a_grid_where_many_cells_meet_in_one_point(shape):
    points = 4 * np.array(list(product(*map(range, shape))))
    assert_same_faces(points, np.full(len(points), 2.0))


def test_the_shell_keeps_the_ends_of_four_cells_apart():
    five = {"ABa-ABp", "ABa-EMS", "ABp-EMS", "ABp-P2", "EMS-P2"}
    assert touching(one_frame(RHOMBUS)) == five
    assert touching(one_frame(RHOMBUS | {"P2": (15, 3, 0)})) == five


def test_one_two_or_three_cells_in_a_row_touch_as_they_must():
    assert touching(one_frame({"P0": (0, 0, 0)})) == set()
    assert touching(one_frame({"AB": (0, 0, 0), "P1": (20, 0, 0)})) == {"AB-P1"}
    assert touching(one_frame({"AB": (0, 0, 0), "EMS": (16, 0, 0), "P2": (30, 0, 0)})) == {"AB-EMS", "EMS-P2"}


def test_nuclei_at_one_point_are_named_and_get_no_contacts():
    tracks = one_frame(RHOMBUS | {"EMS": RHOMBUS["P2"]})
    assert infer_contacts(tracks, 0).stacked == [("EMS", 1), ("P2", 1)]
    assert touching(tracks) == {"ABa-ABp"}
    assert touching(one_frame(dict.fromkeys(RHOMBUS, (1, 1, 1)))) == set()


def test_frames_with_much_of_the_embryo_untraced_are_passed_over():
    whole = simulated(12, 200)[0]
    inference = infer_contacts(whole.only(~under(whole, "ABp") | (whole.step < 20)), 0.85)
    assert inference.partial == whole.frames[20:].tolist()
    assert set(inference.touches.step) == set(range(20))


def test_the_shell_does_not_shrink_when_nuclei_are_close_after_a_division():
    frames = [one_frame({"AB": (0, 0, 0), "P1": (apart, 0, 0)}) for apart in (8, 20, 20)]
    rows = {name: np.concatenate([getattr(frame, name) for frame in frames]) for name in ("cell", "xyz", "signal")}
    movie = replace(frames[0], frames=np.arange(3), times=np.arange(3.0), step=np.arange(6) // 2, **rows)
    areas = infer_contacts(movie, 0).touches.area
    assert areas[0] > 0.7 * areas[1]  # a shell in proportion to each frame would give (8 / 20) ** 2


def test_support_counts_only_the_embryos_in_which_both_cells_were_traced():
    def embryo(*pairs):
        return pd.DataFrame(pairs, columns=["path", "other_path"]).assign(
            first_stage=4, last_stage=6, minutes=5, area=1
        )

    embryos = [embryo(("00", "01"), ("01", "10")), embryo(("01", "00")), embryo(("00", "10"), ("00", "01"))]
    assert contact_support(embryos)[["path", "other_path", "support", "traced"]].to_numpy().tolist() == [
        ["00", "01", 1, 3],
        ["00", "10", 0.5, 2],
        ["01", "10", 0.5, 2],
    ]


@pytest.mark.parametrize("minutes", [1, 2.5])
def test_only_firm_contacts_of_cells_that_were_watched_are_gained_or_lost(minutes):
    def embryo(**walls):
        """Each cell has a wall of 90 with z, and these others: their area, and their last of 20 frames."""
        walls = {f"{cell}z": (90, 20) for cell in "abcdefghijkl"} | walls
        rows = [(*pair, last, area, 0, (last - 1) * minutes) for pair, (area, last) in walls.items()]
        return Walls.of(pd.DataFrame(rows, columns=["path", "other_path", "frames", "area", "first_time", "last_time"]))

    control = embryo(ab=(10, 20), cd=(2, 20), ef=(10, 20))
    mutant = embryo(fz=(90, 5), hg=(30, 20), ij=(2, 20), kl=(10, 4))
    changes = changed_contacts(mutant, [control] * 3, usual=0.9, rare=0.1, min_wall=0.05, min_frames=3)
    # cd and ij are small, kl is brief, and f was hardly watched.
    assert sorted(changes.to_numpy().tolist()) == [["gained", "g", "h", 0, 3, 0.25], ["lost", "a", "b", 1, 3, 0.1]]


def test_a_section_shows_the_voronoi_cells_and_leaves_an_unmeasured_one_blank():
    tracks = one_frame(RHOMBUS)
    radii = cell_radii(tracks)
    section, packing = cut(tracks.xyz, radii, "L-R", 0.5, 0.5), pack(tracks.xyz, radii)
    x, z = np.meshgrid(section.columns, section.rows)
    points = np.stack([x, 0 * x, z, 0 * x + 1], axis=2)
    for cell in range(4):
        heights = (points @ twins.clip_cell(packing, cell).halfspaces.T).max(axis=2)
        assert ((section.cells == cell) == (heights < 0))[np.abs(heights) > 1e-6].all()
    even, graded = section.images(np.array([[2, 2, np.nan, 2], [0, 0, 0, 1]]))
    assert (np.isnan(even) == np.isin(section.cells, [-1, 2])).all()
    assert even[~np.isnan(even)] == pytest.approx(2)
    along = graded[np.abs(section.rows).argmin()]
    along = along[~np.isnan(along)]
    assert (np.diff(along) > 0).all()
    assert along[[0, -1]] == pytest.approx([0, 1], abs=0.1)
