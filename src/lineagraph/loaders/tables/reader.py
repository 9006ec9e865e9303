"""The one table reader. Every loader and sample sheet goes through it.

It takes any common separator, decimal commas, a byte order mark, any line ends, stray spaces, blank rows,
lines above the header, columns in any order and letter case, compression, and xlsx.
"""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import compress
from operator import itemgetter
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lineagraph.loaders.tables import numbers
from lineagraph.loaders.tables.numbers import DecimalMark
from lineagraph.loaders.tables.rows import Recognizer, Rows, read_rows
from lineagraph.model.errors import InputError
from lineagraph.model.wording import listed, log

Column = str | int
AnyTable = TypeVar("AnyTable", bound="Table")


def column_key(name: str) -> str:
    """A header in the form in which it is compared: "Cell Name" and "cell-name" are both cell_name."""
    return re.sub(r"[\W_]+", "_", name.casefold()).strip("_")


def has_columns(*required: str | Sequence[str]) -> Recognizer:
    """Recognizes a header with all the required columns. A sequence lists the names that one may have."""
    groups = [{names} if isinstance(names, str) else set(names) for names in required]

    def recognize(fields: list[str]) -> bool:
        keys = set(map(column_key, fields))
        return all(keys & group for group in groups)

    return recognize


def as_coded(texts: "Sequence[str] | pd.Categorical[str]") -> "pd.Categorical[str]":
    if isinstance(texts, pd.Categorical):
        return texts
    codes, distinct = pd.factorize(np.array(texts, dtype=object))
    return pd.Categorical.from_codes(codes, pd.Index(distinct))


