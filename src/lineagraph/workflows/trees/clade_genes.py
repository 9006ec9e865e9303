"""`analyze clades`: the genes and pathways of each clade of a tree."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated

import pandas as pd

from lineagraph.graphdb.results.runs import Run
from lineagraph.graphdb.writers.bulk import Edges
from lineagraph.graphdb.writers.genes import ensure_genes, existing_genes
from lineagraph.model.jobs.options import Option
from lineagraph.model.wording import listed, log
from lineagraph.queries.results import choose_result
from lineagraph.queries.trees.clade_genes import ACTIVE, REPRESSED, MarkGenes, pull_mark_genes
from lineagraph.workflows.jobs import analysis
from lineagraph.workflows.progress import track

_COLUMNS = "clade samples support mark state genes first_genes pathways first_pathway q"
_PATHWAY_EDGES = {ACTIVE: "USES_PATHWAY", REPRESSED: "REPRESSES_PATHWAY"}


@analysis(returns=_COLUMNS, after=("tree",))
def analyze_clades(
    run: Run,
    *,
    tree: Annotated[
        str | None, Option("Which tree, as `query trees` lists it. Default: the latest.", "NAME", names="{}")
    ] = None,
    distance: Annotated[
        int, Option("A peak this near a start site marks its gene.", "BASES", least=0, most=1_000_000)
    ] = 2000,
    fdr: Annotated[float, Option("The false discovery rate of a clade's genes.", "Q", above=0, most=0.99)] = 0.05,
    repressive: Annotated[
        Sequence[str], Option("This mark silences genes. H3K27me3, H3K9me3 and their like are known to.", "MARK")
    ] = (),
    assembly: Annotated[str | None, Option("That of peaks that were loaded without one.", "NAME")] = None,
    species: Annotated[
        str | int | None, Option("That of a matrix's genes. Default: the one whose genes they are.", "NAME")
    ] = None,
) -> pd.DataFrame:
    """The genes that mark each clade of a tree, and the pathways that they fall in.

    A gene marks a clade if half more of its samples than of the others have a peak at the gene's start, and neither
    chance nor their depth explains that. Pathways are tested against the genes that could have marked the clade.
    Peaks need `load tss`; a matrix of genes does not. The result has the tree's name.
    """
    # It rests on this tree, and not on that being the latest.
    run.settle(tree=(tree := choose_result(run, "tree", tree or choose_result(run.aside, "tree"))))
    leaves, clades = run.ask("clade_markers", result=tree), run.ask("tree_clades", result=tree)
    clades = clades[clades["members"].map(len) < len(leaves)].sort_values(
        "clade", key=lambda name: name.str.len(), kind="stable"
    )
    options = {"distance": distance, "fdr": fdr, "repressive": repressive, "assembly": assembly, "species": species}
    rows, outputs, unknown = [], list[Edges](), []
    for mark in pull_mark_genes(run, leaves, options):
        _describe(mark)
        genes, pathways = [], []
        for id, name, members, support in track(clades.to_numpy(), f"Clades by {mark.matrix.mark}", len(clades)):
            own, sets, count = mark.of(leaves["sample"].isin(members).to_numpy())
            genes.append(own.assign(start=id))
            pathways.append(sets.assign(start=id))
            first = sets[["pathway", "q"]].iloc[0] if len(sets) else (None, None)
            about = name, listed(members, 4), support, mark.matrix.mark, mark.state
            rows.append((*about, count, own["gene"][:3].tolist(), len(sets), *first))
        marked = pd.concat(genes).rename(columns={"id": "end"})
        used = pd.concat(pathways).rename(columns={"id": "end"})
        outputs.append(Edges("Clade", "MARKED_BY", "Gene", marked.drop(columns="gene")))
        outputs.append(Edges("Clade", _PATHWAY_EDGES[mark.state], "Pathway", used.drop(columns="pathway")))
        unknown.append((mark.matrix.species, dict(zip(marked["end"], marked["gene"], strict=True))))
    for its_species, names in unknown:  # a matrix may name genes that no other file does
        if lacking := sorted(names.keys() - existing_genes(run.aside, list(names), its_species)):
            run.write(partial(ensure_genes, names=[names[id] for id in lacking], species=its_species))
    run.publish(*outputs)
    return pd.DataFrame(rows, columns=_COLUMNS.split()).astype({"q": float, "support": float})


def _describe(mark: MarkGenes) -> None:
    name, species = mark.matrix.mark, mark.matrix.species
    log.info("%s is on %s genes of %s in some sample.", name, f"{len(mark.matrix.genes):,}", species.name)
    if mark.state == REPRESSED:
        log.info("%s is a repressive mark: a clade silences the genes and pathways that it marks.", name)
    if not mark.has_pathways:
        log.warning(
            "No loaded pathway holds any of these genes, such as %s. Run `lineagraph load pathways --species %s` on a "
            "file that names them in the same way.",
            listed(mark.matrix.genes["gene"][:3]),
            species.common,
        )
