"""Births, cycles and outcomes, worked out from the cells' names or links and the frames that show them."""

from bisect import bisect_left
from collections import Counter, defaultdict
from typing import NamedTuple

from lineagraph.loaders.embryos.sightings import Movie, SeenCell
from lineagraph.model.deaths import DYING_PATHS
from lineagraph.model.embryos import CellRecord
from lineagraph.model.findings import Finding
from lineagraph.model.names import lineage_order, name_of, sister_of
from lineagraph.model.wording import listed

_MINUTES_OUTLIVED = 15.0
MOST_DEATHS_IN_A_FRAME = 2
_FOUR_CELL_STAGE = ("00", "01", "10", "11")


def trace_lineage(movie: Movie) -> list[CellRecord]:
    """The movie's cells with their times filled in: named ones in lineage order, then the others."""
    tree = _by_path(movie)
    opening = _time_cells(movie)
    first_birth = min((cell.first for path, cell in tree.items() if path and path[:-1] in tree), default=opening)
    for path, cell in tree.items():
        # A tracker picks the first cells up one by one, and their mothers were never filmed.
        is_first = len(path) <= 2 or (cell.first < first_birth and not any(path[:n] in tree for n in range(len(path))))
        if not is_first and path[:-1] not in tree and cell.first > opening:
            movie.report("orphan", cell, f"appears in frame {movie.frames[cell.first]} without its mother")
        if daughters := [tree[path + digit] for digit in "01" if path + digit in tree]:
            if len(daughters) == 1:
                movie.report("lone daughter", daughters[0], "has no sister")
            _divide(movie, cell, daughters, opening)
    if not movie.births_only:
        _find_deaths(movie, tree)
    unnamed = [cell for cell in movie.cells if cell.record.path is None]
    return [cell.record for cell in (*tree.values(), *unnamed)]


def trace_links(movie: Movie, mothers: dict[str, str]) -> list[CellRecord]:
    """As `trace_lineage`, where `mothers` links the cells' names."""
    opening, broods = _time_cells(movie), defaultdict[str | None, list[SeenCell]](list)
    cells = sorted(movie.cells, key=lambda cell: cell.first)
    for cell in cells:
        broods[mothers.get(cell.record.name)].append(cell)
    # A tracker picks the first cells up one by one.
    first_birth = next((cell.first for cell in cells if cell.record.name in mothers), opening)
    for cell in broods[None]:
        if cell.first > opening and cell.first >= first_birth:
            movie.report("orphan", cell, f"appears in frame {movie.frames[cell.first]} without a mother")
    for cell in cells:
        if daughters := broods.get(cell.record.name):
            cell.record.outcome = "divided"
            if flaw := brood_flaw(cell.record, [daughter.record for daughter in daughters]):
                movie.report(flaw.kind, cell, flaw.detail)
            if flaw is None or flaw.is_division:
                _divide(movie, cell, daughters, opening)
    if not movie.births_only:
        named = {cell.record.path: cell for cell in cells if cell.record.path is not None}
        _find_deaths(movie, {path: named[path] for path in sorted(named, key=lineage_order)})
    return in_order([cell.record for cell in cells], mothers)


class BroodFlaw(NamedTuple):
    kind: str
    detail: str
    is_division: bool


def brood_flaw(mother: CellRecord, daughters: list[CellRecord]) -> BroodFlaw | None:
    """Only its Sulston name shows that a lone daughter is another cell than its mother."""
    if len(daughters) == 2:
        return None
    if len(daughters) > 2:
        names = listed(sorted(daughter.name for daughter in daughters))
        return BroodFlaw("three daughters", f"has the daughters {names}, so neither it nor they get a cycle", False)
    if mother.path is not None and daughters[0].path is not None:
        return BroodFlaw("lone daughter", f"has only the daughter {daughters[0].name}", True)
    return BroodFlaw("lone daughter", f"has only the daughter {daughters[0].name}, so neither gets a cycle", False)


def in_order(cells: list[CellRecord], mothers: dict[str, str]) -> list[CellRecord]:
    """Named cells in lineage order, and then the others by birth and name. Each is given its mother's position."""
    cells = sorted(cells, key=lambda c: (c.path is None, lineage_order(c.path or ""), c.birth or 0, c.name))
    position = {cell.name: at for at, cell in enumerate(cells)}
    for cell in cells:
        cell.mother = position.get(mothers.get(cell.name, ""))
    return cells


