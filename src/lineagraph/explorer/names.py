"""Every name in the graph, to be searched for or linked to."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate, islice
from typing import Any, NamedTuple, Self

from lineagraph.explorer.addresses import address
from lineagraph.graphdb.store import Store
from lineagraph.loaders.genes.panel import read_panel

# Where one text names things of several kinds, the first of these is meant.
KINDS = (
    *("cell", "gene", "pathway", "embryo", "condition", "sample", "group", "tissue"),
    *("anatomy", "phenotype", "GO term", "data set"),
)
_OWN_NAME, _OTHER_NAME, _ORTHOLOG = range(3)
_IGNORED = re.compile(r"[\s_-]+")
_CANDIDATES = 400  # of each way to match, the shortest


class Thing(NamedTuple):
    """`key` finds it in its page's address. The worm's `species` is None."""

    kind: str
    name: str
    key: str
    species: str | None = None
    dataset: str | None = None

    @property
    def address(self) -> str:
        return address(self.kind, self.key, dataset=self.dataset)


class Hit(NamedTuple):
    """`note` tells namesakes apart, and says by which other name it was found.

    It `is_exact` if the text is a whole name of it, but not one that many of its kind share, as 23 cells do hyp7.
    """

    name: str
    kind: str
    note: str
    address: str
    is_exact: bool


def _folded(text: str) -> str:
    return _IGNORED.sub("", text.casefold())


def _precedence(thing: Thing, how: int) -> tuple[object, ...]:
    """So ADAL is the worm's neuron before it is a human gene or a term of anatomy."""
    return how == _ORTHOLOG, KINDS.index(thing.kind) > KINDS.index("tissue"), thing.species is not None, how


class Names:
    @classmethod
    def read(cls, store: Store, former: Self | None) -> Self:
        """The `former` ones themselves, if no name has changed."""
        queries = ("searched_names", "searched_terms", "searched_orthologs")
        embryos = store.ask("embryos", dataset=None)[["embryo", "dataset", "condition"]]
        rows = [table.to_numpy().tolist() for table in (*map(store.ask, queries), embryos)]
        digest = hash(repr(rows))
        return former if former and former._digest == digest else cls(digest, *rows)

    def __init__(self, digest: int, *rows: list[Any]) -> None:
        self._digest = digest
        self._named = defaultdict[str, list[Thing]](list)
        spellings = []
        for thing, others in _things(*rows):
            self._named[thing.name].append(thing)
            rank = KINDS.index(thing.kind), thing.species is not None
            for how, text in ((_OWN_NAME, thing.name), *others):
                spellings.append((folded := _folded(text), (len(folded), how, *rank), text, thing))
                if thing.kind == "cell" and how == _OTHER_NAME and " " not in text:
                    self._named[text].append(thing)
        spellings.sort(key=lambda each: each[1])
        self._spellings = spellings
        self._text = "".join(f"\n{each[0]}" for each in spellings) + "\n"
        self._starts = list(accumulate((len(each[0]) + 1 for each in spellings), initial=0))

    def called(self, text: str) -> list[Thing]:
        """Those that have exactly this name."""
        return self._named.get(text, [])

    def search(self, typed: str, most: int) -> list[Hit]:
        """Whole names first, then those that begin with the text, then those that hold it, in any letter case."""
        if not (folded := _folded(typed)):
            return []
        hits: dict[Thing, Hit] = {}
        for way, pattern in enumerate((f"\n{folded}\n", f"\n{folded}", folded)):
            found = [self._spellings[place] for place in islice(self._places(pattern), _CANDIDATES)]
            found.sort(key=lambda each: (each[2] != typed.strip(), _precedence(each[3], each[1][1])))
            for _, (_, how, *_), text, thing in found:
                found_as = (None, text, f"ortholog of {text}")[how]
                note = " · ".join(filter(None, (thing.species, thing.dataset, found_as)))
                hits.setdefault(thing, Hit(thing.name, thing.kind, note, thing.address, way == 0))
            if len(hits) >= most:
                break
        namesakes = Counter((hit.kind, hit.note) for hit in hits.values() if hit.is_exact and hit.note)
        return [hit._replace(is_exact=hit.is_exact and namesakes[hit.kind, hit.note] < 2) for hit in hits.values()][
            :most
        ]

    def _places(self, pattern: str) -> Iterator[int]:
        at = 0
        while (at := self._text.find(pattern, at)) >= 0:
            yield (place := bisect_right(self._starts, at) - 1)
            at = self._starts[place + 1]


def _things(
    names: list[Any], terms: list[Any], orthologs: list[Any], embryos: list[Any]
) -> Iterator[tuple[Thing, list[tuple[int, str]]]]:
    """Each with its other spellings. One that shares its name is found by its id."""
    positions = {*read_panel(), *(name for kind, name, id, *_ in names if kind == "pathway" and id is None)}
    yield from ((Thing("pathway", name, name), []) for name in sorted(positions))
    counts = Counter((kind, str(name).casefold() if kind == "pathway" else str(name)) for kind, name, *_ in names)
    counts.update(("pathway", name.casefold()) for name in positions)
    of_gene = dict(orthologs)
    for kind, name, id, species, others in names:
        if name is None or (kind == "pathway" and id is None):
            continue
        is_shared = counts[kind, str(name).casefold() if kind == "pathway" else str(name)] > 1
        spellings = [(_OTHER_NAME, str(other)) for other in dict.fromkeys((id, *others)) if other not in (None, name)]
        spellings += [(_ORTHOLOG, str(other)) for other in of_gene.get(id, ())] if kind == "gene" else []
        yield Thing(kind, str(name), str(id if id and is_shared else name), species), spellings
    yield from ((Thing(kind, str(name), str(id)), [(_OTHER_NAME, str(id))]) for kind, name, id in terms)
    yield from ((Thing("embryo", str(id), str(id)), []) for id, _, _ in embryos)
    conditions = sorted({(str(name), str(dataset)) for _, dataset, name in embryos if None not in (name, dataset)})
    datasets_of = Counter(name for name, _ in conditions)
    for name, dataset in conditions:
        yield Thing("condition", name, name, dataset=dataset if datasets_of[name] > 1 else None), []
    yield from ((Thing("data set", name, name), []) for name in sorted({dataset for _, dataset in conditions}))
