"""Binary matrices as PHYLIP, FASTA or a table, and expression tables cut at a threshold."""

import csv
import re
from dataclasses import dataclass, field
from operator import itemgetter
from pathlib import Path

import numpy as np

from lineagraph.loaders.peaks.margins import measured_columns
from lineagraph.loaders.tables import files
from lineagraph.loaders.tables.numbers import is_number
from lineagraph.loaders.tables.reader import Table
from lineagraph.loaders.tables.rows import Rows, read_rows
from lineagraph.loaders.tables.sentinels import sentinel_in
from lineagraph.model import trees
from lineagraph.model.arrays import Floats
from lineagraph.model.errors import InputError
from lineagraph.model.trees import GROUP_HEADERS, Matrix, SampleAxis

_PHYLIP_SIZES = re.compile(r"(\d{1,12})\s+(\d{1,12})(\s+[isIS])?")
_STRICT_NAME = 10

Lines = list[tuple[int, str]]


@dataclass
class _Sequence:
    name: str
    line: int
    parts: list[str] = field(default_factory=list)
    length: int = 0

    def extend(self, path: Path, line: int, text: str) -> None:
        states = "".join(text.split())
        if wrong := re.search("[^01]", states):
            raise InputError(path, f"{self.name} has the state {wrong[0]!r}. Give only 0 and 1, without gaps.", line)
        self.parts.append(states)
        self.length += len(states)


def read_matrix(
    path: Path, *, threshold: float | None = None, samples: SampleAxis | None = None, cell_column: str | None = None
) -> Matrix:
    """The format is told by content. `threshold` and `samples` apply to tables, and `cell_column` to AnnData."""
    if path.suffix.lower() == files.ANNDATA:
        from lineagraph.loaders.peaks.single_cells import read_cells

        return read_cells(path, cell_column, threshold, turned=samples == "columns")
    if cell_column is not None:
        raise InputError(path, "is no AnnData file (.h5ad), so it has no cells to pool. Leave out --cell-column.")
    text = "" if files.is_workbook(path) else files.read_text(path)
    lines = [(number, line.strip()) for number, line in enumerate(re.split("\r\n?|\n", text), 1) if line.strip()]
    lines = [(number, line) for number, line in lines if not line.startswith(("#", ";"))]
    sizes = _PHYLIP_SIZES.fullmatch(lines[0][1]) if lines else None
    if sizes is None and not (lines and lines[0][1].startswith(">")):
        return _table(_read_table(path, lines), threshold, samples)
    if threshold is not None or samples == "columns":
        raise InputError(path, "is PHYLIP or FASTA, with a sample a row and only 0 and 1. Leave out the table options.")
    sequences = _phylip(path, lines, int(sizes[1]), int(sizes[2])) if sizes else _fasta(path, lines)
    _check_names(path, [(sequence.name, sequence.line) for sequence in sequences])
    states = [np.frombuffer("".join(sequence.parts).encode(), np.uint8) == ord("1") for sequence in sequences]
    return Matrix([sequence.name for sequence in sequences], np.array(states))


def _fasta(path: Path, lines: Lines) -> list[_Sequence]:
    sequences: list[_Sequence] = []
    for number, line in lines:
        if line.startswith(">"):
            sequences.append(_Sequence(line[1:].strip(), number))
        else:
            sequences[-1].extend(path, number, line)
    return _check_lengths(path, sequences, max(sequences[0].length, 1))


def _phylip(path: Path, lines: Lines, samples: int, columns: int) -> list[_Sequence]:
    if not samples or not columns or len(lines) <= samples:
        problem = f"announces {samples} samples by {columns} columns, and has {len(lines) - 1} rows. Is it cut short?"
        raise InputError(path, problem, lines[0][0])
    errors = []
    for interleaved in (True, False):
        try:
            return _phylip_rows(path, lines[1:], samples, columns, interleaved)
        except InputError as error:
            errors.append(error)
    # A second row without a name shows that the file is sequential.
    raise errors[samples > 1 and not lines[2][1].strip("01 \t")]


def _phylip_rows(path: Path, lines: Lines, samples: int, columns: int, interleaved: bool) -> list[_Sequence]:
    sequences: list[_Sequence] = []
    for index, (number, line) in enumerate(lines):
        if index < samples if interleaved else not sequences or sequences[-1].length >= columns:
            name, line = _split_name(line)
            sequences.append(_Sequence(name, number))
        sequences[index % samples if interleaved else -1].extend(path, number, line)
    if len(sequences) != samples:
        raise InputError(path, f"has {len(sequences)} samples where its first line announces {samples}.", lines[-1][0])
    return _check_lengths(path, sequences, columns)


def _split_name(line: str) -> tuple[str, str]:
    """A name ends at the first space, or in strict PHYLIP after ten characters."""
    name, rest = [*line.split(maxsplit=1), ""][:2]
    if rest[:1] not in ("0", "1") and line[_STRICT_NAME:] and not line[_STRICT_NAME:].strip("01 \t"):
        return line[:_STRICT_NAME].strip(), line[_STRICT_NAME:]
    return name, rest


def _check_lengths(path: Path, sequences: list[_Sequence], columns: int) -> list[_Sequence]:
    for sequence in sequences:
        if sequence.length != columns:
            problem = f"{sequence.name} has {sequence.length} states where {columns} are expected. Is it cut short?"
            raise InputError(path, problem, sequence.line)
    return sequences


