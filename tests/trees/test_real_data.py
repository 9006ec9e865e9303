"""RAxML's results, simulated matrices with known trees, and real peaks."""

import gzip
import logging
import re
from functools import cache

import numpy as np
import pandas as pd
import pytest

import lineagraph
from lineagraph.analytics.trees.depth import common_depth
from lineagraph.analytics.trees.evaluation import splits
from lineagraph.analytics.trees.inference import infer_tree
from lineagraph.analytics.trees.patterns import PatternCounter
from lineagraph.analytics.trees.qfm import amalgamate
from lineagraph.analytics.trees.quartet_likelihood import quartet_likelihoods
from lineagraph.analytics.trees.quartets import Quartets, agreement, closest_quartets
from lineagraph.analytics.trees.substitution import Model
from lineagraph.analytics.trees.tree import steps_between
from lineagraph.loaders.peaks.matrices import read_matrix
from tests.trees import twins
from tests.trees.decoys import false_calls

MARKS = ("H3K27me3", "H3K4me3")


@cache
def matrix(data, name):
    return read_matrix(next((data / "quartets").glob(f"{name}.phy*")))


def true_splits(data, name):
    return splits(twins.newick_sides((data / "quartets" / f"{name}.true.nwk").read_text(), matrix(data, name).samples))


def missed_splits(data, name, tree):
    return len(true_splits(data, name) - splits(tree.sides))


def place(a, b, c, d):
    """The members in order, and the topology, of ab|cd."""
    members = tuple(sorted((a, b, c, d)))
    sister = {a: b, b: a, c: d, d: c}[members[0]]
    return members, members.index(sister) - 1


def small_likelihoods(data, model):
    members = twins.all_quartets(12)
    counts = PatternCounter(matrix(data, "small").states).count(np.array(members))
    return pd.DataFrame(quartet_likelihoods(counts, model), members)


def test_mlqa_is_at_least_as_likely_as_raxml_with_the_same_winners(data):
    ours = small_likelihoods(data, Model(matrix(data, "small").states.mean(), 5.388659))
    theirs = ours * np.nan
    text = (data / "quartets" / "small.raxml_mlqa.txt").read_text()
    for *leaves, value in re.findall(r"(\d+) (\d+) \| (\d+) (\d+): (\S+)", text):
        members, topology = place(*(int(leaf) - 1 for leaf in leaves))
        theirs.iloc[theirs.index.get_loc(members), topology] = float(value)
    assert (ours >= theirs - 1e-4).all(axis=None)
    assert (ours - theirs).abs().median(axis=None) < 0.01
    # RAxML stops 282 too low on one topology, so its winner there says nothing.
    finished = (ours - theirs).max(axis=1) < 100
    clear = np.diff(np.sort(theirs), axis=1)[:, 1] > 0.01
    assert (~finished).sum() == 1 and clear.sum() > 450
    assert (ours.idxmax(axis=1) == theirs.idxmax(axis=1))[clear & finished].all()


def test_iqa_is_at_least_as_likely_as_raxml_with_the_same_winners(data):
    ours, compared = small_likelihoods(data, None), 0
    for taxa, likelihood, tree in pd.read_csv(data / "quartets" / "small.raxml_iqa.tsv", sep="\t").to_numpy():
        names = taxa.split(",")
        row = ours.iloc[ours.index.get_loc(tuple(int(name[1:]) for name in names))].to_numpy()
        assert likelihood - 1e-4 <= row.max() < likelihood + 1
        if np.diff(np.sort(row))[1] > 0.01:
            assert row.argmax() == twins.topology(twins.newick_sides(tree, names), [0, 1, 2, 3])
            compared += 1
    assert compared > 300


def test_whole_tree_likelihood_finds_the_true_tree_and_raxmls_value(data):
    found = infer_tree(matrix(data, "small").states, "ml", as_published=True)
    assert missed_splits(data, "small", found.tree) == 0
    assert -110370.96 <= found.fit.log_likelihood < -110370.9
    assert found.fit.model.alpha == pytest.approx(5.388659, rel=0.01)


def test_qfm_satisfies_as_many_hard_quartets_as_its_best_peers(data):
    with gzip.open(data / "quartets" / "hard37.quartets.txt.gz", "rt") as lines:
        chosen = dict(place(*map(int, re.findall(r"\d+", line))) for line in lines)
    topologies = np.array([chosen[members] for members in twins.all_quartets(37)], dtype=np.uint8)
    quartets = Quartets(37, topologies, np.ones_like(topologies))
    agreeing, _ = agreement(quartets, closest_quartets(steps_between(amalgamate(quartets).sides)))
    assert agreeing.sum() // 4 >= 60_101


@pytest.mark.parametrize(("name", "allowed", "firm"), [("easy37", 0, 30), ("hard37", 5, 15)])
def test_mlqa_misses_few_true_splits_and_is_sure_only_of_true_ones(data, name, allowed, firm):
    found = infer_tree(matrix(data, name).states)
    assert missed_splits(data, name, found.tree) <= allowed
    sure = splits(found.tree.sides[found.support >= 0.95])
    assert len(sure) >= firm and sure <= true_splits(data, name)


