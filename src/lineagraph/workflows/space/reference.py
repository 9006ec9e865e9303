"""`analyze reference` and `export reference`: the virtual embryo."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pandas as pd

from lineagraph.analytics.space.alignment import EmbryoAlignment, align, describe_fit
from lineagraph.analytics.space.averaging import Average, most_typical, trim_template
from lineagraph.analytics.space.defects import FEWEST_CONTROLS, position_defects
from lineagraph.analytics.space.geometry import Geometry, measure_geometry
from lineagraph.graphdb.results.outputs import Output
from lineagraph.graphdb.results.runs import Run
from lineagraph.graphdb.store import Store
from lineagraph.graphdb.writers.bulk import Edges, Nodes
from lineagraph.model.errors import UsageError
from lineagraph.model.jobs.options import Dataset, Force, Option, Result, Scheduler
from lineagraph.model.names import name_of
from lineagraph.model.space import FIRST_STAGE, LAST_STAGE, Judges
from lineagraph.model.tracks import Reference, Tracks
from lineagraph.model.wording import log
from lineagraph.queries.lineage.lookup import matching_embryos, require_named_embryo
from lineagraph.queries.lineage.tracks import pull_tracks
from lineagraph.queries.space.reference import open_reference
from lineagraph.workflows.jobs import analysis, job
from lineagraph.workflows.output_files import OutputKind, replacing
from lineagraph.workflows.space.geometry_defects import judge_geometry
from lineagraph.workflows.space.tracked_embryos import each_embryo, report_embryos, with_positions

_CANDIDATES = 8
_NEARLY = 0.97

Template = Annotated[str | None, Option("The control to align to. Default: a typical, well-traced one.", "EMBRYO")]
CsvFile = Annotated[Path | str | None, Option("The CSV file. Default: standard output.", "FILE", "--output -o")]
# A tracker's table may have the same header, but its positions are not measured from the embryo's middle.
_CSV = OutputKind("an exported reference", rb"(?s)\Acell,time,x,y,z\r?\n.{,2000},-\d+\.\d{4}\b")


@analysis(
    returns="embryo dataset status mirrored pace scale rmsd last_rmsd first_stage last_stage displaced note", method=2
)
def analyze_reference(
    run: Run,
    *,
    template: Template = None,
    dataset: Dataset = None,
    controls: Judges = (),
    last_stage: Annotated[int, Option("Stop at this number of cells.", "CELLS", least=FIRST_STAGE)] = LAST_STAGE,
    scheduler: Scheduler = None,
) -> pd.DataFrame:
    """Align embryos, average the controls into a virtual embryo, and find displaced cells and turned divisions.

    Each frame is turned, scaled and moved onto the template's, which gives the reference its cells, clock and size.
    `query cell_defects` lists what a condition's replicates together show. The column `displaced` counts one embryo's
    cells that lie 3 times the controls' spread from their mean, which a few do in wild types too.
    """
    result, named = run.result, None if template is None else _named_template(run, template)
    embryos = pd.concat([with_positions(run, dataset), named]).drop_duplicates("embryo")
    is_control = embryos["control"].to_numpy(dtype=bool)
    averaged = embryos["embryo"][is_control].tolist()
    if not averaged:
        raise UsageError(
            "Only controls shape the reference, and no control has positions. Load wild types, or set `control` to "
            "true in the sample sheet."
        )
    model = _template(run, [template] if template else _furthest_traced(run, averaged, last_stage), last_stage)

    dataset_of = dict(embryos[["embryo", "dataset"]].to_numpy().tolist())
    others_by_dataset = embryos[~is_control].groupby("dataset")["embryo"].agg(list).to_dict()
    average, fits, geometries = Average(model), [], {}
    own_averages: dict[str, Average] = defaultdict(partial(Average, model))
    for alignment, geometry in each_embryo(run, averaged, partial(_measure, model), "Aligning controls", scheduler):
        average.add(alignment)
        if alignment.good.any():
            geometries[alignment.embryo] = geometry
        if dataset_of[alignment.embryo] in others_by_dataset:
            own_averages[dataset_of[alignment.embryo]].add(alignment)
        fits.append(describe_fit(model, alignment, control=True))
    reference, has_axes = average.reference()
    defects = []
    for name, others in others_by_dataset.items():
        compare = partial(_compare, model, _normal(str(name), own_averages[str(name)].reference()[0], reference))
        for fit, displaced, geometry in each_embryo(run, others, compare, f"Aligning the others of {name}", scheduler):
            if fit["status"] == "compared":
                geometries[fit["embryo"]] = geometry
            fits.append(fit)
            defects.append(displaced)

    table = pd.DataFrame(fits).astype(dict.fromkeys(("first_stage", "last_stage", "displaced"), "Int64"))
    axes = average.axes()
    geometries = {embryo: geometry.turned(axes) for embryo, geometry in geometries.items()}
    verdicts, judged = judge_geometry(run, embryos, controls, geometries, defects)
    used = int((table["status"] == "averaged").sum())
    run.publish(
        *_reference_outputs(reference, result, used, has_axes),
        Edges("Embryo", "ALIGNED_TO", "Reference", table.rename(columns={"embryo": "start"}).assign(end=result)),
        *judged,
        verdicts.nodes(run),
        summary={"template": model.embryo, "layout": reference.layout},
    )
    verdicts.tell()
    _report(table, reference, used, has_axes, bool(others_by_dataset))
    return run.aside.ask("alignments", result=result)


def _named_template(store: Store, template: str) -> pd.DataFrame:
    row = matching_embryos(
        store, "control", id=require_named_embryo(store, template), having=["control", "has_positions"]
    )
    if row.empty:
        raise UsageError(
            f"{template} cannot be the template, which is a control that has positions in microns and is not excluded. "
            "Name another --template, or leave the choice open."
        )
    return row


def _furthest_traced(store: Store, controls: list[str], last_stage: int) -> list[str]:
    """A few of the controls that come nearest to the last stage; of those, the ones that start at 4 cells."""
    extents = pd.concat([store.ask("tracing_extent", embryo=embryo) for embryo in controls]).set_axis(controls)
    extents = extents[extents["last_cells"] >= _NEARLY * min(extents["last_cells"].max(), last_stage)]
    extents = extents[extents["first_cells"] == extents["first_cells"].max()]
    return list(extents.index[:: math.ceil(len(extents) / _CANDIDATES)])


def _template(store: Store, candidates: list[str], last_stage: int) -> Tracks:
    trimmed = [tracks for embryo in candidates if (tracks := trim_template(pull_tracks(store, embryo), last_stage))]
    if not trimmed:
        raise UsageError(
            f"A template needs {FIRST_STAGE} named cells with distinct positions in one frame, and {candidates[0]} has "
            "fewer. Load embryos that are traced further."
        )
    # A lineage that is traced far in one part alone ends with many cells, but never has them at once.
    most = max(min(tracks.stages[-1], last_stage) for tracks in trimmed)
    return most_typical([tracks for tracks in trimmed if tracks.stages[-1] >= _NEARLY * most])


def _normal(dataset: str, own: Reference, pooled: Reference) -> Reference:
    """What a data set's embryos are judged by. Labs mount embryos differently, which would pass for defects."""
    if own.embryos.max() >= FEWEST_CONTROLS:
        return own
    if pooled.embryos.max() >= FEWEST_CONTROLS:
        warning = "The data set %s has under %d controls, so it is judged by all. Its mounting may pass for defects."
        log.warning(warning, dataset, FEWEST_CONTROLS)
    return pooled


