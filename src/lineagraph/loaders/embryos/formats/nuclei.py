"""StarryNite's nuclei files, one a frame, in a zip or a folder."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from lineagraph.loaders.embryos import acetree
from lineagraph.loaders.embryos.declaration import PathFormat
from lineagraph.loaders.embryos.records import movie_record
from lineagraph.loaders.embryos.sightings import Sightings, tidy_name
from lineagraph.loaders.embryos.spots import Spots, spots_record
from lineagraph.loaders.embryos.track_columns import without_stand_ins
from lineagraph.loaders.tables import files
from lineagraph.loaders.tables.numbers import is_number
from lineagraph.loaders.tables.reader import Table
from lineagraph.loaders.tables.rows import Rows, split_rows
from lineagraph.model.arrays import Floats
from lineagraph.model.embryos import EmbryoOptions, EmbryoRecord
from lineagraph.model.errors import InputError
from lineagraph.model.findings import Finding
from lineagraph.model.names import path_of

_MEMBER = re.compile(r"(?:.*/)?t(\d{1,9})-nuclei")
_INDEX, _STATUS, _PREDECESSOR, _NAME, _WEIGHT, _CORRECTED, _FORCED_NAME, _RAW_SIGNAL = 0, 1, 2, 9, 10, 11, 14, 15
_SUCCESSORS = (3, 4)
_GEOMETRY = {"x": 5, "y": 6, "z": 7, "diameter": 8}
# Where the older, space-separated files have the fields up to the weight. Their last may be missing.
_OLDER_FIELDS = (0, 7, 12, 13, 14, 1, 2, 3, 5, 4, 6)
_OLDER_ROW = re.compile(r"\s*(?:-?[\d.]+[ \t]+){4}[^\s\d-]\S*(?:[ \t]+-?\d+){5}")


@dataclass
class _Frame:
    """The live nuclei of one frame, by their indices."""

    names: dict[int, str]
    predecessors: dict[int, int]
    successors: dict[int, list[int]]
    lines: list[int]
    measures: dict[str, Floats]


def _nuclei_files(folder: Path) -> list[Path]:
    """The nuclei files in a folder or in its `nuclei` folder."""
    return [file for pattern in ("t*-nuclei", "nuclei/t*-nuclei") for file in sorted(folder.glob(pattern))]


def _read(path: Path, options: EmbryoOptions) -> list[EmbryoRecord]:
    config = acetree.find_config(path)
    frames, correction = dict[int, _Frame](), (config and config.correction) or "blot"
    for number, member, content in _members(path):
        if number in frames:
            raise InputError(path, f"has frame {number} twice. Keep one embryo in each zip or folder.")
        if content.strip() and (options.curated_until is None or number <= options.curated_until):
            frames[number] = _read_frame(files.decode(content, member), member, correction)
    frames = dict(sorted(frames.items()))
    if not any(frame.names for frame in frames.values()):
        raise InputError(path, "holds no nuclei/t001-nuclei files with live nuclei.")
    if not any(path_of(name) is not None for frame in frames.values() for name in frame.names.values()):
        return [spots_record(path, _spots(frames), options, config)]
    seen = _sightings(frames, _follow_links(frames, path.name))
    return [movie_record(path, seen, options, config, curated_table=acetree.table_beside(path, "CD"))]


def _spots(frames: dict[int, _Frame]) -> Spots:
    """Of a movie that was never named. A cell is called after its first frame and its index there."""
    ids = [f"Nuc{number}_{index}" for number, frame in frames.items() for index in frame.names]
    links = [
        (f"Nuc{number - 1}_{link}", f"Nuc{number}_{index}")
        for number, frame in frames.items()
        for index, link in frame.predecessors.items()
        if number - 1 in frames and link in frames[number - 1].names
    ]
    seen = replace(_sightings(frames, []), names=[""] * len(ids))
    return Spots(np.array(ids), seen, np.array(links, dtype=str).reshape(-1, 2))


def _sightings(frames: dict[int, _Frame], findings: list[Finding]) -> Sightings:
    measures = {
        name: np.concatenate([frame.measures[name] for frame in frames.values()])
        for name in (*_GEOMETRY, "signal", "corrected")
    }
    corrected = measures.pop("corrected")
    if np.isnan(measures["signal"]).all():
        measures["signal"] = corrected  # all that files from before the corrections have
    return Sightings(
        names=[name for frame in frames.values() for name in frame.names.values()],
        frames=np.repeat(list(frames), [len(frame.names) for frame in frames.values()]),
        lines=[line for frame in frames.values() for line in frame.lines],
        measures=without_stand_ins(measures),
        unreliable={finding.subject for finding in findings},
        findings=findings,
    )


def _members(path: Path) -> Iterator[tuple[int, str, bytes]]:
    if path.is_dir():
        found = _nuclei_files(path)
        files.check_unpacked_size(path, sum(file.stat().st_size for file in found))
        for file in found:
            if match := _MEMBER.fullmatch(file.name):
                yield int(match[1]), str(file), files.read_bytes(file)
        return
    with files.open_archive(path) as archive:
        for name in archive.namelist():
            if match := _MEMBER.fullmatch(name.replace("\\", "/")):
                yield int(match[1]), f"{path}/{name}", archive.read(name)


def _live_nuclei(text: str, member: str) -> Table:
    """The rows, with the fields in the order of today's files."""
    if older := _OLDER_ROW.match(text):
        lines = {number: line.split() for number, line in enumerate(text.splitlines(), 1) if line.strip()}
        rows: Rows | None = Rows(list(lines), list(lines.values()), " ")
    else:
        rows = split_rows(text, member, lambda fields: len(fields) > 2 and is_number(fields[_INDEX]), ("#",))
    if rows is None:
        raise InputError(member, "is not a nuclei file: its rows should start with an index and a status.", 1)
    table = Table(member, rows, headed=False, ragged=True)
    least = max(_OLDER_FIELDS) if older else _WEIGHT + 1
    for index, row in enumerate(table.rows):
        if len(row) < least:
            raise table.error(f"has {len(row)} fields where at least {least} are expected. Is it cut short?", index)
    if older:
        table.rows = [[[*row, ""][field] for field in _OLDER_FIELDS] for row in table.rows]
    table.keep(table.numbers(_STATUS) >= (0 if older else 1))
    return table


