"""`load peaks` and `load matrix`: the samples that cell-type trees are built from."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated

import pandas as pd

from lineagraph.graphdb.schema import reserved
from lineagraph.graphdb.store import Store
from lineagraph.graphdb.writers.peaks import peak_set_id, write_matrix, write_peaks
from lineagraph.graphdb.writers.replacement import note_place
from lineagraph.loaders.peaks.intervals import read_peaks
from lineagraph.loaders.peaks.matrices import read_matrix
from lineagraph.loaders.peaks.sheets import PeakJob, PeakOptions, jobs_from_path, jobs_from_sheet, mark_name
from lineagraph.loaders.tables import files
from lineagraph.model.errors import InputError, UsageError
from lineagraph.model.jobs.options import Option, Replace, Sheet, Table, TablesOrSheet
from lineagraph.model.trees import DEFAULT_COLLECTION, Sample, SampleAxis
from lineagraph.model.wording import log
from lineagraph.workflows.jobs import job
from lineagraph.workflows.load.files import as_path, load_each
from lineagraph.workflows.progress import report_findings, track

_COLUMNS = "collection cell_type group mark replicate status peaks"


@job("load peaks", returns=_COLUMNS, example='sheet="simulated/peaks.csv"', creates=True)
def load_peaks(
    store: Store,
    *paths: TablesOrSheet,
    sheet: Sheet = None,
    mark: Annotated[str | None, Option("Default: the histone mark in a file's name.", "NAME")] = None,
    assembly: Annotated[str | None, Option("The genome assembly, such as hg19.", "NAME")] = None,
    collection: Annotated[str | None, Option("Samples that belong together. Default: the assembly.", "NAME")] = None,
    group: Annotated[str | None, Option("The cell types' known group.", "NAME")] = None,
    replace: Replace = False,
) -> pd.DataFrame:
    """Load BED, ENCODE or peak callers' files. The options fill a sample sheet's blanks, and a file's name the rest.

    A file that is refused does not stop the others: they are loaded, and then it fails (`IncompleteLoad`).
    """
    if not paths and sheet is None:
        raise UsageError("Name peak files or folders to load, or a sample sheet with --sheet.")
    options = PeakOptions(mark=mark, assembly=assembly, collection=collection, group=group)
    found = [] if sheet is None else jobs_from_sheet(as_path(sheet), options, reserved("PeakSet"))
    found += [each for path in paths for each in jobs_from_path(as_path(path), options)]
    file_of: dict[str, Path] = {}
    loads = (partial(_load_file, store, each, file_of, replace) for each in track(found, "Loading peaks", len(found)))
    loaded = load_each(loads, _COLUMNS)
    if collection is None and DEFAULT_COLLECTION in set(loaded["collection"]):
        log.info("Files without an --assembly are taken to share one, in the collection %r.", DEFAULT_COLLECTION)
    return loaded


def _load_file(store: Store, job: PeakJob, file_of: dict[str, Path], replace: bool) -> Iterator[tuple[object, ...]]:
    read = read_peaks(job.path, job.options.assembly)
    sample = job.sample(read.assembly)
    if (other := file_of.setdefault(peak_set_id(sample), job.path)) != job.path:
        problem = f"is {sample.cell_type} {sample.mark}, as is {other}. Number them in a sheet's replicate column."
        raise InputError(job.path, problem)
    source = files.describe(job.path)
    status = store.write(partial(write_peaks, sample=sample, peaks=read.peaks, source=source, replace=replace))
    if status == "unchanged":
        note_place(store, source)
    else:
        report_findings(read.findings)
    yield sample.collection, sample.cell_type, sample.group, sample.mark, sample.replicate, status, len(read.peaks)


@job("load matrix", returns=_COLUMNS, example='"simulated/annotation/expression.csv", threshold=1', creates=True)
def load_matrix(
    store: Store,
    path: Annotated[Table, Option("PHYLIP, FASTA, AnnData or a table.", "FILE")],
    *,
    mark: Annotated[str | None, Option("What to call it. Default: the file's name.", "NAME", names=True)] = None,
    threshold: Annotated[float | None, Option("In an expression table, a value above this is 1.")] = None,
    cell_column: Annotated[
        str | None, Option("Pool an AnnData's cells by this obs column of labels.", "NAME", "--cell-column --label")
    ] = None,
    samples: Annotated[
        SampleAxis | None, Option("Where a table has its samples. Default: by its group column, or its shorter side.")
    ] = None,
    collection: Annotated[str, Option("The samples that belong together.", "NAME")] = DEFAULT_COLLECTION,
    replace: Replace = False,
) -> pd.DataFrame:
    """Load a matrix of 0s and 1s, an expression table with a threshold, or single cells by label, for a tree."""
    path = as_path(path)
    matrix = read_matrix(path, threshold=threshold, samples=samples, cell_column=cell_column)
    mark = mark_name(mark or files.unpacked_name(path).stem)
    groups = matrix.groups or [None] * len(matrix.samples)
    rows = [Sample(collection, name, mark, group=group) for name, group in zip(matrix.samples, groups, strict=True)]
    source = files.describe(path)
    status = store.write(partial(write_matrix, samples=rows, matrix=matrix, source=source, replace=replace))
    note_place(store, source)
    turn = (
        " If it is the other way round, say so with --samples."
        if matrix.features and not (samples or cell_column)
        else ""
    )
    log.info("%s has %d samples and %d characters.%s", path.name, *matrix.states.shape, turn)
    values = collection, matrix.samples, groups, mark, "1", status, matrix.states.sum(axis=1)
    return pd.DataFrame(dict(zip(_COLUMNS.split(), values, strict=True)))
