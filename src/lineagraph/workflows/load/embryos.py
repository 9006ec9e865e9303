"""`load embryos`: lineage files into the graph, each embryo whole or not at all."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from threading import Event
from typing import Annotated

import pandas as pd

from lineagraph.graphdb.schema import reserved
from lineagraph.graphdb.store import Store
from lineagraph.graphdb.writers.embryos import EmbryoWriter, add_embryos, embryo_ids, embryos_by_file
from lineagraph.graphdb.writers.sources import source_id
from lineagraph.loaders.embryos.discovery import EmbryoJob, jobs_from_path, jobs_from_sheet
from lineagraph.loaders.embryos.formats import format_names, single_movie_formats
from lineagraph.loaders.embryos.reader import read_embryos
from lineagraph.model.ahead import one_ahead
from lineagraph.model.embryos import UNKNOWN_CONDITION, EmbryoOptions
from lineagraph.model.errors import IncompleteLoad, InputError, QueryError, StoreError, UsageError
from lineagraph.model.jobs.options import Option, Replace, Sheet, TablesOrSheet
from lineagraph.model.wording import listed, log
from lineagraph.workflows.jobs import job
from lineagraph.workflows.load.files import as_path
from lineagraph.workflows.parallel import map_in_processes
from lineagraph.workflows.progress import report_findings, track

Scale = Annotated[float | None, Option("Needed only for geometry.", above=0)]

_COLUMNS = "embryo dataset condition status cells divisions findings"
# Properties that come from the file's content, and so change whenever it does.
_MEASURED = ("first_frame", "last_frame", "duration", "cell_count", "has_positions", "has_signal")
# Of packed cells. Each group costs the embedded engine one undo copy, and is what a kill can take away.
GROUP_BYTES, _GROUP_BYTES_ON_A_SERVER = 64 * 2**20, 2**20

_Read = tuple[EmbryoJob, list[EmbryoWriter] | InputError]


@job("load embryos", returns=_COLUMNS, example='sheet="simulated/simulated.csv"', creates=True)
def load_embryos(
    store: Store,
    *paths: TablesOrSheet,
    sheet: Sheet = None,
    dataset: Annotated[str | None, Option("The data set. Default: the sheet's or folder's name.", "NAME")] = None,
    condition: Annotated[str | None, Option('Such as "pop-1 RNAi". "wild type" makes controls.')] = None,
    species: Annotated[str | None, Option("With another than C. elegans, no label is a Sulston name.", "NAME")] = None,
    minutes_per_frame: Annotated[float | None, Option("Needed unless it is in the files.", above=0)] = None,
    microns_per_pixel: Scale = None,
    microns_per_plane: Scale = None,
    curated_until: Annotated[int | None, Option("Leave out later frames.", "FRAME")] = None,
    input_format: Annotated[str | None, Option("Where content and name do not tell.", choices=format_names)] = None,
    replace: Replace = False,
) -> pd.DataFrame:
    """Load traced embryos from files, folders or a sample sheet. The options fill a sheet's blanks.

    A file that is refused does not stop the others: they are loaded, and then it fails (`IncompleteLoad`).
    """
    if not paths and sheet is None:
        raise UsageError("Name files or folders to load, or a sample sheet with --sheet.")
    options = EmbryoOptions(
        dataset=dataset,
        condition=condition,
        species=species,
        format=input_format,
        curated_until=curated_until,
        minutes_per_frame=minutes_per_frame,
        microns_per_pixel=microns_per_pixel,
        microns_per_plane=microns_per_plane,
    )
    errors: list[InputError] = []
    jobs = [] if sheet is None else jobs_from_sheet(as_path(sheet), options, reserved("Embryo"))
    for path in paths:
        try:
            found, passed_over = jobs_from_path(as_path(path), options)
        except InputError as error:
            errors.append(error)
            continue
        jobs += found
        if passed_over:
            names = listed((file.name for file in passed_over), 8)
            log.info("%s: %d companion or other files are not embryos: %s", path, len(passed_over), names)

    batch = _Batch(store, replace, errors)
    most = min(GROUP_BYTES, _GROUP_BYTES_ON_A_SERVER) if store.is_on_server else GROUP_BYTES
    given_up = Event()
    with closing(one_ahead(_read_in_groups(jobs, most, given_up), given_up.set)) as groups:
        for _ in track((done for group in groups for done in batch.load(group)), "Loading embryos", len(jobs)):
            pass
    loaded = pd.DataFrame(batch.rows, columns=_COLUMNS.split())
    if errors:
        raise IncompleteLoad(errors, loaded)
    return loaded


def _read(task: EmbryoJob) -> _Read:
    try:
        return task, [EmbryoWriter(record) for record in read_embryos(task.path, task.options)]
    except InputError as error:
        return task, error


def _read_in_groups(jobs: Sequence[EmbryoJob], most: int, given_up: Event) -> Iterator[list[_Read]]:
    """The groups grow from a small one, so that the engine has work early."""
    group, size, limit = [], 0, most // 8
    with closing(map_in_processes(_read, jobs)) as files:
        for task, writers in files:
            if given_up.is_set():
                return
            group.append((task, writers))
            size += sum(len(writer.cells.cells) for writer in writers) if isinstance(writers, list) else 0
            if size >= limit:
                yield group
                group, size, limit = [], 0, min(most, 2 * limit)
    yield group


class _Batch:
    """The embryos of one command. Each gets a row, or an error."""

    def __init__(self, store: Store, replace: bool, errors: list[InputError]) -> None:
        self._store, self._replace, self._errors = store, replace, errors
        self._file_of, self._movies = dict[str, Path](), embryos_by_file(store)
        self.rows: list[tuple[object, ...]] = []

    def load(self, group: Sequence[_Read]) -> Iterator[None]:
        """Yields once for each file."""
        known = embryo_ids(self._store)
        accepted = [(task, list(self._claimed(task, writers, known))) for task, writers in group]
        added = self._add_together([each for _, writers in accepted for each in writers], known)
        for task, writers in accepted:
            for writer in writers:
                try:
                    status = "added" if writer in added else _load(self._store, task, writer, self._replace)
                except InputError as error:
                    self._errors.append(error)
                else:
                    self._report(writer, status)
            yield

    def _claimed(
        self, task: EmbryoJob, writers: list[EmbryoWriter] | InputError, known: set[str]
    ) -> Iterator[EmbryoWriter]:
        if isinstance(writers, InputError):
            self._errors.append(writers)
            return
        for writer in writers:
            try:
                _claim_id(self._file_of, writer.record.id, task.path)
                _claim_movie(self._movies, writer, known)
                yield writer
            except InputError as error:
                self._errors.append(error)

    def _add_together(self, writers: Sequence[EmbryoWriter], known: set[str]) -> set[EmbryoWriter]:
        """If the new embryos fail together, each is tried by itself, and gives its own reason."""
        new = [writer for writer in writers if writer.record.id not in known]
        if len(new) > 1 and not self._store.is_rehearsal:
            with suppress(InputError, QueryError, StoreError):
                self._store.write(partial(add_embryos, writers=new))
                return set(new)
        return set()

    def _report(self, writer: EmbryoWriter, status: str) -> None:
        record = writer.record
        if self._store.is_rehearsal or status != "unchanged":
            report_findings(record.findings, every=self._store.is_rehearsal)
        counts = writer.cells.cell_count, writer.cells.division_count, len(record.findings)
        self.rows.append((record.id, record.dataset, record.properties["condition"], status, *counts))


def _claim_id(file_of: dict[str, Path], embryo: str, path: Path) -> None:
    if embryo in file_of:
        problem = f"the embryo id {embryo!r} was just given to {file_of[embryo]}. Give each its own in a sample sheet."
        raise InputError(path, problem)
    file_of[embryo] = path


def _claim_movie(movies: dict[tuple[str, str], str], writer: EmbryoWriter, known: set[str]) -> None:
    """A movie under a second id would pass for a replicate of itself."""
    record, file = writer.record, writer.record.sources[0]
    if record.properties["format"] in single_movie_formats():
        first = movies.setdefault((record.dataset, source_id(file)), record.id)
        if first != record.id and record.id not in known:
            problem = f"is the embryo {first!r} of {record.dataset} already, and cannot be {record.id!r} as well."
            raise InputError(file.path or file.file, f"{problem} Correct the sheet, or remove that embryo first.")


def _review_update(task: EmbryoJob, writer: EmbryoWriter, stored: pd.DataFrame) -> list[str]:
    """What an update changes besides cells. Only a sheet may take a setting away: an option is soon forgotten."""
    record, properties, files = writer.record, writer.earlier_properties(stored), stored["files"].item()
    now = record.properties
    changed = {name: old for name, old in sorted(properties.items()) if name not in _MEASURED and now.get(name) != old}
    dropped = {name: old for name, old in changed.items() if now.get(name, UNKNOWN_CONDITION) == UNKNOWN_CONDITION}
    if dropped and not task.from_sheet:
        settings = ", ".join(f"{name} {old!r}" for name, old in dropped.items())
        raise InputError(
            task.path,
            f"the embryo {record.id!r} was loaded with {settings}, which this command would take away. "
            "Load it with its sample sheet or options again. To drop a setting, leave it blank in a sheet.",
        )
    changes = [
        f"{name} from {old!r} to {now[name]!r}" if name in now else f"{name} {old!r} is dropped"
        for name, old in changed.items()
    ]
    if record.sources[0].file not in files:
        changes.append(f"its file from {', '.join(files)} to {record.sources[0].file}")
    return changes


def _load(store: Store, task: EmbryoJob, writer: EmbryoWriter, replace: bool) -> str:
    record, stored = writer.record, writer.stored(store)
    changes = _review_update(task, writer, stored) if (status := writer.status(stored)) == "updated" else []
    try:
        status = writer.write(store, stored, replace)
    except StoreError as error:
        if not store.is_rehearsal or status == "updated":
            raise
        log.warning("%s was checked, but not tried on the graph. %s", record.id, error)  # as one that is read-only
    if changes:
        log.warning("%s changes: %s.", record.id, "; ".join(changes))
    return status
