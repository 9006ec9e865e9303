"""What all loads of annotation share: one transaction a file, and its provenance."""

import gc
import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, cast

import pandas as pd

from lineagraph.graphdb.store import Store
from lineagraph.graphdb.transaction import Transaction
from lineagraph.graphdb.writers.bulk import update_nodes
from lineagraph.graphdb.writers.denials import denials_lifted
from lineagraph.graphdb.writers.replacement import guarded, note_place
from lineagraph.graphdb.writers.sources import forget, register, rename
from lineagraph.graphdb.writers.statements import Source, Status, status_of
from lineagraph.loaders.tables import files
from lineagraph.model.annotation import LOAD_COLUMNS
from lineagraph.model.errors import IncompleteLoad, InputError, UsageError
from lineagraph.model.findings import Finding
from lineagraph.model.jobs.options import Table
from lineagraph.model.wording import DATAFRAME, log
from lineagraph.workflows.load.consequences import draw_consequences
from lineagraph.workflows.load.releases import (
    Listing,
    called,
    earlier_release,
    named_predecessor,
    require_as_full,
    suggest_superseding,
)
from lineagraph.workflows.progress import report_findings

_MOST_FINDINGS = 200  # that a dry run prints in full, as it stores none
_OBJECTS_BETWEEN_COLLECTIONS = 1_000_000
_APART = {
    **dict.fromkeys(("genes", "aliases", "lineage", "transformations"), "rename this file"),
    "fates": "give this one its own --collection",
    "contacts": "join the two files",
}


@dataclass
class Outcome:
    """`counts` are those of `state`."""

    records: int
    counts: Counter[str]
    findings: list[Finding] = field(default_factory=list)
    is_release: bool = False  # whether it took the place of a file of another name


Writer = Callable[[Transaction], Outcome]


def as_path(file: Table) -> Path:
    """By the time that a job runs, each table that it was given is a file."""
    return Path(cast(str, file))


def _plain_name(path: Path) -> str:
    return files.unpacked_name(path).name.removesuffix(DATAFRAME)


def load_files(
    store: Store,
    kind: str,
    paths: Sequence[Table],
    prepare: Callable[[Path, Source], Writer],
    replace: bool,
    *,
    name: str | None = None,
    name_of: Callable[[Path], str] = _plain_name,
    settings: object = None,
    supersedes: str | None = None,
) -> pd.DataFrame:
    """Load each file, or each file in a folder, and return a row for each.

    `prepare` reads a file that is to be stored under a name. A file is passed over if it was loaded under
    that name with the same `settings`, unless `replace` is given. A refused file does not stop the others.
    The one file may take the place of the loaded file that `supersedes` names.
    """
    loads = (
        partial(load_file, store, Source(kind, stored_as), file, prepare, settings, replace, supersedes)
        for stored_as, file in named_files(kind, paths, name, name_of, supersedes)
    )
    return load_each(loads, LOAD_COLUMNS)


