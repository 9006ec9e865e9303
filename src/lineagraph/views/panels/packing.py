"""Data as the page carries it: deflated, in base64. No character of a user's text reaches the HTML this way."""

import base64
import zlib
from itertools import repeat
from typing import Any

import numpy as np
import orjson
import pandas as pd
from numpy.typing import NDArray

MOST_ROWS = 20_000
VERDICTS = ("affected", "established")


def pack(value: object) -> str:
    """JSON, in which NaN is null. A packed value inside another is opened only when the page needs it."""
    return _deflate(orjson.dumps(value, _left_out, option=orjson.OPT_SERIALIZE_NUMPY))


def _left_out(value: object) -> None:
    if not isinstance(value, pd.DataFrame):
        raise TypeError


def pack_bytes(values: NDArray[np.uint8]) -> str:
    return _deflate(values.tobytes())


def _deflate(content: bytes) -> str:
    return base64.b64encode(zlib.compress(content)).decode()


def records(frame: pd.DataFrame) -> list[dict[Any, Any]]:
    columns = (column.astype(object).where(column.notna(), None).tolist() for _, column in frame.items())
    return list(map(dict, map(zip, repeat(frame.columns.tolist()), zip(*columns, strict=True))))


def table(frame: pd.DataFrame) -> dict[str, Any]:
    """The first rows, without the columns that are empty throughout. The `whole` is never packed."""
    shown = frame.head(MOST_ROWS)
    shown = shown[[name for name, column in shown.items() if _says_something(column)]]
    return {"columns": shown.columns.tolist(), "rows": records(shown), "total": len(frame), "whole": frame}


def _says_something(column: pd.Series) -> bool:
    """An empty verdict does: that there were too few embryos."""
    return any(value != [] for value in (column if column.name in VERDICTS else column.dropna()).tolist())
