"""The ways in which an embryo's first cells can be named, and how likely each is, mirrored or not."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, permutations, product

import numpy as np
from scipy.special import log_softmax

from lineagraph.analytics.curation.controls import ControlSet
from lineagraph.analytics.curation.descents import Descent
from lineagraph.analytics.curation.overlays import Overlay, Paths
from lineagraph.analytics.curation.pedigrees import Pedigree
from lineagraph.analytics.timing.clocks import means
from lineagraph.model.arrays import Floats, Indices
from lineagraph.model.names import path_of

# What a movie can start with. From six cells on, there are too many ways to try them all, so the cells are put into
# groups in the order in which they divide.
_STARTS = [
    *(["P0"], ["AB P1"], ["ABa ABp P1"], ["AB EMS P2"], ["ABa ABp EMS P2"]),
    ["EMS", "P2", "ABal ABar ABpl ABpr"],
    ["P2", "ABal ABar ABpl ABpr", "MS E"],
    ["ABal ABar ABpl ABpr", "MS E", "C", "P3"],
]
MOST_FOUNDERS = 8
_DIVISIONS_BEFORE_A_FOUNDER = 2  # a track that begins after more is a broken one
_SMALLEST_TREE = 0.04  # of the largest. Most others are debris, or a polar body that the tracker split
_LEAP_IN_SIZE = 0.3
_SHORT_MOVIES_TREE = 7  # if no tree is larger, some founder may not have divided yet
_TRIED, _GENERATIONS_TRIED, _CONTROLS_OF_A_TRIAL = 8, 3, 5
HOPELESS = 12.0  # log odds against the best trial
_LEAST_MISFIT = 0.03  # no two embryos agree better, so a closer fit is luck
_MOST_TIMES_COUNTED = 6  # the generations' times hang together
# The worst misfit for some numbers of cells. A few cells fit anything better than many do.
_WORST_MISFITS = (4, 8, 16, 32, 64), (0.2, 0.27, 0.35, 0.42, 0.47)
_ENOUGH_TO_TRIM, _TRIMMED, _COST_OF_TRIMMING = 16, 0.15, 1.5


@dataclass(frozen=True)
class Beginning:
    """`trial` names a few generations after the `first` cells, each as the controls would have it."""

    first: Paths
    trial: Descent
    log_weight: float

    @property
    def fits(self) -> bool:
        """Whether it is like the controls at all, or is so without the few cells that crossed tracks put far astray."""
        trial, tips = self.trial, list(self.trial.tips.items())
        worst = float(np.interp(len(tips), *_WORST_MISFITS))
        if trial.fit.misfit <= worst or len(tips) < _ENOUGH_TO_TRIM:
            return trial.fit.misfit <= worst
        astray = np.nan_to_num(means((trial.fit.offsets**2).sum(axis=2), axis=0))
        kept = dict(tips[at] for at in np.argsort(astray)[: round(len(tips) * (1 - _TRIMMED))])
        return _COST_OF_TRIMMING * trial.overlay.fit(kept, trial.mirrored).misfit <= worst

    def descent(self, controls: ControlSet) -> Descent:
        return Descent(Overlay(self.trial.overlay.embryo, controls, self.first), self.first, self.trial.mirrored)


def founders(embryo: Pedigree, smallest: float = _SMALLEST_TREE) -> list[int]:
    """The cells that the movie starts with and that divide, in the order in which they do."""
    sizes = embryo.tree_sizes
    large = np.flatnonzero(sizes > max(1, smallest * sizes.max()))
    found: list[int] = []
    for cell in large[np.argsort(embryo.births[large], kind="stable")].tolist():
        divided = np.isin(embryo.roots, found) & (embryo.divisions[:-1] < embryo.births[cell])
        found += [cell] * bool(divided.sum() <= _DIVISIONS_BEFORE_A_FOUNDER)
    return sorted(found, key=lambda cell: np.nan_to_num(embryo.divisions[cell], nan=np.inf))


def first_namings(embryo: Pedigree) -> Iterator[dict[int, str]]:
    """Each way to name the cells that the movie starts with, and their descendants down to the four-cell stage."""

    def under(cell: int, path: str) -> Iterator[dict[int, str]]:
        if len(path) >= 2 or embryo.daughters[cell, 0] < 0:
            yield {cell: path}
            return
        for first, second in permutations(embryo.daughters[cell].tolist()):
            for one, other in product(under(first, path + "0"), under(second, path + "1")):
                yield {cell: path} | one | other

    for roots, start in product(_sets_of_roots(embryo), _STARTS):
        groups = [[str(path_of(name)) for name in group.split()] for group in start]
        if sum(map(len, groups)) == len(roots):
            for paths in product(*map(permutations, groups)):
                for parts in product(*map(under, roots, chain(*paths))):
                    yield {cell: path for part in parts for cell, path in part.items()}


def _sets_of_roots(embryo: Pedigree) -> list[list[int]]:
    """A small or late tree, or in a short movie an undivided track, may be a founder's or not. Both are tried."""
    dividing, sizes = founders(embryo), embryo.tree_sizes
    if not dividing or sizes.max() > _SHORT_MOVIES_TREE:
        ordered = np.sort(sizes[dividing])
        leaps = ordered[1:][ordered[:-1] < _LEAP_IN_SIZE * ordered[1:]]
        sets = [[cell for cell in dividing if sizes[cell] >= least] for least in (0, *leaps)]
        sets.append([cell for cell in dividing if embryo.births[cell] < np.fmin.reduce(embryo.divisions)])
        sets += [every] if len(every := founders(embryo, 0)) <= 4 else []
        return list(map(list, dict.fromkeys(map(tuple, sets))))
    early = np.flatnonzero((sizes == 1) & (embryo.births[:-1] <= np.fmin.reduce(embryo.divisions)))
    frames = np.bincount(embryo.cells.cell, minlength=len(sizes))
    longest = early[np.argsort(-frames[early], kind="stable")[:4]].tolist()
    return [dividing, *([*dividing, *more] for n in range(1, 5 - len(dividing)) for more in combinations(longest, n))]