def _measure(template: Tracks, tracks: Tracks) -> tuple[EmbryoAlignment, Geometry]:
    alignment = align(template, tracks)
    return alignment, measure_geometry(template, tracks, alignment)


def _compare(template: Tracks, reference: Reference, tracks: Tracks) -> tuple[dict[str, Any], pd.DataFrame, Geometry]:
    alignment, geometry = _measure(template, tracks)
    fit = describe_fit(template, alignment, control=False)
    defects = position_defects(reference, align(reference, tracks, robust=True))
    ids = [f"{tracks.embryo}/{tracks.names[cell]}" for cell in tracks.cells_of(defects["path"].tolist())]
    if fit["status"] == "compared" and reference.embryos.max() >= FEWEST_CONTROLS:
        fit["displaced"] = len(defects)
    return fit, defects.assign(embryo=tracks.embryo, start=ids), geometry


def _reference_outputs(reference: Reference, result: str, embryos: int, has_axes: bool) -> Iterator[Output]:
    clock = {"frames": reference.frames, "times": reference.times.round(6), "stages": reference.stages}
    node = {"id": result, "template": reference.embryo, "embryos": embryos, "body_axes": has_axes} | clock
    yield Nodes("Reference", [node])
    columns = dict(zip("xyz", reference.xyz.T.round(4), strict=True))
    columns |= {"steps": reference.step, "spread": reference.spread.round(3), "embryos": reference.embryos}
    by_cell, names = reference.rows_by_cell(), [name_of(path) for path in reference.paths]
    cells = pd.DataFrame({name: [values[rows] for rows in by_cell] for name, values in columns.items()})
    cells = cells.assign(id=[f"{result}/{name}" for name in names], name=names, path=reference.paths)
    yield Nodes("ReferenceCell", cells)
    yield Edges("CanonicalCell", "HAS_POSITION", "ReferenceCell", pd.DataFrame({"start": names, "end": cells["id"]}))


def _report(fits: pd.DataFrame, reference: Reference, used: int, has_axes: bool, has_others: bool) -> None:
    report_embryos("Mirror images of the template, reflected to fit it", fits["embryo"][fits["mirrored"]])
    for (status, note), group in fits.groupby(["status", "note"]):
        outcome = "left out there" if status == "averaged" else status
        report_embryos(f"{str(note).capitalize()} ({outcome})", group["embryo"])
    if not has_axes:
        log.warning("The template lacks the sublineages that mark the body axes, so x, y and z are its principal axes.")
    if has_others and used < FEWEST_CONTROLS:
        log.warning("Position defects need the spread of %d controls or more, so none were sought.", FEWEST_CONTROLS)
    first, last = reference.stages[[0, -1]]
    log.info("Averaged %d controls on the template %s, from %d to %d cells.", used, reference.embryo, first, last)


@job("export reference", returns="cell time x y z")
def export_reference(
    store: Store, output: CsvFile = None, *, result: Result = None, force: Force = False
) -> pd.DataFrame:
    """The virtual embryo as Embryo Aligner's CSV: cell, time (the template's frame), and x, y, z in microns."""
    reference = open_reference(store, result)
    table = pd.DataFrame({"cell": np.array(reference.names)[reference.cell], "time": reference.frames[reference.step]})
    table[["x", "y", "z"]] = reference.xyz
    if output is not None:
        with replacing(output, _CSV, force) as draft:
            table.to_csv(draft, index=False)
        log.info("Wrote %s.", output)
    return table
