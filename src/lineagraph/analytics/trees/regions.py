"""Peak sets as a binary matrix of samples by genomic regions."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from lineagraph.model.arrays import Floats, Ints, Mask
from lineagraph.model.trees import POSITION, Peaks

# chrY tells sexes apart and chrM has no histones, so neither says anything about a cell's type.
_LEFT_OUT = ("chrY", "chrM")
_STRIDE = 2 * POSITION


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


def of_samples(layout: Layout, chosen: Mask) -> Layout:
    starts, ends = list(compress(layout.starts, chosen)), list(compress(layout.ends, chosen))
    return Layout(layout.chromosomes, starts, ends, list(compress(layout.strengths, chosen)))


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


def windows(spans: tuple[Ints, Ints], size: int) -> tuple[Ints, Ints]:
    """The bounds of the windows of `size` bases that fill `spans`."""
    counts = (spans[1] - spans[0]) // size
    starts = np.repeat(spans[0] - size * (counts.cumsum() - counts), counts) + size * np.arange(counts.sum())
    return starts, starts + size


def window_regions(layout: Layout, size: int, spans: tuple[Ints, Ints]) -> Regions:
    """A column for each window of `size` bases in `spans`, with 1 where a sample's peak overlaps it."""
    starts, ends = windows(spans, size)
    return Regions(covered(layout, starts, ends), starts, ends)


def covered(layout: Layout, starts: Ints, ends: Ints) -> Mask:
    """Samples by sorted, disjoint intervals, with 1 where a sample's peak overlaps one."""
    states = np.empty((len(layout.starts), len(starts)), dtype=bool)
    for row, own_starts, own_ends in zip(states, layout.starts, layout.ends, strict=True):
        opened = np.bincount(np.searchsorted(ends, own_starts, side="right"), minlength=len(starts) + 1)
        closed = np.bincount(np.searchsorted(starts, own_ends), minlength=len(starts) + 1)
        row[:] = (opened - closed).cumsum()[:-1] > 0
    return states
