"""Names and suspects on simulated movies, without a graph."""

import numpy as np
import pandas as pd
import pytest

from lineagraph import UsageError
from lineagraph.analytics.curation.controls import ControlSet
from lineagraph.analytics.curation.naming import name_cells
from lineagraph.analytics.curation.overlays import LAGS
from lineagraph.analytics.curation.suspects import review_names
from lineagraph.model.names import path_of
from tests.support.namings import (
    AXES,
    by_links,
    by_names,
    controls_of,
    disguised,
    mothers_in,
    real_movies,
    scores,
    simulated_movies,
    swapped,
)


@pytest.fixture(scope="module")
def movies():
    return simulated_movies(12)


@pytest.fixture(scope="module")
def controls(movies):
    return controls_of(movies[6:])


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def named(movie, controls, rng, given=(), mirrored=False):
    """The naming and the true paths. `given` has the true path and the claimed one of some cells."""
    embryo, truth = by_links(disguised(movie, rng, mirrored))
    return name_cells(embryo, controls, {truth.index(path): claimed for path, claimed in given}, 0.9), truth


def without_names(naming, truth):
    return {path for cell, path in enumerate(truth) if cell not in naming.paths}


def under(movie, name):
    return {path for path in movie["path"] if path.startswith(path_of(name)) and path != path_of(name)}


def birth(movie, name):
    return movie["frame"][movie["path"] == path_of(name)].min()


def test_centers_and_separations_are_those_of_a_plain_walk(movies):
    movie = movies[0][~movies[0]["path"].str.startswith("00011")]
    places = {(path, time): np.array(xyz) for path, time, *xyz in movie[["path", "time", *AXES]].to_numpy()}
    births = movie.groupby("path")["time"].min()

    def weighed(path, time):
        if (path, time) in places:
            return np.append(places[path, time], 1)
        return sum(weighed(path + digit, time) for digit in "01") / 2 if path in births else np.zeros(4)

    def center(path, time):
        *xyz, share = weighed(path, time)
        return np.array(xyz) / share if share >= 0.7 else np.full(3, np.nan)

    embryo = by_names(movie)
    lags, mothers = LAGS * embryo.early_cycle, ["00", "10", "000", "0110"]
    for path, found in zip(
        mothers, embryo.separations(np.array([embryo.cell_at[p] for p in mothers]), lags), strict=True
    ):
        times = embryo.times[embryo.times >= births[path + "0"]]
        apart = pd.DataFrame([center(path + "1", time) - center(path + "0", time) for time in times])
        plain = apart.groupby(np.searchsorted(lags, times - times[0], "right") - 1).mean().reindex(range(len(found)))
        np.testing.assert_allclose(found, plain, atol=1e-3)


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_turned_movie_gets_its_names(movies, controls, rng, mirrored):
    naming, truth = named(movies[0], controls, rng, mirrored=mirrored)
    assert scores(naming, truth).tolist() == [len(truth)] * 3 and naming.mirrored is mirrored
    assert all(0.9 <= naming.confidences[cell] <= 1 for cell in naming.paths)


def test_controls_may_be_mirrored_against_each_other(movies, rng):
    mixed = controls_of([movie.assign(z=movie["z"] * (-1) ** (at % 3 == 0)) for at, movie in enumerate(movies[6:])])
    naming, truth = named(movies[0], mixed, rng)
    assert scores(naming, truth).tolist() == [len(truth)] * 3 and naming.mirrored is False


def test_polar_bodies_debris_and_a_late_founder_do_not_mislead(movies, controls, rng):
    movie = movies[1][(movies[1]["path"] != "11") | (movies[1]["frame"] > 3)]
    specks = movies[1][movies[1]["path"].isin(["000", "0000", "0001", "00"])].copy()
    specks["path"] = specks["path"].map({"00": "polar", "000": "dirt", "0000": "dirt0", "0001": "dirt1"})
    naming, truth = named(pd.concat([movie, specks.assign(x=specks["x"] + 4)]), controls, rng)
    assert (
        without_names(naming, truth) == {"polar", "dirt", "dirt0", "dirt1"} and np.ptp(scores(naming, truth)[1:]) == 0
    )


def test_a_founder_need_not_be_traced_beyond_its_daughters(controls, rng):
    (movie,) = simulated_movies(1, cells=400)
    naming, truth = named(movie[~movie["path"].str.match("00..")], controls, rng)
    assert {truth[cell] for cell in naming.paths} >= {"00", "01", "10", "11", "01011"}
    assert np.ptp(scores(naming, truth)[1:]) == 0


