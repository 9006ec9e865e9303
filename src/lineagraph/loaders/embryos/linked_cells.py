"""Cells and their mothers as a file's links give them, before they have names or times."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from lineagraph.model import limits
from lineagraph.model.errors import InputError
from lineagraph.model.findings import Finding

NO_MOTHER = -1


@dataclass
class CellLinks:
    """Parallel lists, with an entry for each cell.

    `ids` name the cells that have no label of their own, and `mothers` are positions. `flaws` has a cell, and the
    kind and detail of a finding about it. The cells in `doubtful` get no cycle.
    """

    file: Path
    ids: list[str]
    labels: list[str]
    mothers: list[int]
    lines: list[int]
    flaws: list[tuple[int, str, str]] = field(default_factory=list)
    doubtful: set[int] = field(default_factory=set)

    def __post_init__(self) -> None:
        check_cell_count(self.file, len(self.ids))

    def doubt(self, cell: int, kind: str, detail: str) -> None:
        self.flaws.append((cell, kind, f"{detail}, so it gets no cycle"))
        self.doubtful.add(cell)

    def daughters(self) -> list[list[int]]:
        found: list[list[int]] = [[] for _ in self.ids]
        for cell, mother in enumerate(self.mothers):
            if mother != NO_MOTHER:
                found[mother].append(cell)
        return found

    def downward(self) -> list[int]:
        """The cells, generation by generation."""
        daughters, order = self.daughters(), [cell for cell, mother in enumerate(self.mothers) if mother == NO_MOTHER]
        for cell in order:
            order += daughters[cell]
        if len(order) < len(self.ids):
            cell = min(set(range(len(self.ids))).difference(order))
            problem = f"the ancestors of {self.ids[cell][:40]} form a loop. Correct their parents."
            raise InputError(self.file, problem, self.lines[cell] or None)
        return order

    def findings(self, names: list[str]) -> list[Finding]:
        file = self.file.name
        return [Finding(file, kind, names[cell], detail, self.lines[cell] or None) for cell, kind, detail in self.flaws]


def check_cell_count(file: Path, cells: int) -> None:
    if cells > limits.CELLS_PER_EMBRYO:
        problem = f"has more than the limit of {limits.CELLS_PER_EMBRYO:,} cells an embryo."
        raise InputError(file, f"{problem} Filter out short tracks, or split it.")


def check_spot_count(file: Path, spots: int) -> None:
    if spots > limits.SPOTS_PER_EMBRYO:
        raise InputError(file, f"has more than the limit of {limits.SPOTS_PER_EMBRYO:,} spots an embryo. Split it.")


def bounded(findings: list[Finding]) -> list[Finding]:
    """The first findings of each kind, and one that counts the rest. Raw tracking has thousands."""
    counts, kept = Counter[str](), []
    for finding in findings:
        counts[finding.kind] += 1
        if counts[finding.kind] <= limits.FINDINGS_OF_A_KIND:
            kept.append(finding)
    rest = {kind: count - limits.FINDINGS_OF_A_KIND for kind, count in counts.items()}
    return kept + [Finding(kept[0].file, kind, f"{n:,} more", "are not listed") for kind, n in rest.items() if n > 0]
