"""Evening out sequencing depth, which decides how many peaks a sample has."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lineagraph.analytics.trees.regions import Layout
from lineagraph.model.arrays import Ints, Mask

_GAP, _FAILED, _EVEN = 1.5, 0.1, 1.25
_FEWEST = 4
_WITNESSES, _CORRELATION, _DEVIATIONS = 3, 0.1, 3.5


@dataclass(frozen=True)
class Evened:
    """Each sample is to keep `depth` peaks. `shallow` ones have far fewer, and `deep` ones cannot be cut that far.

    Those `apart` have no say in the regions or in the others' tree. `ahead` counts the peaks that outrank each peak.
    """

    layout: Layout
    ahead: list[Ints]
    by_width: Mask
    depth: int
    shallow: Mask
    deep: Mask
    apart: Mask

    def cut(self, depth: int) -> Layout:
        """Each sample's `depth` strongest peaks. Those that tie stay together."""
        return replace(
            self.layout,
            starts=[starts[ahead < depth] for starts, ahead in zip(self.layout.starts, self.ahead, strict=True)],
            ends=[ends[ahead < depth] for ends, ahead in zip(self.layout.ends, self.ahead, strict=True)],
            strengths=[None] * len(self.ahead),
        )


def even_depth(layout: Layout) -> Evened:
    counts = np.array([len(starts) for starts in layout.starts])
    depth = common_depth(counts)
    shallow = counts < depth
    by_width = _widths_tell_strength(layout, np.where(shallow, np.inf, counts))
    ahead = [_ahead(layout, sample, by_width=told) for sample, told in enumerate(by_width)]
    kept = np.array([(own < depth).sum() for own in ahead])
    deep = kept > _EVEN * depth
    if (kept < counts)[~deep].any() and (~shallow & ~deep).sum() >= max(_FEWEST, deep.sum()):
        return Evened(layout, ahead, by_width, depth, shallow, deep, shallow | deep)
    # Cutting a few samples below the many that cannot be cut would set them off by their kind of file.
    depth = int(np.median(kept[deep])) if deep.any() else depth
    return Evened(layout, ahead, by_width, depth, shallow, deep, shallow)


def common_depth(counts: Ints) -> int:
    """The smallest count above the stragglers: up to a third of the samples, below a gap, and any failed ones.

    A quantile would move with each new sample, and a cut that moves by 5% already changes weak splits.
    """
    counts = np.sort(counts)
    gaps = np.flatnonzero(counts[1:] >= _GAP * counts[:-1]) + 1
    failed = np.searchsorted(counts, _FAILED * np.median(counts))
    stragglers = [0, *gaps[3 * gaps <= len(counts)], failed]
    return int(counts[max(count for count in stragglers if count <= max(len(counts) - _FEWEST, 0))])


def _widths_tell_strength(layout: Layout, counts: np.ndarray) -> Mask:
    """Whether a sample's wider peaks are those that the shallowest others have too.

    A peak is looked up by its middle, since a wide one would overlap more by chance.
    """
    told = np.zeros(len(counts), dtype=bool)
    # Samples of one depth are told apart by their peaks, so that their order does not matter.
    shallowest = sorted(np.flatnonzero(counts < np.inf), key=lambda one: (counts[one], layout.starts[one].tobytes()))
    bounds = {one: (np.sort(layout.starts[one]), np.sort(layout.ends[one])) for one in shallowest[: _WITNESSES + 1]}
    for sample, (starts, ends) in enumerate(zip(layout.starts, layout.ends, strict=True)):
        middles, seen = (starts + ends) // 2, np.zeros(len(starts))
        for opens, closes in [own for one, own in bounds.items() if one != sample][:_WITNESSES]:
            seen += np.searchsorted(opens, middles, "right") > np.searchsorted(closes, middles, "right")
        if np.ptp(seen) and np.ptp(ends - starts):
            correlation = np.corrcoef(pd.Series(ends - starts).rank(), seen)[0, 1]
            told[sample] = correlation >= max(_CORRELATION, _DEVIATIONS / np.sqrt(len(starts)))
    return told


def _ahead(layout: Layout, sample: int, *, by_width: bool) -> Ints:
    widths, strengths = (layout.ends[sample] - layout.starts[sample]) * by_width, layout.strengths[sample]
    level = 0 if strengths is None else np.unique(strengths, return_inverse=True)[1]
    rank = level * (widths.max() + 1) + widths
    return np.asarray(len(rank) - np.searchsorted(np.sort(rank), rank, "right"))
