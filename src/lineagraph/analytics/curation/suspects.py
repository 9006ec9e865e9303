"""Named sisters that lie the other way round than the controls' do, where the embryo's replicates do not."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp

from lineagraph.analytics.curation.beginnings import HOPELESS, Beginning, weigh
from lineagraph.analytics.curation.controls import ControlSet
from lineagraph.analytics.curation.descents import Descent
from lineagraph.analytics.curation.overlays import Paths
from lineagraph.analytics.curation.pedigrees import Pedigree
from lineagraph.analytics.curation.sisters import CROSSED
from lineagraph.model.swaps import swapped_path

_VOUCHES = np.log(7)  # the odds from which a replicate has the usual order
_SHARE_VOUCHING = 2 / 3
_FEWEST_CONTROLS = 3  # that show a division, or one of them may be the wrong one
_FIRST_MOTHERS = ("", "0", "1")


@dataclass(frozen=True)
class Crossing:
    """The daughters of the cell at the path `mother` are crossed by these `log_odds`, with `cells` cells under her.

    Their axis is `angle` degrees from the controls'. Of the `replicates` that show it, `vouching` have the usual order.
    """

    mother: str
    sisters: tuple[str, ...]
    cells: int
    log_odds: float
    angle: float
    controls: int
    replicates: int
    vouching: int

    @property
    def is_swap(self) -> bool:
        """Otherwise, it is the condition's phenotype."""
        return self.vouching >= _SHARE_VOUCHING * self.replicates


@dataclass
class Review:
    """`judged` counts the divisions. It is 0 for an embryo that is too unlike the controls, or too little traced."""

    embryo: str
    judged: int = 0
    crossings: list[Crossing] = field(default_factory=list)


class _Verdict(NamedTuple):
    """The controls' on the names of a mother's daughters."""

    mother: int
    log_odds: float
    cosine: float
    controls: int


_Verdicts = dict[str, _Verdict]  # by the path that the mother should have


def review_names(replicates: Sequence[Pedigree], controls: Sequence[ControlSet]) -> list[Review]:
    """For embryos of one condition that are linked by name, each with its controls.

    A swap is taken as mended before the next generation is judged, so that it does not make its descendants suspects.
    """
    reviews = [Review(each.cells.embryo) for each in replicates]
    beginnings = [_beginnings(*each) for each in zip(replicates, controls, strict=True)]
    first = [_first_evidence(embryo, own) for embryo, own in zip(replicates, beginnings, strict=True)]
    descents: dict[int, Descent] = {}
    for row, swapped in enumerate(_judge(replicates, controls, first, reviews)):
        if first[row]:
            naming = _first_naming(replicates[row], swapped)
            own = [each for each in beginnings[row] if each.first == naming]
            if own := own or weigh(replicates[row], controls[row], [naming], {}):
                descents[row] = own[0].descent(controls[row])
    while offered := {row: divisions for row, each in descents.items() if (divisions := each.next_divisions())}:
        evidence: list[_Verdicts] = [{} for _ in replicates]
        for row, each in offered.items():
            found = map(_Verdict, each.mothers.tolist(), each.log_odds, each.cosines, each.controls.tolist())
            least = min(_FEWEST_CONTROLS, len(controls[row].embryos))
            evidence[row] = {path: own for path, own in zip(each.paths, found, strict=True) if own.controls >= least}
        for row, swapped in enumerate(_judge(replicates, controls, evidence, reviews)):
            if row in offered:
                mothers = offered[row].mothers
                descents[row].name_daughters(mothers, np.where(np.isin(mothers, swapped), -1.0, 1.0))
    return reviews


def _judge(
    replicates: Sequence[Pedigree],
    controls: Sequence[ControlSet],
    evidence: Sequence[_Verdicts],
    reviews: Sequence[Review],
) -> list[list[int]]:
    """Add one generation to the reviews, and give each embryo's mothers whose daughters are swapped."""
    swapped: list[list[int]] = [[] for _ in replicates]
    for row, (embryo, review) in enumerate(zip(replicates, reviews, strict=True)):
        review.judged += len(evidence[row])
        # Its own controls have given their word. Their own verdicts may rest on this embryo, and be the weaker for it.
        judges = {each.cells.embryo for each in controls[row].embryos}
        for path, verdict in evidence[row].items():
            if verdict.log_odds <= CROSSED:
                vouch = [
                    other.cells.embryo in judges or bool(theirs[path].log_odds >= _VOUCHES)
                    for other, theirs in zip(replicates, evidence, strict=True)
                    if theirs is not evidence[row] and path in theirs
                ]
                angle = float(np.degrees(np.arccos(np.clip(verdict.cosine, -1, 1))))
                about = -float(verdict.log_odds), angle, verdict.controls, len(vouch), sum(vouch)
                mother, sisters, cells = _described(embryo, verdict.mother)
                review.crossings.append(crossing := Crossing(mother, sisters, cells, *about))
                swapped[row] += [verdict.mother] * crossing.is_swap
    return swapped


def _described(embryo: Pedigree, mother: int) -> tuple[str, tuple[str, ...], int]:
    path = embryo.cells.paths[mother] or ""
    under = [cell for other, cell in embryo.cell_at.items() if other.startswith(path) and cell != mother]
    sisters = tuple(embryo.cells.names[cell] for cell in embryo.daughters[mother])
    return path, sisters, int(np.isfinite(embryo.births[under]).sum())


def _first_naming(embryo: Pedigree, swapped: Sequence[int]) -> Paths:
    """The cells down to the four-cell stage, once the daughters of these mothers have changed places."""
    naming = {cell: path for path, cell in embryo.cell_at.items() if len(path) <= 2}
    for mother in swapped:
        naming = {cell: swapped_path(path, naming[mother]) for cell, path in naming.items()}
    return naming


def _beginnings(embryo: Pedigree, controls: ControlSet) -> list[Beginning]:
    if not all(mother + "0" in embryo.cell_at for mother in _FIRST_MOTHERS):
        return []
    mothers = [embryo.cell_at[path] for path in _FIRST_MOTHERS]
    choices = ([mother for at, mother in enumerate(mothers) if bits >> at & 1] for bits in range(8))
    beginnings = weigh(embryo, controls, [_first_naming(embryo, swapped) for swapped in choices], {})
    return beginnings if beginnings and beginnings[0].fits else []


def _first_evidence(embryo: Pedigree, beginnings: Sequence[Beginning]) -> _Verdicts:
    """The first three divisions have no named cells around them, and are judged by how all that follows fits."""
    evidence = {}
    for path in _FIRST_MOTHERS if beginnings else ():
        mother, first = embryo.cell_at[path], embryo.cell_at[path + "0"]
        same, crossed = (
            logsumexp([-HOPELESS, *(each.log_weight for each in beginnings if each.first[first][-1] == digit)])
            for digit in "01"
        )
        controls = len(beginnings[0].trial.overlay.controls.embryos)
        evidence[beginnings[0].first[mother]] = _Verdict(mother, float(same - crossed), np.nan, controls)
    return evidence
