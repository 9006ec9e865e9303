"""What all loads of annotation share: one transaction a file, its provenance, and its gene names."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, cast

import pandas as pd

from lineagraph.graphdb.store import Store
from lineagraph.graphdb.transaction import Transaction
from lineagraph.graphdb.writers.bulk import update_nodes
from lineagraph.graphdb.writers.genes import ensure_genes, gene_index
from lineagraph.graphdb.writers.replacement import guarded, note_place
from lineagraph.graphdb.writers.sources import register
from lineagraph.graphdb.writers.statements import Source, Status, status_of
from lineagraph.loaders.genes.species import check_heading, check_ids
from lineagraph.loaders.tables import files
from lineagraph.model.annotation import LEAST_RESOLVED_SHARE, LOAD_COLUMNS
from lineagraph.model.errors import IncompleteLoad, InputError, UsageError
from lineagraph.model.findings import Finding
from lineagraph.model.gene_names import is_plainly_of_the_worm, looks_like_worm_gene
from lineagraph.model.jobs.options import Table
from lineagraph.model.species import WORM, Species
from lineagraph.model.wording import DATAFRAME, log
from lineagraph.workflows.load.consequences import draw_consequences
from lineagraph.workflows.progress import report_findings

_NAMES_TO_JUDGE = 4
_OF_A_SPECIES = ("genes", "aliases", "tss", "pathways", "interactions", "ligands")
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


Writer = Callable[[Transaction], Outcome]


def as_path(file: Table) -> Path:
    """By the time that a job runs, each table that it was given is a file."""
    return Path(cast(str, file))


def load_files(
    store: Store,
    kind: str,
    paths: Sequence[Table],
    prepare: Callable[[Path, Source], Writer],
    replace: bool,
    *,
    name: str | None = None,
    name_of: Callable[[Path], str] = lambda path: files.unpacked_name(path).name.removesuffix(DATAFRAME),
    settings: object = None,
    species: Species = WORM,
) -> pd.DataFrame:
    """Load each file, or each file in a folder, and return a row for each.

    `prepare` reads a file that is to be stored under a name. A file is passed over if it was loaded under
    that name with the same `settings`, unless `replace` is given. A refused file does not stop the others.
    """
    found = [file for path in map(as_path, paths) for file in _files_in(path)]
    if not found:
        raise UsageError(f"Name the files of {kind} to load.")
    names = [name or name_of(file) for file in found]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise UsageError(f"Several files would be stored as {repeated[0]!r}. Load them one by one, with --dataset.")
    sources = zip(_sources(store, kind, names, species, is_chosen=name is not None), found, strict=True)
    loads = (partial(_load, store, source, file, prepare, settings, replace, species) for source, file in sources)
    return load_each(loads, LOAD_COLUMNS)


def _sources(store: Store, kind: str, names: list[str], species: Species, is_chosen: bool) -> list[Source]:
    """One file, such as an ontology, may serve several species. The later ones store it as in `human:go.obo`."""
    stored = store.ask("annotations")
    holders = dict(stored.loc[stored["kind"] == kind, ["name", "species"]].fillna(WORM.name).to_numpy())
    sources = []
    for name in names:
        apart, is_taken = f"{species.common}:{name}", holders.get(name, species.name) != species.name
        if is_taken and is_chosen:
            raise UsageError(f"{name!r} holds {kind} of {holders[name]}. Give another --dataset, or remove that first.")
        sources.append(Source(kind, apart if is_taken or (apart in holders and not is_chosen) else name))
    return sources


def load_each(loads: Iterable[Callable[[], Iterable[Sequence[Any]]]], columns: str) -> pd.DataFrame:
    """The rows of all `loads`. A refused file does not stop the others: IncompleteLoad is raised at the end."""
    rows: list[Sequence[Any]] = []
    errors = []
    for load in loads:
        try:
            rows.extend(load())
        except InputError as error:
            errors.append(error)
    loaded = pd.DataFrame(rows, columns=columns.split())
    if errors:
        raise IncompleteLoad(errors, loaded)
    return loaded


def store_file(store: Store, source: Source, file: Path, write: Writer, replace: bool, **about: Any) -> Outcome:
    """Write what a file states, with its Annotation and all that follows from it, in one transaction."""
    described, apart = files.describe(file), _APART.get(source.kind, "give this one a name of its own with --dataset")

    def with_provenance(tx: Transaction) -> Outcome:
        with guarded(tx, "Annotation", [source.id], described, replace=replace, what=repr(source.id), apart=apart):
            register(tx, source, described)
            outcome = write(tx)
        findings = [str(finding).replace(str(file), file.name, 1) for finding in outcome.findings]
        update_nodes(tx, "Annotation", [{"id": source.id, "records": outcome.records, "findings": findings, **about}])
        draw_consequences(tx, source)
        return outcome

    outcome = store.write(with_provenance)
    report_findings(outcome.findings)
    return outcome


def _files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return sorted(file for file in path.iterdir() if file.is_file() and not file.name.startswith("."))


def _load(
    store: Store,
    source: Source,
    file: Path,
    prepare: Callable[[Path, Source], Writer],
    settings: object,
    replace: bool,
    species: Species,
) -> Iterator[tuple[str, str, Status, int, int]]:
    described = files.describe(file)
    fingerprint = hashlib.sha256(json.dumps([described.sha256, settings]).encode()).hexdigest()
    stored = store.ask("annotations")
    stored = stored[(stored["kind"] == source.kind) & (stored["name"] == source.name)]
    is_known = (stored["fingerprint"] == fingerprint).any()
    if is_known and not replace:
        note_place(store, described)
        yield file.name, source.name, "unchanged", int(stored["records"].item()), int(stored["findings"].item())
        return
    if source.kind in _OF_A_SPECIES:
        check_heading(file, species)
    about = {"fingerprint": fingerprint, "species": None if species == WORM else species.name}
    outcome = store_file(store, source, file, prepare(file, source), replace, **about)
    if outcome.findings:
        log.info("`lineagraph query annotation_findings` lists the findings in full.")
    if outcome.counts["withdrawn"]:
        log.warning("%s withdrew %d nodes and edges of the earlier %r.", file, outcome.counts["withdrawn"], source.name)
    status: Status = status_of(outcome.counts) if is_known else "added" if stored.empty else "updated"
    yield file.name, source.name, status, outcome.records, len(outcome.findings)


def first_lines(mentions: Iterable[tuple[str, int | None]]) -> dict[str, int | None]:
    """Each name with the line of its first mention."""
    lines: dict[str, int | None] = {}
    for name, line in mentions:
        lines.setdefault(name, line)
    return lines


def link_genes(
    tx: Transaction, file: Path, lines: Mapping[str, int | None], species: Species = WORM
) -> tuple[dict[str, str], list[Finding]]:
    """The Gene id for each name of a file, and a finding for each that is unknown, dead or ambiguous.

    Raises an InputError if almost none resolves or, before a gene table is loaded, looks like a gene of the species.
    """
    if not lines:
        return {}, []
    index = gene_index(tx, list(lines), species)
    resolutions = {name: index.resolve(name) for name in lines}
    strangers = [name for name, resolution in resolutions.items() if resolution.id is None]
    if index.is_table:
        lack, remedy = "are in the gene table", "load their aliases first"
    else:
        strangers = [
            name
            for name in strangers
            if (not looks_like_worm_gene(name) if species == WORM else is_plainly_of_the_worm(name))
        ]
        lack, remedy = f"look like genes of {species.short}", "load a gene table that has them first"
    if len(lines) >= _NAMES_TO_JUDGE and len(strangers) > (1 - LEAST_RESOLVED_SHARE) * len(lines):
        problem = (
            f"only {len(lines) - len(strangers):,} of its {len(lines):,} gene names {lack}, so it is for another "
            f"species or in another id system. It has names such as {', '.join(strangers[:3])}. "
            f"Give its --species, convert them, or {remedy}."
        )
        raise InputError(file, problem, lines[strangers[0]])
    check_ids(file, lines, species)
    if not index and species == WORM:
        log.info("%s: its genes stay unresolved until `lineagraph load genes` has run.", file)
    findings = [
        Finding(str(file), problem, name, detail, lines[name])
        for name, (_, problem, detail) in resolutions.items()
        if problem and (index.is_table or problem == "date for a name")
    ]
    return ensure_genes(tx, lines, index, species), findings