def weigh(embryo: Pedigree, controls: ControlSet, namings: Sequence[Paths], known: Paths) -> list[Beginning]:
    """The likeliest of the `namings`, each as it is and mirrored, the best first. The trials keep to `known` names."""
    few = controls.first(_CONTROLS_OF_A_TRIAL)
    overlays = [(Overlay(embryo, few, first), first) for first in namings]
    trials = [(first, Descent(overlay, first, mirrored)) for overlay, first in overlays for mirrored in (False, True)]
    for _ in range(_GENERATIONS_TRIED):
        for _, trial in (trials := _leading(trials)):
            if divisions := trial.next_divisions():
                orders = known_orders(embryo, divisions.mothers, known)
                trial.name_daughters(divisions.mothers, np.where(orders, orders, np.copysign(1, divisions.log_odds)))
    trials = _leading(trials)
    weights = log_softmax([_score(trial) for _, trial in trials]).tolist() if trials else []
    return [Beginning(*each, weight) for each, weight in zip(trials, weights, strict=True)]


def _leading(trials: list[tuple[Paths, Descent]]) -> list[tuple[Paths, Descent]]:
    scores = np.array([_score(trial) for _, trial in trials])
    order = np.argsort(-scores, kind="stable")[:_TRIED]
    return [trials[at] for at in order if scores[at] >= scores[order[0]] - HOPELESS]


def known_orders(embryo: Pedigree, mothers: Indices, known: Paths) -> Floats:
    """The order of each mother's daughters if their names are known, and else 0."""
    digits = [known.get(first, "")[-1:] for first in embryo.daughters[mothers, 0].tolist()]
    return np.array([{"0": 1.0, "1": -1.0}.get(digit, 0.0) for digit in digits])


def _score(trial: Descent) -> float:
    """The log likelihood of errors with an unknown scale, with one for each lineage and each generation's time."""
    overlay = trial.overlay
    misfits = np.log(np.array([trial.fit.misfit, overlay.clock_misfit]) + _LEAST_MISFIT)
    return float(-misfits @ [len(trial.tips), min(overlay.timed, _MOST_TIMES_COUNTED)])
