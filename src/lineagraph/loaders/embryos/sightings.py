"""Rows that each say "this nucleus, in this frame", gathered into cells."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lineagraph.loaders.embryos.calibration import Calibration
from lineagraph.model import limits
from lineagraph.model.arrays import Floats, Indices
from lineagraph.model.embryos import CellRecord
from lineagraph.model.errors import InputError
from lineagraph.model.findings import Finding
from lineagraph.model.names import parse_name, path_of

_DIGITS = 6  # drops the noise of float arithmetic from stored minutes and microns


@dataclass
class Sightings:
    """Parallel arrays. `measures` may hold x, y and diameter in pixels, z in planes, and signal.

    `births_only` is for files with one row a cell, at its birth. `unreliable` names the cells whose times
    the reader already found reason to doubt. `scales` has the microns in a unit of the measures whose file states
    one, and `clock` each frame's minutes if the file has them; `renumbered` is for a file that has only those.
    `paths` has each name's path where links decide that, and not the name alone. A line of 0 is none.
    """

    names: list[str]
    frames: NDArray[np.int64]
    lines: list[int]
    measures: dict[str, Floats]
    births_only: bool = False
    unreliable: set[str] = field(default_factory=set)
    findings: list[Finding] = field(default_factory=list)
    scales: dict[str, float] = field(default_factory=dict)
    clock: dict[int, float] | None = None
    renumbered: bool = False
    paths: dict[str, str | None] | None = None

    def only(self, rows: Indices) -> "Sightings":
        listed = rows.tolist()
        names, lines = [self.names[row] for row in listed], [self.lines[row] for row in listed]
        measures = {name: values[rows] for name, values in self.measures.items()}
        return replace(self, names=names, frames=self.frames[rows], lines=lines, measures=measures)


@dataclass(slots=True)
class SeenCell:
    """A cell with the span of its sightings, as positions among the movie's frames."""

    record: CellRecord
    first: int
    last: int
    line: int
    reliable: bool


@dataclass
class Movie:
    """`minutes` counts from the first of `frames`, and ends with one more entry, for the end of the last."""

    file: str
    frames: list[int]
    minutes: list[float]
    step: int
    births_only: bool
    cells: list[SeenCell]
    findings: list[Finding]

    def report(self, kind: str, cell: SeenCell, detail: str) -> None:
        self.findings.append(Finding(self.file, kind, cell.record.name, detail, cell.line or None))


def tidy_name(text: str) -> str:
    parsed = parse_name(text)
    return text if parsed is None else parsed[0]


def check_depth(path: str | None, file: Path | str, line: int | None) -> None:
    if path is not None and len(path) > limits.LINEAGE_DEPTH:
        raise InputError(file, f"a cell lies deeper than the limit of {limits.LINEAGE_DEPTH} divisions.", line)


