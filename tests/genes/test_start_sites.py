"""Each format of start sites, on two made-up genes: Up has two starts on the plus strand, and Down one on the minus."""

import gzip

import pytest

from lineagraph.loaders.genes.start_sites import read_start_sites
from lineagraph.model.errors import InputError
from lineagraph.model.species import WORM, species_named
from tests.support.annotation import wb

HUMAN = species_named("human")
UP, DOWN = "ENSG09000000001", "ENSG09000000002"
SITES = {("Up", "chr1", 100, "+"), ("Up", "chr1", 300, "+"), ("Down", "chr2", 899, "-")}


def feature(chromosome, kind, start, end, attributes):
    return f"{chromosome}|src|{kind}|{start}|{end}|.|{'-' if '2' in chromosome[-4:] else '+'}|.|{attributes}"


def gtf(gene, name, transcript=None):
    return f'gene_id "{gene}"; ' + (f'transcript_id "{transcript}"; ' if transcript else "") + f'gene_name "{name}";'


def genepred(name, chromosome, strand, start, end):
    return f"NM_{start}|{chromosome}|{strand}|{start}|{end}|{start}|{end}|1|{start},|{end},|0|{name}|cmpl|cmpl|0,"


SPANS = [("Up", "chr1", "+", 100, 500), ("Up", "chr1", "+", 300, 500), ("Down", "chr2", "-", 600, 900)]
FILES = {
    "gencode.gtf": [
        "##description: annotation of the human genome (GRCh38), mapped to GRCh37",
        feature("chr1", "gene", 101, 500, gtf(f"{UP}.4_2", "Up")),
        feature("chr1", "transcript", 101, 500, gtf(f"{UP}.4_2", "Up", "T1")),
        feature("chr1", "exon", 451, 500, gtf(f"{UP}.4_2", "Up", "T1")),
        feature("chr1", "transcript", 301, 500, gtf(f"{UP}.4_2", "Up", "T2")),
        feature("chr2", "gene", 601, 900, gtf(DOWN, "Down")),
        feature("HG7_PATCH", "gene", 1, 9, gtf("ENSG09000000003", "Down")),
    ],
    "exons.gtf": [
        feature("1", "exon", 451, 500, gtf("Up", "Up", "T1")),
        feature("1", "exon", 101, 150, gtf("Up", "Up", "T1")),
        feature("1", "exon", 301, 500, gtf("Up", "Up", "T2")),
        feature("2", "exon", 601, 650, 'gene_id "Down"; transcript_id "T3";'),
        feature("2", "exon", 851, 900, 'gene_id "Down"; transcript_id "T3";'),
    ],
    "ensembl.gff3": [
        "##gff-version 3",
        feature("1", "chromosome", 1, 9000, "ID=chromosome:1"),
        feature("1", "mRNA", 101, 500, f"ID=transcript:T1;Parent=gene:{UP};Name=Up-201"),
        feature("1", "gene", 101, 500, f"ID=gene:{UP};Name=Up;description=a gene %3B of ours;gene_id={UP}"),
        feature("1", "lnc_RNA", 301, 500, f"ID=transcript:T2;Parent=gene:{UP};Name=Up-202"),
        feature("1", "exon", 451, 500, "Parent=transcript:T2"),
        "###",
        feature("2", "ncRNA_gene", 601, 900, f"ID=gene:{DOWN};Name=Down"),
        "##FASTA",
        ">1",
    ],
    "refseq.gff": [
        "#!genome-build GRCh37.p13",
        feature("NC_000001.10", "gene", 101, 500, "ID=gene-Up;Dbxref=GeneID:9;Name=Up;gene=Up"),
        feature("NC_000001.10", "mRNA", 101, 500, "ID=rna-NM_1.1;Parent=gene-Up;Name=NM_1.1;gene=Up"),
        feature("NC_000001.10", "primary_transcript", 301, 500, "ID=rna-NR_2;Parent=gene-Up;gene=Up"),
        feature("NC_000001.10", "miRNA", 351, 372, "ID=rna-mir;Parent=rna-NR_2;gene=Up"),
        feature("NC_000002.9", "pseudogene", 601, 900, "ID=gene-Down;Name=Down;gene=Down"),
    ],
    "great.tsv": [
        "#Gene_IDs|CHROM|POS|STRAND|Symbol",
        f"{UP}|chr1|100|+|Up",
        f"{UP}|chr1|300|+|Up",
        f"{DOWN}|chr2|900|-|Down",
    ],
    "great.txt": [f"{UP}|chr1|100|+|Up", f"{UP}|chr1|300|+|Up", f"{DOWN}|chr2|900|-|Down"],
    "genes.bed": ["track name=genes", *(f"{c}|{a}|{b}|{name}|0|{strand}" for name, c, strand, a, b in SPANS)],
    "refGene.txt": [f"585|{genepred(*span)}" for span in SPANS],
    "browser.txt": [
        "#bin|name|chrom|strand|txStart|txEnd|cdsStart|cdsEnd|exonCount|exonStarts|exonEnds|score|name2|a|b|c",
        *(f"585|{genepred(*span)}" for span in SPANS),
    ],
    "refFlat.txt": [f"{span[0]}|{genepred(*span).rsplit('|', 5)[0]}" for span in SPANS],
    "mart.csv": [
        "Gene stable ID,Gene name,Chromosome/scaffold name,Gene start (bp),Transcription start site (TSS),Strand",
        f"{UP},Up,1,101,101,1",
        f"{UP},Up,1,101,301,1",
        f"{DOWN},Down,2,601,900,-1",
    ],
    "spans.csv": [
        "external_gene_name;chromosome_name;transcript_start;transcript_end;strand",
        *(f"{name};{c[3:]};{a + 1};{b};{strand}1" for name, c, strand, a, b in SPANS),
    ],
}


