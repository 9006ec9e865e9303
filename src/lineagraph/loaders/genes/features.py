"""The start sites in a GTF or GFF3 file. A genome's has millions of lines, so it is read as a stream."""

import re
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import unquote

from xopen import xopen

from lineagraph.loaders.tables import files
from lineagraph.model.errors import InputError
from lineagraph.model.species import GENE_ID

_FEATURE = re.compile(r'^[^#\t][^\t]*\t[^\t]*\t[^\t]+\t\d+\t\d+\t[^\t]*\t[-+.?]\t[012.]\t"?\s*\w+[ =]', re.MULTILINE)
_NAMES = ("gene_name", "gene", "locus", "gene_symbol", "Name", "sequence_name", "gene_id", "geneID", "ID")
_IDS = ("gene_id", "ID", "Parent", "Dbxref", "db_xref")
_ATTRIBUTE = re.compile(rf""";[ "]*({"|".join({*_NAMES, *_IDS, "transcript_id"})})(?:=| +"*)([^";]*)""")
_FIELDS = 9


class Site(NamedTuple):
    """`id` is blank unless the file has the gene's stable id. `position` counts from 0."""

    id: str
    name: str
    chromosome: str
    position: int
    strand: str
    line: int


def is_feature_file(head: str) -> bool:
    return head.startswith("##gff-version") or _FEATURE.search(head) is not None


@cache
def _kind(type: bytes) -> Literal["gene", "transcript", "exon"] | None:
    if type in (b"exon", b"CDS"):
        return "exon"
    if type.endswith(b"gene"):
        return "gene"
    return "transcript" if re.search(rb"(RNA|transcript|gene_segment|transcript_variant)$", type) else None


def read_features(path: Path) -> list[Site]:
    """Each transcript's 5' end, or the gene's own where it has none. A GTF may give a transcript by its exons alone."""
    genes: dict[tuple[str, str], Site] = {}
    transcripts: dict[tuple[str, str, str], Site] = {}
    for kind, site, attributes in _features(path):
        parents, own = attributes.get("Parent"), attributes.get("ID", "")
        if not parents and (kind == "gene" or own.startswith("gene:")):
            genes[site.chromosome, own or attributes.get("gene_id", site.name)] = _named(site, attributes, _NAMES)
            continue
        if (site.chromosome, parents or attributes.get("gene_id")) not in genes:
            # Until its gene turns up, it goes by what it says of that itself.
            site = _named(site, attributes, [name for name in _NAMES if name.startswith("gene")])
        for gene in (parents or attributes.get("gene_id") or site.name).split(","):
            key = site.chromosome, gene, own or attributes.get("transcript_id", "")
            known = transcripts.setdefault(key, site)
            if known.position != site.position and (site.position < known.position) == (site.strand == "+"):
                transcripts[key] = site
    sites = []
    children = {(chromosome, own) for chromosome, _, own in transcripts}
    for (chromosome, gene, _), site in transcripts.items():
        if parent := genes.get((chromosome, gene)):
            sites.append(Site(parent.id, parent.name, *site[2:]))
        elif site.name and (chromosome, gene) not in children:  # a mature miRNA is part of a transcript
            sites.append(site)
    transcribed = {key[:2] for key in transcripts}
    return sites + [site for key, site in genes.items() if key not in transcribed and site.name]


def _named(site: Site, attributes: dict[str, str], keys: Sequence[str]) -> Site:
    stable = GENE_ID.search(" ".join(attributes.get(key, "") for key in _IDS))
    names = (unquote(attributes[key]).strip() for key in keys if attributes.get(key))
    id = stable[1] if stable else ""
    return site._replace(id=id, name=next((name for name in names if not GENE_ID.search(name)), id))


def _features(path: Path) -> Iterator[tuple[str, Site, dict[str, str]]]:
    whole = b"\0"  # marks the lines of the latest transcript that had a line of its own
    with files.reading(path), xopen(path, "rb", threads=0) as file:
        for number, line in enumerate(file, 1):
            if whole in line and b"\ttranscript\t" not in line:
                continue
            fields = line.split(b"\t", _FIELDS - 1)
            if len(fields) < _FIELDS or line[0] == ord("#"):
                if line.startswith((b"##FASTA", b">")):
                    return
                if line.strip() and not line.lstrip(b'\xef\xbb\xbf" ').startswith((b"#", b"track", b"browser")):
                    problem = f"has {len(fields)} fields where GTF and GFF3 have {_FIELDS}. Is the file cut short?"
                    raise InputError(path, problem, number)
                continue
            kind = _kind(fields[2])
            if kind is None or fields[6] not in (b"+", b"-"):
                continue
            if kind == "exon" and b'transcript_id "' not in fields[8]:
                continue
            chromosome, _, _, start, end, _, strand, _, text = line.decode(errors="replace").split("\t", 8)
            if not (start.isdecimal() and end.isdecimal() and 0 < int(start) <= int(end)):
                raise InputError(path, f"runs from {start!r} to {end!r}. Give a start and an end, from 1.", number)
            attributes = dict(reversed(_ATTRIBUTE.findall(f";{text.strip()}")))
            if kind == "transcript":
                whole = f'transcript_id "{attributes.get("transcript_id")}"'.encode()
            if kind != "exon" or attributes.get("transcript_id"):
                position = int(start if strand == "+" else end) - 1
                yield kind, Site("", "", sys.intern(chromosome.strip("\ufeff ")), position, strand, number), attributes
