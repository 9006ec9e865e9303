"""Peak sets as a binary matrix of samples by genomic regions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lineagraph.model.arrays import Floats, Ints, Mask
from lineagraph.model.trees import POSITION, Peaks

# chrY tells sexes apart and chrM has no histones, so neither says anything about a cell's type.
_LEFT_OUT = ("chrY", "chrM")
_STRIDE = 2 * POSITION
# One failed sample must not cut all the others down to a handful of peaks.
_SHALLOWEST = 0.1


@dataclass(frozen=True)
class Layout:
    """The samples' peaks on one axis, on which chromosome i starts at i times a stride."""

    chromosomes: list[str]
    starts: list[Ints]
    ends: list[Ints]
    strengths: list[Floats | None]


@dataclass(frozen=True)
class Regions:
    states: Mask
    starts: Ints
    ends: Ints


def lay_out(samples: Sequence[Peaks]) -> Layout:
    """The peaks outside chrY and chrM."""
    layout = Layout(sorted({name for peaks in samples for name in peaks.chromosomes} - {*_LEFT_OUT}), [], [], [])
    numbers = {name: number for number, name in enumerate(layout.chromosomes)}
    for peaks in samples:
        offsets = np.repeat([numbers.get(name, -1) * _STRIDE for name in peaks.chromosomes], peaks.counts)
        kept = offsets >= 0
        layout.starts.append((offsets + peaks.starts)[kept])
        layout.ends.append((offsets + peaks.ends)[kept])
        layout.strengths.append(None if peaks.strengths is None else peaks.strengths[kept])
    return layout


def locate(chromosomes: list[str], starts: Ints, ends: Ints) -> list[str]:
    """Intervals of a layout's axis as chr1:100-200, in BED coordinates."""
    places = zip((starts // _STRIDE).tolist(), (starts % _STRIDE).tolist(), (ends - starts).tolist(), strict=True)
    return [f"{chromosomes[number]}:{start}-{start + width}" for number, start, width in places]


def common_depth(layout: Layout) -> int:
    """The smallest sample's number of peaks, leaving aside any with under a tenth of the median."""
    depths = np.array([len(starts) for starts in layout.starts])
    return int(depths[depths >= _SHALLOWEST * np.median(depths)].min())


def strongest(layout: Layout, depth: int) -> Layout:
    """Each sample's `depth` strongest peaks. Width breaks ties, and peaks that tie in that too stay together."""
    kept = []
    for starts, ends, strengths in zip(layout.starts, layout.ends, layout.strengths, strict=True):
        widths = ends - starts
        first = widths if strengths is None else strengths
        last = np.lexsort((widths, first))[-depth:][0]
        kept.append((first > first[last]) | ((first == first[last]) & (widths >= widths[last])))
    return replace(
        layout,
        starts=[starts[wanted] for starts, wanted in zip(layout.starts, kept, strict=True)],
        ends=[ends[wanted] for ends, wanted in zip(layout.ends, kept, strict=True)],
        strengths=[None] * len(kept),
    )


def components(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """The unions of intervals that overlap or touch."""
    starts, ends = np.sort(starts), np.sort(ends)
    gaps = starts[1:] > ends[:-1]
    return starts[np.append(True, gaps)], ends[np.append(gaps, True)]


def overlap_regions(layout: Layout) -> Regions:
    """A column for each connected component of all samples' peaks, with 1 where a sample has a peak in it."""
    starts, ends = components(np.concatenate(layout.starts), np.concatenate(layout.ends))
    states = np.zeros((len(layout.starts), len(starts)), dtype=bool)
    for row, own in zip(states, layout.starts, strict=True):
        row[np.searchsorted(starts, own, side="right") - 1] = True
    return Regions(states, starts, ends)


def window_spans(layout: Layout, size: int, *, empty_too: bool) -> tuple[Ints, Ints]:
    """The stretches to cut into windows: where any sample has a peak, or each chromosome up to its last peak."""
    starts, ends = np.concatenate(layout.starts), np.concatenate(layout.ends)
    lead = starts % _STRIDE
    return components(starts - (lead if empty_too else lead % size), ends + -(ends % _STRIDE) % size)


def window_regions(layout: Layout, size: int, spans: tuple[Ints, Ints]) -> Regions:
    """A column for each window of `size` bases in `spans`, with 1 where a sample's peak overlaps it."""
    counts = (spans[1] - spans[0]) // size
    starts = np.repeat(spans[0] - size * (counts.cumsum() - counts), counts) + size * np.arange(counts.sum())
    states = np.empty((len(layout.starts), len(starts)), dtype=bool)
    for row, own_starts, own_ends in zip(states, layout.starts, layout.ends, strict=True):
        opened = np.bincount(np.searchsorted(starts, own_starts, side="right") - 1, minlength=len(starts) + 1)
        closed = np.bincount(np.searchsorted(starts, own_ends), minlength=len(starts) + 1)
        row[:] = (opened - closed).cumsum()[:-1] > 0
    return Regions(states, starts, starts + size)
