"""Questions about which cells touch."""

from collections.abc import Container, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice, permutations
from typing import Annotated

import pandas as pd

from lineagraph.analytics.space.contact_changes import changed_contacts
from lineagraph.analytics.space.walls import Walls
from lineagraph.graphdb.results.freshness import StoredRun, checked_runs
from lineagraph.graphdb.store import Store
from lineagraph.model.annotation import CONTACT_SUPPORT
from lineagraph.model.claims import TOUCHES, Claim
from lineagraph.model.errors import UsageError
from lineagraph.model.forest import key_of
from lineagraph.model.jobs.options import (
    CellName,
    CellOrLabel,
    Condition,
    Controls,
    Dataset,
    EmbryoId,
    Option,
    Result,
    Root,
)
from lineagraph.model.names import name_of, path_of
from lineagraph.model.space import FIRM_FRAMES, FIRM_WALL, Evidence, EvidenceKind, MinSupport
from lineagraph.model.wording import listed, log
from lineagraph.queries.catalog import named_query
from lineagraph.queries.curation.claimed import CURATED, Stated, claims_in_force, with_claims
from lineagraph.queries.lineage.controls import pair_with_controls
from lineagraph.queries.lineage.lookup import (
    require_cell,
    require_cell_in,
    require_named_embryo,
    select_embryos,
    tell_of_unnamed,
)

_ENOUGH_CONTROLS = 10
_SUPPORT, _SPAN = "support embryos traced", "first_stage last_stage minutes area curated"

AtStage = Annotated[int | None, Option("Only at this stage, which is a number of cells.")]


@named_query(reads="contacts", returns=f"cell other {_SUPPORT} {_SPAN}")
def canonical_contacts(store: Store, min_support: MinSupport = CONTACT_SUPPORT, result: Result = None) -> pd.DataFrame:
    """Every contact of the controls, with its usual span in stages and minutes, and every claimed one."""
    pairs, claims = (
        store.ask("canonical_contacts", result=result, min_support=min_support),
        claims_in_force(store, TOUCHES),
    )
    cells = sorted({term.key for claim in claims for term in (claim.subject, claim.object)})
    if len(weak := store.ask("weak_contacts", result=result, cells=cells, min_support=min_support)):
        pairs = pd.concat([pairs, weak]) if len(pairs) else weak
    if pairs.empty:
        tell_of_unnamed(store)
    pairs = pairs.sort_values(["first_stage", "cell", "other"], ignore_index=True)
    return _with_claimed_pairs(pairs, claims, min_support)


def _with_claimed_pairs(
    pairs: pd.DataFrame, claims: Sequence[Claim], min_support: float, roots: tuple[str, str] = ("", "")
) -> pd.DataFrame:
    """Claimed `pairs` have any support, so that a claim shows with what the data have of it. `roots` are paths."""
    stated, known = [], set(zip(pairs["cell"].tolist(), pairs["other"].tolist(), strict=True))
    for claim in claims:
        ends = sorted(permutations([claim.subject.key, claim.object.key]), key=lambda pair: (pair not in known, pair))
        fitting = (pair for pair in ends if all(map(str.startswith, (path_of(end) or "" for end in pair), roots)))
        stated += [(claim, {"cell": cell, "other": other}) for cell, other in islice(fitting, 1)]
    return _usual_or_claimed(with_claims(pairs, stated), min_support)


def _usual_or_claimed(contacts: pd.DataFrame, min_support: float) -> pd.DataFrame:
    return contacts[(contacts["support"].astype(float) >= min_support) | contacts[CURATED].notna()].reset_index(
        drop=True
    )


def _claimed_neighbors(store: Store, cell: str) -> list[Stated]:
    claims = claims_in_force(store, TOUCHES, cell)
    return [(each, {"neighbor": (each.object if each.subject.key == cell else each.subject).key}) for each in claims]


