"""Trees of worm cells, from simulated expression: their leaves, and what they follow."""

from itertools import combinations, product

import anndata
import numpy as np
import pandas as pd
import pytest

from lineagraph.analytics.trees.concordance import fair_steps, follows_lineage
from lineagraph.analytics.trees.joining import hamming_distances, neighbor_joining
from lineagraph.analytics.trees.tree import steps_between
from lineagraph.model.errors import UsageError
from lineagraph.model.names import name_of
from lineagraph.queries.trees.worm_cells import cells_named
from tests.support.graphs import count
from tests.trees import twins

PATHS = ["0" + "".join(digits) for digits in product("01", repeat=4)]
CELLS = [[path] for path in PATHS]
BY_DESCENT = np.array([[path.startswith(own[:end]) for own in PATHS for end in range(2, 6)] for path in PATHS])
TREE = "nj dataset=rna"


def steps_of(states):
    return steps_between(neighbor_joining(hamming_distances(states)).sides)


def judged(states, cells=CELLS, tissues=None):
    return pd.DataFrame(follows_lineage(steps_of(states), cells, tissues or [None] * len(cells))).set_index("measure")


def test_a_tree_of_descent_follows_the_lineage_and_no_tissue_beyond_that():
    found = judged(BY_DESCENT, tissues=list("aaaaaaabbbbbbbba"))
    assert (found.loc[["lineage", "lineage against tissue", "lineage within tissue", "sisters"], "share"] == 1).all()
    assert found.loc["lineage", ["shuffled", "p"]].tolist() == pytest.approx([1 / 3, 0.005], abs=0.02)
    assert found.loc["tissue", "p"] < 0.05 and found.loc["tissue against lineage", "share"] == 0


def test_a_tree_of_tissues_follows_no_lineage_beyond_that():
    tissues, rng = list("aaaaaaabbbbbbbbb"), np.random.default_rng(0)
    own = np.array([[tissue == "a"] * 200 for tissue in tissues])
    found = judged(np.hstack([own, rng.random((16, 200)) < 0.5]), tissues=tissues)
    assert found.loc["tissue against lineage", "share"] == 1 and found.loc["lineage", "p"] < 0.05
    assert (found.loc[["lineage against tissue", "lineage within tissue"], "p"] > 0.05).all()


def test_shuffled_names_follow_nothing():
    rng = np.random.default_rng(0)
    found = pd.concat(judged(rng.permutation(BY_DESCENT), tissues=list("aabbccaabbccaabb")) for _ in range(20))
    assert (found["p"] <= 0.05).mean() <= 0.08
    assert found.loc["lineage", "share"].mean() == pytest.approx(1 / 3, abs=0.03)


def test_the_order_of_identical_cells_is_no_lineage():
    in_order, alike = neighbor_joining(hamming_distances(BY_DESCENT)), np.ones((16, 5), dtype=bool)
    assert follows_lineage(fair_steps(in_order, BY_DESCENT), CELLS, [None] * 16)[0].share == 1
    assert follows_lineage(fair_steps(in_order, alike), CELLS, [None] * 16)[0].p > 0.05


def test_the_share_is_that_of_a_plain_count_without_ancestors_beside_descendants():
    paths = [*PATHS[:6], "00", "011", "1", "100", "101"]
    states = np.random.default_rng(0).random((len(paths), 100)) < 0.5
    tree = neighbor_joining(hamming_distances(states)).sides
    true = np.array([[path.startswith(own[:end]) for path in paths] for own in paths for end in range(1, 6)])
    agree = [
        twins.topology(tree, list(four)) == twins.topology(true, list(four))
        for four in combinations(range(len(paths)), 4)
        if not any(paths[a].startswith(paths[b]) for a in four for b in four if a != b)
    ]
    found = judged(states, [[path] for path in paths]).loc["lineage"]
    assert (found["cases"], found["share"]) == (len(agree), pytest.approx(np.mean(agree)))


def test_a_tree_of_ages_follows_the_generations_and_not_the_lineage():
    paths = sorted({path[:end] for path in PATHS for end in (3, 4, 5)})
    age = np.array([[len(path) > 3, len(path) > 4] for path in paths]).repeat(100, axis=1)
    found = judged(np.hstack([age, np.random.default_rng(0).random((28, 100)) < 0.5]), [[path] for path in paths])
    assert found.loc["generation", "p"] < 0.01 and found.loc["lineage", "p"] > 0.05


@pytest.fixture(scope="module")
def levels():
    table = pd.DataFrame(np.where(BY_DESCENT, 30, 0.2), list(map(name_of, PATHS)))
    return table.rename(columns=lambda gene: f"abc-{gene + 1}").drop("ABalap").rename({"ABalaa": "ABalax"})


