"""Frames to minutes and pixels to microns, from options or from AceTree's files beside the embryo's."""

import math
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lineagraph.loaders.embryos.acetree import Config, series_name, table_beside
from lineagraph.loaders.tables.numbers import is_number
from lineagraph.loaders.tables.reader import read_table
from lineagraph.model.arrays import Floats
from lineagraph.model.embryos import EmbryoOptions
from lineagraph.model.errors import InputError
from lineagraph.model.findings import Finding


@dataclass
class Calibration:
    """`frame_minutes` holds measured times, which replace the even `minutes_per_frame`."""

    minutes_per_frame: float
    microns_per_pixel: float | None
    microns_per_plane: float | None
    frame_minutes: dict[int, float] | None = None
    companions: list[Path] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    def minutes(self, frames: NDArray[np.int64]) -> Floats:
        """The time of each frame, from an arbitrary origin."""
        if self.frame_minutes is None:
            return frames.astype(np.float64) * self.minutes_per_frame
        if untimed := set(frames.tolist()).difference(self.frame_minutes):
            raise InputError(
                self.companions[0],
                f"has no time for frame {min(untimed)}. Complete it, or give --minutes-per-frame or --curated-until.",
            )
        return np.array([self.frame_minutes[frame] for frame in frames.tolist()])


def calibrate(
    path: Path,
    options: EmbryoOptions,
    config: Config | None,
    clock: dict[int, float] | None,
    minutes_of_format: float | None,
    needs_both: bool,
) -> Calibration:
    """The user's values win, then the file's own `clock`, then a companion's. Without any time, an InputError.

    A movie `needs_both` spatial options if it has pixels and planes.
    """
    time_file = table_beside(path, "TIME")
    minutes = options.minutes_per_frame or minutes_of_format
    calibration = Calibration(minutes or math.nan, options.microns_per_pixel, options.microns_per_plane)
    if time_file and options.minutes_per_frame:
        detail = f"is not used, since {options.minutes_per_frame:g} minutes a frame was given"
        calibration.findings.append(Finding(path.name, "calibration", time_file.name, detail))
    elif clock and len(clock) > 1 and not options.minutes_per_frame:
        calibration.frame_minutes, calibration.minutes_per_frame = clock, median_step(clock)
    elif time_file:
        calibration.frame_minutes, calibration.minutes_per_frame = _read_times(time_file)
        calibration.companions.append(time_file)
    elif minutes is None:
        raise InputError(
            path,
            "the time between frames is not known. Give --minutes-per-frame, fill minutes_per_frame in the "
            f"sample sheet, or put TIME{series_name(path)}.csv beside the file.",
        )
    if config and not (options.microns_per_pixel and options.microns_per_plane):
        pixel, plane = config.microns_per_pixel, config.microns_per_plane
        if not all(size is None or 0 < size < math.inf for size in (pixel, plane)):
            raise InputError(config.path, "its <resolution> needs an xyRes and a zRes above 0, in microns.")
        calibration.microns_per_pixel = options.microns_per_pixel or pixel
        calibration.microns_per_plane = options.microns_per_plane or plane
        calibration.companions.append(config.path)
    if needs_both and bool(calibration.microns_per_pixel) != bool(calibration.microns_per_plane):
        raise InputError(path, "has half a spatial calibration. Give --microns-per-pixel and --microns-per-plane.")
    return calibration


def median_step(clock: dict[int, float]) -> float:
    return round(float(np.median(np.diff(list(clock.values())) / np.diff(list(clock)))), 6)


def _read_times(path: Path) -> tuple[dict[int, float], float]:
    """Each frame's minutes, and the median step."""
    table = read_table(
        path,
        lambda fields: len(fields) >= 3 and is_number(fields[1]) and is_number(fields[2]),
        "a TIME file with the fields series, frame and elapsed seconds",
        headed=False,
    )
    frames, minutes = table.integers(1), table.numbers(2) / 60
    order = np.argsort(frames, kind="stable")
    if len(order) < 2:
        raise table.error("times one frame only. Complete it, or give --minutes-per-frame.")
    steps, elapsed = np.diff(frames[order]), np.diff(minutes[order])
    if len(bad := np.flatnonzero((steps == 0) | (elapsed <= 0))):
        raise table.error("time does not move on here. Mend it, or give --minutes-per-frame.", int(order[bad[0] + 1]))
    return dict(zip(frames.tolist(), minutes.tolist(), strict=True)), float(np.median(elapsed / steps))
