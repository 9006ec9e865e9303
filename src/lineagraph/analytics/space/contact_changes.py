"""The contacts that one embryo, or a condition's replicates together, gain or lose against the controls."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from lineagraph.analytics.space.relabelling import relabel
from lineagraph.analytics.space.walls import Walls, minutes_together
from lineagraph.analytics.timing.clocks import means, medians
from lineagraph.model.arrays import Floats, Indices, Ints, Mask
from lineagraph.model.space import FIRM_FRAMES, FIRM_WALL
from lineagraph.model.timing import LEAST_REPLICATES, SIGNIFICANT

_USUAL, _RARE = 0.75, 0.25
_LEAST_WALL_SPREAD = 0.01


class _Movie:
    """An embryo's walls, with its cells numbered by `codes`, which gains the new ones. A pair is one number."""

    def __init__(self, walls: Walls, codes: dict[str, int], min_wall: float, min_frames: int) -> None:
        self.cells = np.array([codes.setdefault(path, len(codes)) for path in walls.paths], dtype=np.int64)
        self._spans = np.full(len(codes) + 1, np.nan, walls.spans.dtype)  # the last stands for all later codes
        self._spans[self.cells] = walls.spans
        cell, other = (self.cells[walls.contacts[end]] for end in ("cell", "other"))
        self.pairs, self.wall = np.minimum(cell, other) << 32 | np.maximum(cell, other), walls.contacts["wall"]
        self.firm = (self.wall >= min_wall) & (walls.contacts["frames"] >= min_frames)

    def minutes_together(self, cell: Indices, other: Indices) -> Floats:
        return minutes_together(self._spans, cell, other)


def _cells_of(pairs: Ints) -> tuple[Indices, Indices]:
    return (pairs >> 32).astype(np.intp), (pairs & 0xFFFFFFFF).astype(np.intp)


def _tabled(movies: list[_Movie], pairs: Ints) -> tuple[Floats, Mask, Floats]:
    """Embryos by pairs: the wall, whether it is firm, and the time together. NaN is where the cells do not touch."""
    wanted, shape = pd.Index(pairs), (len(movies), len(pairs))
    walls, firm, together = np.full(shape, np.nan), np.zeros(shape, dtype=bool), np.full(shape, np.nan)
    for row, movie in enumerate(movies):
        own = np.flatnonzero((columns := wanted.get_indexer(pd.Index(movie.pairs))) >= 0)
        at = row, columns[own]
        walls[at], firm[at] = movie.wall[own], movie.firm[own]
        together[at] = movie.minutes_together(*_cells_of(movie.pairs[own]))
    return walls, firm, together


def changed_contacts(
    own: Walls, controls: Iterable[Walls], *, usual: float, rare: float, min_wall: float, min_frames: int
) -> pd.DataFrame:
    """The columns change, path, other_path, support, controls and wall.

    A contact is firm with `min_wall` and `min_frames`. Small or brief contacts differ between any two wild types, so
    only firm ones count as changes:

    - gained: firm here, and seen at all in `rare` of the controls or fewer;
    - lost: firm in `usual` of the controls or more, and never seen here, though the two cells were watched together
      for half as long as there.

    The shares count the controls in which both cells were traced, and those must be half of all controls or more.
    """
    codes: dict[str, int] = {}
    embryo, *others = (_Movie(walls, codes, min_wall, min_frames) for some in ([own], controls) for walls in some)
    which, pairs = pd.factorize(np.concatenate([movie.pairs for movie in (embryo, *others)]), sort=True)
    its, theirs = np.split(which, [len(embryo.pairs)])
    shown = np.bincount(theirs, minlength=len(pairs))
    firm_in = np.bincount(theirs, np.concatenate([movie.firm for movie in others]), len(pairs))
    wall, firm = np.full(len(pairs), np.nan), np.zeros(len(pairs), dtype=bool)
    wall[its], firm[its] = embryo.wall, embryo.firm
    # With half of the controls traced at least, no other pair can reach the bounds.
    gained, lost = firm & (shown <= rare * len(others) + 1), np.isnan(wall) & (2 * firm_in + 1 >= usual * len(others))
    pairs, shown, firm_in, wall, gained = (each[gained | lost] for each in (pairs, shown, firm_in, wall, gained))

    cell, other = _cells_of(pairs)
    traced = np.sum([np.isfinite(movie.minutes_together(cell, other)) for movie in others], axis=0)
    support, firm_support = (count / traced.clip(min=1) for count in (shown, firm_in))
    walls, _, together = _tabled(others, pairs)
    lost = ~gained & (firm_support >= usual) & (2 * embryo.minutes_together(cell, other) >= medians(together.T))
    gained &= support <= rare
    paths = np.array(list(codes), dtype=object)
    changes = pd.DataFrame(
        {
            "change": np.where(gained, "gained", "lost"),
            "path": np.minimum(paths[cell], paths[other]),
            "other_path": np.maximum(paths[cell], paths[other]),
            "support": support,
            "controls": traced,
            "wall": np.where(gained, wall, medians(walls.T)).round(3),
        }
    )
    return changes[np.asarray((gained | lost) & (2 * traced >= len(others)), dtype=bool)]


