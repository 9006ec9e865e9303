"""Claims as curators make them, on one small simulated lab. Each test leaves it without any."""

import pandas as pd
import pytest

import lineagraph
from lineagraph import IncompleteLoad, UsageError
from lineagraph.graphdb.store import View
from lineagraph.queries.genes.expression import pull_expression
from lineagraph.views.text import render
from tests.support.annotation import ALIASES, GENES
from tests.support.graphs import count, snapshot, store_of

RNA = "simulated RNA"
HEADER = "subject,relation,object,negated,ligand,evidence"
NOTCH = {"ligand": "apx-1", "receptor": "glp-1"}
ODD_TEXT = '=HYPERLINK("x") \'}) DETACH DELETE c // <script>alert(1)</script>\x1b[2J $id, 5 µm;\nnext line'
FILES = {
    "more_genes.txt": "\n".join(GENES),
    "aliases.csv": "\n".join(ALIASES),
    "sets.gmt": "R-CEL-1\tInner\tmisc-1\tmisc-2\nR-CEL-2\tOuter\tmisc-3\n"
    "R-CEL-3\tSide\tmisc-2\nR-CEL-4\tSide\tmisc-4\n",
    "parts.txt": "R-CEL-2\tR-CEL-1\nR-CEL-2\tR-CEL-3\n",
    "known.csv": "gene,origin,destination\nmisc-1,MS,E\nmisc-1,E,MS\n",
    "fates.csv": "cell,fate\nEa,gut\nEp,gut\nMSa,pharynx\nMSp,muscle\n",
    "pooled.csv": "gene,ABax,ABpx,EMS\nonly-1,7,0,NA\n",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("claims") / "files"
    lineagraph.simulate(folder, embryos=2, controls=2, cells=40, annotation=True)
    for name, text in FILES.items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture(scope="module")
def analyzed(module_graph, folder):
    graph = module_graph
    graph.load_embryos(sheet=folder / "simulated.csv")
    graph.load_simulated_annotation(folder / "annotation")
    graph.load_genes(folder / "more_genes.txt")
    graph.load_aliases(folder / "aliases.csv")
    graph.load_pathways(folder / "sets.gmt", folder / "parts.txt")
    graph.load_transformations(folder / "known.csv")
    graph.load_fates(folder / "fates.csv")
    graph.load_expression(folder / "pooled.csv")
    graph.analyze_contacts()
    graph.analyze_signaling(dataset=RNA)
    graph.analyze_inductions(dataset=RNA)
    return graph


@pytest.fixture
def lab(analyzed):
    yield analyzed
    for table in analyzed.annotations().query("kind == 'claims'")["name"]:
        analyzed.remove(annotation=table)
    if ids := analyzed.claims()["id"].tolist():
        analyzed.retract_claim(*ids)
    analyzed.refresh()
    assert count(analyzed, "(:Gene|CanonicalCell)-[:DENIED]->()") == count(analyzed, "(:RetractedClaim)") == 0


def claim(graph, words, **options):
    """The number of a new claim. `not` may stand before its relation."""
    subject, *negated, relation, object = words.split()
    options = {"evidence": "PMID:1234567", "negated": bool(negated)} | options
    return graph.add_claim(subject, relation, object, **options)["id"].item()


def table(path, *rows):
    path.write_text("".join(f"{row}\n" for row in (HEADER, *rows)))
    return path


def facts(graph):
    return graph.claims().drop(columns=["id", "tables", "opposed_by"])


def test_names_are_looked_up_and_bad_ones_refused(lab):
    terminal = lab.terminal_cells("E").iloc[0]
    claim(lab, f"{terminal['terminal_name']} Expresses OLD-1", evidence="https://pubmed.ncbi.nlm.nih.gov/77/")
    claim(lab, "ms transforms e", gene="misc-1")
    assert lab.claims()[["subject", "object", "evidence"]].to_numpy().tolist() == [
        [terminal["cell"], "aaa-1", "PMID:77"],
        ["misc-1", "MS", "PMID:1234567"],
    ]
    for words, options, message in [
        ("misc-1 transforms MS", {"into": "E"}, r"Claim \d+ says this already"),
        ("ABq touches P2", {}, "no cell 'ABq'. Did you mean AB"),
        ("ABax touches P2", {}, "several cells. Give one of ABal, ABar"),
        ("ABa expresses apx-11", {}, "Did you mean apx-1"),
        ("ABa expresses both-1", {}, "may be aaa-1 .* or bbb-2"),
        ("E has-fate gutt", {}, "Did you mean gut"),
        ("apx-1 in-pathway Noch", {}, "Did you mean Notch"),
        ("apx-1 in-pathway Side", {}, "several pathways. Give one of R-CEL-3, R-CEL-4"),
        ("apx-1 in-pathway Notch", {"role": "boss"}, "Give one of ligand"),
        ("ABa induce ABp", {}, "Did you mean induces"),
        ("ABa touches aba", {}, "ABa twice"),
        ("ABa touches ABp", {"ligand": "apx-1"}, "takes no ligand"),
        ("misc-1 transforms MS", {}, "--into CELL"),
        ("ABa touches ABp", {"evidence": " "}, "needs evidence"),
    ]:
        with pytest.raises(UsageError, match=message):
            claim(lab, words, **options)
    assert len(lab.claims()) == 2 and len(lab.claims(subject="E")) == len(lab.claims(relation="expresses")) == 1
    assert lab.claims(author="nobody").empty


def test_a_retracted_claim_stays_in_the_history_and_keeps_its_number(lab):
    id = claim(lab, "C not touches Ea", evidence="Figure 9", author="curator 1")
    lab.retract_claim(id, reason="Wrong figure")
    with pytest.raises(UsageError, match=f"no claim {id}"):
        lab.retract_claim(id)
    retraction, addition = lab.history("Ea").head(2).to_dict("records")
    assert (addition["author"], addition["subject"], retraction["action"]) == (
        "curator 1",
        f"claim {id}",
        "claim retract",
    )
    assert retraction["detail"] == "C does not touch Ea. Evidence: Figure 9. Reason: Wrong figure"
    assert claim(lab, "C touches Ea") == id + 1


def test_denied_facts_stay_out_through_reloads_and_come_back_whole(lab, folder):
    def pathways(gene):
        return set(lab.query("MATCH (:Gene {name: $g})-[:IN_PATHWAY]->(p) RETURN p.name AS p", {"g": gene})["p"])

    def edges():
        return [
            row
            for row in snapshot(lab)
            if any(f'"{kind}"' in row for kind in ("IN_PATHWAY", "HAS_FATE", "KNOWN_TO_CAUSE"))
        ]

    before = edges()
    ids = [claim(lab, f"{gene} not in-pathway Inner") for gene in ("misc-1", "misc-2")]
    ids += [claim(lab, "MSa not has-fate Pharynx"), claim(lab, "misc-1 not transforms MS", into="E")]
    for _ in range(2):
        assert (pathways("misc-1"), pathways("misc-2")) == (set(), {"Side", "Outer"})
        assert lab.cell_fates("MS", "fates")["tissue"].tolist() == ["muscle"]
        assert lab.query("MATCH (:Gene)-[:KNOWN_TO_CAUSE]->(k) RETURN k.origin AS o")["o"].tolist() == ["E"]
        reloads = lab.load_pathways(folder / "sets.gmt", replace=True), lab.load_fates(folder / "fates.csv")
        assert [each["status"].item() for each in reloads] == ["unchanged"] * 2
    lab.remove(annotation="known.csv")
    assert len(lab.claims()) == 4 and count(lab, "(:Gene)-[:DENIED {denied_type: 'KNOWN_TO_CAUSE'}]->()") == 0
    lab.load_transformations(folder / "known.csv")
    assert count(lab, "(:Gene)-[:KNOWN_TO_CAUSE]->()") == 1
    lab.retract_claim(*ids)
    assert edges() == before


def test_a_table_is_replaced_by_its_correction_and_brings_no_retracted_claim_back(lab, tmp_path):
    rows = ["P2,induces,ABp,,apx-1,1234567", "ABa,touches,C,yes,,Figure 2", "E,has_fate,gut,NA,,WBPaper00000001"]
    by_hand, file = claim(lab, "P2 induces ABp", ligand="apx-1"), table(tmp_path / "lab.csv", *rows, rows[1])
    lab.load_claims(file, dry_run=True)
    assert len(lab.claims()) == 1
    lab.load_claims(file)
    assert lab.claims()["id"].tolist() == [by_hand, by_hand + 1, by_hand + 2]
    lab.retract_claim(by_hand + 1)
    assert lab.load_claims(file, replace=True)[["status", "findings"]].to_numpy().tolist() == [["unchanged", 1]]
    with pytest.raises(IncompleteLoad, match=r"(?s)line 2: .*apx-1\?.*line 4: negated.*line 5: .*evidence"):
        lab.load_claims(table(file, "P2,induces,ABp,,apx1,x", rows[1], "E,touches,C,maybe,,x", "E,touches,C,,,"))
    assert lab.claims()["id"].tolist() == [by_hand, by_hand + 2]
    lab.load_claims(table(file, rows[1], "Ea,has-fate,gut,,,WBPaper00000001"))
    assert lab.claims()["subject"].tolist() == ["P2", "Ea"]
    lab.remove(annotation="lab.csv")
    assert lab.claims()["id"].tolist() == [by_hand]


def test_the_list_loads_back_and_its_text_stays_text(lab, tmp_path):
    claim(lab, "P2 induces ABp", **NOTCH, evidence=ODD_TEXT, author="@curator")
    claim(lab, "misc-4 not in-pathway R-CEL-4")
    claim(lab, "misc-4 in-pathway wnt", role="Target", evidence="10.1000/X1")
    claim(lab, "misc-2 transforms MS", into="E")
    listed, before = lab.claims(), facts(lab)
    assert listed["evidence"][0] == ODD_TEXT and "\x1b" not in render(listed, "table")
    (file := tmp_path / "list.csv").write_text(render(listed, "csv"))
    assert pd.read_csv(file)["evidence"][0] == f"'{ODD_TEXT}"
    lab.load_claims(file)
    assert lab.claims()["id"].equals(listed["id"])
    lab.remove(annotation="list.csv")
    lab.retract_claim(*listed["id"])
    lab.load_claims(file)
    assert facts(lab).equals(before)


def verdicts(graph, **filters):
    return graph.claim_support(**filters)["verdict"].tolist()


def signals(graph, **options):
    return graph.signals_to("ABp", **options)[["sender", "ligand", "kind"]].fillna("").to_numpy().tolist()


def test_a_claimed_signal_leads_at_once_and_changes_no_result(lab):
    before = lab.signals_to("ABp")
    assert signals(lab)[0] == ["P2", "apx-1", "induction"]
    id = claim(lab, "P2 induces ABp", **NOTCH)
    claim(lab, "MS induces ABp", ligand="misc-1", evidence="Figure 3")
    after = lab.signals_to("ABp")
    assert signals(lab)[:2] == [["P2", "apx-1", "curated"], ["MS", "misc-1", "curated"]]
    assert after.loc[0, ["found_as", "q", "curated"]].tolist() == [
        "induction",
        before["q"][0],
        f"PMID:1234567 (claim {id})",
    ]
    assert after.loc[1, ["dataset", "score", "q"]].isna().all() and len(after) == len(before) + 1
    assert {sender for sender, _, _ in signals(lab, pathway="Notch")} == {"P2", "EMS", "ABa"}
    assert lab.signals_from("MS")["receiver"][0] == "ABp"
    assert lab.inductions("ABp")[["sender", "q"]].isna().to_numpy().tolist() == [[False, False], [False, True]]
    assert not lab.runs()["stale"].any()


@pytest.mark.slow_on_neo4j
def test_a_denied_level_sends_no_signal_until_the_claim_is_retracted(lab, folder):
    def senders():
        lab.refresh()
        return set(lab.signals_to("ABp", ligand="apx-1")["sender"])

    assert senders() == {"P2", "EMS", "ABa"}
    id = claim(lab, "ABa not expresses apx-1")
    assert senders() == {"P2", "EMS"}
    for dry_run in (True, False):
        again = lab.load_expression(
            folder / "annotation" / "expression.csv", dataset=RNA, unit="TPM", replace=True, dry_run=dry_run
        )
        assert again["status"].item() == "unchanged" and not lab.runs()["stale"].any()
    assert senders() == {"P2", "EMS"} and verdicts(lab) == ["contradicted"]
    lab.retract_claim(id)
    assert senders() == {"P2", "EMS", "ABa"}


@pytest.mark.slow_on_neo4j
def test_denied_findings_are_withheld_and_still_judge_their_claims(lab):
    claim(lab, "P2 induces ABp", **NOTCH)
    id = claim(lab, "P2 not induces ABp", ligand="apx-1")
    claim(lab, "EMS not touches ABp")
    assert lab.claims()["opposed_by"].tolist() == [[id], [id - 1], None]
    for _ in ("at once", "and in the results"):
        assert not any(row[:2] == ["P2", "apx-1"] for row in signals(lab))
        assert "EMS" not in {*lab.cell_neighbors("ABp")["neighbor"], *lab.embryo_neighbors("SIM001", "ABp")["neighbor"]}
        assert verdicts(lab) == ["supported", "contradicted", "contradicted"]
        lab.refresh()
    assert count(lab, "(:CanonicalCell {name: 'ABp'})-[:CONTACTS|MAY_SIGNAL]-({name: 'EMS'})") == 0
    assert count(lab, "(:CanonicalCell {name: 'P2'})-[:MAY_INDUCE]->({name: 'ABp'})") == 0
    assert lab.inductions("ABp")["sender"].isna().all() and "induction" not in set(lab.signals_to("ABp")["kind"])


def test_claims_show_marked_where_that_kind_of_fact_is_asked_for(lab):
    def marked(found, column):
        return found.loc[found["curated"].notna(), column].tolist()

    for words in (
        "ABa touches P2",
        "ABa touches ABp",
        "MSa has-fate muscle",
        "E expresses glp-1",
        "EMS expresses lig-4",
    ):
        claim(lab, words)
    claim(lab, "misc-1 in-pathway Notch", role="target")
    claim(lab, "ref-1 not in-pathway Notch")
    neighbors = lab.cell_neighbors("ABa")
    assert marked(neighbors, "neighbor") == ["ABp", "P2"] and pd.isna(marked(neighbors, "support")).tolist() == [
        False,
        True,
    ]
    assert len(marked(lab.canonical_contacts(), "cell")) == 2 and marked(
        lab.sublineage_contacts("P1", "AB"), "cell"
    ) == ["P2"]
    assert marked(lab.cell_fates("MSa", "fates"), "tissue") == ["muscle"]
    assert marked(lab.neighbor_ligands("ABp"), "neighbor") == ["EMS"]
    assert marked(lab.pathway_expression("Notch"), "cell") == ["E"]
    members = lab.pathway_members("notch")
    assert marked(members, "name") == ["misc-1"] and "ref-1" not in set(members["name"])
    assert lab.runs().set_index("analysis")["stale"]["inductions"]


def test_support_is_what_was_measured(lab):
    expected = {
        "P2 expresses apx-1": "supported",
        "E expresses apx-1": "contradicted",
        "MS not expresses apx-1": "supported",
        "P2 expresses aaa-1": "untestable",
        "P2 not expresses aaa-1": "untestable",
        "P2 touches ABp": "supported",
        "ABa touches D": "contradicted",
        "P2 induces ABp": "supported",
        "ABa induces ABp": "untestable",
        "D induces ABala": "contradicted",
        "E has-fate gut": "supported",
        "Ea not has-fate gut": "contradicted",
        "Ep has-fate muscle": "contradicted",
        "misc-1 in-pathway Outer": "supported",
        "misc-2 not in-pathway Inner": "contradicted",
        "misc-9 in-pathway Inner": "untestable",
        "apx-1 in-pathway Notch": "supported",
    }
    for words in expected:
        claim(lab, words)
    assert dict(zip(expected, verdicts(lab), strict=True)) == expected


def test_levels_that_were_read_for_one_question_serve_the_next_until_a_write(lab):
    def levels(genes=None, cells=("E", "MS", "ABp"), min_level=None):
        (data,) = pull_expression(store, RNA, min_level, genes, only=cells.__contains__)
        return pd.DataFrame(data.levels, data.cells, data.genes["gene"])

    store = store_of(lab)
    (whole,) = pull_expression(View(store), RNA)  # for which nothing is kept
    whole = pd.DataFrame(whole.levels, whole.cells, whole.genes["gene"])
    genes = sorted(whole.loc["E"].nlargest(3).index)
    for asked in [(None, ["E"]), (), (genes[:1], ["MS"]), (genes,), (genes[1:], ["E"])]:
        found = levels(*asked)
        pd.testing.assert_frame_equal(found, whole.loc[found.index, found.columns])
        found[:] = -1
    high = whole.loc["E", genes].max()
    assert (levels(genes, ["E"], high) > 0).to_numpy().sum() == (levels(None, ["E"], high) > 0).to_numpy().sum() == 1
    scale = "MATCH (:CanonicalCell {name: 'E'})-[r:EXPRESSES]->(g) WHERE g.id = $gene SET r.level = r.level * $by"
    for by, factor in [(2, 2), (0.5, 1)]:
        lab.query(scale, {"gene": genes[0], "by": by}, write=True)
        assert levels().loc["E", genes[0]] == levels(genes).loc["E", genes[0]] == factor * whole.loc["E", genes[0]]


def test_a_denied_level_is_not_measured_and_a_pool_supports_no_single_cell(lab):
    claim(lab, "ABal not expresses only-1")
    claim(lab, "ABar expresses only-1")
    (pooled,) = pull_expression(store_of(lab), "pooled")
    levels = pd.Series(pooled.levels[:, 0], pooled.cells)
    assert pd.isna(levels["ABal"]) and levels[["ABar", "ABpl"]].tolist() == [7, 0]
    assert lab.sister_differences("ABal", "pooled").empty
    assert verdicts(lab) == ["untestable"] * 2
    claim(lab, "ABpl expresses only-1")
    assert verdicts(lab, subject="ABpl") == ["contradicted"]
