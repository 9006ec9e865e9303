"""The tracked cells of one embryo with their links, whether or not they have Sulston names."""

from dataclasses import dataclass

import numpy as np

from lineagraph.model.arrays import Floats, Indices
from lineagraph.model.names import lineage_order, name_of
from lineagraph.model.tracks import Tracks


@dataclass(frozen=True)
class LinkedCells:
    """`names`, `paths` and `mothers` have an entry a cell, and a mother is a position among them, or -1.

    `cell`, `times` and `xyz` have a row for each cell in each of its frames.
    """

    embryo: str
    names: list[str]
    paths: list[str | None]
    mothers: Indices
    cell: Indices
    times: Floats
    xyz: Floats


def linked_by_name(tracks: Tracks) -> LinkedCells:
    """One tree from P0, with each first daughter before her sister. Ancestors and sisters never seen have no rows."""
    mothers = {path[:end] for path in tracks.paths for end in range(len(path))}
    paths = sorted({"", *(mother + digit for mother in mothers for digit in "01")}, key=lineage_order)
    position = {path: cell for cell, path in enumerate(paths)}
    spelled = dict(zip(tracks.paths, tracks.names, strict=True))
    return LinkedCells(
        tracks.embryo,
        [spelled.get(path) or name_of(path) for path in paths],
        list(paths),
        np.array([position[path[:-1]] if path else -1 for path in paths]),
        np.array([position[path] for path in tracks.paths], dtype=np.intp)[tracks.cell],
        tracks.times[tracks.step],
        tracks.xyz,
    )
