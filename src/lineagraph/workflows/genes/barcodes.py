"""`analyze barcodes`: which signaling pathways stand out in each domain, cell and tissue."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any

import numpy as np
import pandas as pd

from lineagraph.analytics.genes import barcodes
from lineagraph.analytics.genes.hubs import find_hubs
from lineagraph.graphdb.results.outputs import Output, Properties
from lineagraph.graphdb.results.runs import Run
from lineagraph.graphdb.store import Store
from lineagraph.graphdb.writers.bulk import Edges, Nodes
from lineagraph.model.annotation import (
    FALSE_DISCOVERY_RATE,
    LIGAND,
    PRESENT,
    RECEPTOR,
    TARGET,
    ExpressionData,
    MinLevel,
    Panel,
    Position,
)
from lineagraph.model.arrays import Floats, Mask
from lineagraph.model.errors import UsageError
from lineagraph.model.jobs.options import Option, Seed
from lineagraph.model.space import NOT_MEASURED, Collection
from lineagraph.model.species import WORM
from lineagraph.model.wording import log
from lineagraph.queries.genes.expression import Expression, pull_expression
from lineagraph.queries.genes.panel import PanelGenes, settle_panel
from lineagraph.queries.results import find_result
from lineagraph.workflows.genes.subjects import LABELS, Subjects, subjects_of
from lineagraph.workflows.jobs import analysis

AsPublished = Annotated[bool, Option("Call a pathway present wherever one of its genes is expressed.", names=True)]


@analysis(returns="dataset kind subject barcode cluster present confident", after=("expression", "domains"), method=2)
def analyze_barcodes(
    run: Run,
    *,
    dataset: ExpressionData = None,
    panel: Panel = None,
    domains: Annotated[str | None, Option("Which result of `analyze domains`.", "NAME", names=True)] = None,
    collection: Collection = None,
    min_level: MinLevel = None,
    as_published: AsPublished = False,
    seed: Seed = 0,
) -> pd.DataFrame:
    """Pathway barcodes of domains, cells and tissues, the network of domains, and the hub genes.

    A position is 1 if it stands out: its targets, or its other core genes, are higher there than 99% of random
    gene sets of like expression. Otherwise it is ~ if a gene is on, 0 if all measured ones are off, and ? if none was
    measured. Each data set of expression is read apart.
    """
    positions, domains = settle_panel(run, panel), find_result(run, "domains", domains)
    result, genes = run.result, PanelGenes.pull(run, positions)
    reporters = domains and run.ask("domain_run", result=domains)["expression"].item()
    outputs: list[Output] = []
    members_in, assays_any = {}, False
    for data in pull_expression(run, dataset, min_level, reporters=reporters):
        assayed = set(data.genes["gene"])
        members = members_in[data.dataset] = genes.deciding(assayed, as_published)
        unassayed = [name for name, own in members.items() if own.isdisjoint(assayed)]
        assays_any |= len(unassayed) < len(members)
        log.info(
            "%s: a gene is expressed %s. Not assayed: %s.", data.dataset, data.rule, ", ".join(unassayed) or "none"
        )
        for subjects in subjects_of(run, data, domains, collection, as_published):
            nodes, read = _read(result, data, subjects, genes, members, as_published, seed)
            present, sure = (nodes[column].map(len).sum() for column in ("present", "confident"))
            log.info("  %ss: %d of %d positions are present, %d at q <= 0.05.", subjects.kind, present, len(read), sure)
            outputs += _barcode_outputs(run, data, subjects, nodes, read, domains)
    if not assays_any:
        raise UsageError(
            "No gene of the panel was measured. If the data name genes in another way, run `lineagraph load genes`. "
            "For a panel of ids, run `lineagraph load pathways`, and use ids that `query pathways` lists."
        )
    outputs += [*_panel_outputs(result, positions, genes, members_in.values()), _hubs(run, result, genes)]
    run.publish(*outputs, summary={"positions": list(positions), "domains": domains, "datasets": list(members_in)})
    log.info("Wrote the result %r. The positions are %s.", result, ", ".join(positions))
    table = run.aside.ask("barcodes", result=result, kind=None, dataset=None)
    return table.iloc[np.argsort(table["kind"].map(list(LABELS).index), kind="stable")].reset_index(drop=True)


def _position_id(result: str, name: str) -> str:
    return f"panel/{result}/{name}"


def _panel_outputs(
    result: str, positions: Mapping[str, Position], genes: PanelGenes, deciding: Iterable[Mapping[str, set[str]]]
) -> list[Output]:
    """Each position is a Pathway of its own, which holds its core and whatever else decided a digit."""
    nodes = [
        {"id": _position_id(result, name), "name": name, "position": number, "ids": each.get("id", [])}
        | {"note": " ".join(each.get("note", ())) or None, "species": WORM.name}
        for number, (name, each) in enumerate(positions.items(), 1)
    ]
    others = {(gene, name) for members in deciding for name in members for gene in members[name] - genes.own(name)}
    rows = [*genes.core[["gene", "pathway", "role"]].to_numpy(), *((*pair, None) for pair in sorted(others))]
    edges = [{"start": gene, "end": _position_id(result, name), "role": role} for gene, name, role in rows]
    return [Nodes("Pathway", nodes), Edges("Gene", "IN_PATHWAY", "Pathway", edges)]


def _read(
    result: str,
    data: Expression,
    subjects: Subjects,
    genes: PanelGenes,
    members: Mapping[str, set[str]],
    as_published: bool,
    seed: int,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The Barcode nodes, and a row for each assayed position, with its `subject` and whether it is `present`."""

    def columns(sets: Iterable[set[str]]) -> Mask:
        return np.column_stack([data.genes["gene"].isin(each) for each in sets])

    roles = {role: [genes.own(name, role) for name in members] for role in (LIGAND, RECEPTOR, TARGET)}
    strength, is_member, has_role = subjects.strength, columns(members.values()), {r: columns(roles[r]) for r in roles}
    if as_published:
        found = barcodes.published_barcodes(strength, is_member)
    else:
        further = columns(wider - genes.shared for wider in genes.wider.values())
        sets, pending = (is_member, has_role[TARGET], further), data.pending
        found = barcodes.standing_out(data.logs, subjects.cells, strength, *sets, seed, pending)
    present, positions = found.digits == PRESENT, np.array(list(members), dtype=object)
    clusters, leaves = barcodes.cluster_barcodes(found.score, present)
    nodes = {
        "id": [f"{result}/{data.dataset}/{subjects.kind}/{name}" for name in subjects.names],
        "dataset": data.dataset,
        "kind": subjects.kind,
        "subject": subjects.names,
        "stands_for": subjects.genes or [[name] for name in subjects.names],
        "number": range(1, len(subjects.names) + 1),
        "barcode": found.texts(),
        "present": [positions[row].tolist() for row in present],
        "confident": [positions[row].tolist() for row in present & (found.q <= FALSE_DISCOVERY_RATE)],
        "assayed": found.assayed.tolist(),
        "scores": np.nan_to_num(found.score, nan=NOT_MEASURED).tolist(),
        "cluster": clusters,
        "leaf": leaves,
    }
    at, names = np.nonzero(found.assayed), data.genes["name"].to_numpy(dtype=object)

    def expressed(sets: Mask) -> list[list[str]]:
        """The genes that are on, the strongest first."""
        own = [sorted(np.flatnonzero(each), key=names.__getitem__) for each in sets.T]
        levels = [strength[:, genes].round(9) for genes in own]
        ranked = [
            names[genes][np.argsort(-its, kind="stable")].tolist() for genes, its in zip(own, levels, strict=True)
        ]
        counts = [(its > 0).sum(axis=1).tolist() for its in levels]
        return [ranked[i][row][: counts[i][row]] for row, i in np.transpose(at).tolist()]

    def verdicts(values: Floats) -> Any:
        return pd.Series(values[at]).astype("boolean")

    read = {
        "subject": at[0],
        "present": present[at],
        "end": [_position_id(result, name) for name in positions[at[1]]],
        "genes": expressed(is_member),
        **{name: getattr(found, name)[at] for name in ("assayed", "score", "p", "q")},
        **{f"{role}s": expressed(sets) for role, sets in has_role.items()},
        "ligand_score": np.array([np.fmax.reduce(strength[:, its], axis=1, initial=0) for its in has_role[LIGAND].T])
        .T[at]
        .round(4),
        "sends": verdicts(barcodes.has_any(strength, has_role[LIGAND], genes.listed(LIGAND))),
        "receives": verdicts(barcodes.has_any(strength, has_role[RECEPTOR], genes.listed(RECEPTOR))),
        "responds": verdicts(found.responds),
    }
    return pd.DataFrame(nodes), pd.DataFrame(read)


