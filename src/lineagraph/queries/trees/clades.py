"""Questions about stored cell-type trees."""

from collections.abc import Iterable, Sequence
from math import comb
from typing import Annotated

import numpy as np
import pandas as pd

from lineagraph.analytics.trees import evaluation, purity
from lineagraph.graphdb.store import Store
from lineagraph.model.arrays import Mask
from lineagraph.model.errors import UsageError, unknown
from lineagraph.model.jobs.options import Limit, Option, Result
from lineagraph.model.trees import MarkMatrix
from lineagraph.queries.catalog import named_query
from lineagraph.queries.results import choose_result, stored_results
from lineagraph.queries.trees.character_matrix import pull_matrices
from lineagraph.queries.trees.samples import named_samples

Samples = Annotated[Sequence[str], Option("Samples, cell types or groups.")]
TreeName = Annotated[str, Option("A tree, as `trees` lists it.")]


def tree_matrices(store: Store, result: str) -> tuple[list[str], list[MarkMatrix]]:
    """A stored tree's samples, and its matrix as the peak sets now give it."""
    leaves = store.ask("clade_markers", result=result)
    window = None if pd.isna(size := leaves["window"].iloc[0]) else int(size)
    matrices = pull_matrices(store, leaves, window=window, as_published=bool(leaves["as_published"].iloc[0]))
    return leaves["sample"].tolist(), matrices


@named_query()
def trees(store: Store) -> pd.DataFrame:
    """The stored cell-type trees, newest first."""
    stale, found = stored_results(store, "tree").set_index("result")["stale"], store.ask("trees")
    return found.assign(stale=found["result"].map(stale))


@named_query(reads="tree")
def tree_branches(store: Store, result: Result = None) -> pd.DataFrame:
    """A cell-type tree's branches from the top down, with their lengths, support and share of the quartets."""


@named_query(example='"blood-1", limit=3')
def relatives(
    store: Store, cell_type: Annotated[str, Option("A sample or cell type.")], limit: Limit = 10, result: Result = None
) -> pd.DataFrame:
    """The samples nearest to a cell type along its tree."""
    result = choose_result(store, "tree", result)
    if len(samples := samples_in_tree(store, result, [cell_type])) > 1:
        raise UsageError(f"{cell_type} has several leaves. Give one of {', '.join(samples)}.")
    return store.ask("relatives", result=result, sample=samples[0], limit=limit)


@named_query(example='["blood"]')
def smallest_clade(store: Store, samples: Samples, result: Result = None) -> pd.DataFrame:
    """The smallest clade that holds some samples or groups."""
    result = choose_result(store, "tree", result)
    return store.ask("smallest_clade", result=result, samples=samples_in_tree(store, result, samples))


@named_query(reads="tree", returns="group samples largest second")
def pure_clades(store: Store, result: Result = None) -> pd.DataFrame:
    """The sizes of each group's two largest clades that hold no other sample, wherever the tree is rooted."""
    leaves = store.ask("pure_clades", result=result)
    sides = _sides(store.ask("tree_branches", result=result)["members"], leaves["sample"].tolist())
    rows = []
    for group in sorted(set(leaves["group"].dropna()), key=str):
        members = (leaves["group"] == group).to_numpy(dtype=bool)
        sizes = evaluation.pure_clades(purity.pure_branches(sides, members), members)
        rows.append((group, int(members.sum()), *[*sizes, 0][:2]))
    return pd.DataFrame(rows, columns=["group", "samples", "largest", "second"])


@named_query(reads="tree", returns="group k clade_size alpha")
def alpha_ratios(
    store: Store, group: Annotated[str | None, Option("Only this group.")] = None, result: Result = None
) -> pd.DataFrame:
    """For each group and k: k over the size of the smallest clade with k members, wherever the tree is rooted."""
    branches = store.ask("alpha_ratios", result=result)
    leaves = branches.dropna(subset="sample")
    sides, groups = _sides(branches["members"], leaves["sample"].tolist()), set(leaves["group"].dropna())
    if group is not None and group not in groups:
        raise unknown("group", group, groups)
    rows = [
        (name, k, int(size), k / size)
        for name in (sorted(groups, key=str) if group is None else [group])
        for k, size in enumerate(purity.smallest_holders(sides, (leaves["group"] == name).to_numpy(dtype=bool)), 1)
    ]
    return pd.DataFrame(rows, columns=["group", "k", "clade_size", "alpha"])


@named_query(
    returns="samples robinson_foulds robinson_foulds_share quartet_distance quartet_share",
    example='"H3K4me3 mlqa", "H3K4me3 mlqa"',
)
def compare_trees(store: Store, result: TreeName, other: TreeName) -> pd.DataFrame:
    """The Robinson-Foulds and quartet distances between two cell-type trees, on the samples that both have.

    Each share is the distance over its largest possible value.
    """
    clades = store.ask(
        "compare_trees", result=choose_result(store, "tree", result), other=choose_result(store, "tree", other)
    )
    both = [clades.loc[clades["result"] == name, "members"] for name in (result, other)]
    shared = sorted(set.intersection(*({name for members in tree for name in members} for tree in both)))
    if len(shared) < 4:
        raise UsageError(f"The two trees share {len(shared)} samples, and a comparison needs four.")
    first, second = (_sides(tree, shared) for tree in both)
    splits, quartets = evaluation.robinson_foulds(first, second), evaluation.quartet_distance(first, second)
    distances = {
        "samples": len(shared),
        "robinson_foulds": splits,
        "robinson_foulds_share": splits / (2 * len(shared) - 6),
        "quartet_distance": quartets,
        "quartet_share": quartets / comb(len(shared), 4),
    }
    return pd.DataFrame([distances])


def samples_in_tree(store: Store, result: str, names: Sequence[str]) -> list[str]:
    """A stored tree's samples that have these names, or belong to these cell types or groups."""
    if not names:
        raise UsageError("Name at least one sample or group.")
    if (leaves := store.ask("pure_clades", result=result)).empty:
        raise UsageError(f"The tree {result!r} is gone from the graph. Run `lineagraph analyze tree` again.")
    leaves["cell_type"] = leaves["sample"].str.replace(r"\([^()]*\)$", "", regex=True)
    return leaves.loc[named_samples(leaves, names), "sample"].tolist()


def _sides(clades: Iterable[list[str]], samples: list[str]) -> Mask:
    return np.array([[sample in members for sample in samples] for members in map(set, clades)])
