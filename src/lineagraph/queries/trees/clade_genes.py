"""The genes and pathways of a tree's clades."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from lineagraph.analytics.trees.gene_sets import GeneSets
from lineagraph.analytics.trees.markers import GeneTest, best_first
from lineagraph.graphdb.store import Store
from lineagraph.model.annotation import FALSE_DISCOVERY_RATE
from lineagraph.model.arrays import Mask
from lineagraph.model.errors import unknown
from lineagraph.model.jobs.options import Result
from lineagraph.model.species import species_named
from lineagraph.model.wording import log
from lineagraph.queries.catalog import named_query
from lineagraph.queries.kept import kept_until_a_write
from lineagraph.queries.trees.clades import Samples
from lineagraph.queries.trees.gene_matrix import GeneMatrix, pull_gene_matrices
from lineagraph.queries.trees.markers import require_clade

ACTIVE, REPRESSED = "active", "repressed"
GENE_COLUMNS = "gene mark state inside outside strength p q rank id"
PATHWAY_COLUMNS = "pathway q mark state genes loci expected p rank id"

_GENES_A_TREE, _GENES_A_CLADE, _PATHWAYS_A_CLADE, _NAMED_GENES = 100_000, 100, 30, 30
_LIKELY = 0.25
_REPRESSIVE = re.compile(
    r"k(27|9)me[23]|k20me3|k119ub|h2aub|(?<![a-z0-9])(5mc|dname|ezh2|suz12|ring1b|rnf2|hp1[a-z]*)(?![a-z0-9])|methylation"
)


class MarkGenes:
    """One mark's genes and pathways, for any set of a tree's samples."""

    def __init__(self, matrix: GeneMatrix, pathways: pd.DataFrame, is_repressive: bool, fdr: float) -> None:
        self.matrix, self.state, self._fdr = matrix, REPRESSED if is_repressive else ACTIVE, fdr
        self._test, self._pathways = GeneTest(matrix.levels > 0), pathways.sort_values("id", ignore_index=True)
        members = self._pathways["genes"].explode()
        genes = pd.Index(matrix.genes["id"]).get_indexer(pd.Index(members))
        self._sets = GeneSets(members.index.to_numpy()[genes >= 0], genes[genes >= 0], len(pathways), matrix.loci)
        self.has_pathways = bool((genes >= 0).any())
        # A large tree has many clades, and each keeps fewer edges.
        self._most_genes = max(_GENES_A_CLADE, _GENES_A_TREE // len(matrix.levels))

    def of(self, within: Mask) -> tuple[pd.DataFrame, pd.DataFrame, int]:
        """The best genes and pathways, and the number of all the genes."""
        found, about = self._test.contrast(within), {"mark": self.matrix.mark, "state": self.state}
        is_sure = found.exclusive | (found.q <= self._fdr)
        # A pathway has a test of its own, which gains from genes that are each too weak to be named.
        is_marked = is_sure | (found.q <= _LIKELY)
        marked = np.flatnonzero(is_marked)
        strength = np.where(within, 1 / within.sum(), -1 / (~within).sum()) @ self.matrix.levels[:, marked]
        order = best_first((found.inside - found.outside)[marked], strength.round(9))
        sure = order[is_sure[marked[order]]][: self._most_genes]
        best = marked[sure]
        genes = self.matrix.genes.iloc[best].assign(**about, strength=strength[sure].round(6))
        genes = genes.assign(inside=found.inside[best], outside=found.outside[best], p=found.p[best], q=found.q[best])

        sets = self._sets.enrichment(is_marked, found.possible)
        called = np.flatnonzero(sets.q <= FALSE_DISCOVERY_RATE)
        called = called[np.argsort(sets.p[called], kind="stable")][:_PATHWAYS_A_CLADE]
        ranked, names = marked[order], self.matrix.genes["gene"].to_numpy()
        hits = [
            names[ranked[np.isin(ranked, self._sets.members(each))][:_NAMED_GENES]].tolist() for each in called.tolist()
        ]
        pathways = self._pathways.loc[called, ["id", "pathway"]].assign(**about, p=sets.p[called], q=sets.q[called])
        pathways = pathways.assign(loci=sets.hits[called].round(2), expected=sets.expected[called].round(2))
        pathways["genes"] = pd.Series(hits, pathways.index, object)
        return _ranked(genes, GENE_COLUMNS), _ranked(pathways, PATHWAY_COLUMNS), int(is_sure.sum())


def _ranked(table: pd.DataFrame, columns: str) -> pd.DataFrame:
    return table.assign(rank=np.arange(1, len(table) + 1))[columns.split()].reset_index(drop=True)


def pull_mark_genes(store: Store, leaves: pd.DataFrame, options: Mapping[str, Any]) -> Iterator[MarkGenes]:
    """`options` are those of `analyze clades`."""
    species = None if options["species"] is None else species_named(options["species"])
    pathways, marks = cache(partial(store.ask, "gene_sets")), list[str]()
    for matrix in pull_gene_matrices(store, leaves, options["distance"], options["assembly"], species):
        marks.append(matrix.mark)
        is_repressive = _is_repressive(matrix.mark, options["repressive"])
        yield MarkGenes(matrix, pathways(species=matrix.species.name), is_repressive, options["fdr"])
    for name in options["repressive"]:
        if name.casefold() not in map(str.casefold, marks):
            raise unknown("mark", name, marks)


def _is_repressive(mark: str, named: Collection[str]) -> bool:
    return mark.casefold() in map(str.casefold, named) or _REPRESSIVE.search(mark.casefold()) is not None


@named_query(reads="clades", returns=GENE_COLUMNS, example='["muscle"]')
def clade_genes(store: Store, samples: Samples, result: Result = None) -> pd.DataFrame:
    """The genes that mark the smallest clade with some samples or groups, the best first.

    `inside` and `outside` are the shares of the clade's samples, and of the others, with a peak at the gene's start.
    `state` is `repressed` if the mark is a repressive one, and otherwise `active`.
    """
    found = _of_clade(store, "clade_genes", str(result), samples)
    if found.empty:
        log.info("No gene marks this clade more than chance would have it. `query clade_markers` ranks without a test.")
    return found.sort_values(["rank", "mark"], ignore_index=True)


@named_query(reads="clades", returns=PATHWAY_COLUMNS, example='["muscle"]')
def clade_pathways(store: Store, samples: Samples, result: Result = None) -> pd.DataFrame:
    """The pathways that hold more of a clade's genes than chance would give, at q ≤ 0.05, the best first.

    `loci` counts those genes, a cluster of them as one, and `expected` is what chance gives. Under a repressive mark
    the `state` is `repressed`: the clade silences that pathway.
    """
    found = _of_clade(store, "clade_pathways", str(result), samples)
    if found.empty:
        log.info("No loaded pathway stands out among this clade's genes.")
    return found.sort_values(["p", "mark", "rank"], ignore_index=True)


def _of_clade(store: Store, query: str, tree: str, samples: Samples) -> pd.DataFrame:
    """A single sample has no Clade, nor has the far side of a branch in an unrooted tree. Those are worked out here."""
    _, members = require_clade(store, tree, samples)
    clades = store.ask("tree_clades", result=tree)
    run = store.ask("clades_run", result=tree).iloc[0]
    for id in clades.loc[[set(own) == set(members) for own in clades["members"]], "id"]:
        # An empty answer would mislead if the tree was built again, which took the edges away.
        if len(stored := store.ask(query, clade=id, result=tree)) or not run["stale"]:
            return stored
    within = store.ask("clade_markers", result=tree)["sample"].isin(members).to_numpy()
    found = [mark.of(within) for mark in _marks_of_tree(store, tree, run["parameters"])]
    return pd.concat([genes if query == "clade_genes" else pathways for genes, pathways, _ in found])


@kept_until_a_write
def _marks_of_tree(store: Store, tree: str, options: str) -> list[MarkGenes]:
    return list(pull_mark_genes(store, store.ask("clade_markers", result=tree), json.loads(options)))
