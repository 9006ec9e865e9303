"""Names that were given to tracked cells, and found again in a later file by their places or their labels."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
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
    is_linked: bool  # to a mother with a name
    frame: int
    place: tuple[float, ...]


_Places = dict[NamedNucleus, int]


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


def found_again(cells: Sequence[CellRecord], nuclei: Sequence[NamedNucleus]) -> tuple[_Places, _Places]:
    """Each nucleus's position among the cells of a new file, and those of these that keep their names.

    A tracker may number its cells anew, and a lab may move its coordinates. So the labels count only where they, with
    their links, account for more names than the places do, and for most.
    """
    at_label = {cell.name: at for at, cell in enumerate(cells)}
    labelled, placed = (
        {each: at_label[each.label] for each in nuclei if each.label in at_label},
        _nearest(cells, nuclei),
    )
    by_label, by_place = _still_named(cells, labelled), _still_named(cells, placed)
    unnamed = sum(cell.path is None and cell.mother is not None for cell in cells)
    if len(by_label) > len(by_place) and 2 * len(by_label) > min(len(nuclei), unnamed):
        return labelled, by_label
    return placed, by_place


def _still_named(cells: Sequence[CellRecord], places: _Places) -> _Places:
    """Those whose links still allow their names. The file's own names win."""
    at_path = {cell.path: at for at, cell in enumerate(cells) if cell.path is not None}
    paths = {at: path for path, at in at_path.items()}
    daughters = defaultdict[int | None, list[int]](list)
    for at, cell in enumerate(cells):
        daughters[cell.mother].append(at)
    kept = {}
    for nucleus in sorted(places, key=lambda each: lineage_order(each.path)):
        at, path = places[nucleus], nucleus.path
        mother = cells[at].mother
        suits_mother = at_path.get(path[:-1], -1) == mother or not (nucleus.is_linked or mother in paths)
        suits_daughters = all(paths[each][:-1] == path for each in daughters[at] if each in paths)
        if suits_mother and suits_daughters and at not in paths and path not in at_path:
            kept[nucleus], paths[at], at_path[path] = at, path, at
    return kept


def _nearest(cells: Sequence[CellRecord], nuclei: Sequence[NamedNucleus]) -> _Places:
    tracks = (zip(cell.frames or (), cell.x or (), cell.y or (), cell.z or (), strict=False) for cell in cells)
    rows = np.array([(at, *each) for at, track in enumerate(tracks) for each in track]).reshape(-1, 5)
    in_frame, found = {frame: rows[rows[:, 1] == frame] for frame in {each.frame for each in nuclei}}, {}
    for nucleus in nuclei:
        others = in_frame[nucleus.frame]
        distances = np.linalg.norm(others[:, 2:] - (nucleus.place or np.nan), axis=1)
        if distances.min(initial=np.inf) <= _NEAR:
            found[nucleus] = int(others[distances.argmin(), 0])
    return found
