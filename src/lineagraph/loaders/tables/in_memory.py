"""A DataFrame or AnnData written as a file, so that it is read, checked and checksummed as any other."""

import csv
import re
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from tempfile import mkdtemp
from typing import Any
from urllib.parse import quote

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_integer, is_numeric_dtype

from lineagraph.loaders.tables import files, numbers
from lineagraph.loaders.tables.annotated import unscaled
from lineagraph.loaders.tables.reader import column_key
from lineagraph.loaders.tables.rows import cell_text
from lineagraph.loaders.tables.sheets import FILE_COLUMNS
from lineagraph.model.errors import UsageError
from lineagraph.model.gene_names import WORMBASE_ID, looks_like_worm_gene
from lineagraph.model.names import path_of
from lineagraph.model.wording import DATAFRAME

_NOT_IN_FILE_NAMES = re.compile(r'[\x00-\x1f/\\:*?"<>|]')
_NAME_BYTES = 200
# The header that an index without a name gets, by what most of its labels are.
_INDEX_HEADERS: dict[str, Callable[[str], object]] = {
    "gene_id": WORMBASE_ID.fullmatch,
    "cell": path_of,
    "gene": looks_like_worm_gene,
}


def as_file(value: object, name: str | None, folder: Path, *, sheet: bool = False) -> Path:
    """Write `value` below `folder`, under `name`, or its own name, or one that is made from its content."""
    # Embryos without a data set take their folder's name for it.
    draft = Path(mkdtemp(prefix=files.IN_MEMORY, dir=folder)) / "default" / "draft"
    draft.parent.mkdir()
    anndata = sys.modules.get("anndata")  # whoever holds an AnnData has imported it
    if isinstance(value, pd.DataFrame):
        suffix, name = DATAFRAME, name or value.attrs.get("name")
        with draft.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, "excel-tab").writerows(_rows(_with_index(value), sheet))
    elif anndata and isinstance(value, anndata.AnnData) and not sheet:
        suffix, name = files.ANNDATA, name or value.uns.get("name")
        _write_anndata(value, draft)
    else:
        wanted = "a path or a DataFrame" if sheet else "a path, a DataFrame or an AnnData"
        raise UsageError(f"Cannot load a value of type {type(value).__name__}. Give {wanted}.")
    stem = _NOT_IN_FILE_NAMES.sub(lambda match: quote(match[0], safe=""), str(name or ""))
    if len(stem.encode()) > _NAME_BYTES:
        raise UsageError(f"A table's name takes at most {_NAME_BYTES} bytes. Shorten {stem[:40]!r}.")
    return draft.rename(draft.with_name((stem or f"table-{files.describe(draft).sha256[:8]}") + suffix))


def _with_index(frame: pd.DataFrame) -> pd.DataFrame:
    """One row of headers, and the index as the first columns unless it only numbers the rows."""
    frame = frame.copy(deep=False)
    if isinstance(frame.columns, pd.MultiIndex):
        levels = [frame.columns.get_level_values(level) for level in range(frame.columns.nlevels)]
        telling = [level for level in levels if level.nunique() > 1] or levels[-1:]
        frame.columns = pd.Index("_".join(filter(None, map(str, parts))) for parts in zip(*telling, strict=True))
    for level in reversed(range(frame.index.nlevels)):
        labels = frame.index.get_level_values(level)
        if labels.name is None and infer_dtype(labels) != "integer":
            frame.insert(0, _header_for(labels, frame.columns), labels, allow_duplicates=True)
        elif labels.name is not None and labels.name not in frame.columns:
            frame.insert(0, labels.name, labels)
    return frame


def _header_for(labels: pd.Index, taken: pd.Index) -> str:
    texts = set(map(str, labels))
    for header, fits in _INDEX_HEADERS.items():
        if 2 * sum(bool(fits(text)) for text in texts) > len(texts):
            return "" if header in (column_key(str(label)) for label in taken) else header
    return ""


def _rows(frame: pd.DataFrame, sheet: bool) -> list[Any]:
    if frame.empty:
        raise UsageError("The table is empty, so there is nothing to load.")
    columns = [column for _, column in frame.items()]
    # In a binary table True is a value. Beside measurements it is a remark, and must not be read as one of them.
    binary = not sheet and all(column.dropna().isin((0, 1)).all() for column in columns if is_numeric_dtype(column))
    titled = [(_text(column.name, binary), _texts(column, binary)) for column in columns]
    if sheet:
        titled.sort(key=lambda column: column_key(column[0]) not in FILE_COLUMNS)  # so that no row starts with #
        for title, texts in titled:
            if column_key(title) in FILE_COLUMNS:
                texts[:] = [text.strip() and str(Path.cwd() / text.strip()) for text in texts]
    header, values = zip(*titled, strict=True)
    # pandas numbers the columns of a file that has no header.
    return ([] if is_integer(frame.columns[0]) else [header]) + list(zip(*values, strict=True))


def _texts(column: pd.Series, binary: bool) -> list[str]:
    try:
        codes, values = column.array.factorize()
    except TypeError:
        raise UsageError(f"The column {column.name!r} holds collections. Give one value a row: see explode.") from None
    texts = [*(_text(value, binary) for value in values), ""]  # a missing value has the code -1
    return [texts[code] for code in codes.tolist()]


def _text(value: object, binary: bool) -> str:
    if binary and isinstance(value, bool | np.bool_):
        return str(int(value))
    text = cell_text(value)
    # With a fourth decimal, 1.234 cannot be taken for a thousand and more.
    return text + "0" if isinstance(value, float | np.floating) and numbers.reads_either_way(text) else text


def _write_anndata(data: Any, path: Path) -> None:
    """Only what loaders read is written, and from a copy, since writing changes an AnnData's columns."""
    obs = pd.DataFrame(index=data.obs_names.tolist())
    for name, column in data.obs.items():
        obs[str(name).replace("/", "_")] = _texts(column, binary=False)
    unit = {"unit": data.uns["unit"]} if isinstance(data.uns.get("unit"), str) else {}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about repeated names, which the loaders judge
        data = data.to_memory() if data.isbacked else data
        copy = type(data)(data.X, obs, pd.DataFrame(index=data.var_names.tolist()), unit)
        if data.X is not None and 0 not in data.shape and data.X.min() < 0 and (earlier := unscaled(data)) is not None:
            copy.raw = type(data)(earlier.X, obs[[]], pd.DataFrame(index=earlier.var_names.tolist()))
        copy.write_h5ad(path)