def test_a_division_across_its_usual_axis_leaves_its_descendants_unnamed(movies, controls, rng):
    movie = movies[0].copy()
    sides = [movie["path"].str.startswith(path_of(name)) for name in ("MSa", "MSp")]
    centers = [movie[side].groupby("frame")[AXES].mean() for side in sides]
    for side, own, other in zip(sides, centers, centers[::-1], strict=True):
        shift = (other - own) / 2 + np.cross(other - own, [0.3, 0.5, 0.8]) / 2
        movie.loc[side, AXES] += shift.loc[movie["frame"][side]].to_numpy()
    naming, truth = named(movie, controls, rng)
    assert without_names(naming, truth) == under(movie, "MS")
    assert "either daughter" in naming.doubts[truth.index(path_of("MS"))]

    settled, truth = named(movie, controls, rng, [(path_of("MSp"),) * 2])
    assert settled.paths[truth.index(path_of("MSa"))] == path_of("MSa") and np.ptp(scores(settled, truth)[1:]) == 0


def test_a_missed_division_gives_no_names_of_the_wrong_generation(movies, controls, rng):
    mother, movie = path_of("ABpl"), movies[0]
    movie = movie[~movie["path"].str.startswith(mother + "1")]
    movie = movie.assign(path=movie["path"].str.replace(f"^{mother}0", mother, regex=True))
    naming, truth = named(movie, controls, rng)
    assert without_names(naming, truth) == under(movie, "ABpl")
    assert "missed division" in naming.doubts[truth.index(mother)]


def test_a_false_division_gives_its_speck_no_name(movies, controls, rng):
    mother, movie = path_of("ABpl"), movies[0]
    frames = movie["frame"][movie["path"] == mother]
    goes_on = movie["path"].str.startswith(mother) & (movie["frame"] > frames.quantile(0.65))
    speck = movie[goes_on].nsmallest(1, "frame").assign(path=mother + "1", x=lambda rows: rows["x"] + 4)
    movie = movie.assign(path=movie["path"].where(~goes_on, mother + "0" + movie["path"].str[len(mother) :]))
    naming, truth = named(pd.concat([movie, speck]), controls, rng)
    assert without_names(naming, truth) == {*under(movie, "ABpl"), mother + "1"}
    assert "false division" in naming.doubts[truth.index(mother)]


def test_crossed_tracks_give_no_names_below_them(movies, controls, rng):
    movie, (one, other) = movies[0], map(path_of, ("ABala", "ABprp"))
    late = movie["frame"] > birth(movie, "ABala") + 5
    crossed = movie["path"].str.replace(f"^({one}|{other})", lambda at: other if at[0] == one else one, regex=True)
    naming, truth = named(movie := movie.assign(path=movie["path"].where(~late, crossed)), controls, rng)
    assert without_names(naming, truth) == under(movie, "ABala") | under(movie, "ABprp")
    assert "changed places with ABprp" in naming.doubts[truth.index(one)]


def test_a_lost_link_costs_only_its_own_lineage(movies, controls, rng):
    movie = disguised(movies[0], rng)
    embryo, truth = by_links(movie.assign(parent=movie["parent"].mask(movie["path"] == path_of("ABpl"))))
    naming = name_cells(embryo, controls, {}, 0.9)
    assert without_names(naming, truth) == under(movie, "ABp") and np.ptp(scores(naming, truth)[1:]) == 0


def test_divisions_that_no_control_shows_follow_the_long_axis(movies, rng):
    short = controls_of([movie[movie["frame"] < birth(movie, "ABalaaa")] for movie in movies[6:]])
    naming, truth = named(movies[0], short, rng)
    late = [cell for cell in naming.paths if truth[cell][:-1] in {truth[mother] for mother in naming.by_axis}]
    assert len(late) >= 24 and np.ptp(scores(naming, truth)[1:]) == 0
    assert max(naming.confidences[cell] for cell in late) < 0.99


@pytest.mark.parametrize("kind", ["places shuffled", "one sublineage", "random walk"])
def test_what_is_no_embryo_like_the_controls_gets_no_name(movies, controls, rng, kind):
    for movie in movies[:3]:
        paths = sorted(set(movie["path"]), key=len)
        if kind == "one sublineage":
            movie = movie[movie["path"].str.startswith("0")]
        else:
            places = dict(zip(paths, rng.permutation(movie.groupby("path")[AXES].mean().to_numpy()), strict=True))
            for path in paths if kind == "random walk" else ():
                places[path] = places.get(path[:-1], 0) + rng.normal(0, 12 * 0.8 ** len(path), 3)
            movie = movie.assign(**dict(zip(AXES, np.array([places[path] for path in movie["path"]]).T, strict=True)))
        naming, _ = named(movie, controls, rng)
        assert not naming.paths and naming.problem


