from dataclasses import replace
from itertools import combinations_with_replacement

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lineagraph.analytics.space.alignment import align
from lineagraph.analytics.space.averaging import Average, most_typical, trim_template
from lineagraph.analytics.space.defects import position_defects
from lineagraph.analytics.space.frames import _best_ordered, match_frames
from lineagraph.analytics.space.procrustes import MIRROR, superpose
from lineagraph.model.names import name_of
from tests.space import twins
from tests.space.embryos import moved, one_frame, simulated, slowed, under

seeds = st.integers(0, 10_000)


@pytest.fixture(scope="module")
def controls():
    return simulated(12, 200)


def average(template, embryos):
    sums = Average(template)
    for embryo in embryos:
        sums.add(align(template, embryo))
    return sums.reference()


@given(seeds)
def test_superposing_many_groups_at_once_equals_superposing_each(seed):
    rng = np.random.default_rng(seed)
    group = np.repeat(np.arange(5), rng.integers(4, 12, 5))
    points, targets = rng.normal(0, 10, (2, len(group), 3))
    fit = superpose(points, targets, group, 5)
    for number in range(5):
        own = group == number
        expected = twins.procrustes(points[own], targets[own])
        assert fit.apply(points, group)[own] == pytest.approx(expected)
        assert fit.rmsd[number] == pytest.approx(np.sqrt(((expected - targets[own]) ** 2).sum(axis=1).mean()))
    assert np.linalg.det(fit.rotation) == pytest.approx(1)


@given(seeds)
def test_the_matching_of_frames_is_the_best_that_keeps_time_in_order(seed):
    score = np.random.default_rng(seed).random((4, 5))
    best = max(combinations_with_replacement(range(5), 4), key=lambda columns: score[range(4), columns].sum())
    assert tuple(_best_ordered(score)) == best


@pytest.mark.parametrize(("times", "scale"), [(1, 1.0), (2, 0.6), (3, 1.7)])
def test_a_rotated_scaled_shifted_and_slowed_copy_aligns_back_exactly(controls, times, scale):
    alignment = align(controls[0], moved(slowed(controls[0], times), times, scale))
    assert alignment.xyz == pytest.approx(controls[0].xyz, abs=1e-9)
    assert alignment.match.pace == pytest.approx(times)
    assert alignment.fit.scale == pytest.approx(1 / scale)
    assert not alignment.mirrored


def test_a_mirrored_stack_is_flagged_and_is_not_chosen_as_the_template(controls):
    mirrored = moved(replace(controls[0], embryo="mirrored", xyz=controls[0].xyz * MIRROR), 1)
    alignment = align(controls[0], mirrored)
    assert alignment.mirrored
    assert alignment.xyz == pytest.approx(controls[0].xyz, abs=1e-9)
    assert not any(align(controls[0], other).mirrored for other in controls)
    assert most_typical([mirrored, *controls[1:4]]).embryo != "mirrored"


def test_a_short_movie_reaches_only_its_own_stages(controls):
    match = match_frames(controls[0], controls[1].only(controls[1].counts[controls[1].step] <= 30))
    assert match.reached[controls[0].stages <= 28].all()
    assert not match.reached[controls[0].stages > 50].any()


def test_a_misnamed_embryo_does_not_shape_the_reference(controls):
    misnamed = replace(controls[1], xyz=np.random.default_rng(0).permutation(controls[1].xyz))
    assert align(controls[0], misnamed).fits_badly
    assert average(controls[0], [*controls[:3], misnamed])[0].xyz == pytest.approx(
        average(controls[0], controls[:3])[0].xyz
    )


@pytest.mark.parametrize("flip", [1, MIRROR], ids=["as filmed", "mirrored"])
def test_the_body_axes_come_from_the_cells_however_the_template_lies(controls, flip):
    reference, found = average(moved(replace(controls[0], xyz=controls[0].xyz * flip), 5), controls[:4])
    assert found
    assert reference.xyz == pytest.approx(average(controls[0], controls[:4])[0].xyz, abs=1e-6)
    for start, end, axis in (("ABa", "P2", 0), ("ABpl", "ABpr", 1), ("EMS", "ABp", 2)):
        assert (
            reference.xyz[under(reference, end), axis].mean() > reference.xyz[under(reference, start), axis].mean() + 3
        )


def test_the_spread_is_the_scatter_that_was_put_in(controls):
    rng, template = np.random.default_rng(0), controls[0]
    copies = [replace(template, xyz=template.xyz + rng.normal(0, 0.5, template.xyz.shape)) for _ in range(12)]
    reference, _ = average(template, copies)
    late = reference.rows_at(len(reference.times) - 1)
    assert np.sqrt(np.mean(reference.spread[late] ** 2)) == pytest.approx(0.5 * 3**0.5, rel=0.05)
    assert set(reference.embryos) == {12}


def test_the_cells_that_were_moved_are_the_position_defects(controls):
    reference, _ = average(controls[0], controls[:-1])
    normal = controls[-1]
    assert position_defects(reference, align(reference, normal, robust=True)).empty
    shifted = replace(normal, xyz=normal.xyz + np.outer(under(normal, "Ca"), [0, 0, 7]))
    defects = position_defects(reference, align(reference, shifted, robust=True))
    assert {"Ca", "Caa", "Cap"} <= set(defects["path"].map(name_of))
    assert defects["path"].map(name_of).str.startswith("Ca").all()
    assert defects["distance"].median() == pytest.approx(7, abs=1)


def test_a_template_runs_from_four_cells_to_the_last_stage(controls):
    assert trim_template(controls[0], 28).counts[-2] < 28 <= trim_template(controls[0], 28).counts[-1]
    assert trim_template(one_frame({"AB": (0, 0, 0), "P1": (9, 0, 0)}), 350) is None


def test_an_embryo_that_fits_badly_is_still_drawn_at_the_templates_size():
    template = simulated(12, 200)[0]
    mutant = moved(replace(template, xyz=template.xyz + np.random.default_rng(0).normal(0, 6, template.xyz.shape)), 1)
    step = len(template.times) - 1
    xyz, _ = align(template, mutant, robust=True).place(mutant.xyz[mutant.rows_at(step)], template, step)
    wanted = template.xyz[template.rows_at(step)]
    assert xyz.var(axis=0).sum() == pytest.approx(wanted.var(axis=0).sum())
    assert xyz.mean(axis=0) == pytest.approx(wanted.mean(axis=0))