@pytest.mark.parametrize("threshold", [0, 0.5, 1, 2])
def test_six_random_profiles_get_no_firm_branch(data, threshold):
    states = read_matrix(data.parent / "faults" / "trees" / "random6.csv", threshold=threshold).states
    assert max(np.nanmax(infer_tree(states, method).support) for method in ("mlqa", "iqa", "ml", "nj")) < 0.95


@pytest.fixture(scope="module")
def peaks(data, new_folder):
    with lineagraph.open(new_folder()) as graph:
        graph.load_peaks(sheet=data / "peaks" / "roadmap.csv")
        graph.load_peaks(data / "peaks" / "dbsuper_mm9", mark="enhancers", assembly="mm9")
        yield graph


def largest_pure_clades(graph, mark, **options):
    graph.analyze_tree(mark, **options)
    return graph.pure_clades().set_index("group")["largest"]


def test_roadmap_groups_are_pure_and_no_worse_than_by_neighbor_joining(peaks):
    ours, joined = ({m: largest_pure_clades(peaks, m, method=method) for m in MARKS} for method in ("mlqa", "nj"))
    assert (ours["H3K27me3"]["ESC"], ours["H3K4me3"]["Brain"]) == (8, 7)
    sums = [sum(sizes.sum() for sizes in trees.values()) for trees in (ours, joined)]
    print("Largest pure clades, summed: MLQA {}, neighbor joining {}".format(*sums))
    assert sums[0] >= sums[1]


@pytest.mark.parametrize("mark", MARKS)
def test_roadmap_is_cut_as_before_once_shallow_samples_are_added(peaks, mark):
    counts = peaks.peak_sets(mark)["peaks"].to_numpy()
    for added in ([2], [4], [10], [2, 2], [2, 10]):
        assert common_depth(np.append(counts, counts.min() // np.array(added))) == common_depth(counts)


def test_mas_cells_follow_their_tissues_more_than_their_lineage(peaks, data):
    peaks.load_matrix(data / "expression" / "UMAP_matrix.txt")
    peaks.analyze_tree("UMAP_matrix", method="nj")
    found = peaks.lineage_agreement("UMAP_matrix nj").set_index("measure")
    assert found.loc["tissue against lineage", "share"] > 2 * found.loc["lineage against tissue", "share"]
    assert (found.loc[["lineage", "tissue", "lineage within tissue", "sisters"], "p"] < 0.01).all()


def test_without_the_corrections_depth_breaks_up_the_stem_cells(peaks):
    assert largest_pure_clades(peaks, "H3K27me3", as_published=True)["ESC"] < 8


def test_two_marks_are_joined_over_their_17_shared_samples(peaks):
    assert len(peaks.analyze_tree(*MARKS)) == 17
    assert set(peaks.clade_markers(["Muscle"], 200, "H3K27me3+H3K4me3 mlqa")["mark"]) == set(MARKS)


def test_mouse_enhancers_without_strengths_group_by_organ(peaks, caplog):
    with caplog.at_level(logging.INFO, "lineagraph"):
        assert len(peaks.analyze_tree("enhancers")) == 24
    assert "no strength to rank by" in caplog.text
    brain = peaks.smallest_clade(["Cortex", "Cerebellum"], "enhancers mlqa")["members"].item()
    assert set(brain) <= {"Cortex", "Cerebellum", "Olfactory_Bulb", "E14.5_Brain"}
    assert not peaks.check()["violations"].any()


def test_muscle_has_its_genes_and_contracts_and_random_samples_do_not(peaks, data, tmp_path):
    # Only the genes of the chromosomes with peaks are loaded, which takes a fraction of the time.
    sites = pd.read_csv(data / "mammals" / "GREATv4.genes.hg19.tsv.gz", sep="\t").query("CHROM.str.match('chr[1-5]$')")
    sets = (data / "mammals" / "Pathways_Reactome_Homo_sapiens_GeneSymbol.gmt").read_text().splitlines()
    names, rows = set(sites["Symbol"]), [line.split("\t") for line in sets]
    (tmp_path / "sets.gmt").write_text("".join("\t".join([*row[:2], *names.intersection(row)]) + "\n" for row in rows))
    peaks.load_tss(sites, assembly="hg19")
    peaks.load_pathways(tmp_path / "sets.gmt", species="human")
    peaks.analyze_tree("H3K4me3")
    peaks.analyze_clades()
    assert {"NEB", "MYL1"} <= set(peaks.clade_genes(["Muscle"])["gene"])
    assert "muscle contraction" in peaks.clade_pathways(["Muscle"])["pathway"][0].lower()
    assert peaks.clade_markers(["Brain"], 500)["outside"].max() < 0.5
    assert max(false_calls(peaks, "H3K4me3 mlqa", 100).values()) <= 0.1
    peaks.analyze_tree("H3K27me3", method="nj")
    assert false_calls(peaks, "H3K27me3 nj", 200)["random sets of 3 to 8 unrelated samples with any gene"] <= 0.05
