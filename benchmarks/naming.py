"""How well and how fast real wild types are named, and how well swaps are found in them. It needs the public data."""

import logging
import shutil
import time
from pathlib import Path

import numpy as np
import pandas as pd

import lineagraph
from benchmarks.harness import report, run_lineagraph
from lineagraph.model.names import path_of
from tests.support.namings import disguised, mothers_in, real_movies, swapped, truth_of, write_movie

DATA = Path(__file__).parents[2] / "shared" / "data" / "embryos"
SWAPS = 50


def main(scratch: Path, large: bool) -> None:
    if not DATA.is_dir():
        print("The public data is not in ../shared/data, so naming is NOT MEASURED.")
        return
    logging.getLogger("lineagraph").setLevel(logging.ERROR)
    rng, folder = np.random.default_rng(0), scratch / "naming"
    shutil.rmtree(folder, ignore_errors=True)
    li2019, epic = (real_movies(DATA / f"{name}.csv") for name in ("li2019", "epic"))
    halves = [dict(list(li2019.items())[first::2]) for first in (0, 1)]
    within = [name_all(folder / f"half{at}", halves[at], halves[1 - at], rng) for at in (0, 1)]
    tell_of_names("li2019, each half from the other", pd.concat(within))
    tell_of_names("EPIC, from li2019", across := name_all(folder / "epic", epic, li2019, rng))
    every = pd.concat([*within, across]).dropna(subset="confidence")
    for band, cells in every.groupby(pd.cut(every["confidence"], [0.899, 0.97, 0.99, 0.999, 1]), observed=True):
        report(
            f"Right among the names with a confidence in {band}",
            100 * cells["right"].mean(),
            "%",
            note=f"of {len(cells):,}",
        )
    time_one(folder / "one", halves, rng)
    for name, movies in (("li2019", li2019), ("EPIC", epic)):
        find_swaps(folder / f"swaps-{name}", name, movies, rng)


def load(graph, folder, movies, **options):
    start = time.perf_counter()
    graph.load_embryos(*(write_movie(folder / f"{id}.csv", movie) for id, movie in movies.items()), **options)
    return time.perf_counter() - start


def name_all(folder, movies, controls, rng):
    """A row a cell. Every second movie is mirrored."""
    tracked = {id: disguised(movie, rng, mirrored=at % 2 == 1) for at, (id, movie) in enumerate(movies.items())}
    folder.mkdir(parents=True)
    with lineagraph.open(folder / "graph") as graph:
        load(graph, folder / "controls", controls, condition="wild type")
        load(graph, folder / "tracked", tracked)
        start = time.perf_counter()
        graph.name()
        seconds = (time.perf_counter() - start) / len(movies)
        given = graph.cell_namings()
    truth = [(id, *each) for id, movie in tracked.items() for each in truth_of(movie).items()]
    cells = pd.DataFrame(truth, columns=["embryo", "label", "truth"]).merge(given, how="left")
    return cells.assign(right=cells["cell"] == cells["truth"], seconds=seconds)


def tell_of_names(title, cells):
    named = cells.dropna(subset="cell")
    shares = cells["cell"].notna().groupby(cells["embryo"]).mean(), named.groupby("embryo")["right"].mean()
    both = f"{((shares[0] >= 0.98) & (shares[1] >= 0.99)).sum()} of {len(shares[0])} embryos reach both by themselves"
    print(f"{title}: {len(named) / len(cells):.2%} of {len(cells):,} cells named, {named['right'].mean():.2%} right")
    print(f"  {both}; the worst have {shares[0].min():.1%} named, and {shares[1].min():.1%} right")
    report("  name, per embryo, with its writing", cells["seconds"].mean(), "s")


def time_one(folder, halves, rng):
    folder.mkdir()
    with lineagraph.open(folder / "graph") as graph:
        load(graph, folder / "controls", halves[0], condition="wild type")
    file = write_movie(folder / "one.csv", disguised(next(iter(halves[1].values())), rng))
    loading, naming = (
        run_lineagraph(folder / "graph", "load", "embryos", file),
        run_lineagraph(folder / "graph", "name"),
    )
    report(
        "name of one embryo as a command",
        naming.seconds,
        "s",
        note=f"{naming.seconds / loading.seconds:.1f} x its load",
    )


def find_swaps(folder, name, movies, rng):
    """Each embryo is judged by the others of its data set. Swaps are planted at random divisions, in controls too."""
    divisions = [(id, mother) for id, movie in movies.items() for mother in mothers_in(movie)]
    chosen = [divisions[at] for at in rng.choice(len(divisions), SWAPS, replace=False)]
    planted = {id: swapped(movie, *(mother for own, mother in chosen if own == id)) for id, movie in movies.items()}
    folder.mkdir()
    with lineagraph.open(folder / "graph") as graph:
        load(graph, folder / "movies", movies, condition="wild type")
        start = time.perf_counter()
        alarms = graph.suspect_names()
        seconds = (time.perf_counter() - start) / len(movies)
        load(
            graph, folder / "movies", {id: movie for id, (movie, own) in planted.items() if own}, condition="wild type"
        )
        suspects = graph.suspect_names()
    found = sum(path_of(cell)[:-1] in planted[id][1] for id, cell in suspects[["embryo", "cell"]].to_numpy())
    report(f"{name}: planted swaps found, of {SWAPS}", found, "")
    clear = len(movies) - alarms["embryo"].nunique()
    note = f"none in {clear} of {len(movies)}; their median angle is {alarms['angle'].median():.0f}"
    report("  suspects per untouched embryo", len(alarms) / len(movies), "", note=note)
    report("  suspect_names, per embryo", seconds, "s")
