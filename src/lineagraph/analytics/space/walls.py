"""How much of each cell's surface each of its contacts takes, in one embryo."""

import base64
from dataclasses import dataclass
from typing import Self

import numpy as np
import numpy.typing as npt
import pandas as pd

from lineagraph.model.arrays import Floats, Indices

_SPAN = np.dtype([("start", "<f8"), ("end", "<f8")])
_CONTACT = np.dtype([("cell", "<u4"), ("other", "<u4"), ("frames", "<u4"), ("wall", "<f8")])


@dataclass(frozen=True)
class Walls:
    """`spans` tells when each of the `paths` has any contact. A contact's cells are positions in `paths`.

    Its `wall` is its share of all walls of the smaller cell, averaged over the time that both cells exist.
    """

    paths: list[str]
    spans: npt.NDArray[np.void]
    contacts: npt.NDArray[np.void]

    @classmethod
    def of(cls, table: pd.DataFrame) -> Self:
        """From a row a contact, with path, other_path, area, first_time, last_time, and the number of frames."""
        ends, paths = pd.factorize(table[["path", "other_path"]].to_numpy(dtype=object).ravel())
        cell, other = ends.reshape(-1, 2).T
        numbers = table[["frames", "first_time", "last_time", "area"]].to_numpy(float, na_value=np.nan)
        frames, first, last, area = numbers.T
        # Measured contacts may skip frames, and may have no areas, in which case all walls count alike.
        interval = np.median(((last - first) / (frames - 1).clip(min=1))[frames > 1]) if (frames > 1).any() else 1.0
        walls = frames * (area if np.isfinite(area).all() else 1)
        spans, contacts = np.full(len(paths), np.nan, _SPAN), np.zeros(len(table), _CONTACT)
        np.fmin.at(spans["start"], ends, first.repeat(2))
        np.fmax.at(spans["end"], ends, last.repeat(2) + interval)
        surface = np.bincount(ends, np.nan_to_num(walls).repeat(2), len(paths)) / (spans["end"] - spans["start"])
        smaller = np.minimum(surface[cell], surface[other]).clip(min=1e-9)
        contacts["cell"], contacts["other"], contacts["frames"] = cell, other, np.nan_to_num(frames)
        contacts["wall"] = walls / minutes_together(spans, cell, other) / smaller
        return cls(paths.tolist(), spans, contacts)

    @property
    def packed(self) -> str:
        return base64.b64encode(self.spans.tobytes() + self.contacts.tobytes()).decode()

    @classmethod
    def unpacked(cls, paths: list[str], packed: str) -> Self:
        content = base64.b64decode(packed)
        spans = np.frombuffer(content, _SPAN, len(paths))
        return cls(paths, spans, np.frombuffer(content, _CONTACT, offset=spans.nbytes))


def minutes_together(spans: npt.NDArray[np.void], cell: Indices, other: Indices) -> Floats:
    """How long both cells were watched at once: 0 if never, and NaN if one was not traced."""
    start = np.maximum(*(spans["start"].take(end, mode="clip") for end in (cell, other)))
    end = np.minimum(*(spans["end"].take(end, mode="clip") for end in (cell, other)))
    return np.asarray((end - start).clip(min=0))
