"""Simulated movies, and writers of them in the forms that trackers save. None of it is real data."""

import random
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from xml.sax.saxutils import quoteattr

import networkx as nx

from lineagraph.model.names import name_of, path_of
from tests.support.embryos import SPANS, write_table

_SPOT_FEATURES = [f"{name}_CH1" for name in ("CONTRAST", "SNR")] + [
    f"{name}_INTENSITY_CH1" for name in ("MEAN", "MEDIAN", "MIN", "MAX", "TOTAL", "STD")
]
_EDGE_FEATURES = ["LINK_COST", "DIRECTIONAL_CHANGE_RATE", "SPEED", "DISPLACEMENT", "EDGE_TIME"] + [
    f"EDGE_{axis}_LOCATION" for axis in "XYZ"
]


@dataclass
class Spot:
    id: int
    frame: int
    xyz: tuple
    label: str = ""
    visible: bool = True


@dataclass
class Tracked:
    """`cells` has each cell's spots, and `mothers` its mother, by keys that no file holds."""

    cells: dict = field(default_factory=dict)
    mothers: dict = field(default_factory=dict)
    spots: list = field(default_factory=list)
    links: list = field(default_factory=list)

    def add(self, key, frames, mother=None, label=""):
        place = random.Random(len(self.spots))
        start = [place.uniform(5, 50) for _ in "xyz"]
        ids = range(len(self.spots) + 1, len(self.spots) + 1 + len(frames))
        own = [Spot(id, t, tuple(at + t / 7 for at in start), label) for id, t in zip(ids, frames, strict=True)]
        chain = own if mother is None else [self.cells[mother][-1], *own]
        self.links += [(chain[at].id, chain[at + 1].id) for at in range(len(chain) - 1)]
        self.cells[key], self.mothers[key] = own, mother
        self.spots += own
        return self

    def name(self, key):
        """What a cell without a label is called once it is loaded."""
        return f"ID{self.cells[key][0].id}"


def worm(labels=None, spans=SPANS):
    """The made-up embryo of the other tests. `labels` maps the cells to their labels; by default they have none."""
    movie = Tracked()
    for name, (first, last) in spans.items():
        mother = name_of(path_of(name)[:-1])
        movie.add(name, range(first, last + 1), mother if mother in spans else None, (labels or {}).get(name, ""))
    return movie


def growing(spots, seed=0):
    """Four cells that go on dividing, in as many frames as give at least that many spots."""
    chance, frames = random.Random(seed), 0
    cells = [(None, 0, chance.randint(5, 20)) for _ in range(4)]
    while spots > 0:
        for key, (_, _, end) in enumerate(list(cells)):
            if end == frames:
                cells += [(key, end, end + chance.randint(20, 40)) for _ in "ab"]
        spots -= sum(start <= frames < end for _, start, end in cells)
        frames += 1
    movie = Tracked()
    for key, (mother, start, end) in enumerate(cells):
        movie.add(key, range(start, min(end, frames)), mother)
    return movie


def write_trackmate(path, movie, space="micron", time="min", interval=1.0, hidden=()):
    """The tracks that hold a spot in `hidden` are filtered out."""
    chance = random.Random(0)

    def features(names):
        return " ".join(f'{name}="{chance.uniform(0, 999)}"' for name in names)

    lines = ['<?xml version="1.0" encoding="UTF-8"?>', '<TrackMate version="7.11.1">', "  <Log>a &amp; b</Log>"]
    lines += [f'  <Model spatialunits="{space}" timeunits="{time}">', "    <FeatureDeclarations />"]
    lines.append(f'    <AllSpots nspots="{len(movie.spots)}">')
    frames = {}
    for spot in movie.spots:
        frames.setdefault(spot.frame, []).append(spot)
    for frame, spots in frames.items():
        lines.append(f'      <SpotsInFrame frame="{frame}">')
        lines += [
            f'        <Spot ID="{spot.id}" name={quoteattr(spot.label or f"ID{spot.id}")} {features(["QUALITY"])} '
            f'POSITION_T="{frame * interval}" {features(_SPOT_FEATURES[:4])} FRAME="{frame}" '
            f'VISIBILITY="{spot.visible:d}" RADIUS="2.5" POSITION_X="{spot.xyz[0]}" POSITION_Y="{spot.xyz[1]}" '
            f'{features(_SPOT_FEATURES[4:])} POSITION_Z="{spot.xyz[2]}" />'
            for spot in spots
        ]
        lines.append("      </SpotsInFrame>")
    lines += ["    </AllSpots>", "    <AllTracks>"]
    tracks = list(nx.connected_components(nx.Graph(movie.links)))
    for number, track in enumerate(tracks):
        lines.append(f'      <Track name="Track_{number}" TRACK_ID="{number}" NUMBER_SPOTS="{len(track)}">')
        lines += [
            f'        <Edge SPOT_SOURCE_ID="{source}" SPOT_TARGET_ID="{target}" {features(_EDGE_FEATURES)} />'
            for source, target in movie.links
            if source in track
        ]
        lines.append("      </Track>")
    lines += ["    </AllTracks>", "    <FilteredTracks>"]
    lines += [f'      <TrackID TRACK_ID="{n}" />' for n, track in enumerate(tracks) if track.isdisjoint(hidden)]
    lines += ["    </FilteredTracks>", "  </Model>", "</TrackMate>", ""]
    Path(path).write_text("\n".join(lines), encoding="utf-8")
    return Path(path)