def sites(path, assembly="hg19", species=HUMAN):
    table, findings = read_start_sites(path, assembly, species)
    assert not findings
    return set(map(tuple, table[["name", "chromosome", "position", "strand"]].to_numpy().tolist())), set(table["id"])


@pytest.mark.parametrize("name", FILES)
def test_each_format_gives_the_same_sites(write, name):
    path = write(name, *FILES[name])
    expected = SITES, {UP, DOWN} if UP in path.read_text() else {""}
    assert sites(path) == expected
    saved = path.with_name(f"{name}.gz")
    saved.write_bytes(gzip.compress(path.read_text().replace("\n", "\r\n").encode("utf-8-sig")))
    assert sites(saved) == expected


def test_wormbase_genes_go_by_their_locus_and_the_genetic_map_is_no_gene(write):
    path = write(
        "worm.gff3",
        "##gff-version 3",
        "I|interpolated_pmap_position|gene|1|9000|.|.|.|ID=gmap:far-9;gmap=far-9",
        f"I|WormBase|gene|11|90|.|-|.|ID=Gene:{wb(1)};Name={wb(1)};locus=aaa-1;sequence_name=X1A.1",
        f"I|WormBase|mRNA|11|80|.|-|.|ID=Transcript:X1A.1.1;Parent=Gene:{wb(1)};Name=X1A.1.1",
        "I|history|mRNA|11|70|.|-|.|ID=Transcript:X1A.1:wp9;Name=X1A.1:wp9",
        f"4|WormBase|gene|21|90|.|+|.|ID=Gene:{wb(2)};Name={wb(2)};sequence_name=X1A.2",
    )
    assert sites(path, "ce11", WORM) == ({("aaa-1", "chrI", 79, "-"), ("X1A.2", "chrIV", 20, "+")}, {wb(1), wb(2)})


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["#!genome-build GRCh38.p14", FILES["exons.gtf"][0]], "is for hg38, not hg19"),
        ([*FILES["exons.gtf"], "2|src|exon|60"], "line 6: has 4 fields"),
        ([FILES["exons.gtf"][0], feature("1", "gene", 90, 10, "ID=a")], "line 2: runs from '90' to '10'"),
        (["chr1|100|500|Up|0|."], "line 1: has no strand"),
        (["chr1|100|500"], "is not a file of start sites"),
        (["##gff-version 3", feature("1", "region", 1, 9, "ID=a")], "has no gene or transcript"),
        (["gene,chrom,tss,taxon", "Up,1,5,10090"], "another species.*--species mouse"),
        (["gene,chrom,tss", "Up,1,5", "Down,1,-5"], "line 3: has a position outside"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(write, lines, message):
    with pytest.raises(InputError, match=message):
        sites(write("sites.txt", *lines))
