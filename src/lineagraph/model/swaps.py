"""Two sister subtrees that exchange their names."""

from collections.abc import Iterable, Mapping
from typing import Any

from lineagraph.model.names import name_of, path_of

Cell = Mapping[str, Any]


def swapped_path(path: str, mother: str) -> str:
    """Where a path lies once the two subtrees under `mother` have changed places."""
    at = len(mother)
    if len(path) <= at or not path.startswith(mother):
        return path
    return mother + "10"[int(path[at])] + path[at + 1 :]


def name_at(path: str, name_in_file: str) -> str:
    """The name of a cell that swaps have put at `path`: its file's spelling there, and Sulston's elsewhere."""
    return name_in_file if path_of(name_in_file) == path else name_of(path)


def are_crossed(cells: Iterable[Cell], corrected: Iterable[Cell], mother: str) -> bool | None:
    """Whether `cells` has the subtrees under `mother` the other way round than `corrected`, or None if unclear.

    A cell is recognized by its times and by its first position. More than half of the marks that tell the
    corrected sisters apart must be found, on the same sides or on the opposite ones.
    """
    first, second = _marks(corrected, mother)
    first, second = first - second, second - first
    new_first, new_second = _marks(cells, mother)
    same = len(first & new_first) + len(second & new_second)
    crossed = len(first & new_second) + len(second & new_first)
    if same == crossed or 2 * max(same, crossed) <= len(first) + len(second):
        return None
    return crossed > same


def _marks(cells: Iterable[Cell], mother: str) -> tuple[set[tuple[Any, ...]], ...]:
    sides: tuple[set[tuple[Any, ...]], ...] = (set(), set())
    for cell in cells:
        path = cell["path"]
        if path is not None and path != mother and path.startswith(mother):
            marks = sides[int(path[len(mother)])]
            marks.add((len(path), "times", cell["birth"], cell["lifetime"]))
            if cell["x"]:
                marks.add((len(path), "place", cell["x"][0], cell["y"][0]))
    return sides