class Table:
    """Rows of text. A column is named by its position, or by its header as `column_key` gives it.

    With `ragged`, a row may be shorter or longer than the first; otherwise that means a damaged file.
    """

    def __init__(self, file: Path | str, rows: Rows, *, headed: bool = True, ragged: bool = False) -> None:
        self.file = file
        self._separator = rows.separator
        self.header = [name.strip() for name in rows.fields[0]] if headed else []
        self.header_line = rows.lines[0]
        self.keys = [column_key(name) for name in self.header]
        self.lines, self.rows = rows.lines[headed:], rows.fields[headed:]
        if headed and rows.fields[0] in self.rows:
            # Files that were joined end to end repeat their header.
            self.keep([row != rows.fields[0] for row in self.rows])
        self._first, self.ends_mid_line = rows.fields[0], rows.ends_mid_line
        # Either a row that was switched off, or one whose first value happens to begin like a comment.
        self.commented_rows = {
            line: row for line, row in rows.comments.items() if headed and self._looks_like_a_row(row)
        }
        if not ragged:
            self.check_widths()

    def _looks_like_a_row(self, fields: list[str]) -> bool:
        is_remark = fields[0].split()[0] == "#" or fields[0].startswith("##")
        return not is_remark and fields != self._first and any(map(str.strip, fields[1:]))

    def check_widths(self) -> None:
        """Raise an InputError at a row with fewer or more fields than the first."""
        first = self._first
        width = max(position for position, field in enumerate(first) if field.strip()) + 1
        for index in np.flatnonzero(self.widths() != len(first)).tolist():
            row = self.rows[index]
            # A workbook does not store the empty cells at the end of a row.
            if len(row) < width and self._separator is not None:
                problem = f"has {len(row)} fields where {width} are expected. Is the file cut short?"
                raise self.error(problem, index)
            if len(row) > len(first) and any(map(str.strip, row[len(first) :])):
                problem = f"has {len(row)} fields where {width} are expected. Quote values that hold a separator."
                raise self.error(problem, index)

    def widths(self) -> NDArray[np.int32]:
        """Each row's number of fields."""
        return np.fromiter(map(len, self.rows), np.int32, len(self))

    def __len__(self) -> int:
        return len(self.rows)

    def keep(self, wanted: Sequence[bool] | NDArray[np.bool_]) -> None:
        """Drop the rows for which `wanted` is false."""
        self.lines, self.rows = list(compress(self.lines, wanted)), list(compress(self.rows, wanted))

    def error(self, problem: str, row: int | None = None) -> InputError:
        """An error that points at a row's line, or at the header's."""
        return InputError(self.file, problem, self.header_line if row is None else self.lines[row])

    def limit(self, count: int, most: int, what: str, remedy: str = "Split it.") -> None:
        if count > most:
            raise self.error(f"has more than the limit of {most:,} {what}. {remedy}")

    def find(self, *names: str) -> str | None:
        """The first of `names` that is a column."""
        return next((name for name in names if name in self.keys), None)

    def require(self, *names: str) -> str:
        """As `find`, but one of them must be there."""
        if (name := self.find(*names)) is None:
            raise self.error(f"has no column {' or '.join(names)}. Add it to the header.")
        return name

    def text(self, column: Column) -> list[str]:
        """A column's values, without the spaces around them. A short row gives ""."""
        position = self.position(column)
        try:
            return list(map(str.strip, map(itemgetter(position), self.rows)))
        except IndexError:
            return [row[position].strip() if position < len(row) else "" for row in self.rows]

    def coded(self, column: Column) -> "pd.Categorical[str]":
        """As `text`, with each distinct value once, in the order in which they come."""
        return as_coded(self.text(column))

    def optional(self, *names: str) -> list[str]:
        """The first of `names` that is a column, or else a blank for each row."""
        return self.text(name) if (name := self.find(*names)) else [""] * len(self)

    def filled(self, column: Column, what: str) -> list[str]:
        """As `text`, for a column in which every row must name a `what`."""
        if "" in (names := self.text(column)):
            raise self._unnamed(what, names.index(""))
        return names

    def filled_coded(self, column: Column, what: str) -> "pd.Categorical[str]":
        if "" in (names := self.coded(column)).categories:
            raise self._unnamed(what, int(np.argmax(names == "")))
        return names

    def _unnamed(self, what: str, row: int) -> InputError:
        return self.error(f"names no {what}. Fill it in, or remove the row.", row)

    def numbers(self, column: Column, *, missing_ok: bool = False) -> NDArray[np.float64]:
        """A column as finite numbers. With `missing_ok`, a blank or NA is NaN."""
        return self.parse_numbers(self.text(column), self._title(column), missing_ok=missing_ok)

    def integers(self, column: Column) -> NDArray[np.int64]:
        values = self.numbers(column)
        if len(bad := np.flatnonzero((values != np.round(values)) | (np.abs(values) > 2**53))):
            row = int(bad[0])
            raise self.error(f"{self._title(column)} is {self.text(column)[row]!r}; give a whole number.", row)
        return values.astype(np.int64)

    def parse_numbers(
        self, texts: list[str], title: str, *, missing_ok: bool = False, row: int | list[int] | None = None
    ) -> NDArray[np.float64]:
        """`texts` are a column's values, or with `row`, some values from that row or from each of those."""
        if self._separator != ";":
            try:
                values = np.array(texts, dtype=np.float64)
            except ValueError:
                pass
            else:
                joined = "".join(texts)
                doubtful = "." in joined and all(map(numbers.reads_either_way, (t for t in texts if "." in t)))
                if np.isfinite(values).all() and "_" not in joined and not (doubtful and self._marks == {","}):
                    return values
        known: dict[str, float] = {}
        for index, text in enumerate(texts):
            if text not in known:
                place = index if row is None else row[index] if isinstance(row, list) else row
                known[text] = self._number(text, title, missing_ok, place)
        return np.array([known[text] for text in texts], dtype=np.float64)

    def _number(self, text: str, title: str, missing_ok: bool, row: int) -> float:
        if missing_ok and text.casefold() in numbers.MISSING:
            return np.nan
        if numbers.reads_either_way(text):
            value = numbers.parse_number(text, self._mark_for(text, title, row))
        elif (value := numbers.parse_number(text, ".")) is None:
            value = numbers.parse_number(text, ",")
        if value is None or not np.isfinite(value):
            raise self.error(f"{title} is {repr(text[:40]) if text else 'blank'}; give a number.", row)
        return value

    def _mark_for(self, text: str, title: str, row: int) -> DecimalMark:
        """The decimal mark of a value like 1,234, as the table's other values show it."""
        if self._marks == {","} and self._separator is not None:
            return ","
        if self._marks == {"."} or ("." in text and self._separator != ";"):
            return "."
        raise self.error(
            f"{title} is {text!r}, and nothing shows whether that mark is a decimal or a thousands separator. "
            "Write numbers with a decimal point and no grouping, in a comma- or tab-separated file.",
            row,
        )

    @cached_property
    def _marks(self) -> set[str]:
        return numbers.marks_in_use({field for row in self.rows for field in row})

    def position(self, column: Column) -> int:
        """A column that is there twice is refused."""
        if isinstance(column, int):
            return column
        if self.keys.count(self.require(column)) > 1:
            raise self.error(f"has the column {column} twice. Remove or rename one.")
        return self.keys.index(column)

    def _title(self, column: Column) -> str:
        position = self.position(column)
        return self.header[position] if position < len(self.header) else f"field {position + 1}"


def read_table(
    path: Path,
    starts: Recognizer,
    expected: str,
    *,
    headed: bool = True,
    ragged: bool = False,
    comments: tuple[str, ...] = ("#",),
    tabbed: bool = False,
) -> Table:
    """The table that begins at the first row that `starts` accepts: its header, or its first record.

    `expected` completes "is not ...", for a file in which there is no such row.
    """
    rows = read_rows(path, starts, comments, tabbed=tabbed)
    if rows is None:
        raise InputError(path, f"is not {expected}.", 1)
    return require_rows(Table(path, rows, headed=headed, ragged=ragged), rows.other_sheets)


def require_rows(table: AnyTable, other_sheets: Sequence[str] = ()) -> AnyTable:
    """Refuse an empty table, and warn of what another may have lost."""
    if not table.rows:
        raise table.error("has a header but no rows. Is the file cut short?")
    if lines := list(table.commented_rows):
        log.warning(
            "%s, line %d: rows that start with # are left out as comments (%d in all).",
            table.file,
            lines[0],
            len(lines),
        )
    if other_sheets:
        names = listed(other_sheets)
        log.warning("%s: only the first table is read. Save these worksheets as files too: %s", table.file, names)
    if table.ends_mid_line and any(numbers.is_number(row[-1]) for row in table.rows[-2:]):
        log.warning("%s, line %d: has no line end. Check that the file is not cut short.", table.file, table.lines[-1])
    return table
