"""A file's statements are replaced and removed as a whole, and what curators added is kept."""

import pytest

from lineagraph import UsageError
from tests.curation.lab import edit, with_column, without
from tests.support.annotation import wb
from tests.support.embryos import write_table
from tests.support.graphs import count, snapshot


def write(graph, cypher):
    graph.query(cypher, write=True)


def one(graph, cypher):
    return graph.query(cypher).iloc[:, 0].item()


def retired(graph):
    return [(kind, properties) for kind, properties in graph.retired()[["kind", "properties"]].to_numpy()]


def test_each_files_score_is_kept(graph, tmp_path):
    def load(name, *pair):
        graph.load_interactions(write_table(tmp_path / name, ["gene1", "gene2", "score"], [pair]))
        return score()

    def score():
        return one(graph, "MATCH ()-[r:INTERACTS_WITH]->() RETURN r.score")

    assert [load("a.csv", "aaa-1", "bbb-2", 0.2), load("b.csv", "bbb-2", "aaa-1", 0.9)] == [0.2, 0.9]
    assert load("a.csv", "aaa-1", "bbb-2", 0.3) == 0.9
    graph.remove(annotation="b.csv")
    assert score() == 0.3


def test_a_pmid_on_a_membership_outlasts_its_file(graph, tmp_path, caplog):
    def load(*genes):
        graph.load_pathways(write_table(tmp_path / "sets.gmt", ["P1", "One", *genes], [], "\t"))

    load("aaa-1", "bbb-2")
    write(graph, "MATCH (:Gene {id: 'aaa-1'})-[r:IN_PATHWAY]->() SET r.pmid = 7, r.on = date('2020-02-03')")
    load("bbb-2", "ccc-3")
    assert "Retired for what curators added: IN_PATHWAY edge" in caplog.text
    assert graph.pathway_members("P1")["gene"].tolist() == ["bbb-2", "ccc-3"]
    assert retired(graph) == [("IN_PATHWAY", {"pmid": 7, "on": "2020-02-03"})]
    load("aaa-1")
    assert (count(graph, "()-[:IN_PATHWAY {pmid: 7, on: date('2020-02-03')}]->()"), retired(graph)) == (1, [])
    graph.remove(annotation="sets.gmt")
    assert len(retired(graph)) == 1
    with pytest.raises(UsageError, match="--force"):
        graph.remove(retired=True)
    graph.remove(retired=True, force=True)
    assert count(graph, "(n) WHERE NOT n:Meta AND NOT n:HistoryEntry") == 0


@pytest.mark.slow_on_neo4j
def test_additions_to_results_pass_to_their_successors(graph, files, caplog):
    graph.load_embryos(sheet=files / "simulated.csv")
    graph.load_simulated_annotation(files / "annotation")
    graph.analyze_contacts()
    additions = {
        "(x:Cluster {number: 1})": "(:Cluster:Liked {mine: 1})-[:LIKE]->(:Book)",
        "()-[x:MAY_SIGNAL {ligand: 'lig-2'}]->(:CanonicalCell {name: 'ABp'})": "()-[:MAY_SIGNAL {mine: 1}]->()",
        "(:Cell {id: 'SIM001/ABa'})-[x:CONTACTS]-(:Cell {name: 'ABp'})": "()-[:CONTACTS {mine: 1, source: 'eye'}]->()",
        "(x:Run {analysis: 'clusters'})": "(:Run {mine: 1})",
    }

    def analyze(min_traced):
        graph.analyze_clusters(clusters=2)
        graph.analyze_contacts(min_traced=min_traced)
        graph.analyze_signaling()

    analyze(0.85)
    for pattern in additions:
        write(graph, f"MATCH {pattern} WITH x LIMIT 1 SET x.mine = 1")
    write(graph, "MATCH (x:Cluster {mine: 1}) SET x:Liked CREATE (x)-[:LIKE]->(:Book)")
    write(graph, "MATCH ()-[x:CONTACTS {mine: 1}]->() SET x.source = 'eye'")
    analyze(0.8)
    assert [count(graph, pattern) for pattern in additions.values()] == [1] * 4
    assert retired(graph) == [] and "Retired" not in caplog.text
    for analysis in ("signaling", "contacts", "clusters"):
        graph.remove(run=analysis)
    assert sorted(kind for kind, _ in retired(graph)) == ["CONTACTS", "MAY_SIGNAL", "cluster", "run"]
    assert not graph.check()["violations"].any()
    analyze(0.85)
    assert [count(graph, pattern) for pattern in additions.values()] == [1] * 4
    graph.analyze_clusters(clusters=1)
    assert retired(graph) == [("cluster", {"mine": 1})]  # cluster 1 now has other embryos
    graph.remove(run="signaling", force=True)
    assert count(graph, "()-[r]->() WHERE r.mine = 1") == 1


