"""`simulate`: a seeded screen, written as ordinary input files."""

from pathlib import Path
from typing import Annotated

import pandas as pd

from lineagraph.analytics.simulation import screen
from lineagraph.model.errors import UsageError
from lineagraph.model.jobs.options import Option, Seed
from lineagraph.workflows.jobs import job
from lineagraph.workflows.output_files import writing
from lineagraph.workflows.progress import track
from lineagraph.workflows.simulate.annotation import screen_paths, simulate_annotation
from lineagraph.workflows.simulate.ontologies import simulate_ontologies
from lineagraph.workflows.simulate.peaks import simulate_peaks
from lineagraph.workflows.simulate.transcriptome import cells_of_lineage, simulate_transcriptome

SHEET_NAME = "simulated.csv"
FATES_NAME = "simulated_fates.csv"


@job("simulate", returns="The path of its sample sheet.", example='"screen", embryos=8, cells=100')
def simulate(
    folder: Annotated[Path | str, Option("A new or empty folder.", default="simulated")],
    *,
    embryos: Annotated[int, Option("Embryos in all.", least=1)] = 54,
    controls: Annotated[int | None, Option("Default: 30, or half of a smaller screen.", least=0)] = None,
    cells: Annotated[int, Option("Cells in a normal embryo, divided ones included.", least=10, most=5000)] = 700,
    tracks: Annotated[bool, Option("Write every frame with positions, or births only.")] = True,
    reporter: Annotated[str | None, Option("One for all embryos, such as gut-1. Default: 12 in turn.", "GENE")] = None,
    annotation: Annotated[bool, Option("Add a folder of lineage, genes, pathways and expression.")] = False,
    peaks: Annotated[bool, Option("Add histone peaks with a known tree, their sheet peaks.csv, and genes.")] = False,
    transcriptome: Annotated[bool, Option("Add every cell's expression, as a long table with pooled labels.")] = False,
    genes: Annotated[int, Option("Genes in the transcriptome.", least=200, most=30_000)] = 20_000,
    lineage: Annotated[
        Path | str | None, Option("Its cells, as a file for `load lineage`. Default: those of the screen.", "FILE")
    ] = None,
    seed: Seed = 0,
) -> Path:
    """Write a simulated screen as input files, and give the path of its sample sheet.

    The sheet's `batch`, `true_pace` and `planted` columns hold the truth. Beside it, `simulated_fates.csv` is a table
    for `load fates`. The folder `transcriptome` has made-up levels of the panel's genes and others, 30% of them above
    0, with their genes and ligands, and in `planted.csv` the signals that they hold.
    """
    controls = (30 if embryos >= 30 else (embryos + 1) // 2) if controls is None else controls
    if controls > embryos:
        raise UsageError("Give no more controls than embryos.")
    if reporter is not None and reporter not in screen.REPORTERS:
        raise UsageError(f"There is no simulated reporter {reporter!r}. Give one of {', '.join(screen.REPORTERS)}.")
    if lineage is not None and not transcriptome:
        raise UsageError("--lineage gives the cells of the transcriptome. Add --transcriptome, or leave it out.")
    folder, tree = Path(folder), None if lineage is None else cells_of_lineage(Path(lineage))
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(f"{folder} is not an empty folder. Name a new one.")
    plans = screen.plan_screen(embryos, controls, reporter)
    names = [f"embryos/{plan.embryo}.csv" for plan in plans]
    sheet = pd.DataFrame(
        {
            "file": names,
            "embryo": [plan.embryo for plan in plans],
            "condition": [f"{plan.gene} RNAi" if plan.gene else "wild type" for plan in plans],
            "perturbed_gene": [plan.gene for plan in plans],
            "reporter": [plan.reporter for plan in plans],
            "batch": [plan.batch for plan in plans],
            "minutes_per_frame": screen.MINUTES_PER_FRAME,
            "microns_per_pixel": screen.MICRONS_PER_PIXEL if tracks else None,
            "microns_per_plane": screen.MICRONS_PER_PLANE if tracks else None,
            "true_pace": [plan.pace for plan in plans],
            "planted": [plan.planted for plan in plans],
        }
    )
    with writing(folder):
        (folder / "embryos").mkdir(parents=True)
        tables = screen.film_screen(plans, cells, tracks, seed)
        for name, table in track(zip(names, tables, strict=True), "Simulating embryos", embryos):
            table.to_csv(folder / name, index=False)
        screen.fate_table(cells).to_csv(folder / FATES_NAME, index=False)
        sheet.to_csv(folder / SHEET_NAME, index=False)
    if annotation:
        simulate_annotation(folder / SHEET_NAME, seed=seed)
        simulate_ontologies(folder)
    if peaks:
        simulate_peaks(folder, seed=seed)
    if transcriptome:
        simulate_transcriptome(folder / SHEET_NAME, tree or screen_paths(folder / SHEET_NAME), genes=genes, seed=seed)
    return folder / SHEET_NAME
