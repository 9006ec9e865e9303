"""The units that a tracker states for its times and lengths. One that is not known is never guessed."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lineagraph.loaders.embryos.sightings import Sightings
from lineagraph.loaders.tables.labels import DURATIONS, LENGTHS, unit_named
from lineagraph.model.arrays import Floats
from lineagraph.model.errors import InputError
from lineagraph.model.findings import Finding

# Each measure's feature, and the factor that gives it.
TRACKMATE_LENGTHS = {"x": ("POSITION_X", 1), "y": ("POSITION_Y", 1), "z": ("POSITION_Z", 1), "diameter": ("RADIUS", 2)}
_IMAGE_UNITS = ("", "pixel", "plane")
# In a header, ms is more likely the cell MS.
_DURATIONS = DURATIONS | dict.fromkeys(("ms", "msec", "millisecond"), 1 / 60_000) | {"day": 24 * 60.0}
_LAST_FRAME = 2**53
_TICK_DIGITS = 6


def minutes_in(unit: str) -> float | None:
    return _DURATIONS.get(unit_named(unit))


def spot_sightings(
    path: Path, labels: list[str], lines: list[int], frames: Floats | None, times: Floats | None, unit: str
) -> Sightings:
    """From frames, or times in `unit`, or both. Times without a known unit must be frames."""
    minutes = minutes_in(unit)
    if times is None or minutes is None:
        if (frames := times if frames is None else frames) is None:
            raise InputError(path, "gives its spots no frames or times. Export it with them.")
        return Sightings(labels, _whole(path, frames, lines), lines, {})
    times = times * minutes
    if len(bad := np.flatnonzero(~np.isfinite(times))):
        raise InputError(path, "has a spot without a time. Give it one, or remove it.", lines[bad[0]] or None)
    if frames is None:
        seen = Sightings(labels, _numbered(times), lines, {}, renumbered=True)
    else:
        seen = Sightings(labels, _whole(path, frames, lines), lines, {})
    # Spots that were added by hand may have another time than the rest of their frame.
    order = np.lexsort((times, seen.frames))
    distinct, firsts, counts = np.unique(seen.frames[order], return_index=True, return_counts=True)
    clock = times[order][firsts + counts // 2]
    if (np.diff(clock) > 0).all():
        seen.clock = dict(zip(distinct.tolist(), clock.tolist(), strict=True))
    else:
        seen.findings.append(Finding(path.name, "calibration", "the times", "do not move on with the frames"))
    return seen


def _whole(path: Path, frames: Floats, lines: list[int]) -> NDArray[np.int64]:
    if len(bad := np.flatnonzero((frames != np.round(frames)) | ~(np.abs(frames) < _LAST_FRAME))):
        problem = f"has the time {frames[bad[0]]:g}, which is no whole frame. Give frames, or state a unit of time."
        raise InputError(path, problem, lines[bad[0]] or None)
    return frames.astype(np.int64)


def _numbered(times: Floats) -> NDArray[np.int64]:
    return np.unique(times.round(_TICK_DIGITS), return_inverse=True)[1].astype(np.int64) + 1


def add_length(path: Path, seen: Sightings, measure: str, values: Floats, unit: str) -> None:
    """A length in pixels, or without a unit, waits for the user's calibration."""
    known = unit_named(unit)
    if known in LENGTHS:
        seen.scales[measure] = LENGTHS[known]
    elif known not in _IMAGE_UNITS:
        detail = f"is in {unit[:40]!r}, which is no known unit of length, and is left out"
        seen.findings.append(Finding(path.name, "calibration", measure, detail))
        return
    # A flat movie has a z of 0 throughout, which was not measured.
    if measure != "z" or values.any():
        seen.measures[measure] = np.where(np.isfinite(values), values, np.nan)
