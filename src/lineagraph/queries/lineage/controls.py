"""Which embryos are compared with which controls."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lineagraph.analytics.timing.baseline import Baseline
from lineagraph.graphdb.store import Store
from lineagraph.model.arrays import Indices, Mask
from lineagraph.model.errors import UsageError, unknown
from lineagraph.model.timing import LEAST_CONTROLS
from lineagraph.model.wording import log
from lineagraph.queries.lineage.lookup import NAMING, matching_embryos
from lineagraph.queries.lineage.table import known_deaths, pull_lineages

_FEW_CONTROLS = 10
_REMEDY = "Load embryos with the condition 'wild type', or name others with --controls."


@dataclass(frozen=True)
class Comparison:
    """A row for each embryo. `subject` marks those asked about, and `control` those they are judged by."""

    embryos: pd.DataFrame

    @property
    def controls(self) -> Indices:
        return np.flatnonzero(self.embryos["control"])

    @property
    def subjects(self) -> Mask:
        return self.embryos["subject"].to_numpy(dtype=bool)

    @property
    def name(self) -> str:
        return ", ".join(self.embryos.loc[self.subjects, "dataset"].unique())


def pair_with_controls(store: Store, subjects: pd.DataFrame, controls: Sequence[str] = ()) -> list[Comparison]:
    """Each data set's subjects with its own controls, or all of them with those that `controls` names.

    A name is a data set, which stands for its controls, or else a condition, or else an embryo. A subject that
    curators have excluded is left out.
    """
    subjects = matching_embryos(store.aside, atlas_too=True).merge(subjects)
    own = subjects["dataset"].unique().tolist()
    judges = pd.concat(
        [controls_named(store, name, own) for name in controls]
        or [matching_embryos(store, datasets=own, having=["control"])]
    )
    embryos = pd.concat([subjects, judges]).drop_duplicates("embryo").sort_values("embryo")
    embryos["subject"], embryos["control"] = (embryos["embryo"].isin(side["embryo"]) for side in (subjects, judges))
    groups = [embryos] if controls else [group for _, group in embryos.groupby("dataset")]
    return [Comparison(group.reset_index(drop=True)) for group in groups if group["subject"].any()]


def controls_named(store: Store, name: str, own_datasets: list[str]) -> pd.DataFrame:
    if len(found := matching_embryos(store, datasets=[name], having=["control"])) or len(
        matching_embryos(store, datasets=[name])
    ):
        return found
    for reading in ({"datasets": own_datasets, "condition": name}, {"condition": name}, {"id": name}):
        if len(found := matching_embryos(store, **reading)):
            return found
    if name in matching_embryos(store.aside, "condition", atlas_too=True, named=[False]).to_numpy():
        raise UsageError(f"{name} has no Sulston names, so it gives no controls. {NAMING}")
    raise unknown("data set, condition or embryo", name, matching_embryos(store.aside, "condition").to_numpy().ravel())


def pull_baselines(
    store: Store, subjects: pd.DataFrame, controls: Sequence[str] = ()
) -> list[tuple[Comparison, Baseline]]:
    """Each comparison with its cells. A data set with too few controls is an error if no other has enough."""
    baselines, problems = [], []
    for comparison in pair_with_controls(store, subjects, controls):
        usable = len(comparison.controls)
        if usable >= LEAST_CONTROLS:
            lineages = pull_lineages(store, comparison.embryos["embryo"].tolist(), ["lifetime"])
            baseline = Baseline(lineages.with_known_deaths(known_deaths(store)), comparison.controls)
            usable = int(np.isfinite(baseline.clocks[baseline.controls]).sum())
        if usable >= LEAST_CONTROLS:
            baselines.append((comparison, baseline))
            if usable < _FEW_CONTROLS:
                log.warning(
                    "The data set %s has only %d controls, so single embryos may raise false alarms.",
                    *(comparison.name, usable),
                )
        else:
            has = "only one control" if usable else "no controls"
            timed = " with complete cycles" if usable < len(comparison.controls) else ""
            problems.append(f"The data set {comparison.name} has {has}{timed}, and {LEAST_CONTROLS} are needed.")
    if not baselines:
        raise UsageError(" ".join([*problems, _REMEDY]))
    for problem in problems:
        log.warning("%s It is left out. %s", problem, _REMEDY)
    return baselines
