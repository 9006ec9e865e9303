"""GEFF, the Graph Exchange File Format: spots as nodes, and links as edges."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lineagraph.loaders.embryos.acetree import default_id
from lineagraph.loaders.embryos.declaration import PathFormat
from lineagraph.loaders.embryos.geff_store import Graph, graphs_in, open_graph
from lineagraph.loaders.embryos.linked_cells import NO_MOTHER, CellLinks
from lineagraph.loaders.embryos.records import linked_record
from lineagraph.loaders.embryos.sightings import Sightings
from lineagraph.loaders.embryos.spots import Spots, spots_record
from lineagraph.loaders.embryos.units import add_length, spot_sightings
from lineagraph.model.arrays import Floats, Indices
from lineagraph.model.embryos import EmbryoOptions, EmbryoRecord
from lineagraph.model.errors import InputError
from lineagraph.model.wording import listed

_LABELS = ("name", "cell_name", "label")
_FRAMES = ("frame", "FRAME", "timepoint")
_SIZES = {"diameter": 1, "radius": 2, "RADIUS": 2}
_AXIS = re.compile(r"(?i)(?:.*[\W_])?([xyz])|([xyz])[\W_].*")


def _read(path: Path, options: EmbryoOptions) -> list[EmbryoRecord]:
    if len(found := graphs_in(path)) != 1:
        problem = f"holds several graphs: {listed(found)}. Name the folder of one, unpacked."
        raise InputError(path, problem if found else "holds no GEFF graph with nodes. Export or copy it again.")
    options = replace(options, embryo=options.embryo or default_id(path))
    # Only the graph is the embryo's file. The store around it may hold the images.
    path, inner = (path / found[0], ".") if path.is_dir() else (path, found[0])
    with open_graph(path, inner) as graph:
        ids = graph.array("nodes/ids").astype(np.int64)
        spots = Spots(ids, _sightings(path, graph, len(ids)), graph.array("edges/ids").astype(np.int64).reshape(-1, 2))
        own = _own_cells(path, graph, spots)
        flags = graph.numbers("has_cycle") if own and graph.has("has_cycle") else np.ones(len(ids))
    record = linked_record(own[0], spots.seen, own[1], options) if own else spots_record(path, spots, options)
    # The flaws that cost these cells their cycles no longer show in the export.
    withheld = {spots.seen.names[row] for row in np.flatnonzero(flags == 0).tolist()}
    for cell in record.cells:
        cell.cycle = None if cell.name in withheld else cell.cycle
    return [record]


def _along(graph: Graph, axis: dict[str, Any]) -> tuple[Floats, str]:
    """An axis's values and their unit. A scale counts only if it says which unit it gives."""
    values, scale = graph.numbers(axis["name"]), float(axis.get("scale") or 1)
    if axis.get("scaled_unit"):
        return values * scale + float(axis.get("offset") or 0), str(axis["scaled_unit"])
    return values, str(axis.get("unit") or "") if scale == 1 else ""


def _sightings(path: Path, graph: Graph, count: int) -> Sightings:
    axes = graph.metadata.get("axes") or []
    labels = next(map(graph.texts, filter(graph.has, _LABELS)), [""] * count)
    frames = next(map(graph.numbers, filter(graph.has, _FRAMES)), None)
    times, unit = None, ""
    if time := next((axis for axis in axes if axis.get("type") == "time" or axis["name"] in ("t", "time")), None):
        times, unit = _along(graph, time)
        if frames is None and time.get("scaled_unit") and time.get("unit") in (None, "frame"):
            frames = graph.numbers(time["name"])
    seen = spot_sightings(path, labels, [0] * count, frames, times, unit)
    space = [axis for axis in axes if axis.get("type") == "space" or axis["name"] in ("x", "y", "z")][-3:]
    letters = [(match[1] or match[2]).lower() for axis in space if (match := _AXIS.fullmatch(axis["name"]))]
    if len(set(letters)) < len(space):
        letters = list("zyx")[-len(space) :]  # the order of an image's axes
    units = set()
    for letter, axis in zip(letters, space, strict=True):
        values, unit = _along(graph, axis)
        add_length(path, seen, letter, values, unit)
        units.add("" if axis.get("scaled_unit") else unit)
    sphere = graph.metadata.get("sphere")
    sizes = ({sphere: 2} if sphere else {}) | _SIZES
    if size := next(filter(graph.has, sizes), None):
        stated = (graph.metadata.get("node_props_metadata") or {}).get(size, {}).get("unit")
        if unit := stated or (units.pop() if len(units) == 1 else ""):
            add_length(path, seen, "diameter", sizes[size] * graph.numbers(size), unit)
    if graph.has("signal"):
        seen.measures["signal"] = graph.numbers("signal")
    return seen


def _own_cells(path: Path, graph: Graph, spots: Spots) -> tuple[CellLinks, Indices] | None:
    """lineagraph's export numbers the cells. So a lone daughter stays one, and a node may stand for a whole cell."""
    if not (graph.has("cell") and graph.has("name") and graph.has("t")):
        return None
    seen, ids = spots.seen, pd.Index(spots.ids)
    _, firsts, cell_of_row = np.unique(graph.array("nodes/props/cell/values"), return_index=True, return_inverse=True)
    names = [seen.names[row] for row in firsts.tolist()]
    if not ids.is_unique or not len(set(names)) == len(set(seen.names)) == len(names) or "" in names:
        return None
    rows = ids.get_indexer(pd.Index(spots.links.ravel()))
    links = cell_of_row[rows].reshape(-1, 2)
    mothers, daughters = links[links[:, 0] != links[:, 1]].T
    if (rows < 0).any() or len(set(daughters.tolist())) < len(daughters):
        return None
    mother_of = np.full(len(names), NO_MOTHER)
    mother_of[daughters] = mothers
    seen.births_only = not graph.has("frame") and len(names) == len(ids)
    # The size of a nucleus is in microns even where no positions are stored.
    if "diameter" not in seen.measures and graph.has("diameter"):
        add_length(path, seen, "diameter", graph.numbers("diameter"), "micron")
    return CellLinks(path, names, names, mother_of.tolist(), [0] * len(names)), cell_of_row


def _owns(path: Path) -> bool:
    return bool(graphs_in(path)) or (path.suffix.lower() == ".geff" and path.is_dir())


FORMAT = PathFormat(recognizes=_owns, read=_read, owns=_owns, rank=3, by_links=True)
