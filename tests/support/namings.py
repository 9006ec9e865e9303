"""Named movies as a tracker would have given them, or with swaps in them, and how to score what is made of those."""

import numpy as np
import pandas as pd
from scipy.spatial.transform import Rotation

from lineagraph.analytics.curation.controls import ControlSet
from lineagraph.analytics.curation.pedigrees import pedigree
from lineagraph.analytics.simulation import screen
from lineagraph.loaders.embryos.discovery import jobs_from_sheet
from lineagraph.loaders.embryos.reader import read_embryos
from lineagraph.model.embryos import EmbryoOptions
from lineagraph.model.links import LinkedCells, linked_by_name
from lineagraph.model.names import name_of, path_of
from lineagraph.model.swaps import swapped_path
from lineagraph.queries.lineage.tracks import as_tracks

AXES = ["x", "y", "z"]


def simulated_movies(count, cells=150, seed=0):
    """A movie is a table with a row a cell a frame: its path, frame, time in minutes, and x, y and z in microns."""
    scale = [screen.MICRONS_PER_PIXEL, screen.MICRONS_PER_PIXEL, screen.MICRONS_PER_PLANE]
    return [
        (table[AXES] * scale).assign(
            path=table["cell"].map(path_of), frame=table["time"], time=table["time"] * screen.MINUTES_PER_FRAME
        )
        for table in screen.film_screen(screen.plan_screen(count, count), cells, True, seed)
    ]


def real_movies(sheet, rows=slice(None)):
    """By the embryos' ids."""
    records = (read_embryos(job.path, job.options)[0] for job in jobs_from_sheet(sheet, EmbryoOptions())[rows])
    return {
        record.id: pd.DataFrame(
            (cell.path, *row)
            for cell in record.cells
            if cell.path is not None and cell.x and cell.y and cell.z
            for row in zip(cell.frames, cell.times, cell.x, cell.y, cell.z, strict=True)
        ).set_axis(["path", "frame", "time", *AXES], axis="columns")
        for record in records
    }


def swapped(movie, *mothers):
    """Each mother is a path before any swap. Also gives the paths that they have afterwards."""
    paths = {path: path for path in {*movie["path"], *mothers}}
    for mother in mothers:
        paths = {path: swapped_path(now, paths[mother]) for path, now in paths.items()}
    return movie.assign(path=movie["path"].map(paths)), {paths[mother] for mother in mothers}


def mothers_in(movie):
    paths = set(movie["path"])
    return sorted(path[:-1] for path in paths if path.endswith("0") and path[:-1] + "1" in paths)


def disguised(movie, rng, mirrored=False, keep=()):
    """With numbers in `cell` and `parent`, in any order of rows, turned and moved, and at another pace.

    The cells at the paths in `keep` keep their names.
    """
    paths = movie["path"].unique()
    labels = {path: f"c{number}" for path, number in zip(paths, rng.permutation(len(paths)), strict=True)}
    labels |= {path: name_of(path) for path in keep}
    turn = Rotation.random(random_state=rng).as_matrix() * (-1 if mirrored else 1)
    movie = movie.assign(
        cell=movie["path"].map(labels),
        parent=[labels.get(path[:-1]) if path else None for path in movie["path"]],
        time=movie["time"] * rng.uniform(0.5, 2),
    )
    movie[AXES] = movie[AXES].to_numpy() @ turn + rng.uniform(50, 150, 3)
    return movie.sample(frac=1, random_state=rng).reset_index(drop=True)


def truth_of(movie):
    """Each label's name."""
    return {label: name_of(path) for label, path in movie[["cell", "path"]].drop_duplicates().to_numpy()}


def write_movie(file, movie):
    """A disguised one has its links, and any other its names."""
    table = movie.drop(columns="path") if "cell" in movie else movie.assign(path=movie["path"].map(name_of))
    units = {"path": "cell", "time": "time (min)"} | {axis: f"{axis} (um)" for axis in AXES}
    file.parent.mkdir(parents=True, exist_ok=True)
    table.round(4).rename(columns=units).to_csv(file, index=False)
    return file


def by_names(movie, embryo="embryo"):
    cells = movie.rename(columns={"frame": "frames", "time": "times"}).groupby("path", as_index=False).agg(list)
    return pedigree(linked_by_name(as_tracks(embryo, cells.assign(name=cells["path"].map(name_of), signal=None))))


def controls_of(movies):
    return ControlSet.of([by_names(movie, f"control{at}") for at, movie in enumerate(movies)])


def by_links(movie):
    """Of a disguised movie. Also gives each cell's true path."""
    cells = movie.drop_duplicates("cell")
    labels = pd.Index(cells["cell"])
    mothers, cell = labels.get_indexer(cells["parent"]), labels.get_indexer(movie["cell"])
    times, xyz = movie["time"].to_numpy(float), movie[AXES].to_numpy(float)
    linked = LinkedCells("embryo", labels.tolist(), [None] * len(labels), mothers, cell, times, xyz)
    return pedigree(linked), cells["path"].tolist()


def scores(naming, truth):
    """The numbers of cells, of those with names, and of those with the right ones."""
    return np.array([len(truth), len(naming.paths), sum(truth[cell] == path for cell, path in naming.paths.items())])
