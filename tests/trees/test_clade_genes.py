"""From a clade to its genes and pathways, on eight samples in two halves. One half always lacks a Clade of its own."""

import numpy as np
import pandas as pd
import pytest

from lineagraph import UsageError
from tests.support.graphs import count, store_of

GROUPS = {"a": range(4), "b": range(4, 8)}
NAMES = [f"{group}{number}" for group, numbers in GROUPS.items() for number in numbers]
GENES = np.array([f"Gene{number}" for number in range(160)])
OWN = {"a": set(GENES[:20]), "b": set(GENES[20:40])}
SPACING = 200_000


def states():
    """Twenty genes for each half, and then those of single samples and of pairs."""
    found = np.zeros((8, 160), dtype=bool)
    found[:4, :20] = found[4:, 20:40] = True
    for gene in range(40, 160):
        found[[gene % 8, gene % 8 ^ (gene // 8 % 2)], gene] = True
    return found


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("halves")
    for name, row in zip(NAMES, states(), strict=True):
        lines = [f"chr1\t{SPACING * g + 1500}\t{SPACING * g + 1900}\t.\t{900.5 - 3 * g}\n" for g in np.flatnonzero(row)]
        (folder / f"{name}.bed").write_text("".join(lines))
    (folder / "sites.txt").write_text("".join(f"1\t{SPACING * g}\t+\t{name}\n" for g, name in enumerate(GENES)))
    sets = {"Of a": GENES[:12], "Of b": GENES[20:32], "Of none": GENES[::9]}
    (folder / "sets.gmt").write_text("".join("\t".join([name, name, *own]) + "\n" for name, own in sets.items()))
    return folder


@pytest.fixture(scope="module")
def graph(module_graph, folder):
    sheet = pd.DataFrame({"file": [folder / f"{name}.bed" for name in NAMES], "group": [name[0] for name in NAMES]})
    module_graph.load_peaks(sheet=sheet.assign(mark="H3K27me3", assembly="GRCm38"))
    module_graph.load_pathways(folder / "sets.gmt", species="mouse")
    module_graph.load_tss(folder / "sites.txt", assembly="mm9", dataset="old")
    module_graph.analyze_tree("H3K27me3", method="nj")
    with pytest.raises(UsageError, match="no start sites for mm10"):
        module_graph.analyze_clades()
    with pytest.raises(UsageError, match="another assembly"):
        module_graph.analyze_clades(assembly="mm9")
    module_graph.load_tss(folder / "sites.txt", assembly="mm10")
    module_graph.analyze_clades()
    return module_graph


TREE = "H3K27me3 nj"


@pytest.mark.parametrize("group", GROUPS)
def test_either_half_has_its_genes_and_silences_its_pathway(graph, group):
    genes, pathways = graph.clade_genes([group], TREE), graph.clade_pathways([group], TREE)
    assert genes["gene"].tolist() == sorted(OWN[group], key=lambda name: int(name[4:]))
    assert pathways[["pathway", "state", "loci"]].to_numpy().tolist() == [[f"Of {group}", "repressed", 12]]
    assert count(graph, "(c:Clade {size: 4})-[:MARKED_BY]->()-[:IN_PATHWAY]->()<-[:REPRESSES_PATHWAY]-(c)") >= 12
    assert count(graph, f"()-[:USES_PATHWAY {{result: '{TREE}'}}]->()") == 0


def test_the_reports_table_has_the_best_first(graph):
    found = store_of(graph).ask("clade_overview", result=TREE, genes=2, pathways=1)
    (row,) = found[found["samples"].map(len) == 4].itertuples()
    group = row.samples[0][0]
    assert row.best_genes == graph.clade_genes([group], TREE)["gene"][:2].tolist()
    assert (row.state, row.best_pathways) == ("repressed", [f"Of {group} (Mus musculus)"])


def test_markers_are_ranked_by_strength_and_written_as_bed(graph, tmp_path):
    assert (np.diff(graph.clade_markers(["a"], 20, TREE)["strength"]) < 0).all()
    text = graph.export_markers("a", file=tmp_path / "a.bed", limit=2, result=TREE)
    assert text == "chr1\t1500\t1900\tH3K27me3_marker_1\t1000\t.\nchr1\t201500\t201900\tH3K27me3_marker_2\t1000\t.\n"
    assert graph.export_markers("a", file=tmp_path / "a.bed", limit=2, result=TREE) == (tmp_path / "a.bed").read_text()


def test_a_matrix_of_genes_needs_no_start_sites(graph):
    names = ["Unheard1", *GENES[1:]]
    table = pd.DataFrame(states().astype(int), pd.Index(NAMES, name="sample"), names)
    graph.load_matrix(table.assign(group=[name[0] for name in NAMES]), mark="RNA")
    graph.analyze_tree("RNA", method="nj", outgroup=["b"])
    supports = graph.analyze_clades(tree="RNA nj").set_index("clade")["support"]
    assert supports.to_dict() == dict(graph.tree_branches("RNA nj")[["clade", "support"]].dropna().to_numpy())
    assert (
        set(graph.clade_genes(["a"], "RNA nj")["gene"])
        == set(graph.clade_markers(["a"], 20, "RNA nj")["region"])
        == set(names[:20])
    )
    assert count(graph, "(:Clade)-[:MARKED_BY]->(:Gene {name: 'Unheard1', species: 'Mus musculus'})") == 1
    assert count(graph, "(:Clade {size: 4})-[:USES_PATHWAY {state: 'active'}]->(:Pathway)") == 2
    assert graph.runs()["reason"].dropna().tolist() == []
    with pytest.raises(UsageError, match="no regions"):
        graph.export_markers("a", result="RNA nj")
    graph.remove(run="clades", result="RNA nj")
    graph.remove(peaks="RNA", force=True)


@pytest.mark.parametrize("change", ["tree", "pathways", "another species"])
def test_a_change_to_its_inputs_leaves_it_stale_until_refreshed(graph, folder, tmp_path, change):
    if change == "tree":
        graph.analyze_tree("H3K27me3", method="nj")
    else:
        (tmp_path / "more.gmt").write_text("More\tMore\tGene1\tGene2\tGene50\n")
        graph.load_pathways(tmp_path / "more.gmt", species="mouse" if change == "pathways" else "human", dataset=change)
    assert graph.runs().set_index("analysis")["stale"].to_dict() == {
        "tree": False,
        "clades": change != "another species",
    }
    assert not graph.check()["violations"].any()
    assert {group: set(graph.clade_genes([group], TREE)["gene"]) for group in GROUPS} == OWN
    graph.refresh()
    assert count(graph, "(:Clade {size: 4})-[:MARKED_BY]->()") == 20 and not graph.runs()["stale"].any()


def test_a_data_set_of_the_worms_cells_leads_to_the_worms_genes(graph, tmp_path):
    cells = ["ABala", "ABalp", "ABara", "ABarp", "MSaa", "MSap", "MSpa", "MSpp"]
    genes = [f"wrm-{number}" for number in range(160)]
    graph.load_expression(pd.DataFrame(5 * states(), cells, genes), dataset="cells")
    (tmp_path / "worm.gmt").write_text("\t".join(["Of a", "Of a", *genes[:12]]) + "\n")
    graph.load_pathways(tmp_path / "worm.gmt")
    graph.analyze_tree(dataset="cells", method="nj")
    graph.analyze_clades()
    assert set(graph.clade_genes(cells[:4])["gene"]) == set(genes[:20])
    assert graph.clade_pathways(cells[:4])["id"].tolist() == ["Of a"]
    assert len(graph.clade_markers(cells[:4], 20)) == 20
    (tree,) = set(graph.trees()["result"]) - {TREE}
    graph.remove(run="tree", result=tree)
    with pytest.raises(UsageError, match="is gone from the graph"):
        graph.clade_genes(cells[:4], tree)
    graph.remove(run="clades", result=tree)


def test_reporter_strains_lead_to_their_genes(graph, tmp_path):
    columns = [f"rep-{number}_XY{number}" for number in range(160)]
    graph.load_matrix(pd.DataFrame(states().astype(int), pd.Index(NAMES, name="sample"), columns), mark="GFP")
    (tmp_path / "reporters.gmt").write_text("\t".join(["Lit", "Lit", *(f"rep-{n}" for n in range(12))]) + "\n")
    graph.load_pathways(tmp_path / "reporters.gmt")
    graph.analyze_tree("GFP", method="nj")
    graph.analyze_clades()
    assert set(graph.clade_genes(NAMES[:4])["gene"]) == {f"rep-{number}" for number in range(20)}
    assert graph.clade_pathways(NAMES[:4])["id"].tolist() == ["Lit"]
    graph.remove(run="clades", result="GFP nj")
    graph.remove(peaks="GFP", force=True)
