"""A text file or workbook split into rows of fields, from the first row that a loader recognizes."""

import csv
import datetime
import io
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from lineagraph.loaders.tables import files
from lineagraph.model import limits
from lineagraph.model.errors import InputError
from lineagraph.model.wording import DATAFRAME

if TYPE_CHECKING:
    from _csv import Reader

Recognizer = Callable[[list[str]], bool]
NumberedRows = Iterable[tuple[int, list[str]]]

_SEPARATORS = ("\t", ";", ",", "|", " ")
_LINES_ABOVE_HEADER = 100
CODE_FENCE = "```"  # ends a table that was copied from Markdown
_SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!")
_RECORD = re.compile(r"(?<![^\r\n])[^#!/\s][^\r\n]*")
_STRAY_QUOTE = re.compile(r'(?<![^\t\r\n])(?! *"(?:[^"\t\r\n]|"")*" *(?![^\t\r\n])) *"[^\t\r\n]*')

csv.field_size_limit(limits.LINE_CHARACTERS + 1)


@dataclass
class Rows:
    """Rows that are not blank, with their line numbers. `separator` is None for a workbook.

    The rest is what may have been lost: the `comments` among the rows by their lines, the end of a text that
    has no last line end, and a workbook's `other_sheets` that hold such a table too.
    """

    lines: list[int]
    fields: list[list[str]]
    separator: str | None
    comments: dict[int, list[str]] = field(default_factory=dict)
    ends_mid_line: bool = False
    other_sheets: list[str] = field(default_factory=list)


def read_rows(path: Path, starts: Recognizer, comments: tuple[str, ...], *, tabbed: bool = False) -> Rows | None:
    """The rows from the first one that `starts` accepts, or None if there is none near the top.

    A `tabbed` format, such as GAF, has a record a line and no quoting. If the file still has its tabs, nothing
    else separates fields, and a quotation mark is text unless a pair encloses a whole field.
    """
    if files.is_workbook(path):
        return _workbook_rows(path, starts, comments)
    return split_rows(files.read_text(path), path, starts, comments, tabbed=tabbed)


def split_rows(
    text: str, file: Path | str, starts: Recognizer, comments: tuple[str, ...], *, tabbed: bool = False
) -> Rows | None:
    """As `read_rows`, for text. The separator is the one under which that first row is recognized."""
    if not text or text.isspace():
        raise InputError(file, "is empty. Export it again, or leave it out.", 1)
    _check_size(file, max(text.count("\n"), text.count("\r")), max(map(text.count, _SEPARATORS[:-1])))
    separators, comments = (("\t",), ()) if str(file).endswith(DATAFRAME) else (_SEPARATORS, comments)
    if tabbed and _has_tabs(text):
        separators = ("\t",)
        if '"' in text and not str(file).endswith(DATAFRAME):
            text = _STRAY_QUOTE.sub(lambda field: '"' + field[0].replace('"', '""') + '"', text)
    lines = io.StringIO(text, newline="").readlines()
    if len(longest := max(lines, key=len)) > limits.LINE_CHARACTERS:
        raise line_too_long(file, lines.index(longest) + 1)
    best: tuple[int, int, str] | None = None
    for index in _possible_starts(lines, comments):
        if (separator := _recognized_separator(lines[index], starts, separators)) is not None:
            doubt = _doubt(lines, index, separator, comments)
            if best is None or doubt < best[0]:
                best = doubt, index, separator
            if doubt == 0:
                break
    if best is None:
        return None
    _, index, separator = best
    rows = None if '"' in text else _plain_rows(lines[index:], separator, index + 1, comments, file)
    rows = rows or _gather(_split(lines[index:], separator, index + 1, file), separator, comments, file)
    rows.ends_mid_line = rows.lines[-1:] == [len(lines)] and not text.endswith(("\n", "\r"))
    return rows


def _possible_starts(lines: list[str], comments: tuple[str, ...]) -> Iterator[int]:
    """The first lines that are not blank. Of a long run of comments, such as GO's reports, only its two ends count."""
    filled, records = (index for index, line in enumerate(lines) if not line.isspace()), _LINES_ABOVE_HEADER
    for is_comment, run in groupby(filled, lambda index: lines[index].startswith(comments)):
        if is_comment:
            every = list(run)
            yield from every[:_LINES_ABOVE_HEADER] + every[_LINES_ABOVE_HEADER:][-_LINES_ABOVE_HEADER:]
        else:
            yield from (first := list(islice(run, records)))
            if not (records := records - len(first)):
                return


def line_too_long(file: Path | str, line: int) -> InputError:
    return InputError(file, f"has a line past the limit of {limits.LINE_CHARACTERS:,} characters. Is it a table?", line)


def rows_below(header: Rows, text: str, first: int, comments: tuple[str, ...], file: Path | str) -> Rows:
    """The `header`, and the rows of a later part of its text, which begins at the line `first`."""
    rows = _split(io.StringIO(text, newline="").readlines(), str(header.separator), first, file)
    return _gather(chain(zip(header.lines, header.fields, strict=True), rows), header.separator, comments, file)


