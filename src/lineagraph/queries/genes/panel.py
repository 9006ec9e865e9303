"""A panel's pathways with their genes in the graph."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from lineagraph.graphdb.claims import read_denials
from lineagraph.graphdb.results.runs import Run
from lineagraph.graphdb.store import Store
from lineagraph.graphdb.writers.genes import resolve_names
from lineagraph.loaders.genes.panel import as_panel, read_panel
from lineagraph.model.annotation import LIGAND, RECEPTOR, ROLES, Panel, Position
from lineagraph.model.arrays import Indices
from lineagraph.model.claims import IN_PATHWAY, Claim
from lineagraph.model.wording import listed, log
from lineagraph.queries.kept import kept_until_a_write

_MANY_PATHWAYS = 3


def settle_panel(run: Run, panel: Panel) -> dict[str, Position]:
    """The panel that an analysis was given. It is stored with the run, so that `refresh` needs no file."""
    positions = as_panel(panel)
    if panel is not None:
        run.settle(panel=positions)
        run.spell(panel="custom" if isinstance(panel, Mapping) else Path(panel).stem)
        found = set(listed_core(run.aside, positions)["given"])
        if lacking := [name for name in _listed_genes(positions)["given"].unique() if name not in found]:
            log.warning("These genes of the panel are not in the graph: %s.", listed(lacking))
    return positions


def _listed_genes(positions: Mapping[str, Position]) -> pd.DataFrame:
    rows = [(name, role, gene) for name, each in positions.items() for role in ROLES for gene in each.get(role, ())]
    return pd.DataFrame(rows, columns=["pathway", "role", "given"], dtype=object)


def core_genes(store: Store, positions: Mapping[str, Position]) -> pd.DataFrame:
    """`listed_core`, without what negative claims deny."""
    core, is_denied = listed_core(store, positions), denied_in_panel(store)
    return core.loc[[not is_denied(*row) for row in core[["gene", "pathway", "role"]].to_numpy()]]


def denied_in_panel(store: Store) -> Callable[[str, str, str | None], bool]:
    """Whether a claim denies that a gene is in a position, or that it has a role there."""
    denials = read_denials(store, IN_PATHWAY)
    denied = {(each.subject.key, each.object.name.casefold(), each.role) for each in denials if each.object.is_position}
    return lambda gene, position, role: not denied.isdisjoint((gene, position.casefold(), r) for r in (None, role))


def claimed_positions(store: Store, claims: Collection[Claim]) -> Callable[[Claim], str | None]:
    """For a claim of induction, the position that has its ligand and its receptor, if just one does."""
    positions = defaultdict[tuple[str, str], set[str]](set)
    if any(claim.ligand or claim.receptor for claim in claims):
        for gene, role, position in core_genes(store, read_panel())[["gene", "role", "pathway"]].to_numpy():
            positions[gene, role].add(position)

    def position_of(claim: Claim) -> str | None:
        named = ((LIGAND, claim.ligand), (RECEPTOR, claim.receptor))
        own = [positions[gene.key, role] for role, gene in named if gene]
        return shared.pop() if own and len(shared := set.intersection(*own)) == 1 else None

    return position_of


def listed_core(store: Store, positions: Mapping[str, Position]) -> pd.DataFrame:
    """The columns pathway, role, given, gene (its id) and name, for the listed genes that the graph has."""
    core = _listed_genes(positions)
    genes = _genes_named(store, sorted(set(core["given"])))
    core = core.assign(key=[name.lower() for name in core["given"]]).astype(object).merge(genes)
    return core.drop(columns="key").drop_duplicates(["pathway", "role", "gene"])


@kept_until_a_write
def _genes_named(store: Store, names: list[str]) -> pd.DataFrame:
    others, found = names, list[list[str]]()
    for search in ("panel", "panel_placeholders"):  # the second has to read every gene
        found += store.ask(search, names=others).to_numpy().tolist() if others else []
        keys = {given for given, *_ in found}
        others = [name for name in others if name.lower() not in keys]
    if others:
        for given, resolution in resolve_names(store, others).items():
            if resolution.id and not resolution.problem:
                found.append([given.lower(), resolution.id, store.ask("gene", gene=resolution.id)["name"].item()])
    return pd.DataFrame(sorted(found), columns=["key", "gene", "name"], dtype=object)


def wider_genes(store: Store, positions: Mapping[str, Position]) -> dict[str, set[str]]:
    """For each position, the genes of those of its ids that are loaded."""
    ids = sorted({id for position in positions.values() for id in position.get("id", ())})
    loaded, is_denied = store.ask("pathway_members", pathways=ids), denied_in_panel(store)
    members = {name: loaded.loc[loaded["pathway"].isin(each.get("id", [])), "gene"] for name, each in positions.items()}
    return {name: {gene for gene in genes if not is_denied(gene, name, None)} for name, genes in members.items()}


@dataclass(frozen=True)
class PanelGenes:
    """`core` is as `core_genes` gives it. `shared` is the machinery that the wider sets of many pathways hold."""

    positions: Mapping[str, Position]
    core: pd.DataFrame
    wider: dict[str, set[str]]
    shared: set[str]

    @classmethod
    def pull(cls, store: Store, positions: Mapping[str, Position]) -> "PanelGenes":
        wider, usual = wider_genes(store, positions), read_panel()
        # A panel of one pathway would not show that the proteasome is in many.
        counts = (
            pd.Series([gene for genes in sets.values() for gene in genes], dtype=object).value_counts()
            for sets in ([wider] if positions == usual else [wider, wider_genes(store, usual)])
        )
        shared = {str(gene) for each in counts for gene in each.index[each >= _MANY_PATHWAYS]}
        return cls(positions, core_genes(store, positions), wider, shared)

    def own(self, position: str, *roles: str) -> set[str]:
        core = self.core
        return set(core.loc[(core["pathway"] == position) & core["role"].isin(roles or ROLES), "gene"])

    def inhibitors(self, position: str) -> set[str]:
        """Those of its core whose loss mimics the signal."""
        names = {name.lower() for name in self.positions[position].get("inhibitors", ())}
        core = self.core[self.core["pathway"] == position]
        return {gene for given, gene in core[["given", "gene"]].to_numpy() if given.lower() in names}

    def names(self, ids: Collection[str]) -> list[str]:
        return sorted(set(self.core.loc[self.core["gene"].isin(ids), "name"]))

    def listed(self, role: str) -> Indices:
        """How many genes of this role each position has, in the graph or not."""
        return np.array([len(position.get(role, ())) for position in self.positions.values()])

    def deciding(self, assayed: Collection[str], as_published: bool) -> dict[str, set[str]]:
        """Each position's core, or where none of that was assayed its wider sets without shared machinery.

        As published it is the other way round, and nothing is left out.
        """
        if as_published:
            return {name: genes or self.own(name) for name, genes in self.wider.items()}
        own = {name: self.own(name) for name in self.wider}
        return {name: self.wider[name] - self.shared if own[name].isdisjoint(assayed) else own[name] for name in own}
