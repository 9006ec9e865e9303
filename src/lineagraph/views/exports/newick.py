"""Trees as Newick text: those of cell types, and an embryo's lineage."""

import os.path
import re
from collections.abc import Sequence

import pandas as pd

from lineagraph.model.names import name_of
from lineagraph.model.trees import rounded_support

# An underscore outside quotes would be read as a space.
_PLAIN_LABEL = re.compile(r"[A-Za-z0-9.-]*")
# Newick has no place for its writer's name that all readers allow, so our own is known by its form.
_LENGTH = rb":-?(?:(?:0\.0*+|\d++\.)\d{1,8}+(?<!0)|\d++)(?:e-\d++)?"
_LEAF = rb"\(*+(?:[\w.-]++|(?:'[^']*+')++)" + _LENGTH
TREE_FORM = rb"\A(?:%b(?:\)[\d.e-]*+%b)*+(?:,|\);\r?\n\Z))++(?<=\n)\Z" % (_LEAF, _LENGTH)
LINEAGE_FORM = rb"\A(?:[(),]*+(?:AB|E?MS|[CDE]|[PZ]\d)[aplrdv]*+(?::[\d.e-]++)?)++;\r?\n\Z"


def newick(branches: pd.DataFrame) -> str:
    """From the rows of the `tree_branches` query. Inner nodes are labelled with their support."""
    children: dict[str, list[str]] = {}
    for branch in reversed(branches.to_dict("records")):
        support = "" if pd.isna(branch["support"]) else f"{rounded_support(branch['support'], 4):g}"
        label = support if pd.isna(branch["sample"]) else branch["sample"]
        text = _node(children.pop(branch["clade"], []), label, f"{branch['length']:.8g}")
        children.setdefault(branch["parent"], []).insert(0, text)
    return _node(children[branches["parent"].iloc[0]]) + ";\n"


def lineage_newick(cells: pd.DataFrame) -> str:
    """Cells with a `name`, `path` and `lifetime`, under their last common ancestor.

    A branch is as long as its cell was watched, in minutes. Ancestors that were never seen join the rest into
    one tree, and have no length.
    """
    seen = {path: (name, lifetime) for name, path, lifetime in cells[["name", "path", "lifetime"]].to_numpy()}
    paths = {cell[:end] for cell in seen for end in range(len(cell) + 1)}

    def subtree(path: str) -> str:
        name, lifetime = seen.get(path, (name_of(path), None))
        daughters = [subtree(path + digit) for digit in "01" if path + digit in paths]
        return _node(daughters, name, "" if pd.isna(lifetime) else str(round(float(lifetime), 6)))

    return subtree(os.path.commonprefix(list(seen))) + ";\n"  # noqa: RUF071 (a lineage path goes by character)


def _node(children: Sequence[str], label: str = "", length: str = "") -> str:
    quoted = label if _PLAIN_LABEL.fullmatch(label) else "'" + label.replace("'", "''") + "'"
    return (f"({','.join(children)})" if children else "") + quoted + (f":{length}" if length else "")
