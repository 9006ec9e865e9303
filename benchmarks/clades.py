"""From start sites to each clade's genes and pathways, on a simulated genome; and the false calls on real peaks."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd

import lineagraph
from benchmarks.harness import report, run_lineagraph
from lineagraph.analytics.simulation.peaks import evolve, grouped_tree
from lineagraph.analytics.trees.substitution import Model
from tests.trees.decoys import false_calls

DATA = Path(__file__).parents[2] / "shared" / "data"
GENES, TRANSCRIPTS, EXONS, PATHWAYS, SPACING = 60_000, 4, 12, 2_400, 50_000
DRAWS = 500


def main(scratch: Path, large: bool) -> None:
    samples = 300 if large else 40
    folder = write_genome(scratch / f"genome-{samples}", samples)
    shutil.rmtree(graph := folder / "graph", ignore_errors=True)

    def timed(name, *arguments):
        used = run_lineagraph(graph, *arguments)
        report(name, used.seconds, "s", note=f"{used.cpu_seconds:.0f} CPU s, {used.gigabytes:.1f} GB")

    lines = GENES * (1 + TRANSCRIPTS * (1 + EXONS))
    timed(
        f"load tss: {GENES:,} genes in {lines:,} lines of GTF",
        "load",
        "tss",
        folder / "genes.gtf",
        "--assembly",
        "hg38",
    )
    timed(f"load pathways: {PATHWAYS:,} sets", "load", "pathways", folder / "sets.gmt", "--species", "human")
    run_lineagraph(graph, "load", "peaks", "--sheet", folder / "peaks.csv")
    run_lineagraph(graph, "analyze", "tree", "--method", "nj")
    timed(f"analyze clades: {samples} samples", "analyze", "clades")
    timed("query clade_pathways, of a stored clade", "query", "clade_pathways", "-p", "samples=group1")
    timed("query clade_genes, of one sample", "query", "clade_genes", "-p", "samples=sample1")
    timed("query clade_markers", "query", "clade_markers", "-p", "samples=group1")
    if not large and DATA.is_dir():
        calibrate(scratch / "roadmap-clades")


def write_genome(folder: Path, samples: int) -> Path:
    if (folder / "peaks.csv").exists():
        return folder
    folder.mkdir(exist_ok=True)
    rng = np.random.default_rng(0)
    chromosomes, places = np.divmod(np.arange(GENES), GENES // 20)
    chromosomes, places = chromosomes + 1, (places + 1) * SPACING
    with (folder / "genes.gtf").open("w") as file:
        for gene, (chromosome, start) in enumerate(zip(chromosomes, places, strict=True)):
            about = f'gene_id "ENSG0{gene:010d}.1"; gene_type "protein_coding"; gene_name "GENE{gene}";'
            row = f"chr{chromosome}\tsimulated\t{{}}\t{{}}\t{{}}\t.\t+\t.\t{about}{{}}\n".format
            file.write(row("gene", start, start + 30_000, ""))
            for number in range(TRANSCRIPTS):
                first, own = start + 300 * number, f' transcript_id "T{gene}.{number}"; tag "basic";'
                file.write(row("transcript", first, start + 30_000, own))
                file.writelines(row("exon", at, at + 150, own) for at in range(first, first + 2000 * EXONS, 2000))
    sizes = np.minimum(3 + rng.lognormal(3, 1.3, PATHWAYS).astype(int), 2500)
    sets = ("\t".join(f"GENE{3 * gene}" for gene in rng.choice(11_000, size, replace=False)) for size in sizes)
    (folder / "sets.gmt").write_text("".join(f"SET{n}\tSet {n}\t{genes}\n" for n, genes in enumerate(sets)))
    states = evolve(grouped_tree([5] * (samples // 5), rng), Model(0.3, 1.0), GENES, rng)
    for number, row in enumerate(states):
        weak = rng.integers(GENES, size=rng.integers(80_000))
        sites = np.append(np.flatnonzero(row), weak)
        starts = places[sites] + np.append(np.zeros(row.sum(), int), rng.integers(SPACING - 500, size=len(weak)))
        scores = np.append(rng.uniform(10, 90, row.sum()), rng.uniform(2, 9, len(weak))).round(3)
        bed = pd.DataFrame({"chrom": chromosomes[sites], "start": starts, "end": starts + 400, "score": scores})
        bed.drop_duplicates(["chrom", "start"]).to_csv(folder / f"sample{number}.tsv", sep="\t", index=False)
    sheet = pd.DataFrame({"file": [f"sample{n}.tsv" for n in range(samples)], "mark": "H3K4me3", "assembly": "hg38"})
    sheet.assign(group=[f"group{n // 5}" for n in range(samples)]).to_csv(folder / "peaks.csv", index=False)
    return folder


def calibrate(location: Path) -> None:
    with lineagraph.open(location) as graph:
        graph.load_peaks(sheet=DATA / "peaks" / "roadmap.csv")
        graph.load_tss(DATA / "mammals" / "GREATv4.genes.hg19.tsv.gz", assembly="hg19")
        graph.load_pathways(DATA / "mammals" / "Pathways_Reactome_Homo_sapiens_GeneSymbol.gmt", species="human")
        for mark in ("H3K4me3", "H3K27me3"):
            graph.analyze_tree(mark)
            for name, share in false_calls(graph, f"{mark} mlqa", DRAWS).items():
                report(f"{mark}: {name}", 100 * share, "%", note=f"of {DRAWS}")
