"""The verdicts on positions, angles and contacts, on arrays and on simulated tracks."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import false_discovery_control

from lineagraph.analytics.space.averaging import trim_template
from lineagraph.analytics.space.geometry import Vectors, stacked
from lineagraph.analytics.space.geometry_changes import division_angles, turned_divisions
from lineagraph.analytics.space.procrustes import MIRROR
from lineagraph.analytics.space.relabelling import can_decide, relabel
from lineagraph.model.names import path_of
from tests.space import groups
from tests.space.embryos import moved, simulated, slowed

MS, ABAR = path_of("MS"), path_of("ABar")


def plain_q(values, count):
    """`relabel`, one choice of replicates and one cell at a time."""
    known = [[row for row in values[:, cell] if np.isfinite(row).all()] for cell in range(values.shape[1])]
    prior = 4 * np.median([np.var(rows, axis=0, ddof=1).sum() for rows in known])
    scores = []
    for chosen in itertools.combinations(range(len(values)), count):
        for cell in values.swapaxes(0, 1):
            a, b = (side[np.isfinite(side[:, 0])] for side in (cell[list(chosen)], np.delete(cell, chosen, axis=0)))
            if (n := len(a)) < 2 or (m := len(b)) < 3:
                scores.append([np.nan] * 2)
                continue
            within_a, within_b = (((side - side.mean(axis=0)) ** 2).sum() for side in (a, b))
            shift = ((a.mean(axis=0) - b.mean(axis=0)) ** 2).sum() / (1 / n + 1 / m)
            z = np.linalg.norm(a - b.mean(axis=0), axis=1) / np.sqrt((within_b + prior) / (m + 3) * (1 + 1 / m))
            scores.append(
                [shift / (within_a + within_b + prior) * (n + m + 2), (np.minimum(z, 4) - 0.9).sum() / n**0.5]
            )
    every = np.array([pair for pair in scores if not np.isnan(pair[0])])
    own = np.array(scores[: values.shape[1]])
    return false_discovery_control([min(2 * (every >= pair - 1e-9).mean(axis=0).min(), 1) for pair in own])


def test_it_agrees_with_its_plain_twin():
    values = np.random.default_rng(0).normal(size=(9, 12, 3))
    values[:3, 0] += 3
    values[[1, 4, 8], [2, 2, 5]] = np.nan
    np.testing.assert_allclose(relabel(values[:3], values[3:], 0.01).q, plain_q(values, 3))


def test_long_tails_and_cells_that_stray_together_raise_no_false_alarms():
    rng, alarms = np.random.default_rng(0), 0
    for _ in range(100):
        values = rng.standard_t(2, (12, 30, 3)) * [3, 1, 1] + rng.normal(0, 2, (12, 1, 3))
        alarms += (relabel(values[:4], values[4:], 0.01).q <= 0.05).any()
    assert alarms <= 8


def test_it_finds_a_shared_shift_and_replicates_that_each_go_their_own_way_but_no_lone_outlier():
    values = np.random.default_rng(0).normal(size=(14, 100, 3))
    values[:4, 0, 0] += 5
    values[:4, 1] += 6 * np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])
    values[0, 2] += 100
    q = relabel(values[:4], values[4:], 0.01).q
    assert max(q[:2]) < 0.02 < min(q[2:]) and q[2] > 0.05


@pytest.mark.parametrize(
    ("replicates", "controls"), [(1, 50), (10, 2), (3, 4), (2, 7), (3, 5), (2, 8), (4, 4), (5, 5), (3, 0)]
)
def test_it_decides_exactly_where_a_verdict_can_be_reached(replicates, controls):
    values = np.random.default_rng(0).normal(size=(replicates + controls, 20, 3))
    values[:replicates, 0] += 50
    test = relabel(values[:replicates], values[replicates:], 0.01)
    assert can_decide(replicates, controls) == ((replicates, controls) in [(3, 5), (2, 8), (5, 5)])
    assert (test.q[0] <= 0.05) == (test.tested > 0) == can_decide(replicates, controls)


def axes(*vectors):
    return [Vectors([MS], np.zeros(1, int), np.array([vector]) / np.linalg.norm(vector)) for vector in vectors]


def test_an_angle_is_between_lines_and_leaves_the_embryo_itself_out():
    embryos = axes([1, 0, 0], [-1, 0, 0], [1, 0, 0], [1, 1, 0], [0, 0, 1])
    angles = np.concatenate(division_angles(embryos, np.arange(5) < 4))
    assert angles[3:] == pytest.approx([45, 90])
    assert np.isnan(division_angles(embryos, np.arange(5) < 3)[0]).all()


def test_sisters_with_swapped_names_are_no_turned_division():
    embryos = axes(*np.random.default_rng(0).normal([1, 0, 0], 0.1, (14, 3)))
    found = turned_divisions([replace(each, xyz=-each.xyz) for each in embryos[:4]], embryos[4:])
    assert (found.tested, len(found.calls)) == (1, 0)


@pytest.fixture(scope="module")
def embryos():
    return simulated(12, 100)


@pytest.fixture(scope="module")
def template(embryos):
    return trim_template(embryos[-1], 350)


def test_an_axis_does_not_depend_on_how_the_embryo_was_mounted_or_filmed(embryos, template):
    plain = groups.geometry(template, embryos[0])
    for changed in (moved(embryos[0], 1, 1.3), replace(embryos[0], xyz=embryos[0].xyz * MIRROR)):
        found = groups.geometry(template, changed)
        assert found.axes.paths == plain.axes.paths != []
        np.testing.assert_allclose(found.axes.xyz, plain.axes.xyz, atol=1e-6)
        np.testing.assert_allclose(found.offsets.xyz, plain.offsets.xyz, atol=1e-6)
    often = groups.geometry(template, slowed(embryos[0], 9)).axes
    cosines = stacked([often, plain.axes])[1].prod(axis=0).sum(axis=1)
    assert np.mean(cosines > 0.97) > 0.9


def test_a_turned_division_and_a_moved_cell_are_found_and_nothing_else(embryos, template):
    normal = [groups.geometry(template, tracks) for tracks in embryos]
    assert groups.turned(normal[:4], normal[4:]).empty and groups.displaced(normal[:4], normal[4:]).empty

    turned = [groups.geometry(template, groups.turn_division(each, ABAR, 60, [1, 2, 3])) for each in embryos[:4]]
    (call,) = groups.turned(turned, normal[4:]).itertuples()
    assert (call.path, call.embryos, call.judged, call.effect) == (ABAR, 4, 4, pytest.approx(60, abs=8))

    # The fourth replicate is normal.
    pushed = [groups.geometry(template, groups.move_cell(each, MS + "0", [0, 0, 5])) for each in embryos[:3]]
    (call,) = groups.displaced([*pushed, normal[3]], normal[4:]).itertuples()
    assert (call.path, call.embryos, call.judged, call.effect) == (MS + "0", 3, 4, pytest.approx(5, abs=1))


def test_a_contact_is_lost_or_gained_but_not_by_a_movie_that_ends_early(embryos):
    tables = [groups.walls(tracks.only(tracks.stages[tracks.step] <= 30)) for tracks in embryos]
    assert groups.contact_defects(tables[:4], tables[4:]).empty

    pair = {MS, path_of("E")}
    parted = [table[~(table["path"].isin(pair) & table["other_path"].isin(pair))] for table in tables]
    for replicates, controls, change in ((parted, tables, "lost"), (tables, parted, "gained")):
        (call,) = groups.contact_defects(replicates[:4], controls[4:]).itertuples()
        assert (call.change, {call.path, call.other_path}, call.embryos, call.judged) == (change, pair, 4, 4)

    short = [groups.walls(tracks.only(tracks.stages[tracks.step] <= 13)) for tracks in embryos[:4]]
    assert groups.contact_defects(short, tables[4:]).empty