class ControlContacts:
    """The controls' contacts, read once for all the conditions that they judge. Tables are as `Walls` takes them."""

    def __init__(self, tables: Iterable[pd.DataFrame]) -> None:
        self._codes: dict[str, int] = {}
        self._controls = self._movies(tables)

    def changes(self, tables: Iterable[pd.DataFrame]) -> tuple[pd.DataFrame, int]:
        """The pairs that a condition's replicates gain or lose, the surest first; and the number of pairs tested.

        The measure is the wall, which is 0 where two cells do not touch, and `relabel` gives its q. A wall that only
        grows or shrinks is no change. So a gained contact must be firm in half of the replicates and seen in a quarter
        of the controls at most, and a lost one absent in half of the replicates and firm in 3 of 4 controls.
        """
        replicates = self._movies(tables)
        movies, count = [*replicates, *self._controls], len(replicates)
        pairs, firm_in = np.unique(np.concatenate([movie.pairs[movie.firm] for movie in movies]), return_counts=True)
        cell, other = _cells_of(pairs := pairs[firm_in >= LEAST_REPLICATES])
        walls, firm = self._walls(movies, pairs)
        test = relabel(walls[:count, :, None], walls[count:, :, None], _LEAST_WALL_SPREAD)

        touch = np.where(np.isnan(walls), np.nan, walls > 0)
        support, firm_support = means(touch[count:].T), means(np.where(np.isnan(walls), np.nan, firm)[count:].T)
        gained = support <= _RARE
        embryos = np.where(gained, firm[:count].sum(axis=0), (touch[:count] == 0).sum(axis=0))
        ends = np.sort(np.array(list(self._codes), dtype=object)[np.column_stack([cell, other])], axis=1)
        table = pd.DataFrame(
            {
                "change": np.where(gained, "gained", "lost"),
                "path": ends[:, 0],
                "other_path": ends[:, 1],
                "embryos": embryos,
                "judged": test.judged,
                "support": support.round(3),
                "controls": np.isfinite(walls[count:]).sum(axis=0),
                "control_wall": means(walls[count:].T).round(3),
                "wall": means(walls[:count].T).round(3),
                "q": test.q,
            }
        )
        shown = (gained | (firm_support >= _USUAL)) & (embryos >= np.maximum(LEAST_REPLICATES, test.judged / 2))
        calls = table[shown & (test.q <= SIGNIFICANT)]
        return calls.sort_values(["q", "path", "other_path"], ignore_index=True), test.tested

    def _movies(self, tables: Iterable[pd.DataFrame]) -> list[_Movie]:
        return [_Movie(Walls.of(table), self._codes, FIRM_WALL, FIRM_FRAMES) for table in tables]

    def _walls(self, movies: list[_Movie], pairs: Ints) -> tuple[Floats, Mask]:
        """Embryos by pairs: the wall, and whether it is firm. NaN is where the tracing could have hidden a contact.

        It could not if both cells were watched from birth to division, or together for half of the usual time.
        """
        walls, firm, together = _tabled(movies, pairs)
        (cell, other), due = _cells_of(pairs), medians(together.T)
        kin = [[self._codes.get(each, -1) for each in (path[:-1], path, path + "0")] for path in self._codes]
        for row, movie in zip(walls, movies, strict=True):
            whole = np.asarray(np.isin(kin, movie.cells).all(axis=1))
            watched = (whole[cell] & whole[other]) | (2 * movie.minutes_together(cell, other) >= due)
            row[np.isnan(row) & watched] = 0
        return walls, firm
