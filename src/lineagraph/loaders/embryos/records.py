"""What the formats read, made into embryo records."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from lineagraph.loaders.embryos.acetree import Config, default_id
from lineagraph.loaders.embryos.calibration import calibrate, median_step
from lineagraph.loaders.embryos.conditions import names_controls
from lineagraph.loaders.embryos.curation import curated_rows, distrust_raw_frames
from lineagraph.loaders.embryos.lineage import missing_lineages, trace_lineage, trace_links
from lineagraph.loaders.embryos.linked_cells import NO_MOTHER, CellLinks, bounded
from lineagraph.loaders.embryos.linked_names import name_cells
from lineagraph.loaders.embryos.sightings import Sightings, gather
from lineagraph.loaders.embryos.worm_names import is_worm
from lineagraph.loaders.tables import files
from lineagraph.model.arrays import Indices
from lineagraph.model.embryos import UNKNOWN_CONDITION, CellRecord, EmbryoOptions, EmbryoRecord, Scalar
from lineagraph.model.findings import Finding


def movie_record(
    path: Path,
    seen: Sightings,
    options: EmbryoOptions,
    config: Config | None = None,
    *,
    curated_table: Path | None = None,
    minutes_of_format: float | None = None,
    mothers: dict[str, str] | None = None,
) -> EmbryoRecord:
    """The embryo of a file that holds one movie. `config` and `curated_table` are its XML and CD files.

    `mothers` has the links between the cells' names. Without it, Sulston's names give the tree.
    """
    given = replace(options, minutes_per_frame=None) if seen.renumbered else options
    needs_both = mothers is None or {"x", "z"} <= seen.measures.keys() - seen.scales.keys()
    calibration = calibrate(path, given, config, seen.clock, minutes_of_format, needs_both)
    curated, cuts = curated_rows(path, seen, options.curated_until, config, curated_table)
    movie = gather(path, seen, calibration, curated)
    cells = trace_lineage(movie) if mothers is None else trace_links(movie, mothers)
    if options.curated_until is None:
        distrust_raw_frames(movie)
    measured = {
        "minutes_per_frame": calibration.minutes_per_frame,
        "microns_per_pixel": calibration.microns_per_pixel,
        "microns_per_plane": calibration.microns_per_plane,
        "first_frame": movie.frames[0],
        "last_frame": movie.frames[-1],
        "duration": movie.minutes[-2],
    }
    record = embryo_record(options.embryo or default_id(path), cells, measured, options)
    corrected = [config.path] if config and config.correction not in (None, "blot") else []
    record.sources = list(map(files.describe, dict.fromkeys([path, *calibration.companions, *corrected, *cuts])))
    record.findings = [*cuts.values(), *movie.findings]
    if mothers is None:
        record.findings += missing_lineages(movie.file, cells)
    return record


def linked_record(
    linked: CellLinks, seen: Sightings, cell_of_row: Indices, options: EmbryoOptions, config: Config | None = None
) -> EmbryoRecord:
    """The embryo of a file whose links give the tree. `cell_of_row` has each sighting's cell."""
    names, paths = name_cells(linked, is_worm(options.species))
    seen = replace(
        seen,
        names=[names[cell] for cell in cell_of_row.tolist()],
        paths=dict(zip(names, paths, strict=True)),
        unreliable={names[cell] for cell in linked.doubtful},
        findings=seen.findings + linked.findings(names),
    )
    mothers = {names[cell]: names[mother] for cell, mother in enumerate(linked.mothers) if mother != NO_MOTHER}
    record = movie_record(linked.file, seen, options, config, mothers=mothers)
    record.findings = bounded(_doubts_about_clock(linked.file, seen, options) + record.findings)
    return record


def _doubts_about_clock(path: Path, seen: Sightings, options: EmbryoOptions) -> list[Finding]:
    if not seen.clock and not seen.births_only and options.minutes_per_frame:
        steps = np.diff(np.unique(seen.frames))
        if len(steps) and (step := steps.min()) > 1:
            minutes = step * options.minutes_per_frame
            detail = f"are {step} apart, which makes {minutes:g} minutes. If they are times, state their unit"
            return [Finding(path.name, "calibration", "its frames", detail)]
    if not seen.clock or len(seen.clock) < 2 or seen.renumbered:
        return []
    stated, given = median_step(seen.clock), options.minutes_per_frame
    if given and not math.isclose(stated, given, rel_tol=0.01):
        detail = f"is not used, since {given:g} minutes a frame was given"
    elif not given and stated == round(1 / 60, 6):
        detail = "is one second, as ImageJ has it for an image without a calibration. If so, give --minutes-per-frame"
    else:
        return []
    return [Finding(path.name, "calibration", f"its own frame of {stated:g} minutes", detail)]


def embryo_record(
    embryo: str, cells: list[CellRecord], measured: dict[str, float | None], options: EmbryoOptions
) -> EmbryoRecord:
    condition = options.condition or UNKNOWN_CONDITION
    properties: dict[str, Scalar | None] = {
        **options.extra,
        **measured,
        "condition": condition,
        "control": names_controls(condition) if options.control is None else options.control,
        "perturbed_gene": options.perturbed_gene,
        "reporter": options.reporter,
        "species": options.species,
        "format": options.format,
        "curated_until": options.curated_until,
        "cell_count": len(cells),
        "has_positions": any(cell.x and cell.y and cell.z for cell in cells),
        "has_signal": any(cell.signal_mean is not None for cell in cells),
    }
    known = {name: value for name, value in properties.items() if value is not None}
    return EmbryoRecord(embryo, options.dataset or "default", known, cells)
