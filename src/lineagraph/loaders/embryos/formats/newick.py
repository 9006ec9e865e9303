"""Newick trees. A node is a cell, its branch is as long as it was watched, and a file's trees are one embryo."""

from pathlib import Path

from lineagraph.loaders.embryos.acetree import default_id
from lineagraph.loaders.embryos.declaration import PathFormat
from lineagraph.loaders.embryos.lineage import brood_flaw, in_order
from lineagraph.loaders.embryos.linked_cells import NO_MOTHER, CellLinks, bounded
from lineagraph.loaders.embryos.linked_names import name_cells
from lineagraph.loaders.embryos.newick_text import Node, parse_newick
from lineagraph.loaders.embryos.records import embryo_record
from lineagraph.loaders.embryos.units import minutes_in
from lineagraph.loaders.embryos.worm_names import is_worm
from lineagraph.loaders.tables import files
from lineagraph.model.embryos import CellRecord, EmbryoOptions, EmbryoRecord
from lineagraph.model.errors import InputError

_SUFFIXES = (".nwk", ".newick", ".nw", ".nhx", ".tre", ".tree")


def _owns(path: Path) -> bool:
    return files.unpacked_name(path).suffix.lower() in _SUFFIXES and not path.is_dir()


def _recognizes(path: Path) -> bool:
    is_text = files.unpacked_name(path).suffix.lower() == ".txt"
    return _owns(path) or (is_text and (start := files.head(path).strip()).startswith("(") and start[-1] == ";")


def _read(path: Path, options: EmbryoOptions) -> list[EmbryoRecord]:
    if options.curated_until is not None:
        raise InputError(path, "has no frames at which curated_until could cut it. Leave that blank.")
    nodes = parse_newick(files.read_text(path), path)
    minutes, measured = _minutes_in_a_unit(path, nodes, options)
    labels = [node.label for node in nodes]
    linked = CellLinks(path, _ids(nodes), labels, [node.parent for node in nodes], [node.line for node in nodes])
    names, paths = name_cells(linked, is_worm(options.species))
    cells = {
        at: CellRecord(names[at], paths[at], lifetime=None if node.length is None else round(node.length * minutes, 6))
        for at, node in enumerate(nodes)
        if not (minutes and _only_joins(node, paths[at]))
    }
    daughters, opening = linked.daughters(), {NO_MOTHER}
    for at in linked.downward():
        cell, brood = cells.get(at), [daughter for daughter in daughters[at] if daughter in cells]
        if linked.mothers[at] in opening:
            if cell is None:
                opening.add(at)
            elif minutes:
                cell.birth = 0.0
        if cell and brood:
            flaw = brood_flaw(cell, [cells[daughter] for daughter in brood])
            linked.flaws += [(at, flaw.kind, flaw.detail)] if flaw else []
            is_seen = minutes > 0 and (flaw is None or flaw.is_division) and linked.doubtful.isdisjoint(brood)
            _divide(cell, [cells[daughter] for daughter in brood], is_seen, nodes[at])
    mothers = {names[at]: names[mother] for at in cells if (mother := linked.mothers[at]) in cells}
    ends = [cell.birth + (cell.lifetime or 0) for cell in cells.values() if cell.birth is not None]
    measured["duration"] = round(max(ends), 6) if minutes and ends else None
    record = embryo_record(options.embryo or default_id(path), in_order([*cells.values()], mothers), measured, options)
    record.sources, record.findings = [files.describe(path)], bounded(linked.findings(names))
    return [record]


def _minutes_in_a_unit(path: Path, nodes: list[Node], options: EmbryoOptions) -> tuple[float, dict[str, float | None]]:
    """0 for a tree without lengths. Also the calibration to store, where lengths are frames."""
    if all(node.length is None for node in nodes):
        return 0.0, {}
    stated = {minutes_in(node.tags["unit"]) for node in nodes if "unit" in node.tags}
    if len(stated) > 1:
        raise InputError(path, "states several units for its branch lengths. Convert them to one.")
    if stated and (minutes := stated.pop()):
        return minutes, {}
    if options.minutes_per_frame is None:
        raise InputError(
            path,
            "does not state the unit of its branch lengths. If they are minutes, as in lineagraph's export, give "
            "--minutes-per-frame 1. Otherwise give the minutes in one unit, with that option or in the sample sheet.",
        )
    return options.minutes_per_frame, {"minutes_per_frame": options.minutes_per_frame}


def _ids(nodes: list[Node]) -> list[str]:
    """An inner node goes by its first leaf in the alphabet and the steps up from it, however the tree is turned."""
    below: dict[int, tuple[str, int]] = {}
    for at, node in reversed(list(enumerate(nodes))):
        leaf, steps = below.setdefault(at, (node.label or f"node{at + 1}", 0))
        below[node.parent] = min(below.get(node.parent, (leaf, steps + 1)), (leaf, steps + 1))
    return [f"{leaf}-up{steps}" if steps else leaf for leaf, steps in map(below.__getitem__, range(len(nodes)))]


def _only_joins(node: Node, path: str | None) -> bool:
    """In a tree with lengths, a bare root or a Sulston ancestor without one was never seen."""
    is_filler = path is not None or (node.parent == NO_MOTHER and not node.label)
    return node.is_inner and node.length is None and is_filler and "cycle" not in node.tags


def _divide(mother: CellRecord, daughters: list[CellRecord], is_seen: bool, node: Node) -> None:
    mother.outcome = "divided"
    # A root without a length is the division with which the tree begins.
    span = 0.0 if mother.lifetime is None and node.parent == NO_MOTHER else mother.lifetime
    end = None if mother.birth is None or span is None else round(mother.birth + span, 6)
    if is_seen:
        mother.division_time = end
        if mother.birth_seen and node.tags.get("cycle") != "none":
            mother.cycle = mother.lifetime or None
    for daughter in daughters:
        daughter.birth, daughter.birth_seen = end, is_seen


FORMAT = PathFormat(recognizes=_recognizes, read=_read, owns=_owns, rank=5, by_links=True)
