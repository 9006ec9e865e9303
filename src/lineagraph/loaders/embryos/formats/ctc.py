"""The Cell Tracking Challenge's man_track.txt and res_track.txt: a label, first and last frame, and parent a row."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from lineagraph.loaders.embryos.declaration import PathFormat
from lineagraph.loaders.embryos.parents import link_rows, spans_record
from lineagraph.loaders.tables import files
from lineagraph.loaders.tables.numbers import is_number
from lineagraph.loaders.tables.reader import read_table
from lineagraph.model.embryos import EmbryoOptions, EmbryoRecord

_ROW = re.compile(r"\s*\d+(?:[\s,;]+\d+){3}[\s,;]*")


def _has_usual_name(path: Path) -> bool:
    return files.unpacked_name(path).name.lower() in ("man_track.txt", "res_track.txt")


def _recognizes(path: Path) -> bool:
    if not files.is_table(path) or path.name.startswith("TIME"):
        return False
    first = next((line for line in files.head(path).splitlines() if line.strip()[:1] not in ("", "#")), "")
    return bool(_has_usual_name(path) or _ROW.fullmatch(first))


def _is_row(fields: list[str]) -> bool:
    return sum(map(is_number, fields)) >= 4


def _read(path: Path, options: EmbryoOptions) -> list[EmbryoRecord]:
    table = read_table(path, _is_row, "a Cell Tracking Challenge table, with four whole numbers a row", headed=False)
    labels, firsts, lasts, parents = map(table.integers, range(4))
    ids = list(map(str, labels.tolist()))
    if (repeats := pd.Index(labels).duplicated()).any():
        row = int(repeats.argmax())
        raise table.error(f"lists the track {ids[row]} again. Keep one movie in each file, and each track once.", row)
    if 2 * (absent := ~np.isin(parents, labels) & (parents > 0)).sum() > len(labels):
        problem = "is no Cell Tracking Challenge table, since its fourth column holds no parents. Give it a header."
        raise table.error(problem, int(absent.argmax()))
    linked, cell_of_row = link_rows(table, ids, [str(parent or "") for parent in parents.tolist()])
    return [spans_record(table, linked, cell_of_row, firsts, lasts, _with_id(path, options))]


def _with_id(path: Path, options: EmbryoOptions) -> EmbryoOptions:
    """Every movie's file has the same name, in a folder such as 01_RES or 01_GT/TRA."""
    if options.embryo or not _has_usual_name(path):
        return options
    folder = path.resolve().parent
    return replace(options, embryo=(folder.parent if folder.name == "TRA" else folder).name)


FORMAT = PathFormat(
    recognizes=_recognizes,
    read=_read,
    owns=lambda path: files.unpacked_name(path).suffix.lower() == ".txt" and _recognizes(path),
    rank=4,
    by_links=True,
)
