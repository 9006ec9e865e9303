"""A simulated transcriptome of a whole embryo, written as ordinary input files."""

from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
from xopen import xopen

from lineagraph.analytics.simulation import transcriptome
from lineagraph.loaders.genes.lineage import read_lineage
from lineagraph.loaders.genes.panel import read_panel
from lineagraph.model.arrays import Floats
from lineagraph.workflows.output_files import writing
from lineagraph.workflows.simulate.annotation import simulated_id, simulated_ids

FOLDER = "transcriptome"
TABLE_NAME, GENES_NAME = "simulated_transcriptome.tsv.gz", "simulated_genes.csv"
LIGANDS_NAME, PLANTED_NAME = "simulated_ligands.csv", "planted.csv"
_HEADER = "gene\tgene.id\tlineage\tadjusted.tpm.estimate\n"


def cells_of_lineage(file: Path) -> list[str]:
    """The paths of all the cells that lead to a lineage's terminal ones."""
    return sorted({leaf[:end] for leaf in read_lineage(file).cells for end in range(len(leaf) + 1)})


def simulate_transcriptome(sheet: Path, paths: Sequence[str], *, genes: int, seed: int = 0) -> Path:
    """Write made-up levels for the cells at `paths`, and return their folder, which is beside a screen's sheet.

    A gene that the screen's annotation has too gets the same id.
    """
    panel, taken = read_panel(), simulated_ids(sheet)
    names = transcriptome.panel_genes(panel)
    names += [f"sim-{number + 1}" for number in range(genes - len(names))]
    free = map(simulated_id, count(len(taken) + 1))
    ids = {name: taken.get(name) or next(free) for name in names}
    paths = sorted({path[:end] for path in paths for end in range(len(path) + 1)})
    pools = transcriptome.pools_of(paths)
    levels = transcriptome.levels_of(names, list(pools.values()), panel, np.random.default_rng(seed))

    folder = sheet.parent / FOLDER
    with writing(folder):
        folder.mkdir()
        pd.DataFrame({"id": ids.values(), "name": names}).to_csv(folder / GENES_NAME, index=False)
        transcriptome.ligand_pairs(panel).to_csv(folder / LIGANDS_NAME, index=False)
        transcriptome.planted_signals(paths).to_csv(folder / PLANTED_NAME, index=False)
        _write_long(folder / TABLE_NAME, ids, list(pools), levels)
    return folder


def _write_long(path: Path, ids: Mapping[str, str], labels: Sequence[str], levels: Floats) -> None:
    """A row for each gene and label, zeros included. Each distinct level is formatted once."""
    codes, distinct = pd.factorize(levels.T.ravel())
    texts = np.array([f"\t{level:.10g}\n" for level in distinct], dtype=object)
    starts = np.array(labels, dtype=object)
    with xopen(path, "wb", compresslevel=1, threads=0) as file:
        file.write(_HEADER.encode())
        for (name, id), own in zip(ids.items(), codes.reshape(len(ids), -1), strict=True):
            file.write(f"{name}\t{id}\t".join(["", *(starts + texts[own]).tolist()]).encode())
