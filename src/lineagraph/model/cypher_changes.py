"""What a Cypher statement may change, as far as its text tells."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from lineagraph.model.cypher_text import Token, tokens

_CREATING = ("CREATE", "MERGE", "INSERT")
_CLAUSES = (*_CREATING, "SET", "REMOVE", "DELETE", "MATCH", "WITH", "RETURN", "UNWIND", "CALL", "FOREACH", "UNION")
_SCHEMA_WORDS = ("INDEX", "CONSTRAINT", "RANGE", "TEXT", "POINT", "LOOKUP", "FULLTEXT", "VECTOR")
_HARMLESS_PROCEDURES = ("db", "dbms")


@dataclass
class Changes:
    """`unbounded` is for a statement that deletes, or whose text does not name all that it changes.

    `names` are the labels and edge types that it creates, sets or removes. `properties` has each property that it
    sets or removes, with the labels or types of its holder, which are none where the text leaves them open.
    """

    unbounded: bool = False
    names: set[str] = field(default_factory=set)
    properties: set[tuple[frozenset[str], str]] = field(default_factory=set)


def changes(cypher: str) -> Changes:
    """Errs towards more changes than the statement makes."""
    found, every = Changes(), list(tokens(cypher))
    if not every or every[0].text.upper() == "EXPLAIN":
        return found
    for keyword, body in _clauses(every):
        if keyword == "DELETE":
            found.unbounded = True
        elif keyword == "CALL":
            found.unbounded |= bool(body and body[0].name and body[0].name not in _HARMLESS_PROCEDURES)
        elif keyword in _CREATING and body and not _defines_schema(body):
            _read_names([token for token in body if token.depth == body[0].depth + 1], found)
        elif keyword in ("SET", "REMOVE"):
            for item in _items(body):
                _read_item(item, every, found)
    return found


def commits_in_parts(cypher: str) -> bool:
    """Whether a statement may leave changes behind when it fails, as `CALL { } IN TRANSACTIONS` does."""
    return any(token.text.upper() == "TRANSACTIONS" for token in tokens(cypher))


def _clauses(every: Sequence[Token]) -> Iterator[tuple[str, list[Token]]]:
    """Each clause's keyword, with the tokens up to the next clause or the end of its brackets."""
    texts = ["", *(token.text.upper() for token in every)]
    # In `n.set`, `:Delete` and `STARTS WITH`, the word begins no clause.
    starts = {
        at for at, word in enumerate(texts[1:]) if word in _CLAUSES and texts[at] not in (".", ":", "STARTS", "ENDS")
    }
    for at in sorted(starts):
        depth, end = every[at].depth, at + 1
        while end < len(every) and every[end].depth >= depth and not (end in starts and every[end].depth == depth):
            end += 1
        yield texts[at + 1], list(every[at + 1 : end])


def _defines_schema(body: Sequence[Token]) -> bool:
    return body[0].text.upper() in _SCHEMA_WORDS and "=" not in [token.text for token in body[:2]]


def _items(body: Sequence[Token]) -> list[list[Token]]:
    items: list[list[Token]] = [[]]
    for token in body:
        if token.text == "," and token.depth == body[0].depth:
            items.append([])
        else:
            items[-1].append(token)
    return items


def _read_names(pattern: Sequence[Token], found: Changes) -> None:
    for before, token in pairwise(pattern):
        if before.text.upper() in (":", "&", "IS"):
            found.names.add(token.name or "")
            found.unbounded |= token.name is None


def _read_item(item: Sequence[Token], every: Sequence[Token], found: Changes) -> None:
    """One item of SET or REMOVE: `n.name`, `n:Label` or `n += {name: value}`."""
    texts = [token.text for token in item]
    variable = item[0].name if len(item) > 2 else None
    if variable and texts[1] == ":":
        _read_names(item, found)
    elif variable and texts[1] == "." and item[2].name:
        found.properties.add((_labels_of(variable, every), item[2].name))
    elif variable and texts[1:4] == ["+", "=", "{"]:
        inside = list(takewhile(lambda token: token.depth > item[3].depth, item[4:]))
        keys = [entry[0].name for entry in _items(inside) if entry]
        found.properties.update((_labels_of(variable, every), key) for key in keys if key)
        found.unbounded |= None in keys
    else:
        found.unbounded = True


def _labels_of(variable: str, every: Sequence[Token]) -> frozenset[str]:
    """The labels or types in a variable's patterns, or none if it may also be bound in another way."""
    texts = [token.text.upper() for token in every] + ["", ""]
    ends_scope = not {"WITH", "UNION", "CALL"}.isdisjoint(texts)
    labels: set[str] = set()
    for at, token in enumerate(every):
        if token.name != variable:
            continue
        opens = texts[at - 1] in ("(", "[")
        if opens and texts[at + 1] == ":":
            given = list(takewhile(lambda each: each.text not in (")", "]", "{", "*"), every[at + 1 :]))
            if not all(sign.text in (":", "|", "&") for sign in given[::2]):
                return frozenset()
            labels.update(name.name or "" for name in given[1::2])
        elif texts[at - 1] == "AS" or texts[at + 1] == "IN" or (opens and ends_scope and texts[at + 1] != "."):
            return frozenset()
    return frozenset() if "YIELD" in texts or "" in labels else frozenset(labels)