def _read_frame(text: str, member: str, correction: str) -> _Frame:
    table = _live_nuclei(text, member)
    indices = table.integers(_INDEX).tolist()
    if len(set(indices)) < len(indices):
        raise table.error("gives two nuclei one index. Save the file again from AceTree.")
    names = [forced or name for forced, name in zip(table.text(_FORCED_NAME), table.text(_NAME), strict=True)]
    measures = {name: table.numbers(column) for name, column in _GEOMETRY.items()}
    raw, field = table.numbers(_RAW_SIGNAL, missing_ok=True), _RAW_SIGNAL + acetree.CORRECTIONS.index(correction)
    background = 0.0 if field == _RAW_SIGNAL else table.numbers(field, missing_ok=True)
    measures["signal"] = np.where((raw > 0) | (background > 0), raw - background, np.nan)
    measures["corrected"] = table.numbers(_CORRECTED, missing_ok=True)
    successors = zip(*(_links(table, column) for column in _SUCCESSORS), strict=True)
    return _Frame(
        dict(zip(indices, map(tidy_name, names), strict=True)),
        dict(zip(indices, _links(table, _PREDECESSOR), strict=True)),
        dict(zip(indices, map(list, successors), strict=True)),
        table.lines,
        measures,
    )


def _links(table: Table, column: int) -> list[int]:
    texts = ["-1" if text.casefold() in ("nill", "") else text for text in table.text(column)]
    return [int(link) for link in table.parse_numbers(texts, f"field {column + 1}")]


def _follow_links(frames: dict[int, _Frame], file: str) -> list[Finding]:
    """Name the nameless nuclei after their tracks, and report each named cell whose link contradicts its name."""
    findings: dict[str, Finding] = {}
    for number, frame in frames.items():
        before = frames.get(number - 1)
        for line, (index, name) in zip(frame.lines, frame.names.items(), strict=True):
            link = frame.predecessors[index]
            earlier = before.names.get(link) if before else None
            if not name or name.casefold() == "nill":
                continues = before and earlier and path_of(earlier) is None and before.successors[link][1] < 1
                frame.names[index] = earlier if continues and earlier else f"Nuc{number}_{index}"
            elif before and (problem := _link_problem(name, index, link, before)):
                detail = f"in frame {number} {problem}, so it gets no cycle"
                findings.setdefault(name, Finding(file, "link", name, detail, line))
    return list(findings.values())


def _link_problem(name: str, index: int, link: int, before: _Frame) -> str | None:
    path, earlier = path_of(name), before.names.get(link)
    if path is None:
        return None
    if earlier is None:
        return "is not linked to its own nucleus of the frame before" if name in before.names.values() else None
    earlier_path = path_of(earlier)
    if earlier_path not in (path, path[:-1]):
        return f"is linked to {earlier}, which is neither itself nor its mother"
    return None if index in before.successors[link] else f"is linked to {earlier}, which does not link back"


def _owns(path: Path) -> bool:
    """The nuclei that StarryNite leaves unpacked are raw, so a folder with an edited zip stands for that zip."""
    if path.is_dir():
        return bool(_nuclei_files(path)) and not acetree.has_edited_zip(path.glob("*.zip"))
    if path.suffix.lower() != ".zip":
        return False
    try:
        with files.reading(path), zipfile.ZipFile(path) as archive:
            return any(_MEMBER.fullmatch(name.replace("\\", "/")) for name in archive.namelist())
    except InputError:
        return True  # so that reading it says what is wrong


FORMAT = PathFormat(
    recognizes=lambda path: path.is_dir() or path.suffix.lower() == ".zip",
    read=_read,
    owns=_owns,
    rank=1,  # after the CD file, which holds only what was curated
)
