"""Names that were given to tracked cells, and found again in a later file by where their nuclei were."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import median
from typing import NamedTuple

import numpy as np

from lineagraph.model.embryos import CellRecord
from lineagraph.model.names import lineage_order, name_of

_NEAR = 1.5  # microns. Two nuclei are at least twice as far apart.


class NamedNucleus(NamedTuple):
    """A cell's `label` in its file, and its `place` in one frame in the middle of its life, which may be empty."""

    path: str
    confidence: float
    label: str
    frame: int
    place: tuple[float, ...]


def new_names(labels: Sequence[str], paths: Mapping[int, str]) -> dict[int, str]:
    """The names of the cells at these positions, and of any other whose label they would take."""
    names = {cell: name_of(path) for cell, path in paths.items()}
    given, taken = set(names.values()), set(labels)
    for cell, label in enumerate(labels):
        if cell not in paths and label in given:
            while label in taken:
                label += "?"
            names[cell] = label
    return names


def found_again(cells: Sequence[CellRecord], nuclei: Sequence[NamedNucleus]) -> dict[int, NamedNucleus]:
    """The unnamed cells that are these nuclei, and whose links still allow their names. The file's own names win."""
    at_path = {cell.path: at for at, cell in enumerate(cells) if cell.path is not None}
    expected = {*at_path, *(each.path for each in nuclei)}
    paths = {at: path for path, at in at_path.items()}
    daughters = defaultdict[int | None, list[int]](list)
    for at, cell in enumerate(cells):
        daughters[cell.mother].append(at)
    places = max((_nearest(cells, nuclei, scale) for scale in _scales(cells, nuclei)), key=len)
    found = {}
    for nucleus in sorted(places, key=lambda each: lineage_order(each.path)):
        at, path = places[nucleus], nucleus.path
        mother = cells[at].mother
        has_named_mother = mother in paths or (path != "" and path[:-1] in expected)
        is_linked = not has_named_mother or at_path.get(path[:-1], -1) == mother
        suits_daughters = all(paths[each][:-1] == path for each in daughters[at] if each in paths)
        if is_linked and suits_daughters and at not in paths and path not in at_path:
            found[at], paths[at], at_path[path] = nucleus, path, at
    return found


def _sightings(cell: CellRecord) -> Iterator[tuple[int, float, float, float]]:
    return zip(cell.frames or (), cell.x or (), cell.y or (), cell.z or (), strict=False)


def _scales(cells: Sequence[CellRecord], nuclei: Sequence[NamedNucleus]) -> list[list[float]]:
    """By which the axes may have grown: not at all, or with a new calibration, as the labels tell."""
    earlier = {(each.label, each.frame): each.place for each in nuclei}
    pairs = [(now, earlier.get((cell.name, frame))) for cell in cells for frame, *now in _sightings(cell)]
    ratios = [[now[axis] / before[axis] for now, before in pairs if before and before[axis]] for axis in range(3)]
    return [[1.0] * 3, [median(each or [1.0]) for each in ratios]]


def _nearest(
    cells: Sequence[CellRecord], nuclei: Sequence[NamedNucleus], scale: list[float]
) -> dict[NamedNucleus, int]:
    """A tracker may number its cells anew, so a label counts only where there is no place to go by."""
    rows = np.array([(at, *each) for at, cell in enumerate(cells) for each in _sightings(cell)]).reshape(-1, 5)
    in_frame = {frame: rows[rows[:, 1] == frame] for frame in {each.frame for each in nuclei}}
    by_label, found = {cell.name: at for at, cell in enumerate(cells)}, {}
    for nucleus in nuclei:
        others, at = in_frame[nucleus.frame], by_label.get(nucleus.label)
        distances = np.linalg.norm(others[:, 2:] - np.multiply(nucleus.place or np.nan, scale), axis=1)
        if distances.min(initial=np.inf) <= _NEAR:
            found[nucleus] = int(others[distances.argmin(), 0])
        elif at is not None and nucleus.frame in (cells[at].frames or ()) and not (nucleus.place and cells[at].z):
            found[nucleus] = at
    return found
