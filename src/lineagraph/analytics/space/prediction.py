"""How well a cell's expression tells its position, beside how well its nearest relatives do."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress, product

import numpy as np
import pandas as pd

from lineagraph.model.arrays import Floats, Mask
from lineagraph.model.space import AXES, SPLITS, Axis, Split

_CASES = list(product(SPLITS, AXES))
_TREES = 50
_MOCK_TREES = 10  # random numbers predict nothing, however many trees learn them
_FEATURES_A_SPLIT = 1 / 3
_CLADE_GENERATION = 5  # the 16 great-great-granddaughters of AB, and their cousins


def two_folds(paths: list[str], split: Split, rng: np.random.Generator) -> Mask:
    """Half of the cells: at random, one of each two sisters, or whole clades."""
    order = rng.permutation(len(paths))
    if split == "shuffled":
        return np.asarray(order % 2 == 0)
    if split == "sisters":
        mothers = pd.factorize(np.array([path[:-1] for path in paths], dtype=object))[0]
        # Sisters end up side by side, in random order, and are dealt out in turn.
        return np.asarray(np.lexsort((order, rng.permutation(len(paths))[mothers])).argsort() % 2 == 0)
    generation = min(_CLADE_GENERATION, max(int(np.median([len(path) for path in paths])) - 2, 2))
    clades = pd.factorize(np.array([path[:generation] for path in paths], dtype=object))[0]
    first = np.zeros(len(paths), dtype=bool)
    dealt = 0
    for clade in rng.permutation(clades.max() + 1):
        members = clades == clade
        first[members] = 2 * first.sum() <= dealt
        dealt += members.sum()
    return first


@dataclass(frozen=True)
class Trial:
    """One split and axis under one seed. `expression` and `mock` have a row for each of `paths`."""

    split: Split
    axis: Axis
    paths: list[str]
    expression: Floats
    mock: Floats
    position: Floats
    fold: Mask
    seed: int

    def scores(self) -> dict[str, object]:
        """All three predictors learn from the same half of the cells."""
        return {
            "split": self.split,
            "axis": self.axis,
            "r": cross_validate(self.expression, self.position, self.fold, self.seed),
            "control_r": cross_validate(self.mock, self.position, self.fold, self.seed, _MOCK_TREES),
            "kinship_r": kinship_score(self.paths, self.position, self.fold),
        }


def trials(z: Floats, xyz: Floats, paths: list[str], seed: int, repeats: int) -> list[Trial]:
    """Each repeat has its own folds, random numbers and forests."""
    z, rng, found = z[:, np.isfinite(z).any(axis=0)], np.random.default_rng(seed), []
    for _ in range(repeats):
        folds, mock = {split: two_folds(paths, split, rng) for split in SPLITS}, rng.normal(size=z.shape)
        own = int(rng.integers(2**31))
        found += [Trial(s, axis, paths, z, mock, xyz[:, AXES.index(axis)], folds[s], own) for s, axis in _CASES]
    return found


def averaged(scores: pd.DataFrame) -> pd.DataFrame:
    """The means of the trials' scores for each split and axis, with `gain` = r - kinship_r, and their spreads."""
    cases = scores.assign(gain=scores["r"] - scores["kinship_r"]).groupby(["split", "axis"], sort=False)
    spreads = cases[["r", "kinship_r", "gain"]].std().set_axis(["r_sd", "kinship_sd", "gain_sd"], axis=1)
    return cases.mean().join(spreads).round(4).reset_index()


def cross_validate(expression: Floats, position: Floats, fold: Mask, seed: int, trees: int | None = None) -> float:
    """How well a random forest predicts position. NaN stays missing: the trees learn where to send it."""
    from sklearn.ensemble import RandomForestRegressor  # a second, which the plots of positions need not wait

    def predict(test: Mask) -> Floats:
        forest = RandomForestRegressor(trees or _TREES, max_features=_FEATURES_A_SPLIT, random_state=seed)
        return np.asarray(forest.fit(expression[~test], position[~test]).predict(expression[test]))

    return _two_fold_r(predict, position, fold)


def kinship_score(paths: list[str], position: Floats, fold: Mask) -> float:
    """How well the lineage alone does: a cell is put at the mean of its nearest relatives in the other fold."""

    def predict(test: Mask) -> Floats:
        below = defaultdict(list)
        for cell in np.flatnonzero(~test):
            for end in range(len(paths[cell]) + 1):
                below[paths[cell][:end]].append(position[cell])
        lines = ((path[:end] for end in range(len(path), -1, -1)) for path in compress(paths, test))
        return np.array([np.mean(below[next(filter(below.__contains__, ancestors))]) for ancestors in lines])

    return _two_fold_r(predict, position, fold)


def _two_fold_r(predict: Callable[[Mask], Floats], position: Floats, fold: Mask) -> float:
    """Pearson's r of predicted and true positions, as the mean of both folds. A constant prediction has r = 0."""
    if min(fold.sum(), (~fold).sum()) < 2:
        return np.nan
    scores = []
    for test in (fold, ~fold):
        predicted = predict(test)
        varies = min(np.ptp(predicted), np.ptp(position[test])) > 1e-9
        scores.append(np.corrcoef(predicted, position[test])[0, 1] if varies else 0.0)
    return float(np.mean(scores))
