"""A table of very many rows, read block by block and held in columns, without a Python string for each field."""

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any, NamedTuple, TextIO, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lineagraph.loaders.tables import files, numbers
from lineagraph.loaders.tables.reader import Column, Table, as_coded, read_table, require_rows
from lineagraph.loaders.tables.rows import CODE_FENCE, Recognizer, Rows, line_too_long, rows_below, split_rows
from lineagraph.model import limits
from lineagraph.model.arrays import Floats, Indices, Mask
from lineagraph.model.errors import InputError
from lineagraph.model.wording import DATAFRAME

BLOCK_CHARACTERS = 2**22
FEWEST_ROWS = 300  # in a block. A table with longer lines has too many columns to hold each apart.
_LINES_IN_QUOTES = 1000


class _Part(NamedTuple):
    """One column of a block: its distinct `texts`, and each row's place among them."""

    codes: NDArray[np.integer[Any]]
    texts: NDArray[Any]

    @classmethod
    def of(cls, values: "pd.Categorical[str]") -> "_Part":
        return cls(values.codes, np.array(values.categories, dtype=np.dtypes.StringDType()))

    def in_use(self) -> tuple[Indices, list[str]]:
        """As it is once the texts are stripped, those of dropped rows are gone, and the rest are in the rows' order."""
        codes, used = pd.factorize(self.codes)
        return codes, list(map(str.strip, self.texts[used].tolist()))


@dataclass
class _Block:
    """`widths` has each row's number of fields. A row that is shorter than others has blanks in their `parts`."""

    lines: NDArray[np.int32]
    widths: NDArray[np.int32]
    parts: list[_Part]

    @classmethod
    def of(cls, table: Table) -> "_Block":
        parts = [_Part.of(as_coded(column)) for column in zip_longest(*table.rows, fillvalue="")]
        return cls(np.array(table.lines, np.int32), np.array(list(map(len, table.rows)), np.int32), parts)

    def part(self, position: int) -> _Part:
        blank = _Part(np.broadcast_to(np.int8(0), len(self.lines)), np.array([""]))
        return self.parts[position] if position < len(self.parts) else blank

    def select(self, rows: Mask | slice) -> "_Block":
        return _Block(self.lines[rows], self.widths[rows], [_Part(codes[rows], texts) for codes, texts in self.parts])

    def rows(self) -> Iterator[list[str]]:
        fields = zip(*(texts[codes].tolist() for codes, texts in self.parts), strict=True)
        return (list(row[:width]) for row, width in zip(fields, self.widths.tolist(), strict=True))


class _RowView(Sequence[Any]):
    """The rows of some blocks, each made when it is asked for."""

    def __init__(self, blocks: list[_Block]) -> None:
        self._blocks, self.ends = blocks, np.cumsum([0, *(len(block.lines) for block in blocks)])

    def __len__(self) -> int:
        return int(self.ends[-1])

    def __iter__(self) -> Iterator[list[str]]:
        return chain.from_iterable(block.rows() for block in self._blocks)

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(row := range(len(self))[index], range):
            return [self[each] for each in row]
        block = int(np.searchsorted(self.ends, row, "right")) - 1
        row -= int(self.ends[block])
        return next(self._blocks[block].select(slice(row, row + 1)).rows())


class ColumnTable(Table):
    """A Table whose rows cannot be changed, though they can be dropped. `coded` and `numbers` are its quick ways in."""

    def hold(self, blocks: Iterable[_Block]) -> None:
        self._blocks = [block for block in blocks if len(block.lines)]
        self._view, self._coded = _RowView(self._blocks), dict[int, "pd.Categorical[str]"]()
        self.rows = cast(list[list[str]], self._view)
        # The items of a memoryview are Python's own numbers.
        self.lines = cast(list[int], self._joined(block.lines for block in self._blocks).data)

    @staticmethod
    def _joined(arrays: Iterable[NDArray[Any]]) -> NDArray[Any]:
        return np.concatenate([np.empty(0, np.int32), *arrays])

    def keep(self, wanted: Sequence[bool] | Mask) -> None:
        shares = np.split(np.asarray(wanted, dtype=bool), self._view.ends[1:])
        self.hold(list(map(_Block.select, self._blocks, shares)))

    def widths(self) -> NDArray[np.int32]:
        return self._joined(block.widths for block in self._blocks)

    def text(self, column: Column) -> list[str]:
        return cast(list[str], np.asarray(self.coded(column)).tolist())

    def coded(self, column: Column) -> "pd.Categorical[str]":
        if (position := self.position(column)) not in self._coded:
            known, codes = dict[str, int](), []
            for own, texts in (block.part(position).in_use() for block in self._blocks):
                codes.append(np.array([known.setdefault(text, len(known)) for text in texts], np.int32)[own])
            self._coded[position] = pd.Categorical.from_codes(self._joined(codes), pd.Index(known, dtype=object))
        return self._coded[position]

    def numbers(self, column: Column, *, missing_ok: bool = False) -> Floats:
        values, position = np.empty(len(self)), self.position(column)
        for block, start in zip(self._blocks, self._view.ends.tolist(), strict=False):
            codes, texts = block.part(position).in_use()
            firsts = start + np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))
            distinct = self.parse_numbers(texts, self._title(column), missing_ok=missing_ok, row=firsts.tolist())
            values[start : start + len(codes)] = distinct[codes]
        return values

    @cached_property
    def _marks(self) -> set[str]:
        parts = (part for block in self._blocks for part in block.parts)
        return numbers.marks_in_use(chain.from_iterable(part.in_use()[1] for part in parts))