def _time_cells(movie: Movie) -> int:
    """Fill in births and lifetimes, and return the position of the frame that opens the movie."""
    for cell in movie.cells:
        cell.record.birth = movie.minutes[cell.first]
        if not movie.births_only:
            cell.record.lifetime = _span(movie, cell.first, cell.last + 1)
    # Some exports put a founder at a negative frame to say that it was there before the movie.
    return min(bisect_left(movie.frames, 0), len(movie.frames) - 1)


def missing_lineages(file: str, cells: list[CellRecord]) -> list[Finding]:
    """A table in the order of names that is cut at a line end lacks whole lineages, and may show no other flaw."""
    paths = {cell.path for cell in cells if cell.path is not None}
    present = {path[:2] for path in paths}
    missing = [path for path in _FOUR_CELL_STAGE if path not in present and path[0] not in paths and "" not in paths]
    detail = "has no cell in the file. Was it not traced, or is the file cut short?"
    return [Finding(file, "missing lineage", name_of(path), detail) for path in missing]


def _by_path(movie: Movie) -> dict[str, SeenCell]:
    if unnamed := sorted((cell for cell in movie.cells if cell.record.path is None), key=lambda cell: cell.first):
        others = f"and {len(unnamed) - 1:,} more have" if len(unnamed) > 1 else "has"
        movie.report("unnamed nucleus", unnamed[0], f"{others} no lineage name, so no match in other embryos")
    tree: dict[str, SeenCell] = {}
    for cell in movie.cells:
        path = cell.record.path
        if path is not None and (rival := tree.setdefault(path, cell)) is not cell:
            kept, other = (cell, rival) if cell.record.name == name_of(path) else (rival, cell)
            tree[path], kept.reliable, other.record.path = kept, False, None
            movie.report("repeated cell", other, f"and {kept.record.name} name one cell, so it gets no cycle")
    return {path: tree[path] for path in sorted(tree, key=lineage_order)}


def _span(movie: Movie, start: int, stop: int) -> float:
    return round(movie.minutes[stop] - movie.minutes[start], 6)


def _divide(movie: Movie, mother: SeenCell, daughters: list[SeenCell], opening: int) -> None:
    """A division is seen when a daughter follows directly on her mother."""
    record = mother.record
    record.outcome = "divided"
    timed = [daughter for daughter in daughters if daughter.reliable]
    if not timed:
        return
    first = min(daughter.first for daughter in timed)
    frame, last_frame = movie.frames[first], movie.frames[mother.last]
    if first <= mother.last:
        movie.report("overlap", mother, f"is still there in frame {frame}, with a daughter, so it gets no cycle")
        return
    if movie.births_only and first == opening:
        return
    if not movie.births_only and frame - last_frame > movie.step:
        movie.report("gap", mother, f"ends in frame {last_frame} and its daughters start in frame {frame}")
        return
    record.division_time = movie.minutes[first]
    record.lifetime = _span(movie, mother.first, first)
    if record.birth_seen and mother.reliable:
        record.cycle = record.lifetime
    for daughter in timed:
        daughter.record.birth_seen = daughter.first == first
        if daughter.first != first:
            movie.report("gap", daughter, f"starts after its sister, who is born in frame {frame}")


def _find_deaths(movie: Movie, tree: dict[str, SeenCell]) -> None:
    """No format marks a death, and a lost track looks the same. So only a cell that is meant to die is taken to."""
    traced_until = {path: movie.minutes[cell.last] for path, cell in tree.items()}
    for path in reversed(tree):
        if path and path[:-1] in tree:
            traced_until[path[:-1]] = max(traced_until[path[:-1]], traced_until[path])
    leaves = {path: cell for path, cell in tree.items() if cell.record.outcome == "lost"}
    endings = Counter(cell.last for cell in leaves.values())
    for path, cell in leaves.items():
        if path in DYING_PATHS and endings[cell.last] <= MOST_DEATHS_IN_A_FRAME:
            sister = sister_of(path)
            if cell.reliable and traced_until.get(sister, 0) >= traced_until[path] + _MINUTES_OUTLIVED:
                cell.record.outcome = "died"
