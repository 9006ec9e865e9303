"""Sulston's names for an embryo's linked cells, each with the chance that it is right."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit

from lineagraph.analytics.curation import sisters
from lineagraph.analytics.curation.beginnings import (
    MOST_FOUNDERS,
    Beginning,
    first_namings,
    founders,
    known_orders,
    weigh,
)
from lineagraph.analytics.curation.controls import ControlSet
from lineagraph.analytics.curation.descents import Descent, Divisions
from lineagraph.analytics.curation.overlays import LAGS, Paths
from lineagraph.analytics.curation.pedigrees import Pedigree, nearest
from lineagraph.analytics.curation.track_faults import track_faults
from lineagraph.model.arrays import Floats
from lineagraph.model.errors import UsageError
from lineagraph.model.names import name_of, sister_of

_GIVE_NAMES = "name them with --given"


@dataclass
class Naming:
    """`paths` and `confidences` are by cell, and include the names that were known.

    `doubts` says why the daughters of a cell have none, and `problem` why no cell got a name, not even a given one. The
    daughters of `by_axis` were named by Sulston's rule alone. The controls would swap those of `disputed`.
    """

    paths: dict[int, str]
    confidences: dict[int, float]
    doubts: dict[int, str] = field(default_factory=dict)
    by_axis: list[int] = field(default_factory=list)
    disputed: list[int] = field(default_factory=list)
    mirrored: bool | None = None
    misfit: float = np.nan
    problem: str | None = None


def name_cells(
    embryo: Pedigree,
    controls: ControlSet,
    given: Paths,
    least_confidence: float,
    confidences: Mapping[int, float] | None = None,
) -> Naming:
    """The `given` names are kept. They are taken as certain, unless they have `confidences`."""
    known = implied_names(embryo, given)
    naming = Naming({cell: path for cell, path in enumerate(embryo.cells.paths) if path is not None}, {})
    beginnings = weigh(embryo, controls, _candidates(embryo, known), known)
    if not beginnings:
        is_late = len(founders(embryo)) > MOST_FOUNDERS and not known
        start = f"it starts with more than {MOST_FOUNDERS} cells" if is_late else "too little of its start is tracked"
        naming.problem = f"{start}; {_GIVE_NAMES}"
        return naming
    best = beginnings[0]
    naming.misfit = best.trial.fit.misfit
    if not best.fits:
        naming.problem = "its first cells do not lie as the controls' do; check its calibration, links and first names"
        return naming
    support = _support(beginnings)
    if min(support[cell] for cell in best.first) < least_confidence:
        naming.problem = f"its first cells can be named in more than one way; {_GIVE_NAMES}"
        return naming
    naming.paths |= {**best.first, **known}
    naming.confidences = (
        {cell: support[cell] for cell in best.first} | dict.fromkeys(known, 1.0) | dict(confidences or {})
    )
    descent = best.descent(controls)
    while divisions := descent.next_divisions():
        orders = _settle(naming, descent, divisions, known, support, least_confidence)
        descent.name_daughters(divisions.mothers, orders)
    naming.paths |= descent.paths
    naming.mirrored, naming.misfit = descent.mirrored, descent.fit.misfit
    return naming


def implied_names(embryo: Pedigree, given: Paths) -> dict[int, str]:
    """A cell's name is also its mother's and its sister's. Raises UsageError where two names then disagree."""
    names, known, origin, holder = embryo.cells.names, dict[int, str](), dict[int, int](), dict[str, int]()
    due = [(cell, path, cell) for cell, path in given.items()]
    for cell, path, source in due:
        if known.get(cell) == path:
            continue
        if path in holder and embryo.daughters[holder[path], 0] < 0 and cell not in known:
            problem = f"another track is {name_of(path)} already, and ends undivided. If they are one cell, join them"
            raise UsageError(f"In {embryo.cells.embryo}, {problem} in the tracker and load the file again.")
        if cell in known or path in holder:
            one, other = (
                f"{names[each]} as {name_of(given[each])}"
                for each in (origin.get(cell, origin.get(holder.get(path, -1), source)), source)
            )
            raise UsageError(f"In {embryo.cells.embryo}, the links do not allow both {one} and {other}.")
        known[cell], origin[cell], holder[path] = path, source, cell
        mother = int(embryo.cells.mothers[cell])
        if mother >= 0 and embryo.daughters[mother, 0] >= 0:
            if not path:
                raise UsageError(
                    f"In {embryo.cells.embryo}, {names[source]} lies too deep to be {name_of(given[source])}."
                )
            due += [(mother, path[:-1], source), (int(embryo.daughters[mother].sum()) - cell, sister_of(path), source)]
    return known


