"""`analyze contacts`: which cells touch, in each embryo and across the controls."""

import json
from collections.abc import Container, Iterator, Mapping
from functools import partial
from typing import Annotated, Any

import pandas as pd

from lineagraph.analytics.space.contacts import contact_table, infer_contacts
from lineagraph.analytics.space.support import contact_support
from lineagraph.analytics.space.walls import Walls
from lineagraph.graphdb.results.outputs import Output, delete_runs
from lineagraph.graphdb.results.runs import Run, Share, output_of
from lineagraph.graphdb.store import Store
from lineagraph.graphdb.writers.bulk import Edges
from lineagraph.model.atlas import ATLAS
from lineagraph.model.errors import UsageError
from lineagraph.model.forest import is_named
from lineagraph.model.jobs.job import DEFAULT_RESULT, cypher
from lineagraph.model.jobs.options import Dataset, Option, Scheduler
from lineagraph.model.names import name_of
from lineagraph.model.space import CELLS_PER_FRAME, MIN_TRACED, EvidenceKind, Judges
from lineagraph.model.tracks import Tracks
from lineagraph.model.wording import listed, log
from lineagraph.queries.lineage.lookup import NAMING, matching_embryos, select_embryos
from lineagraph.queries.lineage.tracks import pull_every_track
from lineagraph.queries.space.contacts import contact_shares
from lineagraph.workflows.jobs import analysis
from lineagraph.workflows.parallel import map_tasks
from lineagraph.workflows.progress import track
from lineagraph.workflows.space.contact_defects import judge_contacts
from lineagraph.workflows.space.tracked_embryos import report_embryos, with_a_plane, with_any_positions

_PATHS = {"start": "path", "end": "other_path"}
_SPANS = ["path", "other_path", "first_stage", "last_stage", "minutes", "area"]  # the columns of contact_spans

MinTraced = Annotated[float, Option("Skip frames that trace less of the embryo.", "SHARE", least=0, most=1)]


@analysis(returns="embryo dataset control frames partial_frames contacts", panel="canonical_contacts", method=2)
def analyze_contacts(
    run: Run,
    *,
    dataset: Dataset = None,
    controls: Judges = (),
    evidence: EvidenceKind = "inferred",
    min_traced: MinTraced = MIN_TRACED,
    scheduler: Scheduler = None,
) -> pd.DataFrame:
    """Which cells touch, from Voronoi cells inside the eggshell, and each contact's support among the controls.

    Support = controls that show the contact / controls in which both cells have any. Each embryo is stored whole or
    not at all, and one that is up to date is not computed again. Measured contacts have no columns of frames.
    `query contact_defects` lists the contacts that a condition's replicates together gain or lose. An embryo without
    Sulston names, which may be a flat movie and have no shell, gets its own contacts, and takes no part in the rest.
    """
    computed, unstored, unnamed = dict[str, pd.DataFrame](), set[str](), []
    if evidence == "measured":
        select_embryos(run.aside, dataset)
        if (table := run.ask("measured_embryos", dataset=dataset)).empty:
            raise UsageError("No embryo has measured contacts. Run `lineagraph load contacts` first.")
    else:
        if run.result != ATLAS:  # which leaves a lab's results as they are
            _forget_unusable(run.aside)
        if run.refreshes_share:
            return _refresh_shares(run)
        table, computed, unstored = _infer_all(run, with_any_positions(run, dataset), min_traced, scheduler)
        if unnamed := table["embryo"][table.pop("unnamed")].tolist():
            log.warning("No Sulston names, so no part in support or verdicts: %s. %s", listed(unnamed, 20), NAMING)

    def walls(embryo: str) -> pd.DataFrame:
        return computed[embryo] if embryo in unstored else run.ask("contact_changes", embryo=embryo, evidence=evidence)

    def spans(embryo: str) -> pd.DataFrame:
        asked = cypher("contact_spans"), {"embryo": embryo, "evidence": evidence}
        if embryo not in computed:
            return run.read(*asked)
        return computed[embryo] if embryo in unstored else run.recall(*asked, computed[embryo][_SPANS])

    verdicts, defects = judge_contacts(run, table[~table["embryo"].isin(unnamed)], controls, walls)
    verdicts.tell()
    outputs: list[Output] = [defects, verdicts.nodes(run)]
    for embryo in table["embryo"][table["control"] & (table["contacts"] == 0)]:
        spans(embryo)  # the result rests on its having none
    if pooled := table["embryo"][table["control"] & (table["contacts"] > 0)].tolist():
        pairs = contact_support(track(map(spans, pooled), "Counting support", len(pooled)))
        pairs["start"], pairs["end"] = pairs.pop("path").map(name_of), pairs.pop("other_path").map(name_of)
        outputs.append(Edges("CanonicalCell", "CONTACTS", "CanonicalCell", pairs.assign(evidence=evidence)))
        log.info("Found %d canonical contacts in %d controls, as the result %r.", len(pairs), len(pooled), run.result)
    else:
        log.warning("No control has contacts, so there are no canonical ones.")
    run.publish(*outputs, summary={"controls": len(pooled)})
    return table


