"""Peaks and trees in the graph, on both engines. All data are simulated or written here."""

import logging

import numpy as np
import pandas as pd
import pytest
from dendropy.calculate.treecompare import symmetric_difference

from lineagraph.analytics.trees.evaluation import splits
from lineagraph.model import memory
from lineagraph.model.errors import IncompleteLoad, InputError, UsageError
from lineagraph.workflows.simulate.peaks import simulate_peaks
from tests.support.graphs import count, snapshot
from tests.support.texts import AWKWARD
from tests.trees import twins

MLQA = "H3K4me3 mlqa"
EXAMPLE = "((((((((F1,F2),Ep1),F3),F4),F5),F6),(F7,F8)),(Ep2,(Ep3,Ep4)),(B1,(B2,B3)));"
EXAMPLE_NAMES = [leaf.taxon.label for leaf in twins.read_newick(EXAMPLE).leaf_nodes()]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return simulate_peaks(tmp_path_factory.mktemp("peaks")).parent


@pytest.fixture(scope="module")
def graph(module_graph, folder):
    module_graph.load_peaks(sheet=folder / "peaks.csv")
    module_graph.analyze_tree(newick=folder / "tree.nwk")
    yield module_graph
    assert not module_graph.check()["violations"].any()


@pytest.fixture
def said(caplog):
    caplog.set_level(logging.INFO, "lineagraph")
    return caplog


def write_fasta(path, rows):
    path.write_text("".join(f">{name}\n{states}\n" for name, states in rows.items()), encoding="utf-8")
    return path


def write_bed(path, sites):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(f"chr1\t{1000 * site}\t{1000 * site + 200}\n" for site in sites))
    return path


def write_example(path, text=EXAMPLE):
    """A table with ten characters for each branch of a tree, and some that all samples share."""
    states = np.vstack([twins.newick_sides(text, EXAMPLE_NAMES).repeat(10, axis=0), np.ones((500, 15))])
    table = pd.DataFrame(states.T.astype(int), EXAMPLE_NAMES).add_prefix("site")
    table.assign(group=[name[:-1] for name in EXAMPLE_NAMES]).to_csv(path, index_label="sample")
    return path


def is_true_tree(graph, folder, result):
    names = pd.read_csv(folder / "peaks.csv")["cell_type"]
    texts = graph.tree_newick(result), (folder / "true_tree.nwk").read_text()
    return len({splits(twins.newick_sides(text, names)) for text in texts}) == 1


def test_peaks_are_stored_with_their_cell_types_and_a_reload_changes_nothing(graph, folder):
    stored = graph.query(
        "MATCH (t:CellType {id: 'blood-2'})-[:HAS_PEAKS]->(p:PeakSet {mark: 'H3K4me3', replicate: '1'}) "
        "RETURN t.group AS group, p.starts AS starts, p.ends AS ends, p.strengths AS strengths"
    )
    bed = pd.read_csv(folder / "peaks" / "blood-2.bed", sep="\t", header=None)
    assert stored.to_numpy().tolist() == [["blood", *(bed[column].tolist() for column in (1, 2, 4))]]
    before = snapshot(graph)
    assert set(graph.load_peaks(sheet=folder / "peaks.csv")["status"]) == {"unchanged"}
    assert snapshot(graph) == before


def test_the_default_tree_is_the_true_one_and_running_again_replaces_it(graph, folder):
    assert is_true_tree(graph, folder, MLQA)
    assert len(twins.read_newick(graph.tree_newick(MLQA)).seed_node.child_nodes()) == 3
    leaves = graph.analyze_tree("h3k4me3")
    assert (leaves["satisfied"] > 0.9).all() and not leaves["rogue"].any()
    assert graph.tree_newick(MLQA) == (folder / "tree.nwk").read_text()
    clade = f"(:Clade {{result: '{MLQA}'}})"
    assert count(graph, clade) == 10
    assert count(graph, f"{clade}-[s:SPLITS_INTO]->(:CellType) WHERE s.length > 0") == 12
    assert count(graph, f"{clade}-[s:SPLITS_INTO]->(:Clade) WHERE s.length > 0 AND s.support > 0.5") == 9


