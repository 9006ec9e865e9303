"""How often a tree's support is firm without a tree, and how often a firm branch is wrong. All data is simulated.

python -m benchmarks.tree_support
"""

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.harness import report
from lineagraph.analytics.trees.evaluation import splits
from lineagraph.analytics.trees.inference import infer_tree
from lineagraph.model.trees import FIRM_SUPPORT
from lineagraph.workflows.parallel import map_tasks
from tests.trees.matrices import WITHOUT_A_TREE, hard

# Samples, columns, and the number of matrices.
SIZES = [(4, 2000, 150), (6, 300, 50), (6, 20_000, 20), (20, 5000, 5), (37, 100_000, 1), (150, 3000, 1)]
HARD_SIZES = [(6, 20_000, 30), (12, 5000, 20), (20, 30_000, 8), (37, 100_000, 3), (150, 20_000, 1)]


def infer(states, method="mlqa"):
    return infer_tree(states, method, threads=map_tasks, blocks=map_tasks)


def without_a_tree(name, simulate):
    rng, firm, branches, worst = np.random.default_rng(1), 0, 0, 0
    for samples, columns, repeats in SIZES:
        own = sum((infer(simulate(samples, columns, rng)).support >= FIRM_SUPPORT).sum() for _ in range(repeats))
        firm, branches = firm + own, branches + repeats * (samples - 3)
        worst = max(worst, own / (repeats * (samples - 3)))
    report(f"firm in: {name}", 100 * firm / branches, "%", note=f"{firm} of {branches}; at the worst size {worst:.1%}")


def with_a_hard_tree(method):
    rng, firm, wrong, branches = np.random.default_rng(1), 0, 0, 0
    for samples, columns, repeats in HARD_SIZES:
        for tree, states in (hard(samples, columns, rng) for _ in range(repeats)):
            found = infer(states, method)
            sure = splits(found.tree.sides[found.support >= FIRM_SUPPORT])
            firm, wrong, branches = firm + len(sure), wrong + len(sure - splits(tree.sides)), branches + samples - 3
    note = f"{wrong} of {firm}, among {branches} branches"
    report(f"wrong among the firm branches of hard trees, {method}", 100 * wrong / firm, "%", note=note)


if __name__ == "__main__":
    with threadpool_limits(1):
        for name, simulate in WITHOUT_A_TREE.items():
            without_a_tree(name, simulate)
        for method in ("mlqa", "nj"):
            with_a_hard_tree(method)