def named_files(
    kind: str,
    paths: Sequence[Table],
    name: str | None,
    name_of: Callable[[Path], str] = _plain_name,
    supersedes: str | None = None,
) -> list[tuple[str, Path]]:
    """Each file, and each file in a folder, after the name that it is to be stored under."""
    found = [file for path in map(as_path, paths) for file in _files_in(path)]
    if not found:
        raise UsageError(f"Name the files of {kind} to load.")
    if supersedes is not None and len(found) > 1:
        raise UsageError("Only one file can take the place of another. Load them one by one, each with --supersedes.")
    names = [name or name_of(file) for file in found]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise UsageError(f"Several files would be stored as {repeated[0]!r}. Load them one by one, with --dataset.")
    return list(zip(names, found, strict=True))


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """A file's rows are many small objects without cycles. Python would go through them all again and again."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def load_each(loads: Iterable[Callable[[], Iterable[Sequence[Any]]]], columns: str) -> pd.DataFrame:
    """The rows of all `loads`. A refused file does not stop the others: IncompleteLoad is raised at the end."""
    rows: list[Sequence[Any]] = []
    errors = []
    for load in loads:
        try:
            with _collecting_seldom():
                rows.extend(load())
        except InputError as error:
            errors.append(error)
    loaded = pd.DataFrame(rows, columns=columns.split())
    if errors:
        raise IncompleteLoad(errors, loaded)
    return loaded


def store_file(
    store: Store, source: Source, file: Path, write: Writer, replace: bool, supersedes: str | None = None, **about: Any
) -> Outcome:
    """Write what a file states, with its Annotation and all that follows from it, in one transaction.

    It takes the place of the file that `supersedes` names or, if `write` is a Listing, of its earlier release.
    """
    described, apart = files.describe(file), _APART.get(source.kind, "give this one a name of its own with --dataset")
    loaded, earlier = store.ask("annotations").loc[lambda files: files["kind"] == source.kind], None
    records, is_stored = dict(loaded[["name", "records"]].to_numpy()), source.name in set(loaded["name"])
    if supersedes is not None:
        earlier = named_predecessor(loaded, source, supersedes, about.get("species"))
    loaded = loaded[loaded["species"].fillna("") == (about.get("species") or "")]
    if supersedes is None and isinstance(write, Listing):
        earlier = earlier_release(store, loaded, source, described, write, replace)
    other = None if earlier == source else earlier
    # Where both releases are loaded, a gene table starts over, since it learns from the earlier one what has changed.
    is_beside = is_stored and not isinstance(write, Listing)

    def with_provenance(tx: Transaction) -> Outcome:
        tx.record_load(source.id, described, source.name, source.kind, *((other.id, other.name) if other else ()))
        with denials_lifted(tx):
            return in_its_place(tx)

    def in_its_place(tx: Transaction) -> Outcome:
        if other and not is_beside:
            if is_stored:
                forget(tx, source)
            rename(tx, other, source)
        unguarded = replace or (supersedes is not None and not (other and is_beside))
        what, is_release = repr((earlier or source).id), bool(earlier) and not (other and is_beside)
        with guarded(
            tx, "Annotation", [source.id], described, replace=unguarded, what=what, apart=apart, is_release=is_release
        ):
            register(tx, source, described)
            outcome = write(tx)
        if earlier and supersedes is not None and not replace:
            require_as_full(described, earlier.name, records[earlier.name] or 0, outcome.records)
        if other and is_beside:
            forget(tx, other)
        if other:
            tx.messages.append(f"{source.name} takes the place of {other.name}.")
        elif not is_stored:
            suggest_superseding(tx, loaded, source, outcome.records)
        outcome.is_release = bool(other)
        findings = [str(finding).replace(str(file), file.name, 1) for finding in outcome.findings]
        update_nodes(tx, "Annotation", [{"id": source.id, "records": outcome.records, "findings": findings, **about}])
        draw_consequences(tx, source)
        return outcome

    outcome = store.write(with_provenance)
    report_findings(outcome.findings, every=store.is_rehearsal and len(outcome.findings) <= _MOST_FINDINGS)
    return outcome


def _files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return sorted(file for file in path.iterdir() if file.is_file() and not file.name.startswith("."))


def load_file(
    store: Store,
    source: Source,
    file: Path,
    prepare: Callable[[Path, Source], Writer],
    settings: object,
    replace: bool,
    supersedes: str | None = None,
    **about: Any,
) -> list[Sequence[Any]]:
    described = files.describe(file)
    fingerprint = hashlib.sha256(json.dumps([described.sha256, settings]).encode()).hexdigest()
    stored = store.ask("annotations")
    others = stored[(stored["kind"] == source.kind) & (stored["name"] != source.name)]
    stored = stored[(stored["kind"] == source.kind) & (stored["name"] == source.name)]
    is_known = (stored["fingerprint"] == fingerprint).any()
    if is_known and supersedes is not None and called(others, source.kind, supersedes).empty:
        supersedes = None  # the same command again
    if is_known and not replace and supersedes is None:
        note_place(store, described)
        return [(file.name, source.name, "unchanged", int(stored["records"].item()), int(stored["findings"].item()))]
    outcome = store_file(
        store, source, file, prepare(file, source), replace, supersedes, fingerprint=fingerprint, **about
    )
    if outcome.findings and not store.is_rehearsal:
        log.info("`lineagraph query annotation_findings` lists the findings in full.")
    if outcome.counts["withdrawn"] and not store.is_rehearsal:
        earlier = "release" if outcome.is_release else repr(source.name)
        log.warning("%s withdrew %d nodes and edges of the earlier %s.", file, outcome.counts["withdrawn"], earlier)
    status: Status = status_of(outcome.counts) if is_known else "added" if stored.empty else "updated"
    return [
        (file.name, source.name, "updated" if outcome.is_release else status, outcome.records, len(outcome.findings))
    ]
