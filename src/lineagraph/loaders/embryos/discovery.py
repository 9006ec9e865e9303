"""Which files to load, and with which options: from paths, folders and sample sheets."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from lineagraph.loaders.embryos.acetree import EDITED, default_id, has_edited_zip, is_edited, series_name
from lineagraph.loaders.embryos.conditions import nearly_controls
from lineagraph.loaders.embryos.declaration import Format
from lineagraph.loaders.embryos.formats import embryo_formats
from lineagraph.loaders.embryos.reader import has_a_format, is_beside, is_linked
from lineagraph.loaders.embryos.sheets import read_sheet
from lineagraph.loaders.embryos.track_columns import is_track_header
from lineagraph.loaders.tables import files
from lineagraph.loaders.tables.rows import Recognizer, read_rows
from lineagraph.loaders.tables.sheets import is_sheet_header
from lineagraph.model.embryos import EmbryoOptions
from lineagraph.model.errors import InputError

_NEVER_EMBRYOS = re.compile(r".*fates|(?i:read[-_ ]?me|licen[sc]e).*")
_LATER_SAVE = re.compile(rf"(.+?){EDITED}(?:[\W\d_].*|v\d+)")  # such as x_edited2, if x is there too
_FOLDER_OF_COPIES = re.compile(
    r"(?i)(raw|(un)?(edited|curated)|edit|original|backup|dat|cd|zip|starrynite|acetree|sn)s?([-_ ](files|data))?"
)
_PROGRAMS_TABLE = re.compile(r"(?i).*(DivTime|CCLength)")


@dataclass(frozen=True)
class EmbryoJob:
    path: Path
    options: EmbryoOptions
    from_sheet: bool = False


def jobs_from_path(path: Path, options: EmbryoOptions) -> tuple[list[EmbryoJob], list[Path]]:
    """The embryo files at a path, and the other files in it, which are passed over."""
    if problem := options.condition and nearly_controls(options.condition):
        raise InputError(path, problem)
    is_collection = path.is_dir() and not _owner(path)
    folder = path.resolve() if is_collection else path.resolve().parent
    options = replace(options, dataset=options.dataset or folder.name or "default")
    if not is_collection:
        return [EmbryoJob(path, options)], _inside_embryo(path)
    entries = _once_each(dict(_walk(path)), path)
    if any(map(_is_a_programs, filter(entries.get, entries))):
        # These programs leave many other tables. Elsewhere, a table that is no embryo is more likely a damaged one.
        entries = {entry: chosen and _is_own_movie(entry, options) for entry, chosen in entries.items()}
    if not any(entries.values()):
        raise InputError(path, "holds no embryo files. See docs/formats.md for what can be loaded.")
    return [EmbryoJob(entry, options) for entry in entries if entries[entry]], [e for e in entries if not entries[e]]


def jobs_from_sheet(path: Path, defaults: EmbryoOptions, reserved: Collection[str] = ()) -> list[EmbryoJob]:
    """One job a row. `defaults` fill the row's blanks. No further column may have a `reserved` name."""
    return [EmbryoJob(file, options, from_sheet=True) for file, options in read_sheet(path, defaults, reserved)]


def _is_by_product(path: Path) -> bool:
    stem = files.unpacked_name(path).stem
    return any(format.by_products and re.fullmatch(format.by_products, stem) for format in embryo_formats().values())


def _is_a_programs(path: Path) -> bool:
    return bool(_owner(path) or _PROGRAMS_TABLE.match(path.name)) and not _is_by_product(path)


def _is_own_movie(path: Path, options: EmbryoOptions) -> bool:
    if _is_a_programs(path):
        return True
    return not _is_by_product(path) and (options.format is not None or has_a_format(path))


