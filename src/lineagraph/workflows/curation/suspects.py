"""`query suspect_names`: sisters that probably have each other's names."""

import math
import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from lineagraph.analytics.curation.controls import ControlSet
from lineagraph.analytics.curation.pedigrees import Pedigree
from lineagraph.analytics.curation.suspects import Crossing, Review, review_names
from lineagraph.graphdb.store import Store
from lineagraph.model.errors import UsageError
from lineagraph.model.jobs.options import Controls, Dataset, OneEmbryo
from lineagraph.model.names import name_of
from lineagraph.model.wording import listed, log, warnings_apart
from lineagraph.queries.catalog import named_query
from lineagraph.queries.curation.named_controls import NamedControls
from lineagraph.queries.lineage.lookup import require_named_embryo
from lineagraph.workflows.parallel import map_tasks
from lineagraph.workflows.progress import track
from lineagraph.workflows.space.tracked_embryos import report_embryos, with_positions

_COLUMNS = "embryo cell sister cells log_odds angle controls replicates usual_in mend"
_MOST_REPLICATES = 16  # that are judged together

_Group = tuple[list[Pedigree], list[ControlSet]]


@named_query(returns=_COLUMNS, example='"SIM003"')
def suspect_names(
    store: Store, embryo: OneEmbryo = None, dataset: Dataset = None, controls: Controls = ()
) -> pd.DataFrame:
    """Sisters that probably have each other's names, with the evidence and the command that would mend them.

    `cells` is how many names a swap would change. `log_odds` is the natural logarithm of the odds for it, and `angle`
    is in degrees from the division's axis in the `controls`. Of the embryo's `replicates` that show the division,
    `usual_in` have it as the controls do. Where under two thirds do, it is a phenotype, and is only logged. Make an
    embryo's swaps in the order given, since each renames the cells below it.
    """
    embryos = store.ask("suspect_names")
    with warnings_apart():
        asked = [require_named_embryo(store, embryo)] if embryo else with_positions(store, dataset)["embryo"].tolist()
    if embryo and embryo not in embryos["embryo"].tolist():
        raise UsageError(f"{embryo} is excluded or has no positions in microns, so its names cannot be checked.")
    named = NamedControls(store, controls, embryos["dataset"][embryos["embryo"].isin(asked)].unique().tolist())

    def read(group: pd.DataFrame) -> _Group:
        judges = [named.of(id, own) for id, own in zip(group["embryo"], group["dataset"], strict=True)]
        return list(map(named.pedigree, group["embryo"])), judges

    groups = [group for group in _replicates(embryos) if group["embryo"].isin(asked).any()]
    # Replicates can only clear an embryo, so they are not read for one that is clear by itself.
    reviews = _review(read(embryos[embryos["embryo"] == embryo])) if embryo else []
    if not embryo or (reviews[0].crossings and len(groups[0]) > 1):
        done = (each for group in map_tasks(_review, map(read, groups)) for each in group)
        reviews = [each for each in track(done, "Checking names", sum(map(len, groups))) if each.embryo in asked]
    return _table(sorted(reviews, key=lambda each: each.embryo))


def _replicates(embryos: pd.DataFrame) -> Iterator[pd.DataFrame]:
    for _, group in embryos.groupby(["dataset", "condition"], dropna=False):
        for rows in np.array_split(np.arange(len(group)), math.ceil(len(group) / _MOST_REPLICATES)):
            yield group.iloc[rows]


def _review(group: _Group) -> list[Review]:
    return review_names(*group)


def _table(reviews: Sequence[Review]) -> pd.DataFrame:
    unjudged = (each.embryo for each in reviews if not each.judged)
    report_embryos("Too little traced, or too unlike the controls, for names to be checked", unjudged)
    rows, phenotypes = [], defaultdict[str, list[str]](list)
    for review in reviews:
        for each in sorted(review.crossings, key=lambda each: (-len(each.mother), each.mother)):
            if each.is_swap:
                evidence = round(each.log_odds, 1), round(each.angle, 0), each.controls, each.replicates, each.vouching
                rows.append((review.embryo, *each.sisters, each.cells, *evidence, _command(review.embryo, each)))
            else:
                phenotypes[name_of(each.mother)].append(review.embryo)
    for mother, embryos in phenotypes.items():
        log.info("%s divides another way in %s, but so it does in replicates: no swap.", mother, listed(embryos))
    return pd.DataFrame(rows, columns=_COLUMNS.split())


def _command(embryo: str, crossing: Crossing) -> str:
    end_of_options = ["--"] * embryo.startswith("-")
    return shlex.join(["lineagraph", "note", "swap", *end_of_options, embryo, *crossing.sisters])