def write_trackmate_tables(folder, movie, space="micron", time="sec", interval=60.0):
    """Returns the table of spots. That of edges lies beside it."""
    keys = ["LABEL", "ID", "TRACK_ID", "POSITION_X", "POSITION_Y", "POSITION_Z", "POSITION_T", "FRAME", "RADIUS"]
    titles = ["Label", "Spot ID", "Track ID", "X", "Y", "Z", "T", "Frame", "Radius"]
    units = ["", "", "", *[f"({space})"] * 3, f"({time})", "", f"({space})"]
    rows = [[s.label or f"ID{s.id}", s.id, 0, *s.xyz, s.frame * interval, s.frame, 2.5] for s in movie.spots]
    edges = [[f"ID{source} > ID{target}", 0, source, target, 1.5] for source, target in movie.links]
    above = [["Label", "Track ID", "Source spot ID", "Target spot ID", "Edge cost"]] * 2 + [["", "", "", "", "(cost)"]]
    header = ["LABEL", "TRACK_ID", "SPOT_SOURCE_ID", "SPOT_TARGET_ID", "LINK_COST"]
    write_table(folder / "movie_edges.csv", header, above + edges)
    return write_table(folder / "movie_spots.csv", keys, [titles, titles, units, *rows])


def write_mastodon_tables(folder, movie):
    """Returns the Spot table. The Link table lies beside it."""
    features = ["Label", "ID", "Spot N links", "Spot frame", *["Spot position"] * 3, "Spot radius"]
    above = [["", "", "", "", "X", "Y", "Z", ""], ["", "", "", "", *["(um)"] * 4]]
    rows = [[spot.label or spot.id, spot.id, 2, spot.frame, *spot.xyz, 2.5] for spot in movie.spots]
    links = [[f"{a} > {b}", number, float(a), float(b)] for number, (a, b) in enumerate(movie.links)]
    header = ["Label", "ID", "Link target IDs", "Link target IDs"]
    write_table(folder / "movie-Link.csv", header, [["", "", "Source spot id", "Target spot id"], [""] * 4, *links])
    return write_table(folder / "movie-Spot.csv", features, above + rows)


def write_spot_table(path, movie):
    parents = {target: source for source, target in movie.links}
    rows = [[s.id, parents.get(s.id, -1), s.label, s.frame, *s.xyz] for s in movie.spots]
    return write_table(path, ["id", "parent_id", "label", "t", "x (um)", "y (um)", "z (um)"], rows)


def write_ctc(path, movie):
    number = {None: 0} | {key: at for at, key in enumerate(movie.cells, 1)}
    rows = [[number[key], own[0].frame, own[-1].frame, number[movie.mothers[key]]] for key, own in movie.cells.items()]
    return write_table(path, rows[0], rows[1:], " ")


def write_geff(path, movie, zarr_format=2, units=("frame", "micrometer"), scales=None, scaled_units=None):
    """Each of the last three has a value for time and one for space."""
    import geff

    graph = nx.DiGraph()
    for spot in movie.spots:
        graph.add_node(
            spot.id, t=spot.frame, name=spot.label or str(spot.id), **dict(zip("xyz", spot.xyz, strict=True))
        )
    graph.add_edges_from(movie.links)
    pairs = {"axis_types": ("time", "space"), "axis_units": units, "axis_scales": scales, "scaled_units": scaled_units}
    axes = {name: [pair[0], *[pair[1]] * 3] for name, pair in pairs.items() if pair}
    with warnings.catch_warnings(action="ignore"):  # zarr 3 has no settled type for text
        geff.write(graph, path, axis_names=list("tzyx"), zarr_format=zarr_format, **axes)
    return path
