"""Options, limits and records of peak sets and cell-type trees."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from math import comb
from typing import TYPE_CHECKING, Literal

from lineagraph.model.embryos import Scalar

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

TreeMethod = Literal["mlqa", "iqa", "ml", "nj"]
SampleAxis = Literal["rows", "columns"]

LIKELIHOOD_SAMPLES = 1000  # a column's likelihood over more leaves would leave the range of a float
EVERY_QUARTET_SAMPLES = 80  # 1.6 million quartets; more samples are joined in pieces
JUDGED_SAMPLES = 2000  # the bootstrap would take hours for a neighbor-joining tree of many more
FIRM_SUPPORT = 0.95
MATRIX_SAMPLES = 10_000
PEAKS_PER_FILE = 1_000_000
POSITION = 2**32
DEFAULT_COLLECTION = "samples"
GROUP_HEADERS = ("group", "fate", "tissue")


def takes_all_quartets(method: TreeMethod, samples: int, as_published: bool, asked: bool) -> bool:
    return asked or samples <= EVERY_QUARTET_SAMPLES or (as_published and method != "nj")


def rounded_support(support: float, decimals: int) -> float:
    """Rounding never makes a branch look firm, or certain.

    >>> [rounded_support(each, 2) for each in (0.876, 0.9499, 0.95, 0.999, 1.0)]
    [0.88, 0.94, 0.95, 0.99, 1.0]
    """
    ceiling = next((bound - 10**-decimals for bound in (FIRM_SUPPORT, 1) if support < bound), 1.0)
    return round(min(support, ceiling), decimals)


def quartet_memory(samples: int) -> int:
    """The bytes that work on all quartets holds at most."""
    return 6 * comb(samples, 4)


def matrix_memory(samples: int, columns: int) -> int:
    """The bytes of a matrix's working copies, and of the tables over pairs of samples."""
    return (5 * samples + 50) * columns + 100 * samples**2


@dataclass(frozen=True)
class Peaks:
    """Half-open intervals, sorted by chromosome and start. Chromosome i has the next `counts[i]` of them."""

    chromosomes: list[str]
    counts: "NDArray[np.int64]"
    starts: "NDArray[np.int64]"
    ends: "NDArray[np.int64]"
    strengths: "NDArray[np.float64] | None" = None

    def __len__(self) -> int:
        return len(self.starts)


@dataclass(frozen=True)
class Sample:
    """What a peak set or a matrix row was measured on."""

    collection: str
    cell_type: str
    mark: str
    replicate: str = "1"
    assembly: str | None = None
    group: str | None = None
    description: str | None = None
    extras: Mapping[str, Scalar] = field(default_factory=dict)


@dataclass(frozen=True)
class Matrix:
    """Samples by characters. `features` names the columns, if they have names."""

    samples: list[str]
    states: "NDArray[np.bool_]"
    features: list[str] | None = None
    groups: list[str | None] | None = None


@dataclass(frozen=True)
class MarkMatrix:
    """One mark's columns. `name_columns` gives the names of those at some positions.

    `notes` and `warnings` are for the user. The samples `apart` are of another depth than the rest, and `states_for`
    gives the matrix in which one of them can be compared with the rest.
    """

    mark: str
    states: "NDArray[np.bool_]"
    name_columns: "Callable[[NDArray[np.int64]], list[str]]"
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    apart: "NDArray[np.bool_] | None" = None
    states_for: "Callable[[int], NDArray[np.bool_]] | None" = None
