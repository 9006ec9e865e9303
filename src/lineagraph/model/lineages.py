"""Many embryos' cells aligned in one table, as the timing analyses take them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any, Self

import numpy as np

from lineagraph.model.arrays import Floats, Indices, Mask
from lineagraph.model.names import lineage_order


@dataclass(frozen=True)
class Lineages:
    """Each array has a row an embryo and a column a path, with generations in order. NaN is unknown.

    `birth` is when a cell was first seen, which is its true birth only where `birth_seen` holds.
    `exclusions` has the paths that curators excluded, by embryo. Each covers all under it, down to a `present` cell.
    """

    embryos: list[str]
    paths: list[str]
    present: Mask
    birth_seen: Mask
    divided: Mask
    died: Mask
    birth: Floats
    lifetime: Floats
    cycle: Floats
    signal: Floats
    exclusions: Mapping[str, Sequence[str]] = field(default_factory=dict)
    known_deaths: frozenset[str] = frozenset()

    def with_known_deaths(self, paths: Iterable[str]) -> Self:
        """A death is only inferred from a track's end, so any other is unconfirmed, and counts as a lost cell."""
        known = frozenset(paths)
        dies = np.array([path in known for path in self.paths], dtype=bool)
        return replace(self, died=self.died & dies, known_deaths=known)

    def seen_births(self) -> Floats:
        """`birth`, where it is a true birth."""
        return np.where(self.birth_seen, self.birth, np.nan)

    def excluded(self, paths: Sequence[str] | None = None) -> Mask:
        """Embryos by `paths`, or by their own: where a cell's absence is a curator's doing, and so no evidence."""
        paths = self.paths if paths is None else paths
        mask = np.zeros((len(self.embryos), len(paths)), dtype=bool)
        for row, embryo in enumerate(self.embryos):
            if roots := tuple(self.exclusions.get(embryo, ())):
                known = dict.fromkeys(roots, True) | dict.fromkeys(compress(self.paths, self.present[row]), False)
                mask[row] = [path.startswith(roots) and _inherited(known, path) for path in paths]
        return mask

    def of_embryos(self, rows: Indices) -> Self:
        """Those rows alone."""
        return self._select(rows, np.s_[:], embryos=[self.embryos[row] for row in rows])

    def beside(self, other: "Lineages") -> Self:
        """These rows and then the other's, on the paths of both."""
        paths = sorted({*self.paths, *other.paths}, key=lineage_order)
        column_of = {path: column for column, path in enumerate(paths)}

        def spread(part: Lineages, name: str) -> Any:
            own = getattr(part, name)
            wide = np.full((len(own), len(paths)), False if own.dtype == bool else np.nan, own.dtype)
            wide[:, [column_of[path] for path in part.paths]] = own
            return wide

        names = [name for name, value in vars(self).items() if isinstance(value, np.ndarray)]
        arrays: dict[str, Any] = {name: np.vstack([spread(self, name), spread(other, name)]) for name in names}
        embryos, exclusions = [*self.embryos, *other.embryos], {**self.exclusions, **other.exclusions}
        return replace(self, embryos=embryos, paths=paths, exclusions=exclusions, **arrays)

    def under(self, root: str) -> Self:
        """The columns of the path `root` and its descendants."""
        if not root:
            return self
        columns = np.flatnonzero([path.startswith(root) for path in self.paths])
        return self._select(np.s_[:], columns, paths=[self.paths[column] for column in columns])

    def _select(self, rows: Indices | slice, columns: Indices | slice, **labels: list[str]) -> Self:
        arrays: dict[str, Any] = {n: v[rows, columns] for n, v in vars(self).items() if isinstance(v, np.ndarray)}
        arrays.update(labels)
        return replace(self, **arrays)


def _inherited(known: Mapping[str, bool], path: str) -> bool:
    return known[path] if path in known else _inherited(known, path[:-1])
