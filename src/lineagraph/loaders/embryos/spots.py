"""A tracker's spots and the links between them, joined into cells."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lineagraph.loaders.embryos.acetree import Config
from lineagraph.loaders.embryos.linked_cells import NO_MOTHER, CellLinks, check_spot_count
from lineagraph.loaders.embryos.records import linked_record
from lineagraph.loaders.embryos.sightings import Sightings
from lineagraph.loaders.embryos.spot_labels import choose_labels, labels_in_time
from lineagraph.loaders.embryos.worm_names import are_worm_names, is_worm
from lineagraph.model.arrays import Indices, Mask
from lineagraph.model.embryos import EmbryoOptions, EmbryoRecord
from lineagraph.model.errors import InputError
from lineagraph.model.findings import Finding
from lineagraph.model.names import path_of
from lineagraph.model.wording import counted


@dataclass
class Spots:
    """`seen.names` are the spots' labels. Each row of `links` has the ids of two spots, in either order.

    The spots that are `hidden` were filtered out in the tracker.
    """

    ids: NDArray[np.int64] | NDArray[np.str_]
    seen: Sightings
    links: NDArray[np.int64] | NDArray[np.str_]
    hidden: Mask | None = None


def spots_record(path: Path, spots: Spots, options: EmbryoOptions, config: Config | None = None) -> EmbryoRecord:
    """A cell is a run of linked spots from one division to the next."""
    seen, ids = spots.seen, spots.ids
    check_spot_count(path, len(ids))
    # Trackers label a spot with its number, until someone gives it a name.
    labels = [
        "" if label == id or (label[:2] == "ID" and label[2:].isdigit()) else label
        for label, id in zip(seen.names, map(str, ids.tolist()), strict=True)
    ]
    rows, links = _wanted(path, spots, labels, options.curated_until)
    ids, seen = ids[rows], seen.only(rows)
    labels = [labels[row] for row in rows.tolist()]
    before, flaws = _predecessors(seen, ids, links)
    followers = np.bincount(before[before >= 0], minlength=len(ids))
    starts = (before < 0) | (followers[before] > 1)
    worm = is_worm(options.species)
    if worm or (worm is None and are_worm_names(labels, ())):
        starts[_lone_daughters(labels, before, starts, followers)] = True
    firsts = np.flatnonzero(starts)
    cell_of_row = np.searchsorted(firsts, _first_spots(before, starts))
    mothers = np.where(before[firsts] < 0, NO_MOTHER, cell_of_row[before[firsts]]).tolist()
    names = [f"ID{id}" if str(id).isdigit() else str(id) for id in ids[firsts].tolist()]
    linked = CellLinks(path, names, [""] * len(names), mothers, [seen.lines[row] for row in firsts.tolist()])
    for row, kind, detail in flaws:
        linked.doubt(int(cell_of_row[row]), kind, detail)
    choose_labels(linked, labels, cell_of_row)
    return linked_record(linked, seen, cell_of_row, options, config)


def _wanted(path: Path, spots: Spots, labels: list[str], curated_until: int | None) -> tuple[Indices, Indices]:
    """The rows to load, by frame and id, and the links among them as positions in that order."""
    seen, index = spots.seen, pd.Index(spots.ids)
    if not index.is_unique:
        row = int(index.duplicated().argmax())
        problem = f"gives two spots the id {index[row]}. Keep one movie in each file, and each spot once."
        raise InputError(path, problem, seen.lines[row] or None)
    links = index.get_indexer(pd.Index(spots.links.ravel())).reshape(-1, 2)

    def report(kind: str, count: int, noun: str, detail: str) -> None:
        if count:
            seen.findings.append(Finding(path.name, kind, counted(count, noun), detail))

    known = (links >= 0).all(axis=1)
    if 2 * known.sum() < len(links):
        absent = spots.links[links < 0][0]
        raise InputError(path, f"lacks the spots of most links, such as {absent}. Export spots and links together.")
    report("link", int((~known).sum()), "link", "to a spot that is not in the file: left out. Is it cut short?")
    kept = np.ones(len(index), dtype=bool) if spots.hidden is None else ~spots.hidden
    report("left out", int((~kept).sum()), "spot", "that the tracker's filters hide")
    links = links[known & kept[links].all(axis=1)]
    lone = kept & ~np.array(labels, dtype=object).astype(bool)
    lone[links] = False
    if not (kept := kept & ~lone).any():
        hides = spots.hidden is not None and spots.hidden.any()
        remedy = (
            "Loosen the tracker's filters, which hide them."
            if hides
            else "Track them, and export them with their links."
        )
        raise InputError(path, f"has no linked or named spots. {remedy}")
    report("left out", int(lone.sum()), "spot", "with neither a link nor a label")
    if curated_until is not None and (early := kept & (seen.frames <= curated_until)).any():
        kept = early
    rows = np.flatnonzero(kept)
    rows = rows[np.lexsort((spots.ids[rows], seen.frames[rows]))]
    position = np.full(len(index), -1)
    position[rows] = np.arange(len(rows))
    return rows, np.sort(position[links[kept[links].all(axis=1)]], axis=1)


def _predecessors(
    seen: Sightings, ids: NDArray[np.int64] | NDArray[np.str_], links: Indices
) -> tuple[Indices, list[tuple[int, str, str]]]:
    """The spot before each, or -1, and the spots at which links were dropped. Of several, the nearest is kept."""
    earlier, later = np.divmod(np.unique(links[:, 0] * len(ids) + links[:, 1]), len(ids))
    frames, flaws = seen.frames, []
    level = frames[earlier] == frames[later]
    for one, other in zip(earlier[level].tolist(), later[level].tolist(), strict=True):
        detail = f"has a link within frame {frames[one]}, from spot {ids[one]} to {ids[other]}"
        flaws += [(row, "link", detail) for row in {one, other}]
    earlier, later = earlier[~level], later[~level]
    distance = np.zeros(len(later))
    for values in (seen.measures[axis] for axis in "xyz" if axis in seen.measures):
        distance += np.nan_to_num(values[earlier] - values[later]) ** 2
    order = np.lexsort((earlier, distance, -frames[earlier], later))
    earlier, later = earlier[order], later[order]
    nearest = np.diff(later, prepend=-1) > 0
    before = np.full(len(ids), -1)
    before[later[nearest]] = earlier[nearest]
    for one, other in zip(earlier[~nearest].tolist(), later[~nearest].tolist(), strict=True):
        where = f"at spot {ids[other]} in frame {frames[other]}"
        flaws += [(other, "merge", f"is joined by another track {where}"), (one, "merge", f"joins a track {where}")]
    return before, flaws


def _first_spots(before: Indices, starts: Mask) -> Indices:
    """The first spot of each spot's cell. Each round doubles the distance that is looked back."""
    first = np.where(starts, np.arange(len(before)), before)
    while not starts[first].all():
        first = first[first]
    return first


def _lone_daughters(labels: list[str], before: Indices, starts: Mask, followers: Indices) -> list[int]:
    """Where only one daughter was tracked, the links show no division, but a change from P2 to P3 does."""
    paths = {label: path_of(label) for label in set(labels)}
    first_spots, found = _first_spots(before, starts), []
    runs = labels_in_time([label if paths[label] is not None else "" for label in labels], first_spots)
    for first, rows in runs.items():
        above = runs.get(int(first_spots[before[first]]), []) if before[first] >= 0 else []
        inherited = paths[labels[above[-1]]] if above else None
        for previous, row in pairwise(rows):
            old, new = paths[labels[previous]], paths[labels[row]]
            # A daughter may begin under her mother's label, and a mother may end under her daughter's.
            if new and new[:-1] == old and old != inherited and before[row] == previous and followers[row] < 2:
                found.append(row)
    return found
