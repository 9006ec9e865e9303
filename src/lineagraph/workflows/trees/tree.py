"""`analyze tree`: a tree of cell types, from their peaks."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from lineagraph.analytics.trees.evaluation import rogues
from lineagraph.analytics.trees.rooting import Branch, hang
from lineagraph.graphdb.results.runs import Run
from lineagraph.graphdb.store import Store
from lineagraph.model.arrays import Mask
from lineagraph.model.errors import UsageError
from lineagraph.model.jobs.options import Force, Option, Scheduler
from lineagraph.model.memory import require_memory
from lineagraph.model.trees import (
    EVERY_QUARTET_SAMPLES,
    FIRM_SUPPORT,
    JUDGED_SAMPLES,
    LIKELIHOOD_SAMPLES,
    POSITION,
    MarkMatrix,
    TreeMethod,
    matrix_memory,
    quartet_memory,
    takes_all_quartets,
)
from lineagraph.model.wording import listed, log
from lineagraph.queries.trees.clades import pure_clades, tree_branches
from lineagraph.views.exports.newick import TREE_FORM
from lineagraph.views.exports.newick import newick as newick_text
from lineagraph.workflows.jobs import analysis
from lineagraph.workflows.output_files import OutputKind, replacing
from lineagraph.workflows.parallel import map_tasks
from lineagraph.workflows.progress import track
from lineagraph.workflows.trees.clades import clade_outputs
from lineagraph.workflows.trees.inputs import Choice, from_expression, from_peak_sets
from lineagraph.workflows.trees.lineage import judge_lineage, report_lineage
from lineagraph.workflows.trees.uneven import infer_and_place, judge_depth

if TYPE_CHECKING:
    from lineagraph.analytics.trees.inference import Inference
_NEWICK = OutputKind("a tree as this command writes it", TREE_FORM)


@analysis(returns="sample group satisfied rogue", whole=True, method=2)
def analyze_tree(
    run: Run,
    *marks: Annotated[
        str, Option("Several are joined. Default: the one with most samples.", "MARK", "--mark", names="{}")
    ],
    method: Annotated[
        TreeMethod,
        Option("Most likely quartets, induced quartets, maximum likelihood or neighbor joining.", names="{}"),
    ] = "mlqa",
    collection: Annotated[str | None, Option("Needed if several have the mark.", "NAME", names=True)] = None,
    dataset: Annotated[
        str | None, Option("Use this data set of expression, in place of peaks.", "NAME", names=True)
    ] = None,
    threshold: Annotated[
        float | None, Option("With --dataset, a gene is on from this level. Default: 1.", above=0, names=True)
    ] = None,
    window: Annotated[
        int | None, Option("Use windows, not overlap regions.", "BASES", least=1, most=POSITION // 2 - 1, names=True)
    ] = None,
    replicate: Annotated[str | int | None, Option("Pick one. Default: each is a leaf.", "NAME", names=True)] = None,
    only: Annotated[Sequence[str], Option("Use this sample or group.", "NAME", names=True)] = (),
    exclude: Annotated[Sequence[str], Option("Leave out this sample or group.", "NAME", names=True)] = (),
    outgroup: Annotated[Sequence[str], Option("Root on this sample or group.", "NAME")] = (),
    as_published: Annotated[bool, Option("Turn off every correction to Moumi et al.'s method.", names=True)] = False,
    all_quartets: Annotated[
        bool, Option(f"Judge every quartet, also above {EVERY_QUARTET_SAMPLES} samples.", names=True)
    ] = False,
    newick: Annotated[Path | str | None, Option("Also write the tree as Newick.", "FILE", stored=False)] = None,
    force: Force = False,
    scheduler: Scheduler = None,
) -> pd.DataFrame:
    """A tree of cell types, from their peaks, a loaded matrix or a data set of expression.

    Each four samples get the likeliest of their three topologies, and the tree is built to satisfy most of them.
    Large trees are built so in pieces. A branch's support comes from resampling blocks of columns. `satisfied` is the
    share of a leaf's own quartets that the tree satisfies. Marks are joined over the samples that have them all.
    """
    run.settle(only=sorted(only), exclude=sorted(exclude))
    choice = Choice(only, exclude, outgroup)
    if dataset is None and threshold is None:
        source = from_peak_sets(run, marks, collection, replicate, choice, window, as_published)
    elif dataset is None or marks or (collection, window, replicate) != (None, None, None):
        raise UsageError("Give --dataset and --threshold for expression, or --mark and its options for peaks.")
    else:
        source = from_expression(run, dataset, threshold, choice)
    leaves = source.leaves
    every = takes_all_quartets(method, len(leaves), as_published, all_quartets)
    _check_size(method, every, len(leaves))
    outside = leaves["outside"].to_numpy() if outgroup else None
    if outside is not None and outside.all():
        raise UsageError("--outgroup names every sample. Name fewer.")

    with ExitStack() as open_files:
        draft = None if newick is None else open_files.enter_context(replacing(newick, _NEWICK, force))
        states = _states(matrices := source.pull(), leaves, method, every)
        infer = partial(
            _infer, method=method, as_published=as_published, all_quartets=all_quartets, scheduler=scheduler
        )
        inference = infer_and_place(matrices, states, infer)
        branches = _hang(inference, outside)
        leaves = leaves.assign(satisfied=inference.leaf_satisfied, rogue=rogues(inference.leaf_satisfied))
        summary = {
            "samples": len(leaves),
            "characters": states.shape[1],
            "window": window,
            "as_published": as_published,
            "rooted": outside is not None,
            "quartets_satisfied": inference.satisfied,
            "firm_branches": _judge_support(inference),
            "rogues": leaves.loc[leaves["rogue"], "sample"].tolist(),
            "dataset": dataset,
            "threshold": threshold,
            "follows_depth": judge_depth(inference.tree, matrices, leaves["sample"]),
            **judge_lineage(run, inference.tree, states, leaves),
        }
        if fit := inference.fit:
            summary |= {"log_likelihood": fit.log_likelihood, "alpha": fit.model.alpha}
            summary["share_of_ones"] = fit.model.share
        by_edge = {"support": inference.support, "quartet_share": inference.quartet_share}
        run.publish(*clade_outputs(run.result, branches, by_edge, leaves), summary=summary)
        if draft is not None:
            draft.write_text(newick_text(tree_branches(run.aside, run.result)), encoding="utf-8")
    _report(run.aside, run.result, leaves, summary)
    report_lineage(summary)
    in_order = [branch.child for branch in branches if branch.child < len(leaves)]
    return leaves.loc[in_order, ["sample", "group", "satisfied", "rogue"]].reset_index(drop=True)


def _check_size(method: TreeMethod, all_quartets: bool, samples: int, columns: int = 0) -> None:
    job = f"A tree of {samples:,} samples" + (f" by {columns:,} characters" if columns else "")
    remedy = "Choose fewer samples with --only, --exclude or --replicate"
    if method != "nj" and samples > LIKELIHOOD_SAMPLES:
        limit = f"{job} is past the limit of {LIKELIHOOD_SAMPLES:,} for --method {method}."
        raise UsageError(f"{limit} {remedy}, or use --method nj.")
    remedy += (
        ", or leave out --all-quartets and --as-published." if all_quartets and samples > EVERY_QUARTET_SAMPLES else "."
    )
    require_memory(matrix_memory(samples, columns) + all_quartets * quartet_memory(samples), job, remedy)


def _states(matrices: list[MarkMatrix], leaves: pd.DataFrame, method: TreeMethod, all_quartets: bool) -> Mask:
    for matrix in matrices:
        for note in matrix.notes:
            log.info("%s", note)
        for warning in matrix.warnings:
            log.warning("%s", warning)
    _check_size(method, all_quartets, len(leaves), sum(matrix.states.shape[1] for matrix in matrices))
    states = np.hstack([matrix.states for matrix in matrices])
    alike = leaves["sample"].groupby(np.array([np.packbits(row).tobytes().hex() for row in states])).agg(list)
    if len(alike) == 1:
        raise UsageError("All samples are identical, so nothing tells how they are related. Check the files.")
    if sets := sorted(listed(names, 10) for names in alike if len(names) > 1):
        more = f"; and {len(sets) - 5} more such sets" if len(sets) > 5 else ""
        log.warning("These samples are identical: %s%s.", "; ".join(sets[:5]), more)
    return states


def _infer(
    states: Mask, method: TreeMethod, as_published: bool, all_quartets: bool, scheduler: str | None
) -> "Inference":
    from lineagraph.analytics.trees.inference import infer_tree

    def blocks(work: Callable[[Any], Any], tasks: Iterable[Any]) -> Iterator[Any]:
        waiting = list(tasks)
        return track(map_tasks(work, waiting, scheduler), "Blocks of quartets", len(waiting))

    with threadpool_limits(1):  # the tasks already fill the cores
        return infer_tree(
            states, method, as_published=as_published, all_quartets=all_quartets, threads=map_tasks, blocks=blocks
        )


def _hang(inference: "Inference", outgroup: Mask | None) -> list[Branch]:
    branches = hang(inference.tree, outgroup)
    if outgroup is not None and not any((branch.members == outgroup).all() for branch in branches):
        log.warning("The outgroup is not a clade. The root is on the branch to the smallest clade that holds it.")
    return branches


def _judge_support(inference: "Inference") -> int | None:
    """The number of firm branches, with a warning if they are so few that the picture would mislead."""
    if np.isnan(support := inference.support[inference.tree.inner]).all():
        return None
    if not (firm := int((support >= FIRM_SUPPORT).sum())):
        log.warning(
            "The data holds no tree: no branch has a support of %s or more, as with unrelated samples. "
            "Do not read the order of the branches.",
            FIRM_SUPPORT,
        )
    elif firm <= (1 - FIRM_SUPPORT) * len(support):
        log.warning(
            "Almost no branch has a support of %s or more. Broad groups may still be real, but do not read their exact "
            "members, or the order of the branches.",
            FIRM_SUPPORT,
        )
    return firm


def _report(store: Store, result: str, leaves: pd.DataFrame, summary: Mapping[str, Any]) -> None:
    log.info("Wrote the tree %r: %d samples, %s characters.", result, len(leaves), f"{summary['characters']:,}")
    if (firm := summary["firm_branches"]) is None:
        log.info("Above %s samples, neighbor joining gets no support, and no test for rogues.", f"{JUDGED_SAMPLES:,}")
    else:
        log.info("Inner branches with a support of %s or more: %d of %d.", FIRM_SUPPORT, firm, len(leaves) - 3)
    if np.isfinite(satisfied := summary["quartets_satisfied"]):
        log.info("It satisfies %.1f%% of the quartets.", 100 * satisfied)
        log.info("Unstable (rogue) samples: %s.", listed(summary["rogues"]) or "none")
    groups = pure_clades(store, result).query("samples > 1").itertuples()
    if purity := ", ".join(f"{row.group} {row.largest} of {row.samples}" for row in groups):
        log.info("Largest pure clades: %s.", purity)