def test_a_late_start_needs_given_names(movies, controls, rng):
    movie = movies[0][movies[0]["frame"] > birth(movies[0], "MSa") + 1]
    assert "starts with more than 8 cells" in named(movie, controls, rng)[0].problem
    first = movie["path"][movie["frame"] == movie["frame"].min()]
    naming, truth = named(movie, controls, rng, zip(first, first, strict=True), mirrored=True)
    assert scores(naming, truth).tolist() == [len(truth)] * 3


def test_given_names_that_the_links_rule_out_are_refused(movies, controls, rng):
    with pytest.raises(UsageError, match=r"do not allow both c\d+ as MS and c\d+ as ABal"):
        named(movies[0], controls, rng, [("000", "000"), ("001", "100")])


def swaps_in(movies, controls):
    reviews = review_names(list(map(by_names, movies)), [controls] * len(movies))
    assert all(review.judged > 50 for review in reviews)
    return [{each.mother for each in review.crossings if each.is_swap} for review in reviews]


@pytest.mark.parametrize("names", [(), ("P0",), ("AB",), ("P1", "EMS"), ("ABa", "ABp"), ("ABa", "ABal", "ABalp", "Ca")])
def test_swaps_are_found_and_nothing_else(movies, controls, names):
    movie, planted = swapped(movies[0], *map(path_of, names))
    assert swaps_in([movie.assign(z=-movie["z"])], controls) == [planted]


def test_what_the_replicates_share_is_no_swap(movies, controls):
    mutants = [swapped(movie, path_of("ABar"))[0] for movie in movies[:4]]
    mutants[2], planted = swapped(mutants[2], path_of("MS"))
    assert swaps_in(mutants, controls) == [set(), set(), planted, set()]
    assert swaps_in([mutants[0], *movies[1:4]], controls) == [{path_of("ABar")}, set(), set(), set()]


def test_a_control_with_the_same_swap_does_not_hide_it(movies):
    controls = controls_of([swapped(movies[6], path_of("MS"), path_of("ABp"))[0], *movies[7:10]])
    movie, planted = swapped(movies[0], path_of("MS"), path_of("ABpla"))
    assert swaps_in([movie, movies[1]], controls) == [planted, set()]


def test_three_wild_types_check_each_other(movies):
    three = [by_names(movie, str(at)) for at, movie in enumerate([swapped(movies[0], path_of("MS"))[0], *movies[1:3]])]
    reviews = review_names(three, [ControlSet.of([each for each in three if each is not own]) for own in three])
    assert [[each.mother for each in review.crossings if each.is_swap] for review in reviews] == [["100"], [], []]


@pytest.fixture(scope="module")
def li2019(data):
    """The tests on these are a seeded share of `benchmarks/naming.py`."""
    return list(real_movies(data / "embryos" / "li2019.csv", slice(8, None)).values())


@pytest.fixture(scope="module")
def real_controls(li2019):
    return controls_of(li2019[4:])


@pytest.mark.parametrize("source", ["li2019", "epic"])
def test_real_embryos_are_named_from_others(data, li2019, real_controls, rng, source):
    movies = li2019[:4] if source == "li2019" else real_movies(data / "embryos/epic.csv", slice(5, None, 27)).values()
    found = [named(movie, real_controls, rng, mirrored=at % 2 == 1) for at, movie in enumerate(movies)]
    cells, with_names, right = sum(scores(*each) for each in found)
    assert with_names >= 0.98 * cells and right >= 0.99 * with_names


@pytest.mark.parametrize(("first", "last"), [("ABal", None), ("C", None), (None, "ABala")])
def test_a_movie_may_start_at_up_to_eight_cells_or_end_at_eight(li2019, real_controls, rng, first, last):
    movie = li2019[0]
    movie = movie[movie["frame"] > birth(movie, first) if first else movie["frame"] < birth(movie, last)]
    cells, with_names, right = scores(*named(movie, real_controls, rng, mirrored=True))
    assert with_names >= 0.98 * cells and right >= 0.99 * with_names


def test_planted_swaps_are_found_and_few_others(li2019, real_controls, rng):
    planted = [swapped(movie, *map(str, rng.choice(mothers_in(movie), 5, replace=False))) for movie in li2019[:4]]
    found = swaps_in([movie for movie, _ in planted], real_controls)
    assert sum(len(own & wanted) for own, (_, wanted) in zip(found, planted, strict=True)) >= 18
    assert sum(map(len, swaps_in(li2019[:4], real_controls))) <= 4
