"""Simulated peak sets with a known tree, written as ordinary input files."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lineagraph.analytics.trees.rooting import hang
from lineagraph.model.arrays import Mask
from lineagraph.views.exports.newick import newick
from lineagraph.workflows.output_files import writing

SHEET_NAME, TREE_NAME, MARK = "peaks.csv", "true_tree.nwk", "H3K4me3"
SITES_NAME, SETS_NAME, ASSEMBLY, SPECIES = "genome/start_sites.bed", "genome/programs.gmt", "simulated", "mouse"
_GROUPS = ("blood", "muscle", "neural", "stem")
_SITES = 2000


def simulate_peaks(folder: Path | str, *, samples: int = 12, seed: int = 0) -> Path:
    """Write simulated H3K4me3 peaks of unequal depth into a folder, and return the path of their sample sheet.

    The samples fall into four groups, each a clade. true_tree.nwk holds the tree that they evolved along.
    The folder genome has made-up mouse genes under the peaks, and gene sets of which each group has one planted.
    """
    from lineagraph.analytics.simulation.peaks import call_peaks, evolve, grouped_tree
    from lineagraph.analytics.trees.substitution import Model

    folder = Path(folder)
    rng = np.random.default_rng(seed)
    sizes = [len(part) for part in np.array_split(range(samples), len(_GROUPS))]
    names = [f"{group}-{number + 1}" for group, size in zip(_GROUPS, sizes, strict=True) for number in range(size)]
    sheet = pd.DataFrame({"file": [f"peaks/{name}.bed" for name in names], "cell_type": names})
    sheet = sheet.assign(group=np.repeat(_GROUPS, sizes), mark=MARK, assembly=ASSEMBLY)
    tree = grouped_tree(sizes, rng, inner=0.06, outer=0.05)
    branches = pd.DataFrame(
        {
            "parent": branch.parent,
            "clade": branch.child,
            "sample": names[branch.child] if branch.child < samples else None,
            "support": None,
            "length": branch.length,
        }
        for branch in hang(tree)
    )
    states = evolve(tree, Model(0.3, 1.0), _SITES, rng)
    with writing(folder):
        (folder / "peaks").mkdir(parents=True)
        for file, peaks in zip(sheet["file"], call_peaks(states, rng), strict=True):
            bed = {"chrom": np.repeat(peaks.chromosomes, peaks.counts), "start": peaks.starts, "end": peaks.ends}
            pd.DataFrame(bed).assign(name=".", score=peaks.strengths).to_csv(
                folder / file, sep="\t", header=False, index=False
            )
        (folder / TREE_NAME).write_text(newick(branches), encoding="utf-8")
        sheet.to_csv(folder / SHEET_NAME, index=False)
        _write_genome(folder, states, sheet["group"].to_numpy(), rng)
    return folder / SHEET_NAME


def _write_genome(folder: Path, states: Mask, groups: NDArray[np.str_], rng: np.random.Generator) -> None:
    from lineagraph.analytics.simulation.peaks import planted_sets, start_sites

    (folder / SITES_NAME).parent.mkdir()
    (chromosomes, positions), genes = start_sites(_SITES), np.array([f"Sim{n}" for n in range(1, _SITES + 1)])
    bed = pd.DataFrame({"chrom": chromosomes, "start": positions, "end": positions + 1, "name": genes})
    bed.assign(score=0, strand="+").to_csv(folder / SITES_NAME, sep="\t", header=False, index=False)
    present = [group for group in _GROUPS if group in groups]
    sets = planted_sets(states, [groups == group for group in present], rng)
    names = [*(f"{group} program" for group in present), *(f"random set {n}" for n in range(1, len(sets)))]
    lines = (
        "\t".join([f"SIM{n}", name, *genes[own]]) + "\n"
        for n, (name, own) in enumerate(zip(names, sets, strict=False), 1)
    )
    (folder / SETS_NAME).write_text("".join(lines), encoding="utf-8")
