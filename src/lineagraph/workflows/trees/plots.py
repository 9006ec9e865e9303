"""A stored cell-type tree as Newick and as figures."""

import numpy as np
from matplotlib.figure import Figure

from lineagraph.analytics.trees.components import principal_components
from lineagraph.graphdb.store import Store
from lineagraph.model.jobs.options import Result
from lineagraph.queries.results import choose_result
from lineagraph.queries.trees.clades import tree_branches, tree_matrices
from lineagraph.views.exports.newick import newick
from lineagraph.views.trees.components import pca_figure
from lineagraph.views.trees.phylogram import tree_figure
from lineagraph.workflows.jobs import job, plot


@job(returns="The text.")
def tree_newick(store: Store, result: Result = None) -> str:
    """Newick text, with branch lengths, and support as inner labels. Unrooted, its top has three branches."""
    return newick(tree_branches(store, result))


@plot()
def plot_tree(store: Store, *, result: Result = None) -> Figure:
    """A cell-type tree, colored by group, with its unsupported branches dashed. A large one is drawn as a fan."""
    result = choose_result(store, "tree", result)
    run, branches = store.ask("trees").set_index("result").loc[result], store.ask("tree_branches", result=result)
    title = f"{result}: {run['samples']} samples, {'rooted' if run['rooted'] else 'unrooted'}"
    return tree_figure(branches, title)


@plot()
def plot_pca(store: Store, *, result: Result = None) -> Figure:
    """A cell-type tree's samples on the first two principal components of its matrix, colored by group."""
    result = choose_result(store, "tree", result)
    names, matrices = tree_matrices(store, result)
    scores, shares = principal_components(np.hstack([matrix.states for matrix in matrices]))
    samples = store.ask("pure_clades", result=result).set_index("sample").loc[names].reset_index()
    samples = samples.assign(pc1=scores[:, 0], pc2=scores[:, 1])
    return pca_figure(samples, shares.tolist(), f"{result}: principal components")
