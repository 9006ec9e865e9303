"""The zarr group of a GEFF graph: in a folder, within a larger store, or in a zip. Reading needs the extra `geff`."""

import importlib.util
import math
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lineagraph.loaders.tables import files
from lineagraph.model import limits
from lineagraph.model.errors import InputError

_METADATA = (".zattrs", ".zgroup", "zarr.json")
_NODE_IDS = ("nodes/ids/.zarray", "nodes/ids/zarr.json")
_LEVELS_IN_A_STORE = 2
_MOST_CHUNKS = 100_000


def graphs_in(path: Path) -> list[str]:
    """Where the graphs lie within a zarr folder or a zip. Needs no library."""
    if path.is_dir():
        is_store = path.suffix == ".zarr" or any((path / name).is_file() for name in _METADATA)
        levels = range(_LEVELS_IN_A_STORE + 1) if is_store else ()
        found = (file for level in levels for ids in _NODE_IDS for file in path.glob("*/" * level + ids))
        names = [file.relative_to(path).as_posix() for file in found]
    elif path.suffix.lower() == ".zip" and zipfile.is_zipfile(path):
        with suppress(InputError), files.reading(path), zipfile.ZipFile(path) as archive:
            return _groups(archive.namelist())
        return []
    else:
        return []
    return _groups(names)


def _groups(names: list[str]) -> list[str]:
    return sorted({str(PurePosixPath(name).parents[2]) for name in names if name.endswith(_NODE_IDS)})


class Graph:
    """`metadata` is GEFF's. The arrays that are read must fit the size limit together."""

    def __init__(self, path: Path, group: Any) -> None:
        self._path, self._group, self._bytes = path, group, 0
        self.metadata: dict[str, Any] = dict(group.attrs["geff"])

    def array(self, name: str) -> NDArray[Any]:
        array = self._group[name]
        # A few bytes may declare a vast array, or one of vast or countless chunks.
        self._bytes += max(math.prod(array.shape), math.prod(array.chunks)) * array.dtype.itemsize
        files.check_unpacked_size(self._path, self._bytes)
        if array.shape[0] > limits.SPOTS_PER_EMBRYO or array.nchunks > _MOST_CHUNKS:
            most = f"{limits.SPOTS_PER_EMBRYO:,} rows or {_MOST_CHUNKS:,} chunks"
            raise InputError(self._path, f"its {name} is past the limit of {most}. Split it.")
        return np.asarray(array[...])

    def has(self, name: str) -> bool:
        """Whether the nodes have that property, with one value each."""
        return (values := f"nodes/props/{name}/values") in self._group and self._group[values].ndim == 1

    def numbers(self, name: str) -> NDArray[np.float64]:
        return np.where(self._missing(name), np.nan, self._values(name).astype(np.float64))

    def texts(self, name: str) -> list[str]:
        values = self._values(name).tolist()
        texts = [files.decode(value, self._path) if isinstance(value, bytes) else str(value) for value in values]
        return ["" if absent else text.strip() for text, absent in zip(texts, self._missing(name), strict=True)]

    def _values(self, name: str) -> NDArray[Any]:
        values = self.array(f"nodes/props/{name}/values")
        if values.shape != self._group["nodes/ids"].shape:
            raise InputError(self._path, f"its {name} has not one value for each node. Export it again.")
        return values

    def _missing(self, name: str) -> NDArray[np.bool_]:
        if (mask := f"nodes/props/{name}/missing") in self._group:
            return self.array(mask).astype(bool)
        return np.zeros(self._group["nodes/ids"].shape, dtype=bool)


@contextmanager
def open_graph(path: Path, inner: str) -> Iterator[Graph]:
    """A flaw that shows while the graph is read becomes an InputError."""
    if importlib.util.find_spec("zarr") is None:
        raise InputError(path, "is GEFF, which needs the geff package. Run: pip install geff")
    import zarr

    with ExitStack() as stack, files.reading(path), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about the stability of zarr's own types
        store: Any = path
        if not path.is_dir():
            stack.enter_context(files.open_archive(path))
            store = stack.enter_context(zarr.storage.ZipStore(path, mode="r"))
        try:
            yield Graph(path, zarr.open_group(store, path="" if inner == "." else inner, mode="r"))
        except (KeyError, IndexError, ValueError, TypeError, AttributeError, RuntimeError) as error:
            raise InputError(path, f"is not a readable GEFF graph ({error!r:.200}). Export or copy it again.") from None
