"""Which loaded peak sets become the leaves of a tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated

import pandas as pd

from lineagraph.graphdb.store import Store
from lineagraph.model.errors import UsageError, unknown
from lineagraph.model.jobs.options import Option
from lineagraph.model.wording import log
from lineagraph.queries.catalog import named_query


@dataclass(frozen=True)
class ChosenMarks:
    """`ambiguous` is true if the marks alone do not tell the collection."""

    collection: str
    marks: list[str]
    ambiguous: bool


@named_query()
def peak_sets(store: Store, mark: Annotated[str | None, Option("Only this mark.")] = None) -> pd.DataFrame:
    """The loaded peak sets and matrix rows."""


def choose_marks(sets: pd.DataFrame, marks: Sequence[str], collection: str | None) -> ChosenMarks:
    """The marks as the graph spells them, and their collection. Without marks: the one with most peak sets."""
    if sets.empty:
        raise UsageError(
            "The graph has no peaks. Run `lineagraph load peaks` or `load matrix` first, or give a --dataset."
        )
    if collection is not None and collection not in set(sets["collection"]):
        raise unknown("collection", collection, sets["collection"])
    offered = sets if collection is None else sets[sets["collection"] == collection]
    if not marks:
        sizes = offered.groupby(["collection", "mark"]).size()
        collection, mark = sizes.index[int(sizes.argmax())]
        marks = [mark]
        if len(sizes) > 1:
            log.info(
                "Using %s of the collection %s, which has the most samples. --mark picks another.", mark, collection
            )
    spellings = {mark.casefold(): mark for mark in offered["mark"]} | {mark: mark for mark in offered["mark"]}
    chosen = set()
    for mark in marks:
        if (spelled := spellings.get(mark, spellings.get(mark.casefold()))) is None:
            raise unknown("mark", mark, offered["mark"])
        chosen.add(spelled)
    holders = [str(name) for name, own in sets.groupby("collection")["mark"] if chosen <= set(own)]
    if not holders:
        raise UsageError(f"No one collection has {' and '.join(sorted(chosen))}, and collections are never mixed.")
    if collection is None and len(holders) > 1:
        raise UsageError(
            f"{' and '.join(sorted(chosen))} is in the collections {', '.join(holders)}. They may be on different "
            "assemblies, so they are never mixed. Choose one with --collection."
        )
    return ChosenMarks(collection or holders[0], sorted(chosen), len(holders) > 1)


def choose_leaves(
    store: Store,
    chosen: ChosenMarks,
    replicate: str | None,
    only: Sequence[str],
    exclude: Sequence[str],
    outgroup: Sequence[str],
) -> pd.DataFrame:
    """A row for each sample that has all the marks, by name.

    A cell type with one peak set a mark is one leaf. Otherwise each replicate that has all the marks is a leaf,
    named as in K562(2). `label` and `key` tell the leaf's node, `peak_sets` holds an id for each mark, and `outside`
    marks the outgroup.
    """
    every = peak_sets(store.aside).query("collection == @chosen.collection and mark in @chosen.marks")
    loaded, gone = every.query("~excluded"), every.query("excluded")
    if replicate is not None and replicate not in set(loaded["replicate"]):
        raise unknown("replicate", replicate, loaded["replicate"])
    wanted = {"collection": chosen.collection, "marks": chosen.marks, "replicate": replicate, "only_named": bool(only)}
    sets = store.ask("tree_samples", names=[name.lower() for name in (*only, *exclude, *outgroup)], **wanted)
    leaves, known = _leaves(sets, len(chosen.marks)), [*loaded["cell_type"], *loaded["group"].dropna().map(str)]
    # A stored tree's options may name what a curator has excluded since.
    spared = [
        *gone["cell_type"],
        *gone["group"].dropna().map(str),
        *(gone["cell_type"] + "(" + gone["replicate"] + ")"),
    ]
    named = partial(named_samples, leaves, known=known, spared=spared)
    leaves = leaves[(named(only) | (not only)) & ~named(exclude)]
    groups = leaves["cell_type"].map(dict(loaded[["cell_type", "group"]].to_numpy()))
    leaves = leaves.assign(group=groups).reset_index(drop=True)
    outside = named_samples(leaves, outgroup, spared=spared)
    if outgroup and not outside.any():
        raise UsageError(f"A curator has excluded the outgroup, {', '.join(outgroup)}. Name another.")
    return leaves.assign(outside=outside)


def _leaves(sets: pd.DataFrame, marks: int) -> pd.DataFrame:
    rows = []
    for cell_type, own in sets.sort_values("mark").groupby("cell_type"):
        candidates = [own] if own["mark"].is_unique else [part for _, part in own.groupby("replicate")]
        complete = [part for part in candidates if len(part) == marks]
        for part in complete:
            first = part.iloc[0]
            in_full = f"{cell_type}({first['replicate']})"
            leaf = (
                (cell_type, "CellType", first["key"]) if len(complete) == 1 else (in_full, "PeakSet", first["peak_set"])
            )
            rows.append((*leaf, in_full, cell_type, first["group"], part["peak_set"].tolist()))
    leaves = pd.DataFrame(rows, columns=["sample", "label", "key", "in_full", "cell_type", "group", "peak_sets"])
    if lacking := sets["cell_type"].nunique() - leaves["cell_type"].nunique():
        log.info("%d cell types lack one of the marks, and are left out.", lacking)
    if not leaves["sample"].is_unique:
        twice = leaves.loc[leaves["sample"].duplicated(), "sample"].iloc[0]
        raise UsageError(f"{twice} names both a cell type and another's replicate. Pick one with --replicate.")
    return leaves.sort_values("sample", ignore_index=True)


def named_samples(
    leaves: pd.DataFrame, names: Sequence[str], known: Sequence[str] = (), spared: Sequence[str] = ()
) -> "pd.Series[bool]":
    """True for the leaves that `names` name: as samples, or failing that as cell types or groups.

    A name in `spared` need not name any.
    """
    columns = [leaves[column] for column in ("sample", "in_full", "cell_type", "group") if column in leaves]
    chosen = pd.Series(False, index=leaves.index)
    for name in names:
        matches = [column == name for column in columns]
        matches += [column.map(str).str.casefold().eq(name.casefold()) & column.notna() for column in columns]
        if (match := next((match for match in matches if match.any()), None)) is None:
            if name.casefold() in map(str.casefold, spared):
                continue
            raise unknown("sample or group", name, {*known, *pd.concat(columns).dropna().map(str)} - {name})
        chosen |= match
    return chosen
