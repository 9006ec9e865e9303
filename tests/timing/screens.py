"""Simulated embryos with known defects, as arrays or as files."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lineagraph.analytics.simulation.lineages import Defect, Species
from lineagraph.model.lineages import Lineages
from lineagraph.model.names import lineage_order, name_of, path_of

MINUTES_PER_FRAME = 1.25
_SPECIES = Species()


@dataclass(frozen=True)
class Embryo:
    """`minutes` is how long a normal embryo would have been traced to reach the same stage."""

    gene: str | None = None
    defect: Defect | None = None
    pace: float = 1.0
    minutes: float = 130.0


def becomes(origin, destination):
    return Defect(path_of(origin), becomes=path_of(destination))


def _frames(embryos, seed):
    """For each embryo, its last frame, and each cell's first frame and the frame of its division."""
    for number, embryo in enumerate(embryos):
        rng = np.random.default_rng([seed, number])
        pace = embryo.pace * rng.normal(1, 0.01)
        last = int(embryo.minutes * pace / MINUTES_PER_FRAME)
        lives = _SPECIES.grow(last * MINUTES_PER_FRAME, pace, embryo.defect, rng)
        yield (
            last,
            {path: np.ceil(np.array([life.birth, life.division]) / MINUTES_PER_FRAME) for path, life in lives.items()},
        )


def as_arrays(embryos, seed=0):
    movies = list(_frames(embryos, seed))
    paths = sorted({path for _, cells in movies for path in cells}, key=lineage_order)
    frames = np.array([[cells.get(path, (np.nan, np.nan)) for path in paths] for _, cells in movies])
    birth, division, last = frames[..., 0], frames[..., 1], np.array([[last] for last, _ in movies])
    divided, lifetime = division <= last, (np.minimum(division, last + 1) - birth) * MINUTES_PER_FRAME
    return Lineages(
        embryos=[f"S{number:02d}" for number in range(len(embryos))],
        paths=paths,
        present=~np.isnan(birth),
        birth_seen=birth > 0,
        divided=divided,
        died=np.zeros_like(divided),
        birth=birth * MINUTES_PER_FRAME,
        lifetime=lifetime,
        cycle=np.where(divided & (birth > 0), lifetime, np.nan),
        signal=np.full_like(birth, np.nan),
    )


def as_sheet(folder, embryos, name="screen", prefix="S", seed=0):
    """Write a file for each embryo, with a row a nucleus a frame, and return their sample sheet."""
    rows = []
    for number, (embryo, (last, cells)) in enumerate(zip(embryos, _frames(embryos, seed), strict=True)):
        id = f"{prefix}{number:02d}"
        seen = [(name_of(p), t + 1) for p, (a, b) in cells.items() for t in range(int(a), int(min(b, last + 1)))]
        pd.DataFrame(seen, columns=["cell", "time"]).to_csv(folder / f"{id}.csv", index=False)
        rows.append(
            {"file": f"{id}.csv", "embryo": id, "condition": f"{embryo.gene} RNAi" if embryo.gene else "wild type"}
            | {"perturbed_gene": embryo.gene, "gene_group": embryo.gene and embryo.gene.partition("-")[0]}
        )
    pd.DataFrame(rows).assign(minutes_per_frame=MINUTES_PER_FRAME).to_csv(folder / f"{name}.csv", index=False)
    return folder / f"{name}.csv"
