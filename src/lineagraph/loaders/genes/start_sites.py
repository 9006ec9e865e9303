"""Genes' start sites, from GTF, GFF3 or a table."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from lineagraph.loaders.genes.features import Site, is_feature_file, read_features
from lineagraph.loaders.genes.headerless import first_lines, lines_above
from lineagraph.loaders.genes.species import keep_species
from lineagraph.loaders.peaks.chromosomes import chromosome_name, known_chromosome
from lineagraph.loaders.peaks.sheets import assembly_name
from lineagraph.loaders.tables import files
from lineagraph.loaders.tables.labels import adopt_missing, has_headers, is_placeholder
from lineagraph.loaders.tables.reader import Column, Table, read_table
from lineagraph.model import annotation
from lineagraph.model.errors import InputError
from lineagraph.model.findings import Finding
from lineagraph.model.species import GENE_ID, Species, species_of_assembly
from lineagraph.model.trees import POSITION
from lineagraph.model.wording import listed, log

_ID = ("gene_stable_id", "ensembl_gene_id", "gene_id", "gene_ids", "gene_stable_id_version", "wbgene", "id")
_NAME = (
    "symbol",
    "gene_symbol",
    "gene_name",
    "external_gene_name",
    "hgnc_symbol",
    "mgi_symbol",
    "name2",
    "genename",
    "genesymbol",
    "gene",
    "name",
)
_CHROMOSOME = ("chrom", "chromosome", "chr", "chromosome_scaffold_name", "chromosome_name", "seqnames", "seqname")
_SITE = ("tss", "transcription_start_site_tss", "transcription_start_site", "start_site", "pos", "position")
# The columns of a span, and the number of its first base.
_SPANS = {
    ("txstart", "txend"): 0,
    ("transcript_start_bp", "transcript_end_bp"): 1,
    ("transcript_start", "transcript_end"): 1,
    ("gene_start_bp", "gene_end_bp"): 1,
    ("start_position", "end_position"): 1,
    ("chromstart", "chromend"): 0,
    ("start", "end"): 0,
}
# Tables without a header: the kinds of their first fields (a Number, a Strand or any), and their columns.
_LAYOUTS: dict[str, dict[str, int]] = {
    "N..SNNNNN..N.": {"chromosome": 2, "strand": 3, "start": 4, "end": 5, "name": 12},  # UCSC's refGene
    "..SNNNNN..N.": {"chromosome": 1, "strand": 2, "start": 3, "end": 4, "name": 11},  # the same without its bin
    "...SNNNNN": {"name": 0, "chromosome": 2, "strand": 3, "start": 4, "end": 5},  # refFlat
    ".NN..[S-]": {"chromosome": 0, "start": 1, "end": 2, "name": 3, "strand": 5},  # BED
    "..NS.$": {"id": 0, "chromosome": 1, "site": 2, "strand": 3, "name": 4},  # GREAT's genes
    ".NS.$": {"chromosome": 0, "site": 1, "strand": 2, "name": 3},  # the input of GREAT's own programs
}
_STRANDS = {"+": "+", "1": "+", "+1": "+", "plus": "+", "forward": "+", "-": "-", "-1": "-", "minus": "-"}
_STRANDS |= {"reverse": "-", "\N{MINUS SIGN}": "-", "\N{MINUS SIGN}1": "-", "1.0": "+", "-1.0": "-"}
_ASSEMBLY = re.compile(r"(?<![a-z])(?:hg\d\d|mm\d\d?|ce\d\d?|grc[hm]\d\d|wbcel\d+)(?!\d)", re.IGNORECASE)
_EXPECTED = (
    "a file of start sites: GTF, GFF3, BED with names and strands, UCSC's refGene, GREAT's genes, "
    "or a table with the columns gene, chrom, tss and strand"
)

_is_header = has_headers((*_ID, *_NAME), _CHROMOSOME, (*_SITE, *(start for start, _ in _SPANS)))


def read_start_sites(path: Path, assembly: str, species: Species) -> tuple[pd.DataFrame, list[Finding]]:
    """The columns of `Site`, with a row for each distinct site of each gene."""
    head = "" if files.is_workbook(path) else first_lines(path)
    _check_assembly(path, head, assembly)
    if is_feature_file(head):
        sites, findings = pd.DataFrame(read_features(path), columns=Site._fields), list[Finding]()
    else:
        sites, findings = _read_table(path, species)
    if sites.empty:
        raise InputError(path, "has no gene or transcript with a name and a strand. Give a file of gene annotation.")
    if (beyond := (sites["position"] < 0) | (sites["position"] >= POSITION)).any():
        raise InputError(path, "has a position outside any chromosome. Correct it.", int(sites["line"][beyond].min()))
    names = {name: chromosome_name(name, assembly) for name in set(sites["chromosome"])}
    sites["chromosome"] = sites["chromosome"].map(names)
    # A gene's copies on patches and other haplotypes have ids of their own, which would make its name ambiguous.
    is_placed = sites["chromosome"].isin([name for name in names.values() if known_chromosome(name)])
    is_copy = ~is_placed & sites["name"].isin(sites.loc[is_placed, "name"])
    if is_copy.any():
        scaffolds = listed(sites.loc[is_copy, "chromosome"].unique(), 3)
        log.info("%s: %d sites on %s are copies of placed genes, and are left out.", path, is_copy.sum(), scaffolds)
    sites = sites[~is_copy]
    if sites["name"].nunique() > annotation.GENES:
        raise InputError(path, f"has more than the limit of {annotation.GENES:,} genes. Split it.")
    return sites.drop_duplicates(list(Site._fields[:-1]), ignore_index=True), findings


def _check_assembly(path: Path, head: str, assembly: str) -> None:
    """Sites of another assembly lie beside the wrong peaks, and nothing later would show it."""
    heading = " ".join(line for line in head.splitlines() if line.startswith("#"))
    said, called = ({*map(assembly_name, _ASSEMBLY.findall(text))} for text in (heading, path.name))
    if said and assembly not in said and species_of_assembly(assembly) and not assembly.startswith("ws"):
        raise InputError(path, f"says that it is for {' or '.join(sorted(said))}, not {assembly}. Correct one.", 1)
    if called and assembly not in said | called:
        log.warning("%s is loaded as %s, though its name says %s.", path, assembly, " or ".join(sorted(called)))


def _layout(row: list[str]) -> dict[str, int] | None:
    kinds = "".join(
        "N" if re.fullmatch(r"\d[\d.,]*", field) else {"+": "S", "-": "S", ".": "-"}.get(field, "x") for field in row
    )
    return next((columns for form, columns in _LAYOUTS.items() if re.match(form, kinds)), None)


def _read_table(path: Path, species: Species) -> tuple[pd.DataFrame, list[Finding]]:
    table = read_table(path, lambda row: _is_header(row) or bool(_layout(row)), _EXPECTED, headed=False)
    if layout := _layout([field.strip() for field in table.rows[0]]):
        return _sites(table, dict(layout), 0), lines_above(table, ("#", "track", "browser"))
    table = read_table(path, _is_header, _EXPECTED)
    adopt_missing(table, (*_ID, *_NAME), _CHROMOSOME, (*_SITE, *(start for start, _ in _SPANS)), ("strand",))
    keep_species(table, species)
    found = {"id": table.find(*_ID), "name": table.find(*_NAME), "chromosome": table.require(*_CHROMOSOME)}
    found |= {"site": table.find(*_SITE), "strand": table.find("strand")}
    columns: dict[str, Column] = {role: column for role, column in found.items() if column}
    if "site" in columns:
        return _sites(table, columns, int(table.keys[:3] != ["gene_ids", "chrom", "pos"])), []
    start, end = next(span for span in _SPANS if table.find(span[0]))
    return _sites(table, columns | {"start": start, "end": table.require(end)}, _SPANS[start, end]), []


def _sites(table: Table, columns: dict[str, Column], first_base: int) -> pd.DataFrame:
    """A site that counts from 0 is GREAT's, which gives the minus strand's as BED gives an end."""

    def text(role: str) -> list[str]:
        return table.text(columns[role]) if role in columns else [""] * len(table)

    strands = np.array([_STRANDS.get(strand.casefold(), ".") for strand in text("strand")])
    if "site" in columns:
        positions = table.integers(columns["site"]) - (first_base or strands == "-")
    else:
        starts, ends = table.integers(columns["start"]) - first_base, table.integers(columns["end"])
        for is_bad, problem in (
            (ends < starts, "ends before it starts. Correct it."),
            ((strands == ".") & (ends - starts > 1), "has no strand, so either end may be its start. Give + or -."),
        ):
            if is_bad.any():
                raise table.error(problem, int(is_bad.argmax()))
        positions = np.where(strands == "-", np.maximum(ends - 1, starts), starts)
    pairs = list(zip(text("id"), text("name"), strict=True))
    genes = {pair: _gene(*pair) for pair in set(pairs)}
    sites = pd.DataFrame([genes[pair] for pair in pairs], columns=["id", "name"])
    sites = sites.assign(chromosome=table.filled(columns["chromosome"], "chromosome"), position=positions)
    sites = sites.assign(strand=strands, line=table.lines)
    if len(nameless := sites.loc[sites["name"] == "", "line"]):
        log.warning(
            "%s, line %d: rows without a gene are left out (%d in all).", table.file, nameless.min(), len(nameless)
        )
    return sites[sites["name"] != ""]


def _gene(*texts: str) -> tuple[str, str]:
    """Its stable id if it has one, and its name or else its id."""
    given = [text for text in reversed(texts) if not is_placeholder(text) and text != "."]
    id = next((stable[1] for stable in map(GENE_ID.fullmatch, given) if stable), "")
    return id, next((text for text in given if not GENE_ID.fullmatch(text)), id)
