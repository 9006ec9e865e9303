"""Labels that stand for one cell or for several: ABal, ADAL, ABalx, ABpxax, ABala/ABara."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lineagraph.model import limits
from lineagraph.model.names import FOUNDER_PATHS, name_of, path_of

MOST_WILDCARDS = 10

_POOLED = re.compile(r"(AB|MS|E|C|D)[. ]?([aplrdvx]*x[aplrdvx]*)", re.IGNORECASE | re.ASCII)


class Expansion(NamedTuple):
    """The paths of a label's cells, and the parts of the label that name none."""

    paths: list[str]
    unknown: list[str]


@dataclass(frozen=True)
class LabelReader:
    """`tree` holds the paths of the loaded lineage. While it is empty, any well-formed name is a cell.

    `terminal_names` maps a name in lower case to its cells' paths.
    """

    tree: Collection[str] = frozenset()
    terminal_names: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def expand(self, label: str) -> Expansion:
        """A slash joins cells, x is any letter that the tree allows, and a colon starts a remark."""
        label = label.partition(":")[0].strip()
        if whole := self.terminal_names.get(label.casefold()):  # such as P1/2L
            return Expansion(sorted(whole), [])
        parts = {part.strip(): self._cells(part.strip()) for part in label.split("/")}
        paths = sorted({path for cells in parts.values() for path in cells})
        return Expansion(paths, [part for part, cells in parts.items() if not cells])

    def _cells(self, name: str) -> Sequence[str]:
        if terminal := self.terminal_names.get(name.casefold()):
            return terminal
        if len(name) > limits.LINEAGE_DEPTH:
            return []
        paths = _pooled_paths(name) if (path := path_of(name)) is None else [path]
        return [path for path in paths if path in self.tree or not self.tree]


def _pooled_paths(name: str) -> list[str]:
    match = _POOLED.fullmatch(name)
    if match is None or match[2].lower().count("x") > MOST_WILDCARDS:
        return []
    paths = [FOUNDER_PATHS[match[1].upper()]]
    for letter in match[2].lower():
        paths = [path + digit for path in paths for digit in "01" if letter in ("x", name_of(path + digit)[-1])]
    return paths
