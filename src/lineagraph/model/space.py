"""Option values and limits of the spatial analyses."""

from typing import Literal, get_args

Axis = Literal["A-P", "L-R", "D-V"]
AXES: tuple[Axis, ...] = get_args(Axis)
AXIS_LABELS: dict[Axis, str] = {
    "A-P": "anterior to posterior (µm)",
    "L-R": "left to right (µm)",
    "D-V": "ventral to dorsal (µm)",
}
Split = Literal["shuffled", "sisters", "clades"]
SPLITS: tuple[Split, ...] = get_args(Split)
Coloring = Literal["founder", "tissue"]
Evidence = Literal["inferred", "measured"]

FIRST_STAGE = 4
LAST_STAGE = 350
MIN_TRACED = 0.85
NOT_MEASURED = -999.0  # in a stored profile, whose list cannot hold a null

CELLS_PER_FRAME = 10_000
CONTACT_VALUES = 20_000_000
MOST_PANELS = 12
FATE_ROWS = 100_000
TISSUES = 5_000