def test_additions_to_a_matrix_row_and_a_known_transformation_outlast_their_rows(graph, files):
    def load():
        graph.load_matrix(files / "matrix.csv", mark="toy")
        graph.load_transformations(files / "known.csv")

    load()
    write(graph, "MATCH (n) WHERE n.id = 'samples/v/toy/1' OR n.gene = 'fate-1' SET n.mine = 1")
    texts = {name: (files / name).read_text() for name in ("matrix.csv", "known.csv")}
    for name in texts:
        edit(files / name, without("v,one", "fate-1"))
    load()
    assert retired(graph) == [("knowntransformation", {"mine": 1}), ("peakset", {"mine": 1})]
    assert (len(graph.peak_sets()), count(graph, "(:KnownTransformation)")) == (4, 1)
    for name, text in texts.items():
        (files / name).write_text(text)
    load()
    assert count(graph, "()-[:HAS_PEAKS|KNOWN_TO_CAUSE]->({mine: 1})") == 2
    assert graph.analyze_tree(method="nj")["sample"].nunique() == 5


def test_a_new_column_in_a_sheet_takes_no_edit_back(graph, files, caplog):
    sheet = files / "simulated.csv"
    graph.load_embryos(sheet=sheet)
    edits = "e.control = false, e.batch = 'Z', e.strain = 'N2', c.cycle = 99.0"
    write(graph, f"MATCH (e:Embryo {{id: 'SIM001'}})-[:HAS_CELL]->(c {{name: 'E'}}) SET {edits}")
    graph.load_embryos(sheet=edit(sheet, with_column("room", "cold")))
    assert count(graph, "(:Embryo {room: 'cold', control: false, batch: 'Z', strain: 'N2'})-->({cycle: 99.0})") == 1
    graph.load_embryos(sheet=edit(sheet, with_column("strain", "RW1")))
    assert count(graph, "(:Embryo {batch: 'Z', strain: 'RW1', strain_curated: 'N2'})") == 1
    assert "strain of Embryo SIM001" in caplog.text


def test_a_corrected_alias_is_withdrawn_and_a_curators_own_stays(graph, tmp_path):
    def aliases(*rows):
        graph.load_aliases(write_table(tmp_path / "aliases.tsv", rows[0], rows[1:], "\t"))
        return dict(graph.query("MATCH (g:Gene) RETURN g.name, g.aliases").to_numpy())

    graph.load_genes(write_table(tmp_path / "genes.csv", ["id", "name"], [[wb(1), "aaa-1"], [wb(2), "bbb-2"]]))
    assert aliases([wb(1), "foo-1", "old-1"]) == {"aaa-1": ["foo-1", "old-1"], "bbb-2": None}
    write(graph, "MATCH (g:Gene {name: 'aaa-1'}) SET g.aliases = g.aliases + 'own-1'")
    assert aliases([wb(1), "old-1"], [wb(2), "foo-1"]) == {"aaa-1": ["old-1", "own-1"], "bbb-2": ["foo-1"]}
    graph.remove(annotation="aliases.tsv")
    assert graph.gene("own-1")["aliases"].item() == ["own-1"]
    with pytest.raises(UsageError, match="no one gene"):
        graph.gene("foo-1")