@named_query(reads="contacts", example='"MS", stage=8', returns=f"neighbor {_SUPPORT} {_SPAN}")
def cell_neighbors(
    store: Store,
    cell: CellName,
    stage: AtStage = None,
    min_support: MinSupport = CONTACT_SUPPORT,
    result: Result = None,
) -> pd.DataFrame:
    """The cells that a cell touches in the controls, or is claimed to. A claim by itself has no stage."""
    cell = require_cell(store, cell).name
    at = partial(store.ask, "cell_neighbors", result=result, cell=cell)
    marked = with_claims(at(stage=stage, min_support=0), _claimed_neighbors(store, cell), new_rows=stage is None)
    neighbors = _usual_or_claimed(marked, min_support)
    if neighbors.empty and stage is not None and len(ever := at(stage=None, min_support=min_support)):
        log.warning("%s has contacts from %d to %d cells.", cell, ever["first_stage"].min(), ever["last_stage"].max())
    return neighbors


@named_query(example='"SIM001", "MS"', returns="neighbor evidence first_stage last_stage area frames curated")
def embryo_neighbors(store: Store, embryo: EmbryoId, cell: CellOrLabel, stage: AtStage = None) -> pd.DataFrame:
    """The cells that a cell touches in one embryo, inferred or measured."""
    own = require_cell_in(store, embryo, cell)
    neighbors = store.ask("embryo_neighbors", embryo=embryo, path=own.path, cell=own.name, stage=stage)
    if neighbors.empty and store.ask("contact_spans", embryo=embryo, evidence="measured").empty:
        require_contacts(store, embryo, "inferred")
    else:
        _warn_if_stale(contact_shares(store, [embryo]))
    labels = set(neighbors["neighbor"][neighbors.pop("is_label").astype(bool)])
    claimed = [] if own.path is None else _claimed_neighbors(store, own.name)
    return with_claims(neighbors, [each for each in claimed if each[1]["neighbor"] not in labels], new_rows=False)


def contact_shares(store: Store, embryos: Container[str]) -> dict[str, StoredRun]:
    """The checked run that inferred an embryo's contacts, for each of these that has one."""
    runs = checked_runs(store, lambda run: run["analysis"] == "contacts" and run.get("embryo") in embryos)
    return {run["embryo"]: run for run in runs}


def require_contacts(store: Store, embryo: str, evidence: Evidence) -> None:
    """Raise a UsageError that names the command to run, unless the embryo has contacts of this kind."""
    if evidence == "measured":
        if store.ask("contact_spans", embryo=embryo, evidence=evidence).empty:
            raise UsageError(f"{embryo} has no measured contacts. Run `lineagraph load contacts` first.")
    elif shares := contact_shares(store, [embryo]):
        _warn_if_stale(shares)
    else:
        raise UsageError(f"{embryo} has no contacts yet. `lineagraph analyze contacts` infers them from positions.")


def contacts_in_frame(store: Store, embryo: str, frame: int, evidence: Evidence) -> pd.DataFrame:
    """The pairs that touch, as `path` and `other_path`. A cell without a name has its key there."""
    require_contacts(store, embryo, evidence)
    pairs = store.ask("frame_contacts", embryo=embryo, frame=frame, evidence=evidence)
    ends = {"path": "cell", "other_path": "other"}
    return pd.DataFrame({path: list(map(key_of, pairs[name], pairs[path])) for path, name in ends.items()})


def _warn_if_stale(shares: dict[str, StoredRun]) -> None:
    if stale := sorted(embryo for embryo, run in shares.items() if run["stale"]):
        log.warning("The inferred contacts of %s are stale. Run `lineagraph refresh`.", listed(stale, 1))


@named_query(reads="contacts", example='"MS", "ABa"', returns=f"cell other support {_SPAN}")
def sublineage_contacts(
    store: Store, root: Root, other_root: Root, min_support: MinSupport = CONTACT_SUPPORT, result: Result = None
) -> pd.DataFrame:
    """The contacts between the descendants of two cells in the controls, and the claimed ones."""
    first, second = require_cell(store, root), require_cell(store, other_root)
    pairs = store.ask("sublineage_contacts", root=first.name, other_root=second.name, min_support=0, result=result)
    return _with_claimed_pairs(pairs, claims_in_force(store, TOUCHES), min_support, (first.path, second.path))


