"""Where the branches of a cell-type tree are drawn, and how firm they look. The figure and the report share this."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from lineagraph.model.arrays import Floats
from lineagraph.model.trees import FIRM_SUPPORT, rounded_support

_NAME_LETTERS, _DESCRIPTION_LETTERS = 44, 64
_TOO_LONG = 2  # times the depth of the rest of the tree
_NO_DEPTH = 1e-4  # identical samples are this close, and give no scale to draw by


def lay_out(branches: pd.DataFrame) -> pd.DataFrame:
    """The rows of the `tree_branches` query, without `members`, after a row for the top. These columns are added:

    `above` is the place of the parent's row, `row` the height in leaves, and `x` the depth, in which a branch that is
    `cut` counts for less than its length. `group` is also that of a clade with only one. `percent` is the support as
    it is written, `weak` tells that it is not firm, and `label` and `remark` are what is written beside a leaf.
    """
    top = pd.DataFrame({"clade": branches["parent"][:1], "length": 0.0})
    nodes = pd.concat([top, branches.drop(columns="members").dropna(axis="columns", how="all")], ignore_index=True)
    nodes = nodes.reindex(columns=branches.columns.drop("members"))
    is_leaf = nodes["sample"].notna().to_numpy()
    place = {clade: at for at, clade in enumerate(nodes["clade"]) if not is_leaf[at]}
    above = [place.get(parent, 0) for parent in nodes["parent"]]
    lengths = np.array(nodes["length"].astype(float).fillna(0).clip(lower=0), dtype=np.float64)
    drawn = _shortened(above, lengths)

    children: list[list[int]] = [[] for _ in above]
    for at, parent in enumerate(above[1:], 1):
        children[parent].append(at)
    rows, groups = np.cumsum(is_leaf) - 1.0, [None if pd.isna(group) else str(group) for group in nodes["group"]]
    last_rows, sizes = rows.copy(), is_leaf.astype(int)
    for at in np.flatnonzero(~is_leaf)[::-1]:
        own = children[at]
        # Between two leaves, where no other fork is and no branch runs, so that each support has room.
        rows[at], last_rows[at] = last_rows[own[(len(own) - 1) // 2]] + 0.5, last_rows[own[-1]]
        sizes[at] = sizes[own].sum()
        groups[at] = groups[own[0]] if len({groups[child] for child in own}) == 1 else None

    support = nodes["support"].astype(float)
    is_split = (sizes > 1) & (sizes < sizes[0] - 1)
    remarks = zip(nodes["description"], nodes["rogue"], strict=True)
    return nodes.assign(
        above=above,
        row=rows,
        x=_depths(above, drawn),
        cut=drawn < lengths,
        leaves=sizes,
        group=pd.Series(groups, dtype=object),
        percent=support.dropna().map(lambda each: f"{100 * rounded_support(each, 2):.0f}"),
        weak=is_split & ~(support >= FIRM_SUPPORT) & support.notna().any(),
        label=pd.Series(short_names(nodes["sample"][is_leaf].tolist()), np.flatnonzero(is_leaf), object),
        remark=[_remark(description, rogue) for description, rogue in remarks],
    )


def explanations(nodes: pd.DataFrame) -> list[str]:
    """How to read a tree that `lay_out` gave."""
    support = [
        "A fork's number is its support: the confidence, in percent, in the branch that leads to it.",
        f"Gray dashes mark a branch under {FIRM_SUPPORT:.0%}, which the data does not establish.",
    ]
    if nodes["percent"].isna().all():
        support = ["No branch has a support value, so none is known to be firm."]
    return support + ["A branch with // is drawn shortened, and bears its true length."] * bool(nodes["cut"].any())


def short_names(names: Sequence[str], letters: int = _NAME_LETTERS) -> list[str]:
    """Long names lose their middles, unless that is where they differ."""
    half = letters // 2
    short = [name if len(name) <= letters else f"{name[:half]}…{name[1 - half :]}" for name in names]
    uses = Counter(short)
    return [each if uses[each] == 1 else name for each, name in zip(short, names, strict=True)]


def _remark(description: object, rogue: object) -> str:
    text = "" if pd.isna([description])[0] else " ".join(str(description).split())
    [text] = short_names([text], _DESCRIPTION_LETTERS)
    return f"{text} (rogue)".strip() if rogue is True else text


def _depths(above: list[int], lengths: Floats) -> Floats:
    depths = lengths.tolist()
    for at, parent in enumerate(above[1:], 1):
        depths[at] += depths[parent]
    return np.array(depths)


def _shortened(above: list[int], lengths: Floats) -> Floats:
    """The few branches that would squeeze the rest of the tree are made only a little longer than its own.

    A root halves its branch, so even a small tree may have two.
    """
    longest_first = np.argsort(-lengths)
    for count in range(max(2, len(lengths) // 20), 0, -1):
        drawn, long = lengths.copy(), longest_first[:count]
        drawn[long] = 0
        if _NO_DEPTH < (depth := _depths(above, drawn).max()) < lengths[long].min() / _TOO_LONG:
            drawn[long] = max(1.2 * drawn.max(), 0.35 * depth)
            return drawn
    return lengths
