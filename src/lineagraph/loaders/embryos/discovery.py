"""Which files to load, and with which options: from paths, folders and sample sheets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, get_args

from lineagraph.loaders import files
from lineagraph.loaders.embryos.nuclei import nuclei_files
from lineagraph.loaders.rows import read_rows
from lineagraph.loaders.sheets import SampleSheet, is_sheet_header
from lineagraph.model.embryos import EmbryoFormat, EmbryoOptions
from lineagraph.model.errors import InputError

_DATA_SUFFIXES = (".csv", ".tsv", ".txt", ".tab", ".xlsx", ".zip")
_COMPANION = re.compile(r"TIME.*|.*AuxInfo.*|.*STATS|.*fates|(?i:readme|license).*")
# Files that repeat another's embryos in a poorer form, and the name of that other file.
_DERIVED = ((r"CCLength", "DivTime"), (r"^(?:CA|SCD|SCA|ACD)", "CD"))
_BUILT_IN = (
    "id fingerprint findings loaded_properties first_frame last_frame duration has_positions has_signal "
    "cell_count excluded run result clock"
)


@dataclass(frozen=True)
class Job:
    path: Path
    options: EmbryoOptions


def jobs_from_path(path: Path, options: EmbryoOptions) -> tuple[list[Job], list[Path]]:
    """The embryo files at a path, and the other files in it, which are passed over."""
    is_collection = path.is_dir() and not nuclei_files(path)
    folder = path.resolve() if is_collection else path.resolve().parent
    options = replace(options, dataset=options.dataset or folder.name or "default")
    if not is_collection:
        return [Job(path, options)], []
    entries = dict(_walk(path))
    if not any(entries.values()):
        raise InputError(path, "holds no embryo files. See docs/formats.md for what can be loaded.")
    return [Job(entry, options) for entry in entries if entries[entry]], [e for e in entries if not entries[e]]


def _walk(folder: Path) -> Iterator[tuple[Path, bool]]:
    with files.reading(folder):
        entries = [entry for entry in sorted(folder.iterdir()) if not entry.name.startswith((".", "~$", "__"))]
    stems = {files.unpacked_name(entry).stem for entry in entries}
    for entry in entries:
        if not entry.is_dir():
            yield entry, _is_embryo_file(entry, stems)
        elif nuclei_files(entry):
            yield entry, True
        elif not entry.is_symlink():
            yield from _walk(entry)


def _is_embryo_file(path: Path, stems: set[str]) -> bool:
    name = files.unpacked_name(path)
    if name.suffix.lower() not in _DATA_SUFFIXES or _COMPANION.fullmatch(name.stem):
        return False
    if any(re.search(old, name.stem) and re.sub(old, new, name.stem) in stems for old, new in _DERIVED):
        return False
    return not _is_sample_sheet(path)


def _is_sample_sheet(path: Path) -> bool:
    if path.suffix.lower() == ".zip" or re.match(r"C[DA]\d", path.name):
        return False
    try:
        return read_rows(path, lambda row: len(row) > 1 and is_sheet_header(row[:1]), ()) is not None
    except InputError:
        return False  # loading it will say what is wrong


def jobs_from_sheet(path: Path, defaults: EmbryoOptions) -> list[Job]:
    """One job a row. `defaults` fill the row's blanks."""
    sheet = SampleSheet(path)
    columns: dict[str, list[Any]] = {
        **{name: sheet.text(name) for name in ("embryo", "dataset", "condition", "perturbed_gene", "reporter")},
        **{
            name: sheet.positive_numbers(name)
            for name in ("minutes_per_frame", "microns_per_pixel", "microns_per_plane")
        },
        "control": sheet.flags("control"),
        "format": [_format(sheet, row, text) for row, text in enumerate(sheet.text("format"))],
        "curated_until": [_frame(sheet, row, n) for row, n in enumerate(sheet.positive_numbers("curated_until"))],
    }
    labels = {name: sheet.text(name) for name in ("batch", "strain")}
    extras = sheet.extras([*columns, *labels], _BUILT_IN.split())
    defaults = replace(defaults, dataset=defaults.dataset or files.unpacked_name(path).stem)
    jobs = []
    for row, file in enumerate(sheet.files()):
        given = {name: values[row] for name, values in columns.items() if values[row] is not None}
        extra = extras[row] | {name: text for name, values in labels.items() if (text := values[row])}
        jobs.append(Job(file, replace(defaults, extra=defaults.extra | extra, **given)))
    return jobs


def _format(sheet: SampleSheet, row: int, text: str | None) -> str | None:
    if text is not None and text.casefold() not in get_args(EmbryoFormat):
        raise sheet.table.error(f"format is {text!r}; give one of {', '.join(get_args(EmbryoFormat))}.", row)
    return text and text.casefold()


def _frame(sheet: SampleSheet, row: int, number: float | None) -> int | None:
    if number is not None and not number.is_integer():
        raise sheet.table.error(f"curated_until is {number:g}; give a whole frame.", row)
    return None if number is None else int(number)
