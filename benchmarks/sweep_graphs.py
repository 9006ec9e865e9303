"""The sweep's two graphs, and the files that its calls name. Each call is Python text, as a job's example is."""

import os
import random
import shutil
import time
from contextlib import chdir
from functools import partial
from pathlib import Path
from unittest.mock import patch

import pandas as pd

import lineagraph
from benchmarks.genes import DATA, TINTORI
from benchmarks.knowledge import made_up_phenotypes
from tests.curation.lab import SMALL_FILES
from tests.support.annotation import wb
from tests.support.mirror import published_files, serving

CLAIMS = 3000

# What makes the large graph, in this order. `data` is the folder of the real data.
BUILD = [
    'atlas(cache="cache")',
    'load_pathways("data/knowledge/go_2022.obo.gz", "data/pathways/wb.gaf.gz")',
    'load_anatomy("data/lineage/wbbt.obo", "data/knowledge/anatomy_association_excerpt.wb", '
    '"data/knowledge/anatomy_dictionary_WS252.csv.gz")',
    'load_phenotypes("data/knowledge/wbphenotype.obo", "phenotypes.wb")',
    'load_orthologs("data/knowledge/ortholist2_master.csv.gz")',
    'load_targets("data/knowledge/Transcription_factor_TFLink_Caenorhabditis_elegans_All_GeneSymbol.gmt")',
    'load_transformations("data/knowledge/digital_development_fates.tsv")',
    'load_interactions("data/genes/Celegans-STRING-db-mapped-highconfidence.txt.gz")',
    'load_claims("many-claims.csv")',
    'load_peaks(sheet="data/peaks/roadmap.csv")',
    'load_tss("data/mammals/GREATv4.genes.hg19.tsv.gz", assembly="hg19")',
    'load_pathways("data/mammals/Pathways_Reactome_Homo_sapiens_GeneSymbol.gmt", species="human")',
    'analyze_tree("H3K4me3")',
    "analyze_clades()",
    'load_embryos(sheet="data/embryos/wnt_rnai.csv")',
    *(
        f'analyze_{name}(dataset="wnt_rnai")'
        for name in ("distances", "clusters", "births", "defects", "sublineages", "transformations", "reporters")
    ),
    'load_embryos(sheet="data/embryos/epic.csv")',
    'analyze_reference(template="011605_5a_bright", dataset="epic")',
    "analyze_expression()",
    "analyze_domains()",
    "analyze_positions()",
    "analyze_barcodes()",
    "refresh()",  # the later loads have outdated some of the atlas's results
]


def perform(call, graph, **more):
    """The result of a call, on the graph if its job takes one."""
    name = call.partition("(")[0]
    return eval(call, {name: partial(getattr(graph, name, None) or getattr(lineagraph, name), **more)})


def demo(scratch: Path, files: Path) -> Path:
    """The small graph. The files that the jobs' examples name are put in `files`."""
    lineagraph.simulate(files / "simulated", embryos=1, cells=300, annotation=True, peaks=True)
    for name, text in (SMALL_FILES | {"geneOtherIDs.txt": f"{wb(1)}\tfoo-1\n"}).items():
        (files / name).write_text(text)
    return build(scratch / "sweep-demo.db", ["demo()", 'load_transformations("known.csv")'], files)


def real(scratch: Path, files: Path, ready: Path | None) -> Path:
    (files / "data").symlink_to(DATA.resolve())
    made_up_phenotypes(files)
    made_up_claims(files / "many-claims.csv")
    if ready:
        return ready
    with serving(published_files(DATA)) as mirror, patch.dict(os.environ, no_proxy="127.0.0.1"):
        os.environ["LINEAGRAPH_MIRROR"] = mirror.url
        return build(scratch / "sweep-real.db", BUILD, files)


def made_up_claims(path):
    """Of real cells and genes, since no public table of claims is this long."""
    levels = pd.read_csv(DATA / "expression" / f"{TINTORI}.csv", index_col=0)
    genes = [gene for gene in levels.index[levels.max(axis=1) > 100] if gene[0].islower() and gene[-1].isdigit()]
    cells = ["ABa", "ABp", "EMS", "P2", "ABal", "ABar", "ABpl", "ABpr", "MS", "E", "C", "P3", "MSa", "Ea", "Ca", "D"]
    draw, rows = random.Random(0), []
    for number in range(CLAIMS):
        (cell, other), gene = draw.sample(cells, 2), draw.choice(genes)
        kinds = [("expresses", gene), ("touches", other), ("induces", other)]
        claims = [*((cell, *kind) for kind in kinds), (gene, "in-pathway", "Wnt")]
        rows.append((*draw.choices(claims, [12, 3, 3, 2])[0], f"Made up for the benchmark, {number}"))
    pd.DataFrame(rows, columns=["subject", "relation", "object", "evidence"]).to_csv(path, index=False)


def build(location: Path, calls, files: Path) -> Path:
    """The graph, made once. A build that was cut off goes on from where it was."""
    notes = location.with_suffix(".done")
    done = notes.read_text().splitlines() if notes.exists() else []
    if not done:
        shutil.rmtree(location, ignore_errors=True)
    if missing := [call for call in calls if call not in done]:
        with lineagraph.open(location) as graph, chdir(files):
            for call in missing:
                start = time.perf_counter()
                perform(call, graph)
                print(f"Building {location.name}: {time.perf_counter() - start:5.1f} s for {call[:80]}", flush=True)
                notes.write_text("\n".join(done := [*done, call]))
    return location
