"""A tree of samples whose depth is uneven: who is placed afterwards, and whether the tree follows depth."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from lineagraph.analytics.trees.concordance import follows_depth
from lineagraph.analytics.trees.tree import Tree, steps_between
from lineagraph.model.arrays import Mask
from lineagraph.model.trees import MarkMatrix
from lineagraph.model.wording import listed, log

if TYPE_CHECKING:
    from lineagraph.analytics.trees.inference import Inference

_FOLLOWS = 2 / 3


def infer_and_place(matrices: list[MarkMatrix], states: Mask, infer: Callable[[Mask], "Inference"]) -> "Inference":
    """The tree of the samples of even depth, with the others added to it, those with most 1s first."""
    from lineagraph.analytics.trees.placement import with_placed

    apart = _apart(matrices)
    if not apart.any() or len(others := states[~apart]) < 4 or (others == others[0]).all():
        return infer(states)

    def states_for(sample: int) -> Mask:
        return np.hstack([each.states_for(sample) if each.states_for else each.states for each in matrices])

    placed = sorted(np.flatnonzero(apart), key=lambda row: (-states[row].sum(), states[row].tobytes()))
    return with_placed(infer(others), np.flatnonzero(~apart), np.array(placed), states_for)


def judge_depth(tree: Tree, matrices: list[MarkMatrix], samples: "pd.Series[str]") -> float:
    """The share of the quartets of uneven depth that the tree pairs by depth, with a warning if that is most."""
    built = np.flatnonzero(~_apart(matrices))
    ones = np.sum([each.states.sum(axis=1) for each in matrices], axis=0)[built]
    if (share := follows_depth(steps_between(tree.sides)[np.ix_(built, built)], ones)) >= _FOLLOWS:
        log.warning(
            "The tree follows depth, which could not be corrected: samples have from %s to %s characters on, and it "
            "pairs the sparse ones (%s) in %.0f%% of the quartets, where chance gives 33%%. Unless they truly have "
            "fewer, it shows how deeply they were measured.",
            f"{ones.min():,}",
            f"{ones.max():,}",
            listed(samples.iloc[built[np.argsort(ones, kind="stable")[:2]]]) + " and the like",
            100 * share,
        )
    return share


def _apart(matrices: list[MarkMatrix]) -> Mask:
    none = np.zeros(len(matrices[0].states), dtype=bool)
    return np.asarray(np.any([none if each.apart is None else each.apart for each in matrices], axis=0))
