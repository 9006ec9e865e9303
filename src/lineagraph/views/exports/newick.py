"""Trees as Newick text: those of cell types, and an embryo's lineage."""

import re
from collections.abc import Sequence

import pandas as pd

from lineagraph.model.forest import Forest, is_named
from lineagraph.model.names import name_of
from lineagraph.model.trees import rounded_support

# An underscore outside quotes would be read as a space.
_PLAIN_LABEL = re.compile(r"[A-Za-z0-9.-]*")
# Newick has no place for its writer's name that all readers allow, so our own is known by its form.
_LENGTH = rb":-?(?:(?:0\.0*+|\d++\.)\d{1,8}+(?<!0)|\d++)(?:e-\d++)?"
_LEAF = rb"\(*+(?:[\w.-]++|(?:'[^']*+')++)" + _LENGTH
TREE_FORM = rb"\A(?:%b(?:\)[\d.e-]*+%b)*+(?:,|\);\r?\n\Z))++(?<=\n)\Z" % (_LEAF, _LENGTH)
# A lineage has a Sulston name or a quoted label on every node.
_CELL = rb"(?:(?:AB|E?MS|[CDE]|[PZ]\d)[aplrdv]*+|(?:'[^']*+')++)(?::[\d.e-]++)?(?:\[&&NHX:cycle=none\])?"
LINEAGE_FORM = rb"\A(?:(?:[(),]*+%b)++;\r?\n)++\Z" % _CELL


def newick(branches: pd.DataFrame) -> str:
    """From the rows of the `tree_branches` query. Inner nodes are labelled with their support."""
    children: dict[str, list[str]] = {}
    for branch in reversed(branches.to_dict("records")):
        support = "" if pd.isna(branch["support"]) else f"{rounded_support(branch['support'], 4):g}"
        label = support if pd.isna(branch["sample"]) else branch["sample"]
        text = _node(children.pop(branch["clade"], []), label, f"{branch['length']:.8g}")
        children.setdefault(branch["parent"], []).insert(0, text)
    return _node(children[branches["parent"].iloc[0]]) + ";\n"


def lineage_newick(cells: pd.DataFrame, forest: Forest, keys: Sequence[str]) -> str:
    """The cells with these `keys`, each followed by its descendants, as a line for each tree.

    `cells` has the `name`, `lifetime` and `cycle` of those that were seen. A branch is as long as its cell was
    watched, in minutes. Ancestors that were never seen join named cells into one tree, and have no length. A tracker's
    label is always quoted, since a bare number on an inner node would be read as its support.
    """
    names, lifetimes = cells["name"].to_dict(), cells["lifetime"].dropna().to_dict()
    uncycled = set(cells.index[cells["cycle"].isna()])
    included, parts = set(keys), list[str]()
    for top in (key for key in keys if forest.mothers.get(key) not in included):
        while top not in names and len(forest.daughters(top)) == 1:
            (top,) = forest.daughters(top)
        waiting: list[tuple[str | None, str]] = [(None, ";\n"), (top, "")]  # a cell, or else only the text before it
        while waiting:
            key, text = waiting.pop()
            parts.append(text)
            if key is not None:
                name = names[key] if key in names else name_of(key)
                length = f":{round(float(lifetimes[key]), 6)}" if key in lifetimes else ""
                daughters = forest.daughters(key)
                # A reader would take its branch for a cycle, or without a length, the cell for one that was never seen.
                if daughters and key in uncycled and (forest.mothers.get(key) in names or not length):
                    length += "[&&NHX:cycle=none]"
                waiting.append((None, ")" * bool(daughters) + (name if is_named(key) else _quoted(name)) + length))
                waiting += reversed([(each, "," if at else "(") for at, each in enumerate(daughters)])
    return "".join(parts)


def _quoted(label: str) -> str:
    return "'" + label.replace("'", "''") + "'"


def _node(children: Sequence[str], label: str = "", length: str = "") -> str:
    quoted = label if _PLAIN_LABEL.fullmatch(label) else _quoted(label)
    return (f"({','.join(children)})" if children else "") + quoted + (f":{length}" if length else "")
