"""Gene names resolved against a gene table. A name is matched by rule or reported, and never guessed."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from lineagraph.model.species import KNOWN, unscoped

LIVE, WITHDRAWN = "Live", "Withdrawn"
WORMBASE_ID = re.compile(r"WBGene\d{8}", re.IGNORECASE)

_DATABASES = "|".join(rf"{each.kegg}:|{each.taxon}\." for each in KNOWN)
_AFFIXES = re.compile(rf"^(?:wb:|wormbase:|{_DATABASES})?(?:cele_)?|(?<=g\d{{11}})\.\d+$")
_MAY_HAVE_AFFIX = re.compile(r"[:_]|\d\d\d\.")  # a far quicker test
_TRANSCRIPT = re.compile(r"(\w+\.t?\d+)[a-z]?(?:\.\d+)?")
_WORM_LIKE = re.compile(rf"wbgene\d{{8}}|(?:[a-z]{{2,5}}|21ur)-\d[\w.]*|(?!ens|[nx][mpr]_|\d+\.){_TRANSCRIPT.pattern}")
_REPORTER_STRAIN = re.compile(r"(.+)_[A-Z]{1,3}\d+")
_LIST_MARK = re.compile(r"[\s,;|]")
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_MONTH = "|".join(month[:3] for month in _MONTHS)
_DATES = [
    re.compile(pattern)
    for pattern in (
        rf"(?P<day>\d\d?)[-. ]+(?P<month>{_MONTH})[a-z]*(?:[-. ]+\d{{2,4}})?",
        rf"(?P<month>{_MONTH})[-. ](?P<day>0\d)",
        r"\d{4}-(?P<month>0[1-9]|1[0-2])-(?P<day>\d\d)(?:[ t]00:00:00)?",
        r"(?P<month>0?[1-9]|1[0-2])/(?P<day>\d\d?)/\d{2,4}",
    )
]


class GeneEntry(NamedTuple):
    """A row of the gene table. One that is not live has `withdrawn_in` if an earlier release had it live."""

    id: str
    name: str
    sequence_name: str | None
    status: str
    aliases: Sequence[str] = ()
    former_names: Sequence[str] = ()
    withdrawn_in: str | None = None
    replaced_by: str | None = None
    merged_into: str | None = None

    @property
    def is_withdrawn(self) -> bool:
        return self.status != LIVE and bool(self.withdrawn_in or self.replaced_by)


class Resolution(NamedTuple):
    """`id` is None for a name that stands for no one gene. `problem` and `detail` make a finding."""

    id: str | None
    problem: str | None = None
    detail: str = ""


def name_key(name: str) -> str:
    """A name as it is compared: in any letter case, and without a prefix such as WB: or CELE_, or Ensembl's version."""
    key = name.strip().casefold()
    return _AFFIXES.sub("", key) if _MAY_HAVE_AFFIX.search(key) else key


def looks_like_worm_gene(name: str) -> bool:
    """True for the forms WBGene00004077, pop-1 and W10C8.2."""
    return _WORM_LIKE.fullmatch(name_key(name)) is not None


def is_plainly_of_the_worm(name: str) -> bool:
    """True for WBGene00004077 and pop-1, but not for a mammal's Krtap-1 or AC004556.1."""
    return bool(WORMBASE_ID.fullmatch(name) or re.fullmatch(r"[a-z]{3,4}-\d[\d.]*", name))


def without_strain(name: str) -> str:
    """ELT-2_SYS412 is ELT-2, as one reporter strain shows it."""
    match = _REPORTER_STRAIN.fullmatch(name) if "_" in name else None
    return match[1] if match and looks_like_worm_gene(match[1]) else name


def names_in(field: str) -> list[str]:
    """The names that a field lists. Spaces part a worm's names, but "GnT II" is one name.

    >>> names_in("pop-1, W10C8.2|sys-2 old-1;GnT II")
    ['pop-1', 'W10C8.2', 'sys-2', 'old-1', 'GnT II']
    """
    if not _LIST_MARK.search(field):
        return [field] if field else []
    parts = [part.strip() for part in re.split("[;|]", field)]
    listings = [(part, part.replace(",", " ").split()) for part in parts if part]
    return [
        name
        for part, words in listings
        for name in (words if len(words) > 1 and any(map(looks_like_worm_gene, words)) else [part])
    ]


