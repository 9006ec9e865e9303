"""Verdicts on conditions, on arrays: what is planted is found, and nothing else."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.isotonic import isotonic_regression

from lineagraph.analytics.simulation.lineages import Defect
from lineagraph.analytics.timing.averaging import averaged_tree
from lineagraph.analytics.timing.baseline import Baseline, trusted_cycles
from lineagraph.analytics.timing.contrasts import permutation_tests
from lineagraph.analytics.timing.enrichment import defect_enrichment, shining, swapped_sisters
from lineagraph.analytics.timing.focus import Clades
from lineagraph.analytics.timing.slowing import slowed_levels
from lineagraph.analytics.timing.sublineages import Group
from lineagraph.model.names import lineage_order, name_of, path_of
from tests.timing.decoys import SLOWINGS, Trial, established
from tests.timing.screens import Embryo, as_arrays, becomes

NORMAL = Embryo(minutes=150)
TREE = sorted((bin(number)[3:] for number in range(1, 512)), key=lineage_order)


def trial(*treated, controls=10):
    return Trial(as_arrays([NORMAL] * controls + list(treated)), controls)


def mutant(defect, **others):
    return replace(NORMAL, defect=defect, **others)


def found(cells):
    return {(name_of(path), kind): (n, of) for path, kind, n, of in cells[["path", "kind", "embryos", "judged"]].values}


@pytest.fixture(scope="module")
def normal():
    return trial(*[NORMAL] * 4)


def stopped(lineages, name, rows, watched=120.0, died=False):
    """With a cell that does not divide in some embryos."""
    times = {key: value.copy() for key, value in vars(lineages).items() if isinstance(value, np.ndarray)}
    path = path_of(name)
    below = np.ix_(rows, [at for at, other in enumerate(lineages.paths) if other.startswith(path) and other != path])
    for values in times.values():
        values[below] = np.nan if values.dtype.kind == "f" else False
    at = rows, lineages.paths.index(path)
    times["divided"][at], times["cycle"][at], times["lifetime"][at], times["died"][at] = False, np.nan, watched, died
    return replace(lineages, **times)


def test_normal_replicates_have_no_finding(normal):
    verdict, cells, _ = normal.defects()
    assert (verdict["affected"], verdict["phenotypes"], verdict["focus"], len(cells)) == (False, [], None, 0)
    assert not established(normal.calls()) and not normal.sublineage_findings()


def test_a_slow_clock_is_a_phenotype_of_the_embryo_and_of_no_part(normal):
    slow = normal.slowed(1.3)
    verdict, cells, _ = slow.defects()
    assert verdict["phenotypes"] == ["clock"] and cells.empty
    assert not slow.sublineage_findings() and not established(slow.calls())
    assert normal.slowed(1.3, path_of("ABpl")).sublineage_findings() == {"ABpl-ABpr"}


@pytest.mark.parametrize(("replicates", "controls"), [(1, 10), (4, 2)])
def test_too_few_embryos_decide_nothing(replicates, controls):
    few = trial(*[mutant(becomes("MS", "C"))] * replicates, controls=controls)
    verdict, cells, single = few.defects()
    assert pd.isna(verdict["affected"]) and np.isnan(verdict["q"]) and cells.empty and len(single) > 5
    calls = few.calls().query("origin == 'MS'")
    assert (calls["destination"] == "C").all() and calls["established"].isna().all()


def test_a_transformation_of_half_the_replicates_is_established_once():
    half = trial(*[mutant(becomes("MS", "C"))] * 3, *[NORMAL] * 3)
    calls = half.calls()
    assert established(calls) == {("MS", "C")} and calls["established"].sum() == 3
    assert half.defects()[0]["focus"] == "MS"


def test_one_transformed_embryo_establishes_nothing():
    calls = trial(mutant(becomes("MS", "C")), *[NORMAL] * 3).calls().dropna(subset="destination")
    assert calls[["origin", "destination", "established"]].to_numpy().tolist() == [["MS", "C", False]]


@pytest.mark.parametrize("way", SLOWINGS)
@pytest.mark.parametrize(("root", "factor"), [("MS", 1.25), ("MS", 1.6), ("ABar", 1.4)])
def test_a_slowed_sublineage_is_late_and_takes_no_fate(normal, root, factor, way):
    slowed = normal.slowed(factor, path_of(root), way)
    verdict, cells, _ = slowed.defects()
    assert verdict["focus"] == root and ("slowing" not in verdict["phenotypes"] or way == "ever more")
    assert (cells["path"].str.startswith(path_of(root)) & (cells["kind"] != "early")).mean() > 0.9
    assert not established(slowed.calls())


def test_progressive_slowing_is_named_and_makes_no_long_cycle_short(normal):
    slowed = normal.slowed(1.07**2, "", "ever more")
    verdict, cells, single = slowed.defects()
    assert (
        "slowing" in verdict["phenotypes"]
        and "early" not in set(cells["kind"])
        and (single["kind"] == "early").mean() < 0.1
    )
    baseline = Baseline(slowed.lineages, slowed.controls)
    np.testing.assert_allclose(np.exp(baseline.slowing[slowed.rows]), 1.07, atol=0.015)
    by_the_clock = baseline.residuals / np.sqrt(baseline.variances)
    assert np.mean(by_the_clock[slowed.rows] < -3) > 5 * np.mean(baseline.z[slowed.rows] < -3)


def test_missed_divisions_need_a_long_watch_and_two_embryos(normal):
    lineages = stopped(stopped(normal.lineages, "ABalaa", [10, 11]), "ABplaa", [10])
    lineages = stopped(lineages, "MSaa", normal.rows, watched=10, died=True).with_known_deaths([])
    _, cells, single = Trial(lineages, 10).defects()
    assert found(cells) == {("ABalaa", "missed"): (2, 4)}
    assert sorted(single.loc[single["kind"] == "missed", "path"].map(name_of)) == ["ABalaa", "ABalaa", "ABplaa"]


@pytest.mark.parametrize(
    ("watched", "died", "deaths", "expected"),
    [(120, False, [], True), (10, False, [], False), (10, True, [], False), (10, False, ["000000"], True)],
)
def test_an_extra_division_needs_controls_that_waited_or_a_known_death(normal, watched, died, deaths, expected):
    lineages = stopped(normal.lineages, "ABalaaa", normal.controls, watched, died)
    _, cells, _ = Trial(stopped(lineages, "ABalaaa", [13]).with_known_deaths(deaths), 10).defects()
    assert found(cells) == ({("ABalaaa", "extra"): (3, 4)} if expected else {})


def test_a_birth_in_a_movies_opening_frames_gives_no_trusted_cycle(normal):
    lifetime = normal.lineages.lifetime.copy()
    lifetime[0, normal.lineages.paths.index(path_of("EMS"))] = 1.5
    lost = np.isnan(trusted_cycles(replace(normal.lineages, lifetime=lifetime))) & ~np.isnan(normal.lineages.cycle)
    assert [(row, name_of(normal.lineages.paths[at])) for row, at in np.argwhere(lost)] == [(0, "MS"), (0, "E")]


def test_sublineage_tests_use_the_cells_that_all_roots_reach(normal):
    def test(**options):
        groups, contrasts = [Group("", "", normal.controls)], [(("ABpl", "ABpr"), ("MS", "E"))]
        rng = np.random.default_rng(0)
        return permutation_tests(normal.lineages, groups, normal.controls, contrasts, "embryos", 99, rng, **options)[0]

    assert (test()["cells"], test(generations=2)["cells"]) == (7, 3)


def test_slowed_levels_equal_isotonic_regression():
    rng, depths = np.random.default_rng(0), np.repeat(np.arange(5), [1, 2, 4, 8, 16])
    residuals, weights = rng.normal(0, 1, (20, 31)), rng.uniform(1, 3, (20, 31))
    for own, weight, levels in zip(residuals, weights, slowed_levels(residuals, weights, depths), strict=True):
        totals = np.bincount(depths, weight)
        means = np.bincount(depths, weight * own) / totals
        np.testing.assert_allclose(
            levels, isotonic_regression(means, sample_weight=totals, increasing=bool(weight @ own > 0))
        )


@pytest.mark.parametrize(("roots", "focus"), [(["100"], "MS"), (["0000", "110"], "ABala, C"), ([""], "P0")])
def test_the_focus_names_what_holds_the_defects(roots, focus):
    weights = np.array([path.startswith(tuple(roots)) / (1 + path.startswith("1")) for path in TREE], dtype=float)
    assert Clades(TREE).focus(weights, np.ones(len(TREE), dtype=bool)) == focus


def test_swapping_sisters_keeps_generations_and_mothers():
    tree = pd.Index(TREE[:63])
    places = next(swapped_sisters(tree, np.arange(63), 400, np.random.default_rng(0))).T
    for row in places[:20]:
        image = dict(zip(tree, tree[row], strict=True))
        assert len(set(row)) == 63 and all(image[path][:-1] == image[path[:-1]] for path in tree[1:])
    assert len(set(places[:, tree.get_loc("100")])) == 8


def test_swapping_sisters_in_a_ragged_tree_is_as_one_path_at_a_time():
    tree = pd.Index([path for path in TREE[:63] if not path.startswith(("011", "1000", "1001", "11010"))])
    cells = np.arange(len(tree))[::-3]
    found = next(swapped_sisters(tree, cells, 30, np.random.default_rng(1)))
    swaps = np.random.default_rng(1).integers(2, size=(len(tree), 30), dtype=np.int8)
    for path, places in zip(tree[cells], found, strict=True):
        for place, own in zip(places, swaps.T, strict=True):
            image = "".join(str(int(turn) ^ own[tree.get_loc(path[:end])]) for end, turn in enumerate(path))
            assert tree[place] == max((each for each in tree if image.startswith(each)), key=len)


def test_enrichment_is_found_across_sublineages_and_not_by_kinship_alone():
    rng, clades = np.random.default_rng(0), [path for path in TREE if len(path) == 5]

    def p(defective, expressing):
        cells = pd.DataFrame({"path": TREE, "judged": 4})
        cells["defects"] = rng.binomial(4, np.where(cells["path"].str.startswith(tuple(defective)), 0.5, 0.02))
        return defect_enrichment(cells, dict.fromkeys(expressing, True), 199, rng)["p"]

    assert p(clades[::9], clades[::9]) < 0.02
    # Counted cell by cell, any overlap of two such sets would be significant.
    assert np.mean([p(*rng.choice(clades, (2, 4))) <= 0.05 for _ in range(60)]) <= 0.1
    assert np.isnan(p(clades, [""]))


def test_only_bright_cells_shine():
    noise = np.random.default_rng(0).normal(-100, 50, 400)
    assert shining(noise).mean() < 0.03
    assert np.flatnonzero(shining(noise + 5000 * (np.arange(400) < 40))).tolist() == list(range(40))


def test_the_averaged_tree_follows_most_embryos_or_those_with_a_defect():
    lineages = as_arrays([NORMAL] * 3 + [mutant(Defect("110", arrested=1))] * 2)
    usual, arrested = averaged_tree(lineages, "110"), averaged_tree(lineages, "110", waiting={"1100"})
    assert usual.loc["0", "lifetime"] == np.nanmedian(lineages.cycle[:, lineages.paths.index("1100")])
    assert usual.loc["00", "birth"] == usual.loc[["", "0"], "lifetime"].sum()
    assert "00" not in arrested.index and "10" in arrested.index and arrested.loc["0", "lifetime"] > 80


def test_averaged_subtrees_that_begin_at_different_times_share_one_clock():
    whole = as_arrays([NORMAL] * 3)
    kept = np.array([len(path) >= (4 if path.startswith("0") else 3) for path in whole.paths])
    seen = {name: getattr(whole, name) & kept for name in ("present", "birth_seen", "divided")}
    timed = {name: np.where(kept, getattr(whole, name), np.nan) for name in ("birth", "lifetime", "cycle")}
    late = replace(whole, **seen, **timed)
    late = replace(late, birth=late.birth + np.array([[0.0], [-20], [35]]))  # each movie has its own start
    tree, births = averaged_tree(late, ""), pd.Series(np.median(whole.birth, axis=0), whole.paths)
    tops = ["0000", "0111", "100", "101", "110"]
    assert np.ptp(births[tops]) > 10
    assert np.ptp(tree.loc[tops, "birth"] - births[tops]) < 2
