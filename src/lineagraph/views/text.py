"""Tables as aligned text, CSV or JSON. Whatever a value holds, it stays text."""

import csv
import io
import json
import math
import re
from typing import Any

import numpy as np
import pandas as pd
from rich.cells import cell_len

from lineagraph.model.entities import Edge, Node
from lineagraph.model.jobs.options import OutputFormat

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_SIGNED_NUMBER = re.compile(r"[-+]\d*\.?\d+")
_LIST_ITEMS_SHOWN = 8


def printable(text: str) -> str:
    """Text with its control characters spelled out, so that it cannot steer a terminal."""
    return _CONTROL_CHARACTERS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def spreadsheet_text(text: str) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    return "'" + text if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text


def render(table: pd.DataFrame, format: OutputFormat) -> str:
    columns = [str(column) for column in table.columns]
    rows = [[_plain(value, format) for value in row] for row in table.itertuples(index=False, name=None)]
    if format == "json":
        records = (json.dumps(dict(zip(columns, row, strict=True)), ensure_ascii=False) for row in rows)
        return "[" + ",\n ".join(records) + "]\n"
    if not columns:
        return ""
    if format == "csv":
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(map(_csv_field, row) for row in [columns, *rows])
        return text.getvalue()
    return _aligned(columns, rows, [dtype.kind in "iuf" for dtype in table.dtypes])


def shown_in_browser(value: Any, *, as_text: bool = False) -> Any:
    """A number, a boolean, a text, None or a list of them. What JavaScript cannot hold exactly is text."""
    plain = _plain(value, "table")
    items = plain if isinstance(plain, list) else [plain]
    if as_text or any(isinstance(item, list | dict) or (isinstance(item, int) and abs(item) > 2**53) for item in items):
        return plain if isinstance(plain, str) else _shown(plain)
    return plain


def _plain(value: Any, format: OutputFormat) -> Any:
    if isinstance(value, Node | Edge):
        return _pattern(value) if format == "table" else _plain(value.spelled_out(), format)
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [_plain(item, format) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item, format) for key, item in value.items()}
    if value is pd.NA or (isinstance(value, float) and not math.isfinite(value)):
        return None
    return value if value is None or isinstance(value, str | int | float) else str(value)


def _pattern(entity: Node | Edge) -> str:
    """As Cypher draws it."""
    properties = _shown(_plain(dict(entity), "table")) if entity else ""
    if isinstance(entity, Edge):
        return f"{_pattern(entity.start)}-[{f':{entity.type} {properties}'.strip()}]->{_pattern(entity.end)}"
    return "(" + f"{''.join(':' + label for label in entity.labels)} {properties}".strip() + ")"


def _csv_field(value: Any) -> str:
    if isinstance(value, str):
        return spreadsheet_text(value)
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.3g}" if 0 < abs(value) < 0.001 else f"{value:.4f}".rstrip("0").rstrip(".")
    if isinstance(value, list):
        more = f", ... {len(value)} in all" if len(value) > _LIST_ITEMS_SHOWN else ""
        return "[" + ", ".join(map(_shown, value[:_LIST_ITEMS_SHOWN])) + more + "]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{printable(key)}: {_shown(item)}" for key, item in value.items()) + "}"
    return "" if value is None else printable(str(value))


def _aligned(columns: list[str], rows: list[list[Any]], numeric: list[bool]) -> str:
    lines = [list(map(_shown, row)) for row in [columns, *rows]]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])

    def pad(text: str, width: int, right: bool) -> str:
        space = " " * (width - cell_len(text))
        return space + text if right else text + space

    return "".join("  ".join(map(pad, line, widths, numeric)).rstrip() + "\n" for line in lines)