def test_of_two_gene_tables_the_later_shows_until_it_is_removed(graph, tmp_path):
    for name, rows in (("z.csv", [[wb(1), "aaa-1"]]), ("a.csv", [[wb(1), "new-1"], [wb(2), "bbb-2"]])):
        graph.load_genes(write_table(tmp_path / name, ["id", "name"], rows))
    assert graph.gene(wb(1))["name"].item() == "new-1"
    graph.remove(annotation="a.csv")
    assert one(graph, "MATCH (g:Gene) RETURN g.name") == "aaa-1"


@pytest.mark.slow_on_neo4j
def test_every_kind_of_file_can_be_removed_in_any_order(graph, files):
    graph.load_embryos(sheet=edit(files / "simulated.csv", lambda lines: lines[:2]))
    write(graph, "MATCH (g:Gene) DETACH DELETE g")
    before = snapshot(graph)
    for order in (list, reversed):
        graph.load_simulated_annotation(files / "annotation")
        graph.load_aliases(write_table(files / "aliases.tsv", [wb(1), "foo-1"], [], "\t"))
        graph.load_fates(files / "simulated_fates.csv")
        graph.load_transformations(files / "known.csv")
        graph.load_contacts(files / "SIM001_contacts.csv")
        loaded = graph.annotations()
        assert loaded["kind"].nunique() == 10
        for kind, name in order(loaded[["kind", "name"]].to_numpy()):
            graph.remove(annotation=f"{kind}/{name}")
        # Positions in the lineage stay, as they do when their embryos go.
        assert [row for row in snapshot(graph) if "CanonicalCell" not in row] == [
            row for row in before if "CanonicalCell" not in row
        ]
        assert count(graph, "(c:CanonicalCell) WHERE c.tissue IS NOT NULL OR c.dies IS NOT NULL") == 0


def test_an_embryo_whose_derived_edge_was_added_to_goes_only_with_force(graph, files):
    graph.load_embryos(sheet=edit(files / "simulated.csv", lambda lines: lines[:3]))
    graph.analyze_distances()
    write(graph, "MATCH ()-[d:DISTANCE]->() SET d.mine = 1")
    with pytest.raises(UsageError, match="Curators added to SIM001"):
        graph.remove("SIM001")
    graph.remove("SIM001", force=True)
    assert graph.remove("SIM002")["id"].tolist() == ["SIM002"]


def test_both_names_of_one_gene_keep_what_curators_added(graph, tmp_path):
    for name, gene, score in (("a.csv", "aaa-1", 5), ("b.csv", "X1A.1", 9)):
        graph.load_interactions(write_table(tmp_path / name, ["gene1", "gene2", "score"], [[gene, "bbb-2", score]]))
    write(graph, "MATCH (g)-[r:INTERACTS_WITH]->() SET r.pmid = r.score, g.pmid = r.score")
    graph.load_genes(write_table(tmp_path / "g.csv", ["id", "name", "sequence_name"], [[wb(1), "aaa-1", "X1A.1"]]))
    gene, edge = graph.query("MATCH (g)-[r:INTERACTS_WITH]->() RETURN g, r").to_numpy()[0]
    assert {gene["pmid"], gene["pmid_curated"]} == {edge["pmid"], edge["pmid_curated"]} == {5, 9}
    graph.remove(annotation="b.csv")
    assert one(graph, "MATCH ()-[r:INTERACTS_WITH]->() RETURN r.score") == 5