def gather(path: Path, seen: Sightings, calibration: Calibration, curated: NDArray[np.bool_]) -> Movie:
    """One cell a name, with its track. Births, divisions and outcomes are left to `lineage`."""
    if len(rows := np.flatnonzero(curated)) == 0:
        raise InputError(path, f"has no cell in its curated frames. Give a curated_until from {seen.frames.min()} up.")
    spelling_of_row, spellings = pd.factorize(np.array(seen.names, dtype=object)[rows])
    tidied = list(map(tidy_name, spellings)) if seen.paths is None else spellings
    names, cell_of_spelling = np.unique(tidied, return_inverse=True)
    frames, frame_of_row = np.unique(seen.frames[rows], return_inverse=True)
    if len(names) > limits.CELLS_PER_EMBRYO or len(frames) > limits.FRAMES:
        problem = f"is past the limit of {limits.CELLS_PER_EMBRYO:,} cells or {limits.FRAMES:,} frames an embryo."
        raise InputError(path, problem)
    step = int(np.median(np.diff(frames))) if len(frames) > 1 and not seen.births_only else 1
    minutes = calibration.minutes(frames)
    minutes = np.append(minutes, minutes[-1] + step * calibration.minutes_per_frame) - minutes[0]
    findings = seen.findings + calibration.findings
    movie = Movie(path.name, frames.tolist(), minutes.round(_DIGITS).tolist(), step, seen.births_only, [], findings)

    cell_of_row = cell_of_spelling[spelling_of_row]
    order = np.lexsort((frame_of_row, cell_of_row))
    rows, cell_of_row, frame_of_row = rows[order], cell_of_row[order], frame_of_row[order]
    measures = {name: values[rows] for name, values in _in_microns(seen, calibration).items()}
    repeats = np.append(False, (np.diff(cell_of_row) == 0) & (np.diff(frame_of_row) == 0))
    repeated, clashing = set(cell_of_row[repeats].tolist()), _clashing(seen, rows, cell_of_row, repeats)

    kept = ~repeats
    bounds = np.searchsorted(cell_of_row[kept], np.arange(len(names) + 1)).tolist()
    positions, lines = frame_of_row[kept].tolist(), np.array(seen.lines)[rows[kept]].tolist()
    columns = {name: values[kept] for name, values in measures.items()}
    signal_means = _means(columns["signal"], bounds) if "signal" in columns else [None] * len(names)
    tracks = _Tracks(movie, frame_of_row[kept], {} if seen.births_only else columns)
    for index, name in enumerate(names.tolist()):
        start, stop = bounds[index], bounds[index + 1]
        record = CellRecord(
            name, path_of(name) if seen.paths is None else seen.paths[name], signal_mean=signal_means[index]
        )
        check_depth(record.path, path, lines[start])
        cell = SeenCell(record, positions[start], positions[stop - 1], lines[start], name not in seen.unreliable)
        movie.cells.append(cell)
        if seen.births_only and stop - start > 1:
            cell.reliable = False
            listed = " and ".join(str(movie.frames[position]) for position in positions[start:stop])
            movie.report("repeated cell", cell, f"is born in frames {listed}, so it gets no cycle")
        elif index in clashing:
            cell.reliable = False
            movie.report("repeated cell", cell, "is in two places in one frame, so it gets no cycle")
        elif index in repeated:
            movie.report("repeated cell", cell, "is listed twice for one frame; the first row is used")
        if not seen.births_only:
            tracks.attach(cell, start, stop, tell_gaps=record.path is not None or seen.paths is not None)
    return movie


class _Tracks:
    """Cuts the sorted rows into each cell's lists."""

    def __init__(self, movie: Movie, positions: Indices, measures: dict[str, Floats]) -> None:
        self._movie = movie
        self._gappy = {name for name, values in measures.items() if np.isnan(values).any()}
        columns = {"frames": np.array(movie.frames)[positions], "times": np.array(movie.minutes)[positions]}
        self._lists = {name: values.tolist() for name, values in (columns | measures).items()}

    def attach(self, cell: SeenCell, start: int, stop: int, *, tell_gaps: bool) -> None:
        for name, values in self._lists.items():
            track = values[start:stop]
            # The graph's lists cannot hold nulls, and a value that was not measured is not a zero.
            if name not in self._gappy or not (blank := np.isnan(track)).any():
                setattr(cell.record, name, track)
            elif not blank.all():
                self._movie.report("missing value", cell, f"lacks {name} in some frames, so it gets no {name} track")
        span = self._movie.frames[cell.last] - self._movie.frames[cell.first]
        if (missing := span // self._movie.step + 1 - (stop - start)) > 0 and tell_gaps:
            self._movie.report("gap", cell, f"is missing from {missing} of its frames")


def _in_microns(seen: Sightings, calibration: Calibration) -> dict[str, Floats]:
    """The measures that can be stored: lengths are dropped without a spatial calibration."""
    pixel, plane = calibration.microns_per_pixel, calibration.microns_per_plane
    scales = {"x": pixel, "y": pixel, "diameter": pixel, "z": plane, "signal": 1.0} | seen.scales
    return {name: (values * scale).round(_DIGITS) for name, values in seen.measures.items() if (scale := scales[name])}


def _clashing(seen: Sightings, rows: Indices, cell_of_row: Indices, repeats: NDArray[np.bool_]) -> set[int]:
    """The cells that are repeated within a frame at another position."""
    again = np.flatnonzero(repeats)
    moved = np.zeros(len(again), dtype=bool)
    for axis in {"x", "y", "z"} & seen.measures.keys() if not seen.births_only else ():
        moved |= np.abs(seen.measures[axis][rows[again]] - seen.measures[axis][rows[again - 1]]) > 0
    return set(cell_of_row[again[moved]].tolist())


def _means(values: Floats, bounds: list[int]) -> list[float | None]:
    totals = np.add.reduceat(np.nan_to_num(values), bounds[:-1]).tolist()
    counts = np.add.reduceat(np.isfinite(values).astype(int), bounds[:-1]).tolist()
    return [round(total / count, _DIGITS) if count else None for total, count in zip(totals, counts, strict=True)]
