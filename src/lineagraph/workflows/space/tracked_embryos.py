"""Steps that the analyses of tracked embryos share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

import pandas as pd

from lineagraph.graphdb.store import Store
from lineagraph.model.errors import UsageError
from lineagraph.model.tracks import Tracks
from lineagraph.model.wording import listed, log
from lineagraph.queries.lineage.lookup import matching_embryos, select_embryos
from lineagraph.queries.lineage.tracks import pull_tracks
from lineagraph.workflows.parallel import map_tasks
from lineagraph.workflows.progress import track

Answer = TypeVar("Answer")


def each_embryo(
    store: Store,
    embryos: Sequence[str],
    work: Callable[[Tracks], Answer],
    description: str,
    scheduler: str | None,
    **wanted: bool,
) -> Iterator[Answer]:
    """`work` on each embryo's tracks, in order, with only a few in memory at once. `wanted` is for `pull_tracks`."""
    tracks = (pull_tracks(store, embryo, **wanted) for embryo in embryos)
    return track(map_tasks(work, tracks, scheduler), description, len(embryos)) if embryos else iter(())


def with_positions(store: Store, dataset: str | None) -> pd.DataFrame:
    """Those of `select_embryos` that geometry can use. There is at least one."""
    every = select_embryos(store.aside, dataset)
    placed = select_embryos(store, dataset, None, "control", having=["has_positions"])
    return _require_some(placed, every)


def with_any_positions(store: Store, dataset: str | None) -> pd.DataFrame:
    """As `with_positions`, and those that are `unnamed`, for which a flat movie will do. They are no controls."""
    datasets = None if dataset is None else [dataset]
    unnamed = matching_embryos(store, datasets=datasets, named=[False])
    if unnamed.empty:
        return with_positions(store, dataset).assign(unnamed=False)
    named = matching_embryos(store, "control", datasets=datasets, having=["has_positions"]).assign(unnamed=False)
    found = [named, with_a_plane(store, unnamed).assign(control=False, unnamed=True)]
    placed = pd.concat([each for each in found if len(each)] or found).sort_values("embryo", ignore_index=True)
    return _require_some(placed, pd.concat([matching_embryos(store.aside, datasets=datasets), unnamed]))


def with_a_plane(store: Store, embryos: pd.DataFrame) -> pd.DataFrame:
    """Those that have x and y."""
    placed = {embryo for embryo in embryos["embryo"] if len(store.ask("flat_or_placed", embryo=embryo))}
    return embryos[embryos["embryo"].isin(placed)]


def _require_some(placed: pd.DataFrame, every: pd.DataFrame) -> pd.DataFrame:
    if placed.empty:
        raise UsageError(
            "No embryo has positions in microns. Run `lineagraph load embryos` on files with x, y and z for every "
            "frame, and give --microns-per-pixel and --microns-per-plane."
        )
    report_embryos(
        "No positions, or no spatial calibration (left out)", sorted({*every["embryo"]} - {*placed["embryo"]})
    )
    return placed


def report_embryos(about: str, embryos: Iterable[str]) -> None:
    """Warn that something holds for some embryos, if there are any."""
    if names := listed(embryos, 20):
        log.warning("%s: %s.", about, names)