class _Names(NamedTuple):
    """The genes by each kind of name, in lower case."""

    public: dict[str, list[GeneEntry]]
    sequence: dict[str, list[GeneEntry]]
    former: dict[str, list[GeneEntry]]
    alias: dict[str, list[GeneEntry]]
    lapsed_alias: dict[str, list[GeneEntry]]
    dead: dict[str, list[GeneEntry]]


class GeneIndex:
    """Tries a name as an id, a public name, a sequence name, an isoform, a former name and an alias, in that order.

    It holds the genes of one species. It `is_table` unless they all came with start sites, which may cover few.
    `merged` gives the survivor of each merged gene.
    """

    def __init__(self, genes: Iterable[GeneEntry], *, is_table: bool = True) -> None:
        self._genes = {unscoped(gene.id)[0].casefold(): gene for gene in genes}
        self.is_table, self._found = is_table, dict[str, tuple[list[GeneEntry], bool]]()
        self.merged = {gene.id: gene.merged_into for gene in self._genes.values() if gene.merged_into}

    @cached_property
    def _names(self) -> _Names:
        """Not made while only ids are asked for."""
        names = _Names(*(defaultdict[str, list[GeneEntry]](list) for _ in _Names._fields))
        for gene in self._genes.values():
            if gene.status == LIVE:
                public, sequence, former, alias = names.public, names.sequence, names.former, names.alias
            elif gene.is_withdrawn:
                public, sequence, former, alias = names.former, names.former, names.former, names.lapsed_alias
            else:
                public = sequence = former = alias = names.dead
            public[gene.name.casefold()].append(gene)
            if gene.sequence_name:
                sequence[gene.sequence_name.casefold()].append(gene)
            for name in gene.former_names:
                former[name.casefold()].append(gene)
            for name in gene.aliases:
                alias[name.casefold()].append(gene)
        return names

    def __len__(self) -> int:
        return len(self._genes)

    def _entry(self, id: str) -> GeneEntry | None:
        return self._genes.get(unscoped(id)[0].casefold())

    def name_of(self, id: str) -> str | None:
        return gene.name if (gene := self._entry(id)) else None

    def _holders(self, name: str) -> tuple[list[GeneEntry], bool]:
        """The genes with the best claim to a name, and whether it is only an alias of theirs."""
        if name not in self._found:
            self._found[name] = self._search(name)
        return self._found[name]

    def _search(self, name: str) -> tuple[list[GeneEntry], bool]:
        key = name_key(name)
        if gene := self._genes.get(key) or self._genes.get(name.casefold()):
            return [gene], False
        if genes := self._names.public.get(key) or self._names.sequence.get(key):
            return genes, False
        isoform = _isoform_of(key)
        if genes := self._names.sequence.get(isoform) or self._names.former.get(key) or self._names.former.get(isoform):
            return genes, False
        return self._names.alias.get(key) or self._names.lapsed_alias.get(key) or [], True

    def handle(self, name: str) -> str | None:
        """For a name that resolves, what a later release could take back: the alias itself, or a merged gene's id."""
        genes, is_alias = self._holders(name)
        if is_alias or not genes:
            return name
        return unscoped(genes[0].id)[0] if self.merged and all(gene.id in self.merged for gene in genes) else None

    def successions(self, doubted: Collection[str] = ()) -> tuple[dict[str, list[str]], dict[str, str]]:
        """For each withdrawn gene the live ones that have its names, and for each merged one its survivor.

        The names of the `doubted` genes show no merge.
        """
        heirs, steps = {}, {}
        for gene in (gene for gene in self._genes.values() if gene.is_withdrawn):
            heirs[gene.id], survivor = self._succession(gene)
            if survivor and self._entry(survivor) and (gene.replaced_by or gene.id not in doubted):
                steps[gene.id] = survivor
        merged = {}
        for id, survivor in steps.items():
            passed = {id}
            while survivor in steps and survivor not in passed:
                passed.add(survivor)
                survivor = steps[survivor]
            if survivor not in passed:  # a ring has no survivor
                merged[id] = survivor
        return heirs, merged

    def _succession(self, gene: GeneEntry) -> tuple[list[str], str | None]:
        """WormBase's files do not say that a gene was merged. It shows in its names, which all go to one gene."""

        def holding(name: str | None, *tiers: dict[str, list[GeneEntry]]) -> set[str]:
            return {each.id for tier in tiers for each in tier.get((name or "").casefold(), ())}

        public = None if gene.name in (gene.id, gene.sequence_name) else gene.name
        by_public, by_sequence = (
            holding(name, self._names.public, self._names.sequence, self._names.alias)
            for name in (public, gene.sequence_name)
        )
        heirs = sorted(by_public | by_sequence)
        if gene.replaced_by:
            return heirs, gene.replaced_by
        if not heirs:  # a survivor that has died since can no longer show the merge
            survivor = self._entry(gene.merged_into or "")
            return heirs, survivor.id if survivor and survivor.status != LIVE else None
        if gene.sequence_name:  # two genes may share one, and a public name alone is often just handed on
            is_shown = by_sequence and (by_public or not holding(gene.sequence_name, self._names.sequence))
        else:
            is_shown = not holding(public, self._names.public)
        return heirs, heirs[0] if len(heirs) == 1 and is_shown else None

    def resolve(self, name: str) -> Resolution:
        genes, _ = self._holders(name)
        if len(genes) == 1 and genes[0].status == LIVE:
            return Resolution(genes[0].id)
        if len({self.merged.get(gene.id, gene.id) for gene in genes}) > 1:
            return Resolution(None, "ambiguous name", f"may be {_listed(genes)}. Use the gene's id.")
        for gene in genes:
            if gene.status == LIVE or gene.id in self.merged:
                return Resolution(self.merged.get(gene.id, gene.id))
        if genes:
            return Resolution(genes[0].id, "dead gene", f"has the status {genes[0].status} in the gene table.")
        key = name_key(name)
        if genes := self._names.dead.get(key, []):
            return Resolution(None, "dead gene", f"was {_listed(genes)}, which is no longer live.")
        if spellings := _names_behind_date(key):
            likely = [
                name for name in spellings if name in self._names.public or name in self._names.alias
            ] or spellings[:1]
            detail = f"is probably {' or '.join(likely)}, which a spreadsheet turned into a date. Correct the file."
            return Resolution(None, "date for a name", detail)
        return Resolution(None, "unknown name", "is not in the gene table or its aliases.")


def spellings_tried(name: str) -> set[str]:
    """All that `GeneIndex.resolve` looks up for a name, in lower case. No other gene bears on its answer."""
    key = name_key(name)
    return {key, _isoform_of(key), *_names_behind_date(key)} - {""}


def _isoform_of(key: str) -> str:
    return transcript[1] if (transcript := _TRANSCRIPT.fullmatch(key)) else ""


def _names_behind_date(key: str) -> list[str]:
    """A spreadsheet reads any start of a month's name as that month, so 6-Mar may have been marc-6."""
    date = next(filter(None, (pattern.fullmatch(key) for pattern in _DATES)), None)
    if date is None:
        return []
    written = date["month"]
    month = _MONTHS[int(written) - 1] if written.isdigit() else next(m for m in _MONTHS if m.startswith(written))
    return [f"{month[:end]}-{int(date['day'])}" for end in range(3, len(month) + 1)]


def _listed(genes: Collection[GeneEntry]) -> str:
    names = sorted({gene.id if gene.name == gene.id else f"{gene.name} ({gene.id})" for gene in genes})
    return " or ".join(names[:4]) + (f" or {len(names) - 4} others" if len(names) > 4 else "")