def _candidates(embryo: Pedigree, known: Paths) -> list[dict[int, str]]:
    """The namings of the first cells that agree with the known names, each with the known tops of other trees."""
    tops = {cell: path for cell, path in known.items() if embryo.daughters[embryo.cells.mothers[cell], 0] not in known}
    holders = {path: cell for cell, path in known.items()}
    agreeing = [
        first | tops
        for first in first_namings(embryo)
        if all(known.get(cell, path) == path and holders.get(path, cell) == cell for cell, path in first.items())
    ]
    return agreeing or [tops] * bool(tops)


def _support(beginnings: Sequence[Beginning]) -> dict[int, float]:
    """For each cell of the best trial, the weight of the trials that give it the same name."""
    return {
        cell: min(sum(math.exp(each.log_weight) for each in beginnings if each.trial.paths.get(cell) == path), 1.0)
        for cell, path in beginnings[0].trial.paths.items()
    }


def _settle(
    naming: Naming, descent: Descent, divisions: Divisions, known: Paths, support: dict[int, float], least: float
) -> Floats:
    """The order of each mother's daughters, or 0. Their confidences, or else the doubt, go into `naming`."""
    embryo, mothers = descent.overlay.embryo, divisions.mothers
    orders, unseen = known_orders(embryo, mothers, known), divisions.controls == 0
    log_odds = (
        np.where(unseen, _by_axis(descent, divisions), divisions.log_odds) if unseen.any() else divisions.log_odds
    )
    faults = track_faults(descent, divisions)
    taken = set(known.values())
    naming.disputed += mothers[orders * divisions.log_odds <= sisters.CROSSED].tolist()
    for at in np.flatnonzero(orders == 0):
        mother, pair = int(mothers[at]), embryo.daughters[mothers[at]].tolist()
        given_mother = support.get(pair[0], 1) / support[mother] if pair[0] in support else 1
        confidence = naming.confidences[mother] * float(expit(abs(log_odds[at]))) * given_mother
        if mother in faults:
            naming.doubts[mother] = faults[mother]
        elif not taken.isdisjoint(divisions.paths[at] + digit for digit in "01"):
            naming.doubts[mother] = "another track has a daughter's name"
        elif confidence < least or not log_odds[at]:
            doubt = "no control shows this division" if unseen[at] else "either daughter could be the first"
            naming.doubts[mother] = f"{doubt}, at a confidence of {math.floor(100 * confidence) / 100:.2f}"
        else:
            orders[at] = np.sign(log_odds[at])
            naming.confidences |= dict.fromkeys(pair, confidence)
            naming.by_axis += [mother] * bool(unseen[at])
    return orders


def _by_axis(descent: Descent, divisions: Divisions) -> Floats:
    """For divisions that are named anterior and posterior. That axis is the long one, with P2's lineage behind."""
    embryo, tips = descent.overlay.embryo, descent.tips
    steps = nearest(embryo.times, embryo.divisions[divisions.mothers])
    centers = embryo.centers[np.array(list(tips)), steps[:, None]].astype(float)
    placed = np.isfinite(centers)
    centers = np.nan_to_num(centers - np.nansum(centers, 1, keepdims=True) / placed.sum(1, keepdims=True).clip(min=1))
    long = np.linalg.eigh(centers.swapaxes(1, 2) @ centers)[1][:, :, -1]
    behind = np.array([path.startswith("11") - path.startswith("00") for path in tips.values()]) @ centers
    axes = long * np.sign((long * behind).sum(axis=1, keepdims=True))
    along = sisters.cosines(embryo.separations(divisions.mothers, LAGS[:2] * embryo.early_cycle)[:, 0], axes)
    return sisters.by_axis(along) * [name_of(path + "0").endswith("a") for path in divisions.paths]
