"""Peak sets as one mark's matrix, at an even depth."""

import re
from collections import Counter
from dataclasses import replace
from functools import partial

import numpy as np

from lineagraph.analytics.trees import regions
from lineagraph.analytics.trees.depth import Evened, even_depth
from lineagraph.model.arrays import Mask
from lineagraph.model.errors import UsageError
from lineagraph.model.memory import require_memory
from lineagraph.model.trees import MarkMatrix, Peaks, matrix_memory
from lineagraph.model.wording import listed


def peak_matrix(
    mark: str, samples: list[str], peaks: list[Peaks], window: int | None, as_published: bool
) -> MarkMatrix:
    _check_names(mark, samples, peaks)
    layout = regions.lay_out(peaks)
    if bare := [sample for sample, starts in zip(samples, layout.starts, strict=True) if not len(starts)]:
        raise UsageError(f"{listed(bare)}: no {mark} peaks outside chrY and chrM. Leave that out with --exclude.")
    own = zip(samples, layout.starts, layout.ends, strict=True)
    if window is None and (summits := [sample for sample, starts, ends in own if (ends - starts).max() == 1]):
        problem = f"{listed(summits)}: the {mark} peaks are summits, one base wide, and so would overlap no others."
        raise UsageError(f"{problem} Give a --window, or load the narrowPeak files.")
    if as_published:
        return _matrix(mark, layout, np.zeros(len(samples), dtype=bool), window, empty_too=True)
    evened = even_depth(layout)
    matrix = _matrix(mark, evened.cut(evened.depth), evened.apart, window)

    def states_for(sample: int) -> Mask:
        if not evened.shallow[sample]:
            return matrix.states
        return _matrix(mark, evened.cut(len(layout.starts[sample])), evened.deep & evened.apart, window).states

    notes, warnings = _remarks(mark, np.array(samples, dtype=object), evened)
    return replace(matrix, notes=notes, warnings=warnings, apart=evened.apart, states_for=states_for)


def _matrix(mark: str, layout: regions.Layout, apart: Mask, window: int | None, empty_too: bool = False) -> MarkMatrix:
    """The samples that are not `apart` give the columns."""
    others = regions.of_samples(layout, ~apart)
    if window is None:
        found = regions.overlap_regions(others)
    else:
        spans = regions.window_spans(others, window, empty_too=empty_too)
        columns = int((spans[1] - spans[0]).sum()) // window
        job = f"A tree of {len(apart)} samples by {columns:,} windows"
        require_memory(matrix_memory(len(apart), columns), job, "Give a larger --window.")
        found = regions.window_regions(others, window, spans)
    states = np.empty((len(apart), len(found.starts)), dtype=bool)
    states[~apart] = found.states
    states[apart] = regions.covered(regions.of_samples(layout, apart), found.starts, found.ends)
    locate, starts, ends = partial(regions.locate, layout.chromosomes), found.starts, found.ends
    return MarkMatrix(mark, states, lambda columns: locate(starts[columns], ends[columns]))


def _remarks(mark: str, samples: np.ndarray, evened: Evened) -> tuple[list[str], list[str]]:
    counts = np.array(list(map(len, evened.ahead)))
    cut = np.array([(ahead >= evened.depth).any() for ahead in evened.ahead])
    unranked = np.array([strengths is None for strengths in evened.layout.strengths])
    kept = f", and each keeps its {evened.depth:,} strongest" if cut.any() else ""
    notes = [f"{mark}: samples have {counts.min():,} to {counts.max():,} peaks{kept}."]
    if (by_width := unranked & cut).any():
        remark = "the peaks have no strength to rank by. Shallower samples share the widest, so those are kept."
        notes.append(f"{mark} of {listed(samples[by_width])}: {remark}")
    outcome = "Each is placed on the others' tree" if evened.apart[evened.deep].all() else "The tree may follow it"
    remedy = f"so depth could not be corrected. {outcome}. Load files with scores or p-values."
    remarks = (
        (evened.shallow, "far fewer peaks than the others. Each is placed on the others' tree, and may be misplaced."),
        (evened.deep & unranked, f"the peaks have no strength to rank by, {remedy}"),
        (evened.deep & ~unranked, f"many peaks tie, {remedy}"),
    )
    return notes, [f"{mark} of {listed(samples[whom])}: {remark}" for whom, remark in remarks if whom.any()]


def _check_names(mark: str, samples: list[str], peaks: list[Peaks]) -> None:
    """Under two naming schemes, such as chr1 and chrI, samples would group by scheme."""
    schemes = {sample: found for sample, own in zip(samples, peaks, strict=True) if (found := _schemes(own))}
    for usual, _ in Counter(scheme for own in schemes.values() for scheme in sorted(own)).most_common(1):
        known = {scheme for own in schemes.values() if usual in own for scheme in own}
        if apart := [sample for sample, own in schemes.items() if known.isdisjoint(own)]:
            raise UsageError(
                f"{mark} of {listed(apart)}: no chromosome is named like the others', so no peak would be shared. "
                "Load the files again with their --assembly, rename the chromosomes, or use --exclude."
            )


def _schemes(peaks: Peaks) -> set[str]:
    """How a sample numbers its chromosomes, or else their names. X, Y and M are spelled alike under any numbers."""
    names = set(peaks.chromosomes) - {"chrX", "chrY", "chrM"}
    patterns = {"Arabic": r"chr\d+[A-Z]?", "Roman": "chr[IVX]+"}
    return {scheme for scheme, form in patterns.items() for name in names if re.fullmatch(form, name)} or names
