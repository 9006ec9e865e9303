"""Data as the page carries it: deflated, in base64. No character of a user's text reaches the HTML this way."""

import base64
import zlib
from typing import Any

import numpy as np
import orjson
import pandas as pd
from numpy.typing import NDArray

MOST_ROWS = 20_000


def pack(value: object) -> str:
    """JSON, in which NaN is null. A packed value inside another is opened only when the page needs it."""
    return _deflate(orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY))


def pack_bytes(values: NDArray[np.uint8]) -> str:
    return _deflate(values.tobytes())


def _deflate(content: bytes) -> str:
    return base64.b64encode(zlib.compress(content)).decode()


def records(frame: pd.DataFrame) -> list[dict[Any, Any]]:
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def table(frame: pd.DataFrame) -> dict[str, Any]:
    """The first rows, without the columns that are empty throughout."""
    shown = frame.head(MOST_ROWS).dropna(axis="columns", how="all")
    return {"columns": shown.columns.tolist(), "rows": records(shown), "total": len(frame)}
