"""The species of genes and pathways, the ways to name one, and the ids that betray one."""

import difflib
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import Annotated, NamedTuple

from lineagraph.model.errors import UsageError
from lineagraph.model.jobs.options import Option


class Species(NamedTuple):
    """`name` is the Latin one, which the graph stores. The last three begin its ids in those databases."""

    name: str
    common: str
    taxon: str = ""
    assemblies: str = ""
    reactome: str = ""
    kegg: str = ""
    ensembl: str = ""

    @property
    def short(self) -> str:
        genus, _, rest = self.name.partition(" ")
        return f"{genus[0]}. {rest}"


WORM = Species("Caenorhabditis elegans", "worm", "6239", r"ce\d+|wbcel\d+|ws\d+", "CEL", "cel")
HUMAN = Species("Homo sapiens", "human", "9606", r"hg\d+|hs1|grch\d+|(t2t-)?chm13.*", "HSA", "hsa", "ENS")
KNOWN = (
    WORM,
    HUMAN,
    Species("Mus musculus", "mouse", "10090", r"mm\d+|grcm\d+|ncbim37", "MMU", "mmu", "ENSMUS"),
    Species("Rattus norvegicus", "rat", "10116", r"rn\d|rnor_.*|mratbn.*|grcr\d", "RNO", "rno", "ENSRNO"),
    Species("Macaca mulatta", "macaque", "9544", r"rhemac\d+|mmul_.*", "", "mcc", "ENSMMU"),
    Species("Sus scrofa", "pig", "9823", r"susscr\d+|sscrofa.*", "SSC", "ssc", "ENSSSC"),
    Species("Bos taurus", "cow", "9913", r"bostau\d+|ars-ucd.*", "BTA", "bta", "ENSBTA"),
    Species("Canis familiaris", "dog", "9615", r"canfam.*", "CFA", "cfa", "ENSCAF"),
    Species("Gallus gallus", "chicken", "9031", r"galgal\d+|grcg\d.*", "GGA", "gga", "ENSGAL"),
    Species("Xenopus tropicalis", "frog", "8364", r"xentro\d+", "XTR", "xtr", "ENSXET"),
    Species("Danio rerio", "zebrafish", "7955", r"danrer\d+|grcz\d+", "DRE", "dre", "ENSDAR"),
    Species("Drosophila melanogaster", "fly", "7227", r"dm\d|bdgp.*", "DME", "dme"),
    Species("Saccharomyces cerevisiae", "yeast", "4932", r"saccer\d|r64.*", "SCE", "sce"),
)

SpeciesName = Annotated[str | int, Option("A common or Latin name, or a taxon id.", "NAME")]
FileSpecies = Annotated[
    str | int | None,
    Option("A common or Latin name, or a taxon id. Default: the file's, or else the worm.", "NAME"),
]
OfSpecies = Annotated[
    str | int | None, Option("A common or Latin name, or a taxon id. Default: the worm, or else the only one.", "NAME")
]

GENE_ID = re.compile(r"(WBGene\d{8}|FBgn\d{7}|ENS(?:[A-Z]{3})?G\d{11})(?:\.\d+(?:_\d+)?)?(?:_PAR_Y)?", re.IGNORECASE)
_SCOPE = re.compile(r"([a-z_]+):(.+)")


def _key(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())


_SPELLINGS = {_key(text): each for each in KNOWN for text in (each.name, each.common, each.taxon, each.short)}
_STARTS = {
    "WBGENE": WORM,
    "FBGN": _SPELLINGS["fly"],
    "HGNC:": HUMAN,
    "MGI:": _SPELLINGS["mouse"],
    **{f"{each.ensembl}{kind}0": each for each in KNOWN if each.ensembl for kind in "GTP"},
    **{f"R-{each.reactome}-": each for each in KNOWN if each.reactome},
    **{f"{each.taxon}.": each for each in KNOWN},
    **{f"{each.kegg.upper()}:": each for each in KNOWN},
}
_MARKED = re.compile("|".join(map(re.escape, _STARTS)) + r"|(?P<kegg>[A-Z]{3})(?=\d{5}$)")
_BY_KEGG = {each.kegg.upper(): each for each in KNOWN}


def known_species(text: str) -> Species | None:
    """Also with a remark, as in "Homo sapiens (human)" or "taxid:9606"."""
    words = re.sub(r"(?i)^(ncbi)?tax(on|id):", "", text.strip()).replace("(", " ").split()
    return _SPELLINGS.get(_key("".join(words[:2]))) or (_SPELLINGS.get(_key(words[0])) if "(" in text[1:] else None)


def species_named(name: str | int) -> Species:
    """A species that is not among the known ones goes by its Latin name.

    >>> species_named(9606).name, species_named("M. musculus").common, species_named("Pan troglodytes").common
    ('Homo sapiens', 'mouse', 'pan_troglodytes')
    """
    if found := known_species(text := str(name)):
        return found
    near = difflib.get_close_matches(_key(text), _SPELLINGS, 1, 0.85) if not text.isdigit() else []
    if not near and (latin := re.fullmatch(r"([A-Za-z]{3,})[ _]([a-z]{3,})", text.strip())):
        return Species(f"{latin[1].capitalize()} {latin[2]}", f"{latin[1].lower()}_{latin[2]}")
    hint = f" Did you mean {_SPELLINGS[near[0]].name}?" if near else ""
    commons = ", ".join(each.common for each in KNOWN)
    raise UsageError(f"There is no species {text!r}.{hint} Give one of {commons}, or a Latin name in full.")


def species_of_id(id: str) -> Species | None:
    """The species that a gene's or pathway's id plainly belongs to.

    >>> [each and each.common for each in map(species_of_id, ("ENSMUSG00000000001", "R-HSA-5", "cel04310", "NEB"))]
    ['mouse', 'human', 'worm', None]
    """
    if not (mark := _MARKED.match(id.upper())):
        return None
    return _BY_KEGG.get(mark["kegg"]) if mark["kegg"] else _STARTS[mark[0]]


def usual_species(found: Iterable[Species | None]) -> Species | None:
    """The one that more than half are."""
    counts = Counter(found)
    return next((species for species, count in counts.items() if 2 * count > counts.total()), None)


def species_of_assembly(assembly: str) -> Species | None:
    name = re.sub(r"\.p\d+$", "", assembly.strip().casefold())
    return next((each for each in KNOWN if re.fullmatch(each.assemblies, name)), None)


def scoped(id: str, species: Species) -> str:
    """An id as the graph holds it. One that another species could have too, such as GO:0006936, names its own.

    >>> human = species_named("human")
    >>> [scoped(id, human) for id in ("GO:0006936", "R-HSA-5", "ENSG00000000003.15")], scoped("GO:0006936", WORM)
    (['human:GO:0006936', 'R-HSA-5', 'ENSG00000000003'], 'GO:0006936')
    """
    if (species_of_id(id) or unscoped(id)[1] or WORM) != species:
        return f"{species.common}:{id}"
    return stable[1] if species != WORM and (stable := GENE_ID.fullmatch(id)) else id


def unscoped(id: str) -> tuple[str, Species | None]:
    """An id without the species that it begins with, and that species."""
    if (
        ":" in id
        and (scope := _SCOPE.fullmatch(id))
        and (scope[1] in _SPELLINGS or re.fullmatch("[a-z]{3,}_[a-z]{3,}", scope[1]))
    ):
        with suppress(UsageError):
            return scope[2], species_named(scope[1])
    return id, None
