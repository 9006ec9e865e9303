"""What transactions added, changed and withdrew, and which of curators' notes and claims that touches."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import chain, islice
from typing import Any, Literal, get_args

from lineagraph.graphdb import schema
from lineagraph.graphdb.engines.interface import Statements
from lineagraph.graphdb.pairs import Pairs
from lineagraph.model.wording import counted

Verb = Literal["added", "changed", "renamed", "merged", "moved", "withdrawn", "denied", "restored"]
VERBS: tuple[Verb, ...] = get_args(Verb)
_EXAMPLES = 3
_ANCHORS = """
MATCH (x:Note)-[:ABOUT]->(n) RETURN 'note' AS kind, x.id AS id, [x.subject, coalesce(n.key, n.id, n.name)] AS keys
UNION ALL
MATCH (x:Claim)-[r]->(n) WITH x, collect(coalesce(n.key, n.id, n.name)) AS keys RETURN 'claim' AS kind, x.id AS id, keys
"""


class Tally:
    """Counts and a few examples, by verb and by label or edge type. It stays small, however much is loaded."""

    def __init__(self) -> None:
        self.counts: Counter[tuple[Verb, str]] = Counter()
        self.examples = defaultdict[tuple[Verb, str], list[Any]](list)
        self.touched = defaultdict[str, set[Any]](set)  # the numbers of notes and claims, and the names of results

    def count(self, verb: Verb, name: str, number: int, keys: Collection[Any] = ()) -> None:
        if number:
            self.counts[verb, name] += number
            examples = self.examples[verb, name]
            examples += islice(keys, _EXAMPLES - len(examples))

    def include(self, other: "Tally") -> None:
        for (verb, name), number in other.counts.items():
            self.count(verb, name, number, other.examples[verb, name])
        for kind, ids in other.touched.items():
            self.touched[kind] |= ids

    def phrases(self, names: Mapping[str, str] | None = None) -> Iterator[tuple[Verb, str]]:
        """Such as "2 Gene nodes, 1 LIGAND_OF edge", for each verb. With `names` for their keys, examples are given."""
        for verb in VERBS:
            if parts := [self._phrase(*each, names) for each in self.counts if each[0] == verb]:
                yield verb, ", ".join(parts)

    def _phrase(self, verb: Verb, name: str, names: Mapping[str, str] | None) -> str:
        number, examples = self.counts[verb, name], self.examples[verb, name]
        phrase = counted(number, f"{name} {'node' if name in schema.labels() else 'edge'}")
        if names is None or not examples or (verb == "added" and number > _EXAMPLES):
            return phrase
        shown = (" to ".join(str(names.get(key, key)) for key in ends(example)) for example in examples)
        return f"{phrase} ({', '.join(shown)}{', ...' * (number > len(examples))})"


class Effects(Tally):
    """Those of one transaction, with all their keys."""

    def __init__(self) -> None:
        super().__init__()
        self._keys: list[tuple[Verb, str, Collection[Any]]] = []

    def add(self, verb: Verb, name: str, keys: Collection[Any]) -> None:
        """`name` is a label, with its nodes' keys, or an edge type, with the pairs of keys at its edges' ends."""
        if len(keys):
            self.count(verb, name, len(keys), keys)
            self._keys.append((verb, name, keys))

    def altered(self, *, edges: bool) -> set[Any]:
        """The nodes that were there before and are not as they were. With `edges`, also those whose edges are not."""
        lists = (keys for verb, name, keys in self._keys if verb != "added" and (edges or name in schema.labels()))
        return set().union(*(keys.ends() if isinstance(keys, Pairs) else chain(*map(ends, keys)) for keys in lists))

    def find_touched(self, statements: Statements) -> set[Any]:
        """A note is touched with its subject or that node's edges; a claim with its nodes or an edge between them.

        Returns the keys of the altered nodes that have notes or claims.
        """
        edges = [keys for _, name, keys in self._keys if name not in schema.labels()]
        if not edges and all(verb == "added" for verb, _, _ in self._keys):
            return set()
        anchors = statements.run(_ANCHORS).to_numpy()
        if not len(anchors):
            return set()
        nodes, with_edges = self.altered(edges=False), self.altered(edges=True)
        claimed = {(a, b) for kind, _, keys in anchors if kind == "claim" for a in keys for b in keys}
        near = (pairs[pairs.among(claimed)] if isinstance(pairs, Pairs) else pairs for pairs in edges if claimed)
        joined = set().union(*map(claimed.intersection, near))
        for kind, id, keys in anchors:
            is_joined = any((a, b) in joined for a in keys for b in keys)
            if is_joined or not (with_edges if kind == "note" else nodes).isdisjoint(keys):
                self.touched[kind].add(id)
        return with_edges.intersection(key for _, _, keys in anchors for key in keys)


def ends(key: Any) -> tuple[Any, ...]:
    return key if isinstance(key, tuple) else (key,)