def read_large_table(path: Path, starts: Recognizer, expected: str, comments: tuple[str, ...] = ("#",)) -> Table:
    """As `read_table` for a ragged table with a header, but within the wider limits of one that is held in columns."""
    if not files.is_workbook(path):
        with files.open_text(path, limits.LONG_TABLE_BYTES, limits.LONG_TABLE_ROWS) as stream:
            texts = _texts(stream, path)
            head = next(texts, (1, ""))[1]
            if len(head) >= BLOCK_CHARACTERS and _line_count(head) >= FEWEST_ROWS:
                if (rows := split_rows(head, path, starts, comments)) is None:
                    raise InputError(path, f"is not {expected}.", 1)
                return _in_columns(path, rows, texts, () if str(path).endswith(DATAFRAME) else comments)
    return read_table(path, starts, expected, ragged=True, comments=comments)


def _in_columns(path: Path, head: Rows, texts: Iterable[tuple[int, str]], comments: tuple[str, ...]) -> ColumnTable:
    header = Rows(head.lines[:1], head.fields[:1], head.separator)
    table, top = ColumnTable(path, header, ragged=True), Table(path, head, ragged=True)
    blocks, fields, open_line = [_Block.of(top)], 0, head.lines[-1] if head.ends_mid_line else None
    table.commented_rows = top.commented_rows
    for first, text in texts:
        if (block := _plain_block(text, first, header, comments)) is None:
            part = Table(path, rows_below(header, text, first, comments, path), ragged=True)
            table.commented_rows |= part.commented_rows
            block = _Block.of(part)
        blocks.append(block)
        if (fields := fields + len(block.lines) * len(block.parts)) > limits.LONG_TABLE_FIELDS:
            raise InputError(path, f"has more than the limit of {limits.LONG_TABLE_FIELDS:,} values. Split it.")
        open_line = None if text.endswith(("\n", "\r")) else first + _line_count(text)
    table.hold(blocks)
    table.ends_mid_line = bool(table.rows) and table.lines[-1] == open_line
    return require_rows(table)


def _line_count(text: str) -> int:
    return text.count("\n") + (text.count("\r") - text.count("\r\n") if "\r" in text else 0)


def _texts(stream: TextIO, path: Path) -> Iterator[tuple[int, str]]:
    """Blocks of whole records, each after the number of its first line."""
    first = 1
    while text := stream.read(BLOCK_CHARACTERS):
        pieces, quotes = [text], text.count('"')
        while len(pieces) == 1 or (quotes % 2 and len(pieces) < _LINES_IN_QUOTES):
            pieces.append(line := stream.readline(limits.LINE_CHARACTERS))
            if len(line) == limits.LINE_CHARACTERS:
                raise line_too_long(path, first + _line_count("".join(pieces[:-1])))
            quotes += line.count('"')
        yield first, (text := "".join(pieces))
        first += _line_count(text)


def _plain_block(text: str, first: int, header: Rows, comments: tuple[str, ...]) -> _Block | None:
    """By pandas' quicker reader, if each line is a row of one width, and none is blank, a comment or the header."""
    if header.separator in (None, " ") or "\0" in text:
        return None
    try:
        frame = pd.read_csv(
            io.BytesIO(text.encode()),
            sep=header.separator,
            header=None,
            dtype="category",
            skipinitialspace=True,
            skip_blank_lines=False,
            na_filter=False,
            low_memory=False,
        )
    except (pd.errors.ParserError, pd.errors.EmptyDataError):
        return None
    (count, width), odd = frame.shape, {"", CODE_FENCE, header.fields[0][0].strip()}
    if count != _line_count(text) or text.count(str(header.separator)) != count * (width - 1):
        return None
    columns = [cast("pd.Categorical[str]", column.array) for _, column in frame.items()]
    if any(start in odd or start.startswith(comments) for start in map(str.strip, columns[0].categories)):
        return None
    lines = np.arange(first, first + count, dtype=np.int32)
    return _Block(lines, np.broadcast_to(np.int32(width), count), list(map(_Part.of, columns)))