def _barcode_outputs(
    store: Store, data: Expression, subjects: Subjects, nodes: pd.DataFrame, read: pd.DataFrame, domains: str | None
) -> list[Output]:
    label, row, present = LABELS[subjects.kind], read.pop("subject"), read.pop("present")
    uses = read.assign(start=np.array(subjects.keys, dtype=object)[row], dataset=data.dataset)[present]
    outputs: list[Output] = [
        Nodes("Barcode", nodes),
        Edges(label, "HAS_BARCODE", "Barcode", pd.DataFrame({"start": subjects.keys, "end": nodes["id"]})),
        Edges("Barcode", "AT_POSITION", "Pathway", read.assign(start=nodes["id"].to_numpy()[row])),
        Edges(label, "USES_PATHWAY", "Pathway", uses),
    ]
    if subjects.kind == "domain":
        network = barcodes.shared_pathways(subjects.keys, nodes["present"], store.ask("domain_borders", result=domains))
        outputs.append(Edges("Domain", "SHARES_SIGNALING", "Domain", network.assign(dataset=data.dataset)))
        if data.reporters:
            outputs.append(Properties("Domain", nodes[["barcode"]].assign(id=subjects.keys)))
    return outputs


def _hubs(store: Store, result: str, genes: PanelGenes) -> Edges:
    interactions = store.ask("interactions")
    members = {name: wider | genes.own(name) for name, wider in genes.wider.items()}
    hubs = find_hubs(zip(interactions["gene"], interactions["other"], strict=True), members)
    if len(interactions):
        log.info("Hub genes: %d. `lineagraph query pathway_hubs` lists them.", hubs["gene"].nunique())
    hubs["end"] = [_position_id(result, name) for name in hubs.pop("pathway")]
    return Edges("Gene", "LINKS_PATHWAY", "Pathway", hubs.rename(columns={"gene": "start"}).round({"expected": 3}))