def test_uncorrected_depth_misleads_the_published_method(graph, folder):
    graph.analyze_tree("H3K4me3", as_published=True)
    assert not is_true_tree(graph, folder, f"{MLQA} as_published")
    ours = twins.read_newick(graph.tree_newick(MLQA))
    theirs = ours.get(data=graph.tree_newick(), schema="newick", taxon_namespace=ours.taxon_namespace,
                      case_sensitive_taxon_labels=True)  # fmt: skip
    apart = graph.compare_trees(MLQA, f"{MLQA} as_published").iloc[0]
    assert apart["robinson_foulds"] == symmetric_difference(ours, theirs) > 0
    assert 0 < apart["quartet_distance"] == pytest.approx(495 * apart["quartet_share"])


@pytest.mark.parametrize(
    ("options", "result"),
    [
        ({"method": "iqa"}, "H3K4me3 iqa"),
        ({"method": "ml"}, "H3K4me3 ml"),
        ({"method": "nj"}, "H3K4me3 nj"),
        ({"window": 5000}, "H3K4me3 mlqa window=5000"),
    ],
)
def test_each_method_and_representation_finds_the_groups(graph, options, result):
    graph.analyze_tree("H3K4me3", **options)
    assert graph.trees()["result"].iloc[0] == result
    assert graph.pure_clades(result)["largest"].tolist() == [3, 3, 3, 3]


def test_relatives_are_ranked_by_path_length(graph):
    tree = twins.read_newick(graph.tree_newick(MLQA))
    paths, taxon = tree.phylogenetic_distance_matrix(), tree.taxon_namespace.get_taxon
    found = graph.relatives("stem-1", 20, MLQA)
    assert len(found) == 11 and found["distance"].is_monotonic_increasing
    assert found["distance"].tolist() == pytest.approx([paths(taxon("stem-1"), taxon(s)) for s in found["sample"]])


def test_the_smallest_clade_may_lie_on_either_side_of_a_branch_unless_the_tree_is_rooted(graph, said):
    others = ["blood", "muscle", "neural"]
    assert graph.smallest_clade(others, MLQA)["size"].item() == 9
    assert graph.smallest_clade(["stem"], MLQA)["members"].item() == ["stem-1", "stem-2", "stem-3"]
    graph.analyze_tree("H3K4me3", method="nj", exclude=["stem"], outgroup=["blood-1", "muscle-1"])
    assert "outgroup is not a clade" in said.text
    graph.analyze_tree("H3K4me3", method="nj", exclude=["stem"], outgroup=["blood"])
    result = "H3K4me3 nj exclude=stem"
    top = twins.read_newick(graph.tree_newick(result)).seed_node.child_nodes()
    assert [{leaf.taxon.label[:-2] for leaf in side.leaf_iter()} for side in top] == [{"blood"}, {"muscle", "neural"}]
    assert graph.smallest_clade(["blood", "muscle"], result)["size"].item() == 9


def test_a_clades_markers_are_peaks_of_its_members_alone(graph, folder):
    markers = graph.clade_markers(["neural"], 3, MLQA)
    assert markers[["inside", "outside"]].to_numpy().tolist() == [[1, 0]] * 3
    beds = {path.stem: pd.read_csv(path, sep="\t", header=None) for path in (folder / "peaks").iterdir()}
    for chromosome, start, end in markers["region"].str.split("[:-]"):
        inside = {n for n, b in beds.items() if ((b[0] == chromosome) & b[1].between(int(start), int(end))).any()}
        assert inside == {"neural-1", "neural-2", "neural-3"}


@pytest.mark.parametrize("outgroup", [[], ["F7", "F8"]])
def test_the_worked_example_has_pure_clades_2_2_and_alpha_8_9_wherever_its_root_is(graph, tmp_path, outgroup):
    graph.load_matrix(write_example(tmp_path / "example.csv"))
    graph.analyze_tree("example", outgroup=outgroup)
    result = "example mlqa"
    assert len({splits(twins.newick_sides(t, EXAMPLE_NAMES)) for t in (graph.tree_newick(result), EXAMPLE)}) == 1
    assert graph.pure_clades(result).to_numpy().tolist() == [["B", 3, 3, 0], ["Ep", 4, 3, 1], ["F", 8, 2, 2]]
    ratios = graph.alpha_ratios("F", result)["alpha"].tolist()
    assert ratios == pytest.approx([1, 1, 3 / 4, 4 / 5, 5 / 6, 6 / 7, 7 / 9, 8 / 9])
    assert graph.alpha_ratios("Ep", result)["clade_size"].tolist() == [1, 2, 3, 12]


