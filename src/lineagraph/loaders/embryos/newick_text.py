"""Newick text as lists of nodes. There is no recursion, so that no depth of nesting can fail."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from lineagraph.loaders.embryos.linked_cells import NO_MOTHER, check_cell_count
from lineagraph.model.errors import InputError

_TOKEN = re.compile(r"""\s+|\[[^\]]*+\]|'(?:[^']|'')*+'|"[^"]*+"|[(),:;]|[^\[\]'"(),:;\s][^\[\](),:;\r\n]*+|(.)""")
_LENGTH = re.compile(r"\+?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?")
_TAG = re.compile(r"(?<=[&:,])(\w+)=([^:,\]]*)")


@dataclass(slots=True)
class Node:
    """`parent` is a position among the nodes, and `tags` are those of NHX comments and the like."""

    parent: int
    line: int
    label: str = ""
    length: float | None = None
    is_inner: bool = False
    tags: dict[str, str] = field(default_factory=dict)


def parse_newick(text: str, file: Path) -> list[Node]:
    """The nodes of all the trees, each before its children."""
    nodes: list[Node] = []
    at, line, previous, tags = NO_MOTHER, 1, ";", dict[str, str]()

    def add(parent: int) -> int:
        check_cell_count(file, len(nodes) + 1)
        nodes.append(Node(parent, line))
        return len(nodes) - 1

    for match in _TOKEN.finditer(text):
        token = match[0].strip()
        if token.startswith("[") and not match[1]:
            (tags if previous == ";" else nodes[at].tags).update(_TAG.findall(token))
        elif token:
            if previous == ";":
                at = add(NO_MOTHER)
                nodes[at].tags, tags = tags, {}
            node, opens = nodes[at], previous in (";", "(", ",")
            if previous == ":":
                if not _LENGTH.fullmatch(token):
                    raise InputError(file, f"has the branch length {token[:40]!r}; give a number from 0 up.", line)
                node.length, token = float(token), "length"
            elif token == "(" and opens:
                node.is_inner, at = True, add(at)
            elif token in (",", ")") and node.parent != NO_MOTHER:
                at = add(node.parent) if token == "," else node.parent
            elif not match[1] and token[0] not in "(),:;" and (opens or previous == ")"):
                node.label, node.line, token = _unquoted(token), line, "label"
            elif not ((token == ":" and node.length is None) or (token == ";" and node.parent == NO_MOTHER)):
                problem = f"is not Newick: {token[:40]!r} is out of place. Check its brackets and quotation marks."
                raise InputError(file, problem, line)
            previous = token
        line += match[0].count("\n")
    if previous != ";" or not nodes:
        raise InputError(file, "does not end with a tree and its semicolon. Is it cut short?", line)
    return nodes


def _unquoted(label: str) -> str:
    return label[1:-1].replace("''", "'").strip() if label[0] in "'\"" else label
