"""The names in a panel's tables, each with the address of its page."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from lineagraph.explorer.addresses import address, with_query
from lineagraph.explorer.names import KINDS, Names, Thing

Piece = str | tuple[str, str]  # plain text, or a name and its address

_TABLES = ("rows", "barcodes", "counts")
# Their values are words of lineagraph's own, codes or a tracker's labels, and only look like names.
_PLAIN = {
    *("author", "barcode", "basis", "batch", "call", "change", "kind", "label", "mark", "measure", "outcome", "path"),
    *("position", "references", "result", "role", "source", "state", "status", "time", "topic", "unit", "verdict"),
    *("phenotypes", "finished", "action", "collection", "analysis", "relation", "qualifiers", "parameters"),
}
_KIND_OF_COLUMN = {"dataset": "data set", "nearest": "embryo", "cell_type": "sample", "members": "sample"}
# A name in one of these columns is unique only with that of another.
SCOPE_OF_COLUMN = {"condition": "dataset", "clade": "tree"}
_WORD = re.compile(r"\w(?:[\w.-]*\w)?")
_WORM_GENE = re.compile(r"[.-]\d")


class Linker:
    """A name that several species have is that of `species`, where None is the worm. A clade is of `tree`."""

    def __init__(self, names: Names, species: str | None = None, tree: str | None = None) -> None:
        self._names, self._species, self._tree = names, species, tree

    def of_panel(self, data: Mapping[str, Any]) -> list[tuple[str, str, str | None, list[Piece]]]:
        """Each text that holds a name: its column, itself, its row's scope if it has one, and its pieces."""
        texts = defaultdict[str, dict[tuple[str, str | None], None]](dict)
        for row in _rows(data):
            for column, value in row.items():
                scope = row.get(SCOPE_OF_COLUMN[column]) if column in SCOPE_OF_COLUMN else None
                for text in value if isinstance(value, list) else (value,):
                    if isinstance(text, str) and column not in _PLAIN:
                        texts[column][text, scope if isinstance(scope, str) else None] = None
        found = (
            (column, text, scope, self._clade(text, scope) if column == "clade" else self.pieces(text, kind, scope))
            for column, own in texts.items()
            for kind in [_kind_of(column)]
            for text, scope in own
        )
        return [each for each in found if any(isinstance(piece, tuple) for piece in each[3])]

    def _clade(self, name: str, tree: str | None) -> list[Piece]:
        return [(name, with_query("/tree", result=own, clade=name)) if (own := tree or self._tree) else name]

    def pieces(self, text: str, kind: str | None = None, dataset: str | None = None) -> list[Piece]:
        things = self._names.called(text)
        things = [each for each in things if each.kind == kind] or (
            [] if kind in ("data set", "embryo", "condition") or text.isdigit() else things
        )
        if things:
            return [(text, self._address(things, dataset))]
        return [text] if kind in ("data set", "embryo", "condition") else self._in_sentence(text)

    def _in_sentence(self, text: str) -> list[Piece]:
        """Only what cannot be an ordinary word or an abbreviation."""
        pieces, end = list[Piece](), 0
        for start, word in self._words(text):
            if things := [each for each in self._names.called(word) if _is_unmistakable(each, word)]:
                pieces += [text[end:start], (word, self._address(things, None))]
                end = start + len(word)
        return [piece for piece in (*pieces, text[end:]) if piece]

    def _words(self, text: str) -> Iterator[tuple[int, str]]:
        for word in _WORD.finditer(text):
            first, dash, second = word[0].partition("-")
            if dash and self._names.called(first) and self._names.called(second):  # a contact, as in ABp-P2
                yield from ((word.start(), first), (word.end() - len(second), second))
            else:
                yield word.start(), word[0]

    def _address(self, things: list[Thing], dataset: str | None) -> str:
        kind = min((each.kind for each in things), key=KINDS.index)
        things = [each for each in things if each.kind == kind]
        if kind == "condition":
            return address(kind, things[0].name, dataset=dataset if things[1:] else None)
        own = [each for each in things if each.species == self._species] or things
        if len({each.species for each in own}) > 1:
            return with_query("/search", q=own[0].name)
        return own[0].address


def _is_unmistakable(thing: Thing, word: str) -> bool:
    if thing.kind == "gene":
        return thing.species is None and bool(_WORM_GENE.search(word))
    is_id = thing.kind in ("embryo", "sample") and not word.isalpha() and word[0].isalpha()
    return is_id or (thing.kind in ("cell", "pathway") and not word.islower())


def _kind_of(column: str) -> str | None:
    return _KIND_OF_COLUMN.get(column) or next(
        (kind for kind in KINDS if column.removesuffix("s").endswith(kind)), None
    )


def _rows(data: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    for key, value in data.items():
        if key in _TABLES and isinstance(value, list):
            yield from value
        elif isinstance(value, Mapping):
            yield from _rows(value)
