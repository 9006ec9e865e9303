"""What `analyze tree` builds on: the chosen samples, and a way to pull their matrices."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import pandas as pd

from lineagraph.graphdb.results.runs import Run
from lineagraph.model.errors import UsageError
from lineagraph.model.trees import MarkMatrix
from lineagraph.model.wording import listed, log
from lineagraph.queries.trees.cell_matrix import pull_measurements
from lineagraph.queries.trees.character_matrix import pull_matrices
from lineagraph.queries.trees.samples import choose_leaves, choose_marks, named_samples, peak_sets
from lineagraph.queries.trees.worm_cells import tissues_of


@dataclass(frozen=True)
class Choice:
    """The samples or groups that the options name."""

    only: Sequence[str]
    exclude: Sequence[str]
    outgroup: Sequence[str]


@dataclass(frozen=True)
class TreeInput:
    """`leaves` is as `choose_leaves` gives it. The leaves of a data set of expression also have their `cells`."""

    leaves: pd.DataFrame
    pull: Callable[[], list[MarkMatrix]]


def from_peak_sets(
    run: Run,
    marks: Sequence[str],
    collection: str | None,
    replicate: str | int | None,
    choice: Choice,
    window: int | None,
    as_published: bool,
) -> TreeInput:
    chosen = choose_marks(peak_sets(run.aside), marks, collection)
    run.settle(marks=chosen.marks, collection=chosen.collection)
    run.spell(marks="+".join(chosen.marks), collection=chosen.collection if chosen.ambiguous else None)
    replicate = None if replicate is None else str(replicate)
    leaves = choose_leaves(run, chosen, replicate, choice.only, choice.exclude, choice.outgroup)
    _require_four(leaves, "Run `lineagraph load peaks` with more.")
    return TreeInput(leaves, partial(pull_matrices, run, leaves, window=window, as_published=as_published))


def from_expression(run: Run, dataset: str, threshold: float | None, choice: Choice) -> TreeInput:
    """A pool is one leaf, under its label. Its node is the first of its cells."""
    found = pull_measurements(run, dataset, threshold)
    leaves = pd.DataFrame({"sample": list(found.cells), "cells": list(found.cells.values())})
    leaves = leaves.assign(label="CanonicalCell", key=leaves["cells"].str[0])
    leaves["group"] = pd.Series(tissues_of(run, leaves["cells"].tolist()), dtype=object)
    leaves = leaves[(named_samples(leaves, choice.only) | (not choice.only)) & ~named_samples(leaves, choice.exclude)]
    assayed = found.well_assayed(leaves["sample"].tolist())
    if not assayed.all():
        log.warning("Left out, as many genes were not assayed in them: %s.", listed(leaves.loc[~assayed, "sample"]))
    leaves = leaves[assayed].reset_index(drop=True)
    _require_four(leaves, "Choose a data set with more cells.")
    leaves["outside"] = named_samples(leaves, choice.outgroup)
    return TreeInput(leaves, lambda: [found.matrix(leaves["sample"].tolist())])


def _require_four(leaves: pd.DataFrame, remedy: str) -> None:
    if len(leaves) < 4:
        have = f"{len(leaves)} ({', '.join(leaves['sample'])})" if len(leaves) else "none"
        raise UsageError(f"A tree needs four samples or more, and there are {have}. {remedy}")
