"""The names of linked cells, and the paths of those whose labels are plainly a worm's and agree with the links."""

import re
import unicodedata
from collections import Counter, defaultdict
from itertools import chain, combinations, pairwise

from lineagraph.loaders.embryos.linked_cells import NO_MOTHER, CellLinks
from lineagraph.loaders.embryos.sightings import check_depth, tidy_name
from lineagraph.loaders.embryos.worm_names import are_worm_names
from lineagraph.model.names import name_of, path_of

_LONGEST_NAME = 100


def name_cells(linked: CellLinks, is_worm: bool | None) -> tuple[list[str], list[str | None]]:
    """Each cell's name, which is unique, and its path. `is_worm` is what the user says, if anything."""
    labels, paths, downward = linked.labels, dict[int, str](), linked.downward()
    if is_worm is None:
        links = [(labels[cell], labels[mother]) for cell, mother in enumerate(linked.mothers) if mother != NO_MOTHER]
        is_worm = are_worm_names(labels, links)
    if is_worm:
        paths = {cell: path for cell, label in enumerate(labels) if (path := path_of(label)) is not None}
        for cell, path in paths.items():
            check_depth(path, linked.file, linked.lines[cell] or None)
        _drop_repeated(linked, paths, _drop_contradicted(linked, downward[::-1], paths))
        _link_by_name(linked, paths)
    wanted = [tidy_name(label) if cell in paths else label or linked.ids[cell] for cell, label in enumerate(labels)]
    return _unique(list(map(_safe, wanted)), linked.ids, paths), [paths.get(cell) for cell in range(len(labels))]


def plain(label: str) -> str:
    """In one spelling of its accents, and with a space for each run of control characters."""
    return re.sub(r"[\x00-\x1f]+", " ", unicodedata.normalize("NFC", label)).strip()


def _safe(name: str) -> str:
    """A slash parts the embryo from the cell in an id."""
    return plain(name[:_LONGEST_NAME]).replace("/", "_") or "_"


def _unique(wanted: list[str], ids: list[str], paths: dict[int, str]) -> list[str]:
    """Cells that share a label get their ids after it."""
    counts, names = Counter(wanted), list(wanted)
    taken = set(wanted)
    for cell in sorted((cell for cell, name in enumerate(wanted) if counts[name] > 1), key=ids.__getitem__):
        if cell not in paths:
            name = stem = f"{wanted[cell]}_{_safe(ids[cell])}"
            while name in taken:
                counts[stem] += 1
                name = f"{stem}_{counts[stem]}"
            taken.add(name)
            names[cell] = name
    return names


def _drop_contradicted(linked: CellLinks, upward: list[int], paths: dict[int, str]) -> Counter[int]:
    """Of two names that cannot both be right, the one that the others bear out less goes; in a tie, both do.

    Returns how many bear out each name.
    """
    daughters = linked.daughters()
    while True:
        support, clashes = _compare(upward, daughters, paths)
        if not clashes:
            return support
        against = Counter(chain.from_iterable(clashes))
        for cell, other in (*clashes, *((other, cell) for cell, other in clashes)):
            if cell in paths and (support[cell], -against[cell]) <= (support[other], -against[other]):
                del paths[cell]
                beside = "its number of ancestors" if cell == other else f"its links to {linked.labels[other][:50]}"
                linked.flaws.append((cell, "name", f"is not taken for a Sulston name, given {beside}"))


def _compare(
    upward: list[int], daughters: list[list[int]], paths: dict[int, str]
) -> tuple[Counter[int], list[tuple[int, int]]]:
    """A name implies the path of each ancestor. It is handed up until it meets another, and they agree or clash."""
    support, clashes = Counter[int](), []
    implied: dict[int, tuple[int, str]] = {}
    for cell in upward:
        below = [implied[daughter] for daughter in daughters[cell] if daughter in implied]
        if cell not in paths:
            clashes += [(witness, witness) for witness, path in below if not path]
            below = [(witness, path) for witness, path in below if path]
        verdicts = [
            (cell, witness, bool(path) and path[:-1] == paths[cell]) for witness, path in below if cell in paths
        ]
        # Only two can be sisters, so of a crowd of daughters, neighbors in the order of paths are enough to compare.
        below.sort(key=lambda claim: claim[1])
        for (one, path), (other, its) in combinations(below, 2) if len(below) < 4 else pairwise(below):
            are_sisters = path != its and path[:-1] == its[:-1]
            # Under a named mother, it is with her that a wrong daughter clashes.
            if are_sisters or cell not in paths or path == its:
                verdicts.append((one, other, are_sisters))
        for one, other, agree in verdicts:
            if agree:
                support.update((one, other))
            else:
                clashes.append((one, other))
        if cell in paths:
            implied[cell] = cell, paths[cell]
        elif below:
            implied[cell] = below[0][0], below[0][1][:-1]
    return support, clashes


def _drop_repeated(linked: CellLinks, paths: dict[int, str], support: Counter[int]) -> None:
    rivals = defaultdict[str, list[int]](list)
    for cell, path in paths.items():
        rivals[path].append(cell)
    for cells in rivals.values():
        cells.sort(key=support.__getitem__, reverse=True)
        for cell in cells[len(cells) == 1 or support[cells[0]] > support[cells[1]] :]:
            detail = f"is one of {len(cells)} cells called {name_of(paths.pop(cell))}, and is not taken for it"
            linked.flaws.append((cell, "repeated cell", detail))


def _link_by_name(linked: CellLinks, paths: dict[int, str]) -> None:
    """A cell whose name makes it the daughter of another must be linked to that one."""
    at_path, counts = {path: cell for cell, path in paths.items()}, Counter(linked.mothers)
    for path, cell in sorted(at_path.items()):
        mother = at_path.get(path[:-1]) if path else None
        if mother is None or mother not in paths or mother == linked.mothers[cell]:
            continue
        if linked.mothers[cell] == NO_MOTHER and counts[mother] < 2:
            linked.mothers[cell] = mother
            counts[mother] += 1
            linked.doubt(cell, "link", f"is a daughter of {name_of(path[:-1])} by its name only")
        else:
            del paths[cell]
            detail = f"is not taken for a Sulston name, since it is not linked to {name_of(path[:-1])}"
            linked.flaws.append((cell, "name", detail))