def _has_tabs(text: str) -> bool:
    """Whether tabs part the fields of most of the first records."""
    records = [record[0].strip() for record in islice(_RECORD.finditer(text), _LINES_ABOVE_HEADER)]
    return 2 * sum(bool(re.search(r"[^,;]\t[^,;]", record)) for record in records) >= max(len(records), 1)


def _doubt(lines: list[str], index: int, separator: str, comments: tuple[str, ...]) -> int:
    """How much a recognized line looks like a title or a remark, such as "Cell counts of embryo 3"."""
    filled = (line for line in islice(lines, index + 1, None) if line.strip() and not line.startswith(comments))
    first, *below = (next(_reader([line], separator), []) for line in (lines[index], *islice(filled, 5)))
    unlike = separator == " " and any(len(row) != len(first) for row in below)
    alone = len(first) == 1 or all(len(row) == 1 for row in below)
    return 2 * (unlike or (alone and bool(below))) + lines[index].startswith(comments)


def _recognized_separator(line: str, starts: Recognizer, separators: tuple[str, ...]) -> str | None:
    """Of the separators under which `line` is recognized, the one that splits it most. Spaces come last."""
    splits = {mark: next(_reader([line], mark), []) for mark in separators}
    fitting = [mark for mark, fields in splits.items() if any(fields) and starts([f.strip() for f in fields])]
    marked = [mark for mark in fitting if mark != " " and len(splits[mark]) > 1]
    if "\t" in marked or ";" in marked:
        # Commas beside these may be decimal marks or list separators.
        marked = [mark for mark in marked if mark != ","]
    if marked:
        return max(marked, key=lambda mark: len(splits[mark]))
    return " " if " " in fitting and len(splits[" "]) > 1 else next(iter(fitting), None)


def _reader(lines: Iterable[str], separator: str) -> "Reader":
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _split(lines: list[str], separator: str, first: int, file: Path | str) -> Iterator[tuple[int, list[str]]]:
    reader, done = _reader(lines, separator), 0
    try:
        for fields in reader:
            if reader.line_num - done > 1 and "".join(lines[done : reader.line_num]).count('"') % 2:
                raise InputError(file, "a quotation mark is never closed. Close or remove it.", first + done)
            yield first + done, fields
            done = reader.line_num
    except csv.Error as error:
        raise InputError(file, f"cannot be split into fields ({error}).", first + done) from None


def _plain_rows(
    lines: list[str], separator: str, first: int, comments: tuple[str, ...], file: Path | str
) -> Rows | None:
    """As `_gather`, without a look at each row, for lines without quotes that all begin with a value."""
    starts = set(map(itemgetter(0), lines))
    if separator == " " or any(start.isspace() or start in (separator, CODE_FENCE[0]) for start in starts):
        return None
    if not starts.isdisjoint(comment[0] for comment in comments):
        return None
    try:
        fields = list(_reader(lines, separator))
    except csv.Error:
        return None
    _check_size(file, len(fields), sum(map(len, fields)))
    return Rows(list(range(first, first + len(fields))), fields, separator)


def _gather(rows: NumberedRows, separator: str | None, comments: tuple[str, ...], file: Path | str) -> Rows:
    gathered, total = Rows([], [], separator), 0
    for number, fields in rows:
        first = fields[0].lstrip() if fields else ""
        if first.startswith(comments) and gathered.lines and first.rstrip() not in _SPREADSHEET_ERRORS:
            gathered.comments[number] = fields
        elif (first and fields != [CODE_FENCE]) or any(map(str.strip, fields[1:])):
            gathered.lines.append(number)
            gathered.fields.append(fields)
            total += len(fields)
            if total > limits.TABLE_FIELDS:
                break
    _check_size(file, len(gathered.lines), total)
    return gathered


def _check_size(file: Path | str, rows: int, fields: int) -> None:
    if rows > limits.TABLE_ROWS:
        raise InputError(file, f"has more than the limit of {limits.TABLE_ROWS:,} rows. Split it.")
    if fields > limits.TABLE_FIELDS:
        raise InputError(file, f"has more than the limit of {limits.TABLE_FIELDS:,} values. Split it.")


def _workbook_rows(path: Path, starts: Recognizer, comments: tuple[str, ...]) -> Rows | None:
    """The first worksheet with a recognized row."""
    import openpyxl

    found: Rows | None = None
    with files.open_archive(path), warnings.catch_warnings(), path.open("rb") as stream:
        warnings.simplefilter("ignore", UserWarning)  # about styles and extensions, which are not read
        try:
            for sheet in openpyxl.load_workbook(stream, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()
                values = islice(sheet.iter_rows(values_only=True), limits.TABLE_ROWS + 1)
                rows = enumerate(([cell_text(value) for value in row] for row in values), 1)
                for number, fields in islice(rows, _LINES_ABOVE_HEADER):
                    if any(fields) and starts([text.strip() for text in fields]):
                        if found is None:
                            found = _gather(chain([(number, fields)], rows), None, comments, path)
                        else:
                            found.other_sheets.append(sheet.title)
                        break
        except (KeyError, ValueError, TypeError, SyntaxError) as error:
            raise InputError(path, f"is not a readable workbook ({error}). Save it again as xlsx.") from None
    return found


def cell_text(value: object) -> str:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    if isinstance(value, float | np.floating) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