def test_a_changed_matrix_outdates_its_tree_and_another_file_needs_replace(graph, tmp_path):
    rows = {"w": "11001", "x": "11000", "y": "00111", "z": "00110", "gone": "00011"}
    graph.load_matrix(write_fasta(tmp_path / "changing.fa", rows), collection="changes")
    graph.analyze_tree("changing", method="nj")
    del rows["gone"]
    other = write_fasta(tmp_path / "other.fa", rows)
    with pytest.raises(InputError, match=r"from changing\.fa.*--replace"):
        graph.load_matrix(other, mark="changing", collection="changes")
    assert "changing nj" not in (before := set(graph.trees().query("stale")["result"]))
    graph.load_matrix(other, mark="changing", collection="changes", replace=True)
    assert set(graph.trees().query("stale")["result"]) - before == {"changing nj"}
    assert sorted(graph.analyze_tree("changing", method="nj")["sample"]) == list(rows)
    assert graph.clade_markers(["w", "x"], result="changing nj")["region"].tolist() == ["column 1", "column 2"]


def test_replicates_are_leaves_or_picked_and_marks_join_over_shared_samples(graph, tmp_path, said):
    sites = {"a": [1, 2, 3], "b": [1, 2, 4], "c": [5, 6, 7], "d": [5, 6, 8], "e": [5, 9, 10]}
    for name, own in sites.items():
        write_bed(tmp_path / f"{name}_H3K9ac_rep1.bed", [*own, 20])
        if name != "e":
            write_bed(tmp_path / f"{name}_H3K9me3_rep1.bed", own)
    write_bed(tmp_path / "a_H3K9ac_rep2.bed", [1, 2, 3, 20, 21])
    graph.load_peaks(tmp_path, assembly="replicated", group="all")
    assert sorted(graph.analyze_tree("H3K9ac")["sample"]) == ["a(1)", "a(2)", "b", "c", "d", "e"]
    assert count(graph, "(:Clade {result: 'H3K9ac mlqa'})-[:SPLITS_INTO]->(:PeakSet)") == 2
    assert graph.relatives("a(1)", 1, "H3K9ac mlqa")[["sample", "group"]].to_numpy().tolist() == [["a(2)", "all"]]
    with pytest.raises(UsageError, match="a has several leaves"):
        graph.relatives("a", result="H3K9ac mlqa")
    assert sorted(graph.analyze_tree("H3K9ac", replicate=1)["sample"]) == list("abcde")
    assert sorted(graph.analyze_tree("H3K9me3", "H3K9ac")["sample"]) == list("abcd")
    assert "1 cell types lack one of the marks" in said.text
    assert graph.trees().set_index("result").loc["H3K9ac+H3K9me3 mlqa", "characters"] == 9 + 8


def test_assemblies_are_never_mixed(graph, tmp_path):
    paths = [write_bed(tmp_path / f"{name}-H4K20me1.bed", [1]) for name in "abc"]
    graph.load_peaks(paths[0], assembly="GRCh38")
    graph.load_peaks(paths[1], assembly="hg19")
    for assembly in ("hg19", None):
        with pytest.raises(IncompleteLoad, match="never mixed"):
            graph.load_peaks(paths[2], assembly=assembly, collection="hg38")
    with pytest.raises(UsageError, match=r"collections hg19, hg38.*--collection"):
        graph.analyze_tree("H4K20me1")
    with pytest.raises(UsageError, match="No one collection"):
        graph.analyze_tree("H4K20me1", "H3K4me3")


def test_a_bad_file_or_a_second_one_for_a_sample_is_refused_and_the_others_load(graph, tmp_path):
    write_bed(tmp_path / "good.bed", [1, 2])
    write_bed(tmp_path / "good_peaks.bed", [3])
    (tmp_path / "empty.bed").touch()
    (tmp_path / "backward.bed").write_text("chr1\t1\t5\nchr1\t9\t7\n")
    with pytest.raises(IncompleteLoad, match=r"backward\.bed, line 2.*\n.*empty\.bed, line 1.*\n.*replicate column"):
        graph.load_peaks(tmp_path, mark="partial")
    with pytest.raises(IncompleteLoad, match="--replace"):
        graph.load_peaks(tmp_path / "good_peaks.bed", mark="partial")
    assert graph.peak_sets("partial")[["cell_type", "peaks"]].to_numpy().tolist() == [["good", 2]]


