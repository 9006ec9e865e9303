"""Names that users type, checked against the graph."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import pandas as pd

from lineagraph.graphdb.engines.interface import to_frame
from lineagraph.graphdb.store import Store
from lineagraph.model.atlas import ATLAS
from lineagraph.model.errors import UsageError, unknown
from lineagraph.model.forest import key_of
from lineagraph.model.names import path_of
from lineagraph.model.wording import listed, log

NAMING = "`lineagraph name` names the cells of worm embryos."


class CanonicalCell(NamedTuple):
    name: str
    path: str


class OwnCell(NamedTuple):
    """A cell as one embryo has it. Without a `path`, its name is only a tracker's label."""

    name: str
    path: str | None

    @property
    def key(self) -> str:
        return key_of(self.name, self.path)


def require_embryo(store: Store, embryo: str) -> str:
    if store.aside.ask("find_embryo", embryo=embryo).empty:
        raise unknown("embryo", embryo, store.aside.ask("embryos", dataset=None)["embryo"])
    return embryo


def is_unnamed(store: Store, embryo: str) -> bool:
    return bool(store.aside.ask("find_embryo", embryo=embryo)["unnamed"].any())


def require_named_embryo(store: Store, embryo: str) -> str:
    """For what finds an embryo's cells by their Sulston names."""
    if is_unnamed(store, require_embryo(store, embryo)):
        raise UsageError(f"{embryo} has no Sulston names, and this aligns cells by name. {NAMING}")
    return embryo


def require_dataset(store: Store, dataset: str | None) -> str | None:
    """A data set of embryos, where None stands for all."""
    if dataset is not None and store.aside.ask("embryos", dataset=dataset).empty:
        raise unknown("data set", dataset, store.aside.ask("embryos", dataset=None)["dataset"])
    return dataset


def require_cell(store: Store, name: str) -> CanonicalCell:
    """The canonical cell with a lineage name in any letter case, or with a terminal name."""
    found = store.aside.ask("find_cell", name=name.strip(), path=path_of(name))
    # DVA is a neuron, though it also reads as the lineage name Dva.
    if found["is_terminal_name"].any():
        found = found[found["is_terminal_name"]]
    if found.empty:
        labels = " A tracker's label counts only with its embryo." * bool(unnamed_embryos(store))
        raise UsageError(f"There is no cell {name!r} in the graph. Give a lineage name such as ABal or MS.{labels}")
    if len(found) > 1:
        raise UsageError(f"{name} names several cells. Give one of {', '.join(found['name'])}.")
    return CanonicalCell(found["name"].item(), found["path"].item())


def require_cell_in(store: Store, embryo: str | None, name: str) -> OwnCell:
    """The embryo's own cell with this label, or else a canonical cell, if the embryo has any names."""
    if embryo is not None:
        if not store.aside.ask("find_label", embryo=require_embryo(store, embryo), name=name).empty:
            return OwnCell(name, None)
        if is_unnamed(store, embryo):
            raise UsageError(
                f"{embryo} has no cell {name!r}. Its cells have their tracker's labels, which the query `subtree` "
                f"lists. {NAMING}"
            )
    return OwnCell(*require_cell(store, name))


LOOKUPS: dict[str, Callable[[Store, str], str | None]] = {
    "embryo": require_embryo,
    "named embryo": require_named_embryo,
    "dataset": require_dataset,
    "cell": lambda store, name: require_cell(store, name).name,
}


def matching_embryos(
    store: Store, *also: str, atlas_too: bool = False, unnamed_too: bool = False, **filters: object
) -> pd.DataFrame:
    """The embryos that pass the filters of the Cypher file and are not excluded, with the columns embryo and dataset.

    A result goes stale when what it read changes, so ask for no more than it needs: `also` names further properties.
    Beside a lab's embryos, the atlas's count only if their data set or id is named, or with `atlas_too`. Those
    without Sulston names count only with `unnamed_too`.
    """
    apart = None if atlas_too or filters.get("datasets") or filters.get("id") else ATLAS
    unfiltered: dict[str, object] = {"datasets": None, "condition": None, "id": None, "having": []}
    unfiltered["named"] = [True, False] if unnamed_too else [True]
    found = store.ask("selected_embryos", also=list(also), apart=apart, **unfiltered | filters)
    further = to_frame(also, found.pop("also").tolist())
    flags = ("control", "unnamed")
    return found.assign(**{name: further[name].isin([True]) if name in flags else further[name] for name in also})


def unnamed_embryos(store: Store, dataset: str | None = None) -> list[str]:
    """Those without Sulston names that are not excluded, for a message."""
    datasets = None if dataset is None else [dataset]
    return matching_embryos(store.aside, atlas_too=True, datasets=datasets, named=[False])["embryo"].tolist()


def select_embryos(
    store: Store, dataset: str | None = None, condition: str | None = None, *also: str, having: Sequence[str] = ()
) -> pd.DataFrame:
    """Those to analyze by name. Only with `having`, which names properties that must be true, may there be none."""
    datasets = None if dataset is None else [dataset]
    embryos = matching_embryos(store, *also, datasets=datasets, condition=condition, having=list(having))
    if embryos.empty:
        if store.aside.ask("embryos", dataset=None).empty:
            raise UsageError("The graph has no embryos. Run `lineagraph load embryos` first.")
        require_dataset(store, dataset)
        asked = matching_embryos(store.aside, "unnamed", unnamed_too=True, datasets=datasets, condition=condition)
        if len(asked) and asked["unnamed"].all():
            raise UsageError(
                f"This aligns cells by Sulston's names, and there are none in {listed(asked['embryo'])}. {NAMING}"
            )
        if condition is not None:
            raise unknown("condition", condition, select_embryos(store.aside, dataset, None, "condition")["condition"])
        if not having:
            raise UsageError("Curators have excluded every embryo. Undo an exclusion with `lineagraph note`.")
    tell_of_unnamed(store, dataset)
    return embryos


def tell_of_unnamed(store: Store, dataset: str | None = None) -> None:
    """Warn of the embryos that an answer by name leaves out."""
    if left_out := unnamed_embryos(store, dataset):
        log.warn_once(f"No Sulston names (left out): {listed(left_out, 20)}. {NAMING}")
