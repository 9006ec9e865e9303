"""An embryo's cells as trees, joined by their divisions. Nothing here recurses, since a tree may be of any depth."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from lineagraph.model.names import name_of

_LABEL = "#"


def key_of(name: str, path: object) -> str:
    """A named cell's key is its path. Any other's is its label, marked so that it cannot be taken for a path."""
    return path if isinstance(path, str) else _LABEL + name


def is_named(key: str) -> bool:
    return not key.startswith(_LABEL)


def name_in_key(key: str) -> str:
    return name_of(key) if is_named(key) else key.removeprefix(_LABEL)


def sister_order(key: str) -> tuple[bool, int, str]:
    """Named cells by generation and anterior first, and then labels, of which numbers go by their value."""
    return not is_named(key), len(key), key


class Forest:
    """Which cell is whose daughter, by keys. `links` gives each cell's mother, or None.

    A named cell without a link hangs from the ancestors that its path implies, whether or not they were seen.
    """

    def __init__(self, links: Mapping[str, str | None]) -> None:
        self.mothers = dict(links)
        for key in filter(is_named, links):
            while key and self.mothers.get(key) is None:
                self.mothers[key] = mother = key[:-1]
                self.mothers.setdefault(key := mother, None)
        daughters = defaultdict[str | None, list[str]](list)
        for key in sorted(self.mothers, key=sister_order):
            daughters[self.mothers[key]].append(key)
        self._daughters, self.roots = dict(daughters), daughters[None]

    def daughters(self, key: str) -> list[str]:
        return self._daughters.get(key, [])

    def descent(self, tops: Iterable[str]) -> list[str]:
        """The cells and all their descendants, each followed by its own."""
        found, waiting = dict[str, None](), list(tops)[::-1]
        while waiting:
            if (key := waiting.pop()) not in found:
                found[key] = None
                waiting += reversed(self.daughters(key))
        return list(found)

    def under(self, top: str | None) -> list[str]:
        """The `descent` of a cell, or of all. A name covers its descendants even if their mother has only a label."""
        if top is None:
            return self.descent(self.roots)
        if not is_named(top):
            return self.descent([top] if top in self.mothers else [])
        return self.descent(
            sorted((key for key in self.mothers if is_named(key) and key.startswith(top)), key=sister_order)
        )

    def clones(self, keys: list[str]) -> dict[str, str]:
        """For some trees' cells, the name of their tree's top, or in a single tree, of their side of its first fork."""
        included = set(keys)
        tops = [key for key in keys if self.mothers.get(key) not in included]
        while len(tops) == 1 and (daughters := self.daughters(tops[0])):
            tops = daughters
        return {key: name_in_key(top) for top in tops for key in self.descent([top])}

    def line(self, key: str) -> list[str]:
        """A cell's ancestors from the first down, and then the cell. A named one need not be in the forest."""
        found = {key: None}
        while (mother := self.mothers.get(key, key[:-1] if is_named(key) else None)) is not None:
            if mother in found:
                break
            found[key := mother] = None
        return list(found)[::-1]