def test_doubtful_peak_sets_are_named(graph, tmp_path, said):
    for name, sites in {"a": range(40), "b": range(5, 40), "c": range(20, 50), "d": range(25, 55), "few": [1]}.items():
        write_bed(tmp_path / f"{name}.bed", sites)
    (tmp_path / "refseq.bed").write_text((tmp_path / "c.bed").read_text().replace("chr1", "NC_000001.11"))
    graph.load_peaks(tmp_path, mark="doubtful")
    graph.analyze_tree("doubtful", method="nj")
    for remark in ("a: the peaks have no strength", "few: far fewer"):
        assert f"doubtful of {remark}" in said.text
    for name, text, problem in (
        ("roman", "chrI\t1\t900\nchrX\t1\t900\n", "roman: no chromosome is named like the others'"),
        ("summits", "chr1\t1\t2\nchr1\t8\t9\n", "summits: the doubtful peaks are summits"),
    ):
        (tmp_path / f"{name}.bed").write_text(text)
        graph.load_peaks(tmp_path / f"{name}.bed", mark="doubtful")
        with pytest.raises(UsageError, match=problem):
            graph.analyze_tree("doubtful", method="nj", only=["a", "b", "refseq", name])


def test_names_stay_text_in_newick_and_figures(graph, tmp_path, said):
    names = [*AWKWARD, "$a_b$ (é), [x]:1", "a/b"]
    states = ["110001", "110000", "001110", "001100", "001100"]
    graph.load_matrix(write_fasta(tmp_path / "names.fa", dict(zip(names, states, strict=True))))
    graph.analyze_tree("names", newick=tmp_path / "names.nwk")
    assert f"identical: {names[3]}, a/b" in said.text
    leaves = twins.read_newick((tmp_path / "names.nwk").read_text(encoding="utf-8")).leaf_nodes()
    assert {leaf.taxon.label for leaf in leaves} == set(names)
    figure = graph.plot_tree(result="names mlqa", output=tmp_path / "names.svg")
    assert set(names) <= {text.get_text() for text in figure.axes[0].texts}
    assert "<script>" not in (tmp_path / "names.svg").read_text(encoding="utf-8")


def test_figures_give_each_group_one_color(graph):
    for figure in (graph.plot_tree(result=MLQA), graph.plot_pca(result=MLQA)):
        assert [text.get_text() for text in figure.legends[0].texts] == ["blood", "muscle", "neural", "stem"]
        colors = [
            line.get_color() for line in figure.axes[0].lines if line.get_marker() != "None" for _ in line.get_xdata()
        ]
        assert pd.Series(colors).value_counts().tolist() == [3, 3, 3, 3]


def test_a_refusal_names_its_cause_and_writes_nothing(graph, tmp_path, monkeypatch):
    graph.load_matrix(write_fasta(tmp_path / "alike.fa", dict.fromkeys("abcd", "0110")))
    before = snapshot(graph)
    for mark, options, message in [
        ("H3K4me3", {"only": ["stem"]}, r"four samples or more, and there are 3 \(stem-1"),
        ("alike", {}, "All samples are identical"),
        ("alike", {"window": 200}, "no positions"),
        ("H3K4me4", {}, "Did you mean H3K4me3"),
        ("H3K4me3", {"method": "upgma"}, "give one of mlqa, iqa, ml, nj"),
        ("H3K4me3", {"window": 0}, "--window"),
        ("H3K4me3", {"replicate": 2}, "no replicate '2'"),
        ("H3K4me3", {"outgroup": ["stemm"]}, "Did you mean stem"),
        ("H3K4me3", {"outgroup": ["blood", "muscle", "neural", "stem"]}, "every sample"),
        ("H3K4me3", {"newick": tmp_path / "missing" / "tree.nwk"}, "Cannot write"),
    ]:
        with pytest.raises(UsageError, match=message):
            graph.analyze_tree(mark, **options)
    monkeypatch.setattr(memory, "installed_bytes", lambda: 10**9)
    with pytest.raises(UsageError, match=r"windows needs 2\.2 GB of memory, and there are 1\.0 GB"):
        graph.analyze_tree("H3K4me3", window=1, as_published=True)
    assert snapshot(graph) == before


def test_many_samples_are_refused_all_quartets_and_taken_without(graph, tmp_path, monkeypatch, said):
    rows = {f"s{number}": f"{number:09b}" for number in range(301)}
    graph.load_matrix(write_fasta(tmp_path / "many.fa", rows), collection="many")
    monkeypatch.setattr(memory, "installed_bytes", lambda: 10**9)
    for option in ("all_quartets", "as_published"):
        with pytest.raises(UsageError, match=r"301 samples needs 2\.0 GB .* leave out --all-quartets"):
            graph.analyze_tree(**{option: True})
    monkeypatch.setattr("lineagraph.workflows.trees.tree.LIKELIHOOD_SAMPLES", 300)
    with pytest.raises(UsageError, match=r"limit of 300 .* --method nj"):
        graph.analyze_tree()
    monkeypatch.setattr("lineagraph.analytics.trees.inference.JUDGED_SAMPLES", 300)
    leaves = graph.analyze_tree(method="nj")
    assert set(leaves["sample"]) == set(rows) and leaves["satisfied"].isna().all()
    assert "gets no support" in said.text and "(rogue) samples" not in said.text
    assert len(twins.read_newick(graph.tree_newick()).leaf_nodes()) == 301
    apart = graph.compare_trees("many nj", "many nj").iloc[0]
    assert (apart["robinson_foulds"], apart["quartet_distance"]) == (0, 0)


