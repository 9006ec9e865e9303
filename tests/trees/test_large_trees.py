"""The tree queries beside plain twins, on deep and on bushy trees."""

import numpy as np
import pandas as pd
import pytest

from lineagraph.analytics.trees import evaluation, purity
from lineagraph.views.exports.newick import newick
from tests.support.trees import made_up_branches
from tests.trees import twins

LEAVES = 24


@pytest.mark.parametrize("caterpillar", [False, True])
def test_group_measures_equal_a_search_of_all_clades(caterpillar):
    branches, rng = made_up_branches(LEAVES, caterpillar=caterpillar), np.random.default_rng(1)
    sides = np.array([np.isin(branches["sample"].dropna(), members) for members in branches["members"]])
    for group in rng.random((20, LEAVES)) < np.linspace(0.2, 1, 20)[:, None]:
        every = evaluation.clades(sides)
        smallest = [min(c.sum() for c in every if (c & group).sum() >= k) for k in range(1, group.sum() + 1)]
        assert purity.smallest_holders(sides, group).tolist() == smallest
        assert evaluation.pure_clades(purity.pure_branches(sides, group), group) == evaluation.pure_clades(sides, group)


def test_relatives_and_smallest_clades_equal_those_of_the_newick(graph, tmp_path):
    made = made_up_branches(LEAVES)
    names, rng = made["sample"].dropna().tolist(), np.random.default_rng(2)
    states = np.array([np.isin(names, members) for members in made["members"]]).repeat(rng.integers(1, 4, len(made)), 0)
    pd.DataFrame(states.T.astype(int), names).add_prefix("site").to_csv(tmp_path / "m.csv", index_label="sample")
    graph.load_matrix(tmp_path / "m.csv")
    for outgroup in ([], ["s7"]):
        graph.analyze_tree(method="nj", outgroup=outgroup)
        tree = twins.read_newick(graph.tree_newick())
        paths, taxon = tree.phylogenetic_distance_matrix(), tree.taxon_namespace.get_taxon
        for name in ("s7", "s20"):
            found = dict(graph.relatives(name, 99)[["sample", "distance"]].to_numpy())
            assert found == pytest.approx({other: paths(taxon(name), taxon(other)) for other in set(names) - {name}})
        clades = [{leaf.taxon.label for leaf in node.leaf_iter()} for node in tree]
        clades += [] if outgroup else [set(names) - clade for clade in clades]
        for count in (1, 2, 2, 3, 5, LEAVES):
            asked = set(rng.choice(names, count, replace=False).tolist())
            members = set(graph.smallest_clade(sorted(asked))["members"].item())
            assert asked <= members and members in clades
            assert len(members) == min(len(clade) for clade in clades if asked <= clade)


def test_the_newick_of_a_caterpillar_of_a_thousand_leaves():
    branches = made_up_branches(1000, caterpillar=True).assign(length=1.0, support=0.94999)
    expected = "s999:1"
    for number in range(998, 1, -1):
        expected = f"(s{number}:1,{expected})0.9499:1"
    assert newick(branches) == f"(s0:1,s1:1,{expected});\n"