def _walk(folder: Path) -> Iterator[tuple[Path, bool]]:
    with files.reading(folder):
        entries = [entry for entry in sorted(folder.iterdir()) if not entry.name.startswith((".", "~$", "__"))]
    stems = {files.unpacked_name(entry).stem for entry in entries}
    found = [entry for entry in entries if (_owner(entry) if entry.is_dir() else _is_embryo_file(entry, stems))]
    chosen = _best_of_each_movie(found)
    for entry in entries:
        if entry.is_dir() and not entry.is_symlink() and not _owner(entry):
            yield from _walk(entry)
        else:
            yield entry, entry in chosen
            yield from ((other, False) for other in _inside_embryo(entry))


def _once_each(entries: dict[Path, bool], root: Path) -> dict[Path, bool]:
    """Folders such as raw and edited hold copies of the same movies. Others, such as day1, may reuse a name."""
    together = defaultdict[tuple[str, ...], list[Path]](list)
    for entry in filter(entries.get, entries):
        folders = entry.parent.relative_to(root).parts
        together[tuple(name for name in folders if not _FOLDER_OF_COPIES.fullmatch(name))].append(entry)
    chosen = {entry for found in together.values() for entry in _best_of_each_movie(found)}
    return {entry: entry in chosen for entry in entries}


def _owner(path: Path) -> Format | None:
    return next((format for format in embryo_formats().values() if format.owns(path)), None)


def _inside_embryo(path: Path) -> list[Path]:
    """Where a folder is one embryo, the tables and other embryo files in it are passed over."""
    with files.reading(path):
        entries = sorted(path.iterdir()) if path.is_dir() else []
    return [entry for entry in entries if entry.is_file() and (files.is_table(entry) or _owner(entry))]


def _best_of_each_movie(paths: list[Path]) -> set[Path]:
    """Files that tie are all loaded, so that a clash of their ids is reported."""
    if has_edited_zip(paths):
        paths = [path for path in paths if path.name != "nuclei"]
    series = {path: re.sub(r"^CD", "", series_name(path)) for path in paths}
    names = set(series.values())
    movies: dict[str, dict[Path, tuple[int, bool, bool]]] = defaultdict(dict)
    for path, name in series.items():
        later = _LATER_SAVE.fullmatch(name)
        movie = later[1] if later and later[1] in names else name
        rank = owner.rank if (owner := _owner(path)) else 0
        movies[movie][path] = rank, movie == name and not is_edited(path), path.is_dir()
    best = [[path for path in ranks if ranks[path] == min(ranks.values())] for ranks in movies.values()]
    for copies in best:
        if len(set(map(default_id, copies))) > 1 and all(map(_owner, copies)):
            problem = f"and {copies[1].name} are copies of one movie. Name the curated one, or move the other away."
            raise InputError(copies[0], problem)
    return {path for copies in best for path in copies}


def _is_passed_over(stem: str, stems: set[str], format: Format) -> bool:
    twin = re.sub(*format.copy_of, stem) if format.copy_of else stem
    return (twin != stem and twin in stems) or bool(format.companions and re.fullmatch(format.companions, stem))


def _is_embryo_file(path: Path, stems: set[str]) -> bool:
    stem = files.unpacked_name(path).stem
    if _NEVER_EMBRYOS.fullmatch(stem) or any(_is_passed_over(stem, stems, f) for f in embryo_formats().values()):
        return False
    if (owner := _owner(path)) or not files.is_table(path):
        return owner is not None
    if path.name.startswith("TIME") or _has_header(path, lambda row: is_sheet_header(row) or is_beside(row)):
        return _has_header(path, _is_movie_header)  # such as TIMELAPSE1.csv, or a table with a `file` column
    return True


def _is_movie_header(fields: list[str]) -> bool:
    return is_track_header(fields) or (is_linked(fields) and not is_beside(fields))


def _has_header(path: Path, starts: Recognizer) -> bool:
    try:
        rows = read_rows(path, starts, ("#",))
    except InputError:
        return False  # whatever reads it later says what is wrong
    # Words between spaces, or alone on their line, are more likely a title.
    return rows is not None and rows.separator != " " and len(rows.fields[0]) > 1