def test_an_edited_value_is_retired_with_its_node_or_edge(graph, files, tmp_path):
    def load(*pairs):
        graph.load_interactions(write_table(tmp_path / "pairs.csv", ["gene1", "gene2", "score"], pairs))

    load(["aaa-1", "bbb-2", 0.5], ["aaa-1", "ccc-3", 0.5])
    write(graph, "MATCH (:Gene {id: 'bbb-2'})-[r:INTERACTS_WITH]-() SET r.score = 0.99, r.score_curated = 0.7")
    load(["aaa-1", "ddd-4", 0.5])
    assert retired(graph) == [("INTERACTS_WITH", {"score_curated": 0.7, "score_curated_curated": 0.99})]

    sets = tmp_path / "sets.gmt"
    graph.load_pathways(write_table(sets, ["P1", "One", "aaa-1"], [["P2", "Two", "aaa-1"]], "\t"))
    write(graph, "MATCH (p:Pathway {id: 'P1'}) SET p.name = 'Mine'")
    graph.load_pathways(write_table(sets, ["P3", "Three", "aaa-1"], [], "\t"))
    assert sorted(graph.pathways()["name"]) == ["Mine", "Three"]

    graph.load_embryos(sheet=files / "simulated.csv")
    write(graph, "MATCH (e:Embryo {id: 'SIM003'}) SET e.control = false")
    with pytest.raises(UsageError, match="Curators added to SIM003"):
        graph.remove("SIM003")
    graph.remove("SIM002")


def test_a_curators_own_node_outlasts_a_file_that_states_it_too(graph, tmp_path):
    write(graph, "CREATE (:Pathway {id: 'P1', name: 'Mine'}), (:Pathway {id: 'P2'})")
    graph.load_pathways(write_table(tmp_path / "sets.gmt", ["P1", "One", "aaa-1"], [["P2", "Two", "aaa-1"]], "\t"))
    graph.remove(annotation="sets.gmt")
    assert count(graph, "(:Pathway {id: 'P1', name_curated: 'Mine'})") == count(graph, "(:Pathway {id: 'P2'})") == 1


def test_a_name_that_outlasts_its_file_is_not_taken_for_an_edit(graph, tmp_path):
    def load(name):
        graph.load_genes(write_table(tmp_path / "genes.csv", ["id", "name"], [[wb(1), name]]))

    load("aaa-1")
    graph.load_pathways(write_table(tmp_path / "sets.gmt", ["P1", "One", "aaa-1"], [], "\t"))
    graph.remove(annotation="genes.csv")
    load("bbb-2")
    assert count(graph, "(g:Gene {name: 'bbb-2'}) WHERE g.name_curated IS NULL") == 1
    for name in ("genes.csv", "sets.gmt"):
        graph.remove(annotation=name)
    assert count(graph, "(:Gene)") == 0


def test_additions_may_have_names_that_lineagraph_uses_elsewhere(graph, files, tmp_path):
    graph.load_embryos(sheet=files / "simulated.csv")
    graph.load_expression(files / "annotation" / "expression.csv")
    graph.analyze_clusters(clusters=2)
    write(graph, "MATCH (c:Cluster {number: 1}) CREATE (c)-[:PRODUCES]->(:Phenotype)")
    write(graph, "MATCH (c:Cell {id: 'SIM002/E'}) CREATE (c)-[:PRODUCES]->(:Protein)")
    write(graph, "MATCH (r:Run) SET r.reference = 'A paper'")
    write(graph, "MATCH ()-[r:EXPRESSES]->() WITH r LIMIT 1 SET r.onset = 3")
    write(graph, "CREATE (:Gene {id: 'aaa-1'})-[:INTERACTS_WITH {sources: 'A review'}]->(:Gene {id: 'bbb-2'})")
    graph.load_interactions(write_table(tmp_path / "pairs.csv", ["gene1", "gene2"], [["aaa-1", "bbb-2"]]))
    graph.analyze_clusters(clusters=2)
    for name in ("expression", "pairs.csv"):
        graph.remove(annotation=name)
    assert count(graph, "(:Cluster)-[:PRODUCES]->()") == count(graph, "(:Run {reference: 'A paper'})") == 1
    assert retired(graph) == [("EXPRESSES", {"onset": 3})]
    assert one(graph, "MATCH ()-[r:INTERACTS_WITH]->() RETURN r.sources") == ["A review"]
    with pytest.raises(UsageError, match="SIM002/E"):
        graph.remove("SIM002")