@named_query(returns="change cell other support controls wall", example='"SIM028"')
def contact_changes(
    store: Store,
    embryo: EmbryoId,
    controls: Controls = (),
    evidence: EvidenceKind = "inferred",
    usual: Annotated[float, Option("A lost contact is firm in this share of the controls.", least=0, most=1)] = 0.9,
    rare: Annotated[float, Option("A gained contact has this support or less.", least=0, most=1)] = 0.1,
    min_wall: Annotated[float, Option("A firm one's share of the smaller cell's walls.", least=0, most=1)] = FIRM_WALL,
    min_frames: Annotated[int, Option("A firm contact lasts this many frames.", least=0)] = FIRM_FRAMES,
) -> pd.DataFrame:
    """The contacts that an embryo gains or loses against the other controls of its data set, the earliest first.

    A gained contact is firm here, and a lost one never seen here. Walls are summed while both cells exist. Wild types
    have some changes too: `contact_defects` has the verdicts on conditions.
    """
    embryo = require_named_embryo(store, embryo)
    comparisons = pair_with_controls(store, pd.DataFrame({"embryo": [embryo]}), controls)
    peers = comparisons[0].embryos.query("control and not subject")["embryo"].tolist() if comparisons else []
    shares = contact_shares(store, {embryo, *peers}) if evidence == "inferred" else {}
    if embryo not in shares:
        require_contacts(store, embryo, evidence)
    _warn_if_stale(shares)
    if (own := next(_walls(store, [embryo], evidence, shares), None)) is None or not comparisons:
        raise UsageError(f"{embryo} has no contacts to compare: it is excluded, or too little of it is traced.")
    with_contacts = _walls(store, peers, evidence, shares)
    if (first := next(with_contacts, None)) is None:
        raise UsageError(
            f"{embryo} has no controls with {evidence} contacts. Load wild types into its data set and run `lineagraph "
            f"{'load' if evidence == 'measured' else 'analyze'} contacts`, or name others with --param controls=NAME."
        )
    changes = changed_contacts(
        own, chain([first], with_contacts), usual=usual, rare=rare, min_wall=min_wall, min_frames=min_frames
    )
    if len(peers) < _ENOUGH_CONTROLS:
        log.warning("With only %d controls, many of the changes may be normal variation.", len(peers))
    cell, other = changes.pop("path").tolist(), changes.pop("other_path").tolist()
    changes = changes.assign(
        cell=list(map(name_of, cell)),
        other=list(map(name_of, other)),
        generations=[len(a) + len(b) for a, b in zip(cell, other, strict=True)],
    ).sort_values(["generations", "change", "cell", "other"], ignore_index=True)
    return changes[["change", "cell", "other", "support", "controls", "wall"]]


def _walls(store: Store, embryos: Sequence[str], evidence: str, shares: Mapping[str, StoredRun]) -> Iterator[Walls]:
    """Of each that has contacts. A run keeps its walls packed, and while it is fresh its edges say nothing else."""
    fresh = {embryo: shares[embryo]["id"] for embryo in embryos if embryo in shares and not shares[embryo]["stale"]}
    found = store.ask("packed_walls", runs=list(fresh.items()))
    packed = {embryo: Walls.unpacked(paths, text) for embryo, paths, text in found.to_numpy()}
    for embryo in embryos:
        walls = packed.get(embryo) or Walls.of(store.ask("contact_changes", embryo=embryo, evidence=evidence))
        if len(walls.contacts):
            yield walls


@named_query(reads="contacts")
def contact_defects(
    store: Store, condition: Condition = None, dataset: Dataset = None, result: Result = None
) -> pd.DataFrame:
    """The contacts that a condition's replicates together gain or lose, in `embryos` of `judged`, the surest first.

    Only verdicts are listed, with q <= 0.05. `support` is the share of the controls in which the two cells touch, and
    a wall is the contact's mean share of the smaller cell's walls.
    """
    select_embryos(store, dataset, condition)
    return store.ask("contact_defects", result=result, dataset=dataset, condition=condition)