def _infer_all(
    run: Run, embryos: pd.DataFrame, min_traced: float, scheduler: str | None
) -> tuple[pd.DataFrame, dict[str, pd.DataFrame], set[str]]:
    """The embryos with their counts, some contacts computed now, and the embryos whose stored ones are not these."""
    shares = contact_shares(run, set(embryos["embryo"]))
    in_use = {*run.aside.ask("run_ids").query("analysis == 'contacts' and result != @run.result")["inputs"].explode()}
    options = {"min_traced": min_traced}
    alike = {embryo for embryo, share in shares.items() if json.loads(share["parameters"]) == options}
    taken = sorted(embryo for embryo in shares.keys() - alike if shares[embryo]["output"] in in_use)
    report_embryos("Computed for this result only, as another stored them with another --min-traced", taken)
    run.inputs |= {output_of("contacts", DEFAULT_RESULT, embryo) for embryo in embryos["embryo"] if embryo not in taken}
    due = [embryo for embryo in embryos["embryo"] if embryo not in alike or shares[embryo]["stale"]]
    readers = {embryo: run if embryo in taken else run.part(embryo, **options) for embryo in due}
    needed = {*taken, *embryos["embryo"][embryos["control"]]}
    counts, computed = _infer_each(run, readers, min_traced, scheduler, needed)
    counts += run.aside.ask("contact_runs").to_dict("records")
    table = embryos.merge(pd.DataFrame(counts).drop_duplicates("embryo"))
    report_embryos(
        f"Frames with under {min_traced:.0%} of the embryo traced were passed over (see --min-traced)",
        (f"{count} of {embryo}" for embryo, count in table[["embryo", "partial_frames"]].to_numpy() if count),
    )
    return table, computed, set(taken)


def _refresh_shares(run: Run) -> pd.DataFrame:
    """No result rests on the shares that are stale now. Each keeps its own options, and no result is added."""
    for embryo, share in contact_shares(run, set(run.aside.ask("contact_runs")["embryo"])).items():
        if share["stale"]:
            options = json.loads(share["parameters"])
            _infer_each(run, {embryo: run.part(embryo, **options)}, options["min_traced"], None)
    return run.aside.ask("contact_runs")


def _infer_each(
    run: Run, readers: Mapping[str, Run], min_traced: float, scheduler: str | None, kept: Container[str] = ()
) -> tuple[list[dict[Any, Any]], dict[str, pd.DataFrame]]:
    """Each embryo's counts, and the contacts of those that are `kept`. A reader that is a share publishes them."""
    # Excluded cells get no contacts but keep their room, or their neighbors would meet across it.
    tracks = (pull_every_track(reader, embryo) for embryo, reader in readers.items())
    inferred = track(map_tasks(partial(_infer, min_traced), tracks, scheduler), "Inferring contacts", len(readers))
    rows, tables, stacked_in = [], {}, {}

    def shares() -> Iterator[Share]:
        for (embryo, reader), (edges, frames, stacked) in zip(readers.items(), inferred, strict=True):
            counts, stacked_in[embryo] = frames | {"contacts": len(edges)}, stacked
            rows.append({"embryo": embryo, **counts})
            named = edges.dropna(subset=list(_PATHS.values())).drop(columns="areas")
            minutes = named["last_time"] - named["first_time"]
            tables[embryo] = named.assign(minutes=minutes, frames=named["frames"].map(len))
            if reader.embryo:
                contacts = Edges("Cell", "CONTACTS", "Cell", edges.drop(columns=[*_PATHS.values()]))
                yield Share(reader, [contacts, _packed_walls(reader, tables[embryo])], counts)
            if embryo not in kept:
                del tables[embryo]

    if readers:
        run.publish_shares(shares(), sum(reader is not run for reader in readers.values()))
    for embryo, stacked in stacked_in.items():
        report_embryos(f"{embryo}: nuclei at one point with another get no contacts there", stacked)
    return rows, tables


def _packed_walls(share: Run, contacts: pd.DataFrame) -> Edges:
    walls = Walls.of(contacts)
    row = {"start": share.embryo, "end": share.id, "paths": walls.paths, "packed": walls.packed}
    return Edges("Embryo", "HAS_WALLS", "Run", pd.DataFrame([row] if walls.paths else []))


def _forget_unusable(store: Store) -> None:
    """Remove the contacts of embryos that have since been excluded, or reloaded without positions."""
    usable = matching_embryos(store, atlas_too=True, having=["has_positions"])["embryo"]
    unnamed = with_a_plane(store, matching_embryos(store, atlas_too=True, named=[False]))["embryo"]
    if gone := sorted({*store.ask("contact_runs")["embryo"]} - {*usable, *unnamed}):
        match = "MATCH (r:Run {analysis: 'contacts'}) WHERE r.embryo IN $embryos"
        store.write(lambda tx: delete_runs(tx, match, {"embryos": gone}))


def _infer(min_traced: float, pulled: tuple[Tracks, list[str]]) -> tuple[pd.DataFrame, dict[str, int], list[str]]:
    """The contacts, the numbers of frames used and passed over, and where nuclei lie at one point."""
    tracks, excluded = pulled
    if tracks.counts.max(initial=0) > CELLS_PER_FRAME:
        raise UsageError(f"{tracks.embryo} is past the limit of {CELLS_PER_FRAME:,} cells in a frame. Exclude it.")
    found = infer_contacts(tracks, min_traced)
    edges = contact_table(tracks, found.touches).assign(evidence="inferred")
    ids = {key: f"{tracks.embryo}/{name}" for name, key in zip(tracks.names, tracks.paths, strict=True)}
    edges = edges[~edges[list(_PATHS)].isin([ids[key] for key in excluded if key in ids]).any(axis=1)]
    paths = {id: key for key, id in ids.items() if is_named(key)}
    edges = edges.assign(**{path: edges[end].map(paths) for end, path in _PATHS.items()})
    frames = {"frames": len(tracks.frames) - len(found.partial), "partial_frames": len(found.partial)}
    return edges, frames, [f"{name} in frame {frame}" for name, frame in found.stacked]