def _check_names(path: Path | str, names: list[tuple[str, int]]) -> None:
    if len(names) > trees.MATRIX_SAMPLES:
        raise InputError(path, f"has more than the limit of {trees.MATRIX_SAMPLES:,} samples. Split it.")
    seen = set()
    for name, line in names:
        if not name or name in seen:
            problem = f"names the sample {name!r} twice" if name else "has a sample without a name"
            raise InputError(path, f"{problem}. Give each its own name.", line)
        seen.add(name)


def _table(table: Table, threshold: float | None, samples: SampleAxis | None) -> Matrix:
    path, width = table.file, len(table.header or table.rows[0])
    numeric = [column for column in range(1, width) if _has_number(table, column)]
    with_numbers, numeric = numeric, measured_columns(table, numeric)
    if not numeric:
        raise table.error("has no column of numbers. Give a row for each sample or gene, with its name first.")
    names = table.text(0)
    if table.keys[1:3] in (["start", "end"], ["chromstart", "chromend"]):
        names = [f"{name}:{start}-{end}" for name, start, end in zip(names, table.text(1), table.text(2), strict=True)]
    if all(map(is_number, names)) and not (all(map(str.isdigit, names)) and len(set(names)) == len(names)):
        raise table.error("has values in its first column. Put the names of the samples or genes there.")
    _check_one_row_each(table, names, with_numbers)
    values = _values(table, numeric)
    if (sentinel := sentinel_in(values)) is not None and (threshold is None or threshold >= 0):
        problem = f"has {sentinel:g} as its only negative value, which looks like a placeholder. A matrix has no gaps:"
        raise table.error(f"{problem} give a value, or remove the row.", int(np.argwhere(values == sentinel)[0, 0]))
    if threshold is None and len(wrong := np.argwhere((values != 0) & (values != 1))):
        row, column = wrong[0]
        problem = (
            f"has the value {values[row, column]:g}. Give only 0 and 1, or a --threshold above which a value is 1."
        )
        raise table.error(problem, int(row))
    states = values > (threshold or 0)
    titles = [table.header[column] for column in numeric] if table.header else None
    groups = table.find(*GROUP_HEADERS)
    if titles and (samples == "columns" or (samples is None and groups is None and len(titles) < len(table))):
        _check_names(path, [(title, table.header_line) for title in titles])
        return Matrix(titles, np.ascontiguousarray(states.T), names)
    if samples == "columns":
        raise table.error("has no header that names the samples. Add one.")
    _check_names(path, list(zip(names, table.lines, strict=True)))
    named = groups is not None and table.keys.index(groups) not in (0, *numeric)
    return Matrix(names, states, titles, [text or None for text in table.text(groups)] if groups and named else None)


def _has_number(table: Table, column: int) -> bool:
    return any(is_number(row[column].strip()) for row in table.rows if column < len(row))


def _values(table: Table, columns: list[int]) -> Floats:
    """Rows by columns. Rows of bare 0s and 1s are read as bytes, which is faster than parsing."""
    pick, rows = itemgetter(*columns, columns[-1]), []  # with one column alone it would give no tuple
    for row in table.rows:
        if len(row) <= columns[-1] or not {"0", "1"}.issuperset(fields := pick(row)):
            return np.column_stack([table.numbers(column) for column in columns])
        rows.append(np.frombuffer("".join(fields).encode(), np.uint8)[:-1] == ord("1"))
    return np.array(rows, dtype=np.float64).reshape(-1, len(columns))


def _check_one_row_each(table: Table, names: list[str], numeric: list[int]) -> None:
    """Where most names repeat, a further column such as condition tells their rows apart."""
    count = len(set(names))
    for column, header in enumerate(table.header if 2 * count <= len(names) else ()):
        if column not in numeric and len(set(zip(names, table.text(column), strict=True))) > count:
            problem = f"has several rows for each name, which its column {header!r} tells apart."
            raise table.error(f"{problem} Give one row for each name, and one column for each {header}.")


def _read_table(path: Path, lines: Lines) -> Table:
    rows = read_rows(path, lambda fields: sum(map(bool, fields)) >= 3, ("#",))
    if rows is None or len(rows.fields) < 2:
        raise InputError(path, "is not a matrix: PHYLIP, FASTA, or a table with names in its first column.", 1)
    # R writes no header above the row names. Between spaces, such a short header was passed over as a title.
    if rows.separator == " " and (above := [line for line in lines if line[0] < rows.lines[0]]):
        names = next(csv.reader([above[-1][1]], delimiter=" ", skipinitialspace=True))
        if len(names) + 1 == len(rows.fields[0]) and all(map(is_number, rows.fields[0][1:])):
            rows = Rows([above[-1][0], *rows.lines], [names, *rows.fields], " ")
    first, *below = rows.fields
    if rows.separator is not None and all(len(row) == len(first) + 1 and row[-1].strip() for row in below):
        rows = Rows(rows.lines, [["", *first], *below], rows.separator)
    table = Table(path, rows, headed=not {field.strip() for field in rows.fields[0][1:]} <= {"0", "1", ""})
    if not table.rows:
        raise table.error("has a header but no rows. Is the file cut short?")
    return table