def test_unrelated_samples_get_no_firm_branch_and_a_stored_warning(graph, tmp_path, said):
    states = np.random.default_rng(0).integers(2, size=(6, 400))
    rows = {f"s{number}": "".join(map(str, row)) for number, row in enumerate(states)}
    graph.load_matrix(write_fasta(tmp_path / "noise.fa", rows), collection="noise")
    graph.analyze_tree("noise")
    inner = graph.tree_branches("noise mlqa").dropna(subset="clade")
    assert inner["support"].max() < 0.95 <= inner["quartet_share"].max()
    labels = [float(node.label) for node in twins.read_newick(graph.tree_newick("noise mlqa")) if node.label]
    assert sorted(labels) == pytest.approx(sorted(inner["support"]))
    assert graph.trees().set_index("result").loc["noise mlqa", "firm_branches"] == 0
    assert "holds no tree" in graph.query("MATCH (r:Run {result: 'noise mlqa'}) RETURN r.warnings").iloc[0, 0][0]
    said.clear()
    graph.analyze_tree("H3K4me3")
    assert "no tree" not in said.text


def test_removing_peaks_leaves_the_graph_as_it_was_before_their_load(graph, tmp_path):
    kinds = ["PeakSet", "Source", "Matrix", "Clade", *(f"CellType {{collection: '{c}'}}" for c in ("wrong", "other"))]
    kinds.append("CellType)-[:HAS_PEAKS]->(")
    before = {label: count(graph, f"(:{label})") for label in kinds}
    for name, sites in {"a": [1, 2], "b": [1, 3], "c": [4, 5], "d": [4, 6], "e": [4, 7]}.items():
        write_bed(tmp_path / f"{name}.bed", sites)
    (tmp_path / "sheet.csv").write_text("file,donor\n" + "".join(f"{name}.bed,7\n" for name in "abcde"))
    graph.load_peaks(sheet=tmp_path / "sheet.csv", mark="oops", collection="wrong")
    graph.load_matrix(write_fasta(tmp_path / "oops.fa", {"a": "01", "b": "10"}), collection="other")
    graph.analyze_tree("oops", collection="wrong", method="nj", exclude=["e"])
    for name, message in [
        ("oops", "Give one of other/oops, wrong/oops"),
        ("wrong/ops", "Did you mean wrong/oops"),
        ("other/a/oops/1", "a row of the matrix other/oops"),
        ("wrong/a/oops/1", "the tree 'oops nj .*--force"),
    ]:
        with pytest.raises(UsageError, match=message):
            graph.remove(peaks=name)
    assert graph.remove(peaks="wrong/e/oops/1").to_numpy().tolist() == [["peak set", "wrong/e/oops/1"]]
    assert graph.trees()["stale"].iloc[0]
    assert len(graph.remove(peaks="other/oops")) == 2
    assert graph.remove(peaks="wrong", force=True)["removed"].tolist() == ["run", *["peak set"] * 4]
    assert {label: count(graph, f"(:{label})") for label in before} == before


@pytest.mark.parametrize("change", ["SET p.doubt = true", "SET p:Doubted", "CREATE (p)-[:LIKE]->(p)"])
def test_what_curators_added_to_peaks_goes_only_by_force_and_their_cell_type_stays(graph, tmp_path, change):
    graph.load_peaks(write_bed(tmp_path / "a.bed", [1]), mark="curated", collection="curated")
    graph.query(f"MATCH (t:CellType {{key: 'curated/a'}})-[:HAS_PEAKS]->(p) SET t.seen = true {change}", write=True)
    with pytest.raises(UsageError, match="curators added to curated/a/curated/1"):
        graph.remove(peaks="curated")
    graph.remove(peaks="curated", force=True)
    assert graph.peak_sets("curated").empty and count(graph, "(:CellType {key: 'curated/a', seen: true})") == 1
