"""One embryo as the loaders hand it to the graph. Times are minutes, and lengths are microns."""

import hashlib
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from lineagraph.model.findings import Finding

Outcome = Literal["divided", "died", "lost"]
Scalar = str | int | float | bool

UNKNOWN_CONDITION = "unknown"


@dataclass(slots=True)
class CellRecord:
    """`path` is None for a nucleus without a lineage name. The lists hold one value a frame.

    `mother` is a position among the embryo's cells, where a file links them. Without it, the paths give the links.
    """

    name: str
    path: str | None
    birth: float | None = None
    birth_seen: bool = False
    lifetime: float | None = None
    cycle: float | None = None
    outcome: Outcome = "lost"
    division_time: float | None = None
    signal_mean: float | None = None
    frames: list[int] | None = None
    times: list[float] | None = None
    x: list[float] | None = None
    y: list[float] | None = None
    z: list[float] | None = None
    diameter: list[float] | None = None
    signal: list[float] | None = None
    mother: int | None = None
    name_confidence: float | None = None


@dataclass(frozen=True, slots=True)
class SourceFile:
    """The name and checksum of a loaded file. A table from Python has no `path`."""

    file: str
    sha256: str
    path: Path | None = field(default=None, compare=False)

    @property
    def place(self) -> str:
        """Tells paths apart, without giving a user's folders away."""
        return hashlib.sha256(os.fsencode(self.path.resolve() if self.path else "")).hexdigest()[:16]


@dataclass(frozen=True, slots=True)
class EmbryoOptions:
    """What a sample sheet's row, or the command line, says about a file."""

    embryo: str | None = None
    dataset: str | None = None
    condition: str | None = None
    control: bool | None = None
    perturbed_gene: str | None = None
    reporter: str | None = None
    species: str | None = None
    format: str | None = None
    minutes_per_frame: float | None = None
    microns_per_pixel: float | None = None
    microns_per_plane: float | None = None
    curated_until: int | None = None
    extra: dict[str, Scalar] = field(default_factory=dict)


@dataclass(slots=True)
class EmbryoRecord:
    """`properties` become the Embryo node's."""

    id: str
    dataset: str
    properties: dict[str, Scalar]
    cells: list[CellRecord]
    sources: list[SourceFile] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)


def genes_in(text: object) -> list[str]:
    """A double knock-down lists its genes with semicolons."""
    return [name.strip() for name in str(text or "").split(";") if name.strip()]