@pytest.fixture(scope="module")
def graph(module_graph, levels):
    module_graph.load_fates(pd.DataFrame({"cell": ["ABal", "ABar", "ABp"], "fate": ["skin", "skin", "nerve"]}))
    module_graph.load_expression(levels, dataset="rna")
    module_graph.analyze_tree(dataset="rna", method="nj")
    yield module_graph
    assert not module_graph.check()["violations"].any()


@pytest.mark.parametrize(
    ("labels", "found"),
    [
        ("A B C D E", 0),
        ("E003 E008 C1 C2", 0),
        ("P0 P1 P2 P3 P4", 0),
        ("Ca Cd Cr Er Fe", 0),
        ("ABa ABp liver lung brain", 0),
        ("AB MS E C D P4", 6),
        ("ABalx MSx Ex Cx 16-cell", 4),
    ],
)
def test_names_are_cells_only_if_not_by_chance(graph, labels, found):
    assert sum(map(bool, cells_named(graph._store, labels.split()))) == found


def test_the_leaves_are_the_graphs_cells_and_a_pool_is_one(graph, tmp_path):
    assert count(graph, f"(:Clade {{result: '{TREE}'}})-[:SPLITS_INTO]->(:CanonicalCell)") == 15
    pool = graph.query(f"MATCH ()-[s:SPLITS_INTO {{result: '{TREE}', sample: 'ABalax'}}]->() RETURN s.cells AS cells")
    assert pool["cells"].item() == ["ABalaa", "ABalap"]
    shares = graph.lineage_agreement(TREE).set_index("measure")["share"]
    assert shares["lineage"] == shares["tissue"] == 1
    assert graph.pure_clades(TREE).to_numpy().tolist() == [["nerve", 8, 8, 0], ["skin", 7, 7, 0]]
    assert graph.relatives("ABplaa", 1, TREE)[["sample", "group"]].to_numpy().tolist() == [["ABplap", "nerve"]]
    markers = graph.clade_markers(["nerve"], 8, TREE)
    assert set(markers["region"]) == {f"abc-{4 * cell + 1}" for cell in range(8, 16)}
    assert graph.plot_pca(result=TREE).axes


def test_options_choose_cells_and_cut_levels(graph):
    assert len(graph.analyze_tree(dataset="rna", method="nj", only=["nerve"], exclude=["ABplaa"], threshold=5)) == 7
    for options, message in [
        ({"dataset": "rna", "threshold": 0.1}, "All samples are identical"),
        ({"dataset": "rna", "threshold": 50}, "no gene that is on"),
        ({"dataset": "rnaa"}, "Did you mean rna"),
        ({"dataset": "rna", "window": 5}, "--dataset and --threshold for expression"),
    ]:
        with pytest.raises(UsageError, match=message):
            graph.analyze_tree(**options)


def test_gaps_cost_a_cell_or_a_gene_and_a_change_or_removal_outdates_the_tree(graph, levels):
    gappy, tree = levels.copy(), "nj dataset=gappy"
    gappy.iloc[3, 10:], gappy.iloc[5, 0] = np.nan, np.nan
    graph.load_expression(gappy, dataset="gappy")
    graph.analyze_tree(dataset="gappy", method="nj")
    assert graph.trees().set_index("result").loc[tree, ["samples", "characters", "stale"]].tolist() == [14, 63, False]
    graph.load_expression(levels, dataset="gappy", replace=True)
    assert graph.refresh()["result"].tolist() == [tree]
    graph.remove(annotation="gappy")
    assert graph.trees().query("stale")["result"].tolist() == [tree]
    with pytest.raises(UsageError, match="no data set of expression 'gappy'"):
        graph.clade_markers(["nerve"], result=tree)
    graph.remove(run="tree", result=tree)


def test_pooled_single_cells_are_judged_by_their_labels(graph, levels):
    counts = np.random.default_rng(0).poisson(levels.to_numpy().repeat(5, axis=0))
    data = anndata.AnnData(counts, pd.DataFrame({"lineage": levels.index.repeat(5)}).rename(index=str))
    graph.load_matrix(data, mark="cells", cell_column="lineage")
    graph.analyze_tree("cells", method="nj")
    assert (graph.lineage_agreement("cells nj").set_index("measure").loc[["lineage", "tissue"], "share"] == 1).all()


def test_other_samples_get_no_lineage_and_a_warning_of_depth_is_stored(graph):
    states = np.random.default_rng(0).random((6, 400)) < np.repeat([0.2, 0.8], 3)[:, None]
    graph.load_matrix(pd.DataFrame(states, list("ABCDEF")).add_prefix("site"), mark="wells")
    graph.analyze_tree("wells", method="nj")
    assert graph.lineage_agreement("wells nj").empty
    run = graph.query("MATCH (r:Run {result: 'wells nj'}) RETURN r.warnings AS warnings, r.follows_depth AS share")
    assert run["share"].item() == 1 and "follows depth" in run["warnings"].item()[0]
