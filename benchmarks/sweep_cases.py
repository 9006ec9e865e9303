"""The calls that the sweep times on the large graph: each job with its usual parameters, and then with its widest.

A job whose example has no arguments is called so as well. On the demo, each job's example is its one case.
"""

from benchmarks.genes import TINTORI
from benchmarks.knowledge import CILIA_GENES
from benchmarks.sweep_graphs import BUILD

TIMED, RNAI, TRACKED, REPORTER = "20151029_elt-1_L2", "20151106_elt-1_pop-1i_L1", "li2019-WT-EMB01", "011605_5a_bright"

NAMED_QUERIES = f"""
about_cell("ABp")
about_cell("ADAL")
about_cell("E", limit=100_000)
about_gene("pop-1")
about_gene("sys-2")
about_gene("TP53")
about_gene("daf-16", limit=100_000)
aligned_subtrees("{TIMED}", "ABpl", other_root="ABpr")
aligned_subtrees("{TIMED}", other_embryo="{RNAI}")
anatomy_enrichment({CILIA_GENES})
ancestors("ABalp")
ancestors("ABalpaaa", "{TRACKED}")
annotated_genes("nucleolus")
annotated_genes("cellular_component")
barcode_positions("cell", "ABp")
barcode_positions("cell")
barcodes("domain")
barcodes("cell")
canonical_contacts(0)
cell_across_embryos("E")
cell_fates("MS")
cell_fates()
cell_namings()
cell_namings("{TRACKED}")
cell_neighbors("MS", stage=8)
cell_neighbors("ABplpapp", min_support=0)
cell_pathways("ABp")
cell_pathways("P0", sublineage=True)
cells_alive("{TRACKED}", 120)
clade_genes(["Brain"])
clade_genes(["E066"])
clade_markers(["Brain"])
clade_pathways(["Brain"])
clade_pathways(["E066"])
claim_support("E")
claims("E")
common_ancestor("ABalp", "MS")
compare_trees("H3K4me3 mlqa", "H3K4me3 mlqa")
contact_changes("{TRACKED}")
defect_enrichment("pop-1 RNAi", "pha-4")
defect_enrichment("pop-1 RNAi", pathway="Wnt")
division_angles(cell="MS")
division_angles("{REPORTER}")
division_angles()
domain_cells(1)
domain_cells()
domain_genes(1)
domain_genes()
embryo_neighbors("{TRACKED}", "MS")
explain_distance("{TIMED}", "{RNAI}")
expressed_in("intestine")
expressed_in("ADAL")
expressed_in("WBbt:0000100")
gene("pop-1")
gene("sys-2")
history("apx-1")
history(limit=100_000)
induction_senders("ABp")
induction_senders()
nearest_embryos("{RNAI}", limit=3)
neighbor_ligands("ABp")
neighbor_ligands("ABplpapp", min_support=0)
ortholog_cells("NOTCH1")
pathway_expression("Wnt")
pathway_expression("biological_process")
pathway_members("Wnt")
pathway_members("biological_process")
pathway_timing("Wnt")
pathway_timing("biological_process")
pathway_transformations("Wnt")
pathway_transformations("biological_process")
pathways("wnt")
pathways()
phenotype_genes("lethal")
phenotype_genes("WBPhenotype:0000886")
reference_positions(4)
reference_positions(350)
relatives("E067", limit=3)
signals_from("P2")
signals_to("ABp")
sister_differences("ABp")
sister_differences("AB")
smallest_clade(["Brain"])
sublineage_contacts("MS", "ABa")
sublineage_contacts("P0", "P0", min_support=0)
subtree("{TRACKED}", "MS")
subtree("{TRACKED}")
suspect_names("{TRACKED}")
terminal_cells("E")
terminal_cells()
"""

PLOTS = f"""
plot_condition("pop-1 RNAi")
plot_distributions(pairs=["MS-E", "MS-C"])
plot_embryo(stage=28)
plot_embryo(stage=350)
plot_lineage("{RNAI}", color="z")
plot_pair("{TIMED}", "{RNAI}")
plot_positions(stages=[50, 100])
plot_reporter("tbx-35", "pop-1 RNAi")
plot_sections(gene="pha-4", color="founder")
plot_series(gene="pha-4", axes="L-R")
plot_tissue("intestine")
"""

OTHERS = f"""
add_claim("P2", "induces", "ABp", ligand="apx-1", receptor="glp-1", evidence="Made up for the benchmark")
add_note("Divides late", embryo="{TIMED}", cell="E")
backup("lab.backup")
exclude("{TIMED}", "ABpl", reason="Out of focus")
export_anndata(table="expression", dataset="{TINTORI}")
export_cd("one.csv", embryo="{TRACKED}")
export_geff("one.geff", embryo="{TRACKED}")
export_graphml("embryos.graphml", labels=["Embryo"])
export_graphml("one.graphml", embryo="{TRACKED}")
export_markers("Brain", file="brain.bed")
export_networkx(embryo="{TRACKED}")
export_newick(embryo="{TRACKED}")
gene_sections(stage=100, axes="L-R")
query("MATCH (c:Cell {{name: $n}}) RETURN c.cycle", {{"n": "E"}})
remove(run="clusters")
remove("{REPORTER}")
remove(annotation="ortholist2_master.csv")
restore("lab.backup", "new.db")
retract_claim(1)
simulate("screen", embryos=8, cells=100)
swap("{RNAI}", "ABal", "ABar")
name()
undo_note(1)
"""

# The atlas's own loads and analyses, which `atlas` ran when the graph was built.
OF_THE_ATLAS = f"""
analyze_contacts(dataset="li2019")
analyze_inductions(dataset="{TINTORI}")
analyze_signaling(dataset="{TINTORI}")
load_aliases("data/genes/tintori_aliases.csv.gz")
load_expression("data/expression/{TINTORI}.csv")
load_fates("data/lineage/cell-fate.txt")
load_genes("data/genes/c_elegans.PRJNA13758.WS286.geneIDs.txt.gz")
load_ligands("data/genes/Celegans-Curated-LR-pairs.xlsx")
load_lineage("data/lineage/wbbt.obo")
load_matrix("data/expression/UMAP_matrix.txt")
"""


def name_of(call):
    return call.partition("(")[0]


def real_cases(job):
    written = [*"".join([NAMED_QUERIES, PLOTS, OTHERS, OF_THE_ATLAS]).split("\n"), *BUILD]
    own = [call for call in written if name_of(call) == job.name]
    is_general = not job.example and not (own and job.kind == "analysis")
    return list(dict.fromkeys([f"{job.name}()"] * is_general + own))


def demo_cases(job):
    return [f"{job.name}({job.example})"]
