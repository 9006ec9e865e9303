import csv
import io

import pandas as pd
import pytest

from lineagraph import UsageError
from lineagraph.graphdb.writers.bulk import Nodes
from tests.support.graphs import count
from tests.support.runs import new_run
from tests.support.texts import AWKWARD

# The first and last frame of each simulated cell. No two sisters are alike, and Eaa is not Sulston's spelling.
CELLS = {
    **{"AB": (1, 4), "ABa": (5, 9), "ABp": (5, 11), "ABal": (10, 15), "ABar": (10, 17), "ABpl": (12, 20)},
    **{"ABpr": (12, 19), "ABala": (16, 20), "ABalp": (16, 18), "ABara": (18, 20), "ABarp": (18, 19)},
    **{"EMS": (1, 6), "MS": (7, 20), "E": (7, 10), "Ea": (11, 14), "Ep": (11, 20), "Eaa": (15, 20), "Eap": (15, 19)},
}


@pytest.fixture
def load(graph, tmp_path):
    def load(cells=CELLS, embryo="one", names=lambda name: name, minutes=1.0):
        rows = [
            (f"{names(name)}", frame, 10 * CELLS.get(name, span)[1] + list(cells).index(name), frame, 1)
            for name, span in cells.items()
            for frame in range(span[0], span[1] + 1)
        ]
        file = f"{embryo.encode().hex()[:40]}.csv"
        pd.DataFrame(rows, columns=["cell", "time", "x", "y", "z"]).to_csv(tmp_path / file, index=False)
        pd.DataFrame({"file": [file], "embryo": [embryo]}).to_csv(tmp_path / "lab.csv", index=False)
        scales = {"minutes_per_frame": minutes, "microns_per_pixel": 1, "microns_per_plane": 1}
        return graph.load_embryos(sheet=tmp_path / "lab.csv", condition="wild type", **scales)["status"].item()

    load()
    return load


def exchange(first, second):
    """Renames as a lab would in its file."""

    def rename(name):
        for old, new in ((first, second), (second, first)):
            if name.startswith(old):
                return new + name.removeprefix(old)
        return name

    return rename


def lineage(graph, embryo="one"):
    """Each cell with its data and its place in the graph."""
    found = graph.query(
        """
        MATCH (:Embryo {id: $id})-[:HAS_CELL]->(c:Cell)-[:INSTANCE_OF]->(k)
        OPTIONAL MATCH (m:Cell)-[:DIVIDES]->(d:Division)-[:PRODUCES]->(c)
        RETURN c.name AS name, [c.path, c.birth, c.lifetime, c.x, k.name, m.name, d.id = m.id,
                                c.id = $id + '/' + c.name] AS data
        """,
        {"id": embryo},
    )
    return dict(found.to_numpy())


def excluded(graph):
    return set(graph.query("MATCH (n) WHERE n.excluded RETURN coalesce(n.name, n.id) AS name")["name"])


def test_remarks_on_every_kind_of_subject(graph, load, monkeypatch, tmp_path):
    monkeypatch.setenv("LINEAGRAPH_AUTHOR", "curator")
    (tmp_path / "sets.gmt").write_text("P1\tWnt\tpop-1\n")
    graph.load_pathways(tmp_path / "sets.gmt")
    subjects = [{"embryo": "one"}, {"embryo": "one", "cell": "eal"}, {"cell": "ms"}, {"gene": "pop-1"}]
    for subject in [*subjects, {"pathway": "P1"}]:
        graph.add_note("late", evidence="frame 12", **subject)
    # The gene's node is replaced when the gene table resolves its name.
    (tmp_path / "genes.csv").write_text("6239,WBGene00000001,pop-1,X1.1,Live,protein_coding_gene\n")
    graph.load_genes(tmp_path / "genes.csv")
    assert count(graph, "(:Note)-[:ABOUT]->(:Gene {id: 'WBGene00000001'})") == 1
    listed = graph.notes()
    assert listed["about"].tolist() == ["one", "one/Eaa", "MS", "pop-1", "Wnt"]
    assert set(zip(listed["author"], listed["evidence"], strict=True)) == {("curator", "frame 12")}
    assert pd.to_datetime(listed["time"]).dt.tz is not None
    assert len(graph.notes("one")) == 2

    graph.undo_note(5)
    assert graph.add_note("again", gene="x1.1")["id"].item() == 6
    refused = {
        "no one gene": lambda: graph.add_note("x", gene="pop1"),
        "Did you mean Wnt": lambda: graph.add_note("x", pathway="Wnts"),
        "Say what": lambda: graph.add_note("x", gene="pop-1", cell="E"),
        "needs some text": lambda: graph.add_note(" ", cell="E"),
        "does not show": lambda: graph.add_note("x", embryo="one", cell="P1"),
        "no note 5": lambda: graph.undo_note(1, 5),
        "not sisters": lambda: graph.swap("one", "ABal", "ABpl"),
        "no sister": lambda: graph.swap("one", "P0"),
    }
    for message, attempt in refused.items():
        with pytest.raises(UsageError, match=message):
            attempt()
    assert len(graph.notes()) == 5


def test_a_note_on_a_panels_pathway_outlasts_the_next_analysis(graph):
    def analyze():
        new_run(graph, "barcodes").publish(Nodes("Pathway", pd.DataFrame({"id": ["panel/Wnt"], "name": "Wnt"})))

    analyze()
    graph.add_note("too wide", pathway="wnt")
    analyze()
    assert graph.notes()[["about", "status"]].to_numpy().tolist() == [["Wnt", "current"]]


def test_exclusions_overlap_outdate_survive_a_reload_and_are_undone(graph, load):
    load(embryo="two")
    load(embryo="three")
    graph.analyze_distances()
    whole = graph.exclude("three", reason="squashed")["id"].item()
    assert graph.runs()["stale"].item()
    assert len(graph.analyze_distances()) == 1
    outer, inner = (graph.exclude("one", cell)["id"].item() for cell in ("ABa", "ABal"))
    with pytest.raises(UsageError, match=f"note undo {inner}"):
        graph.exclude("one", "ABal")
    assert graph.analyze_distances()["shared_cells"].item() == 3  # of ABa, ABp, ABal, ABar, E and Ea

    retraced = {name: span for name, span in CELLS.items() if name not in ("ABara", "ABarp")}
    load(retraced | {"ABalpa": (19, 20), "ABalpp": (19, 20)})
    load(retraced, embryo="three")
    under_abal = {"ABal", "ABala", "ABalp", "ABalpa", "ABalpp"}
    assert excluded(graph) == {"three", "ABa", "ABar", *under_abal}
    assert graph.retired().empty

    graph.analyze_distances()
    graph.undo_note(outer, whole)
    assert excluded(graph) == under_abal
    assert graph.runs()["stale"].item()


def test_swaps_equal_a_renamed_file_and_survive_reloads(graph, load):
    before = lineage(graph)
    load(embryo="renamed", names=lambda name: exchange("ABa", "ABp")(exchange("ABal", "ABar")(name)))
    graph.add_note("bright", embryo="one", cell="ABala")
    graph.exclude("one", "ABalp")
    graph.analyze_distances()
    inner = graph.swap("one", "ABal", "ABar")["id"].item()
    outer = graph.swap("one", "ABp")["id"].item()
    assert graph.runs()["stale"].item()

    def check():
        assert lineage(graph) == lineage(graph, "renamed")
        assert graph.notes()["about"][0] == "one/ABpra"
        assert graph.notes()["cells"][1:].tolist() == ["ABprp", "ABpl and ABpr", "ABa and ABp"]
        assert excluded(graph) == {"ABprp"}

    check()
    assert load() == "unchanged"
    assert load(minutes=2.0) == load() == "updated"
    check()
    graph.analyze_distances()
    assert not graph.check()["violations"].any()
    graph.undo_note(inner)
    graph.undo_note(outer)
    assert lineage(graph) == before
    assert count(graph, "(c:Cell) WHERE c.name_in_file IS NOT NULL") == 0


def test_a_swap_of_founders_is_undone_to_the_files_spelling(graph, load):
    before = lineage(graph)
    note = graph.swap("one", "MS", "E")["id"].item()
    assert lineage(graph)["MSaa"][1:4] == before["Eaa"][1:4]
    assert "Ea" not in lineage(graph)
    load(minutes=2.0)
    load()
    graph.undo_note(note)
    assert lineage(graph) == before


def test_a_swap_that_the_lab_has_made_in_the_file_is_not_made_twice(graph, load):
    note = graph.swap("one", "ABal")["id"].item()
    corrected = lineage(graph)
    for names, status in [(exchange("ABal", "ABar"), "now in the file"), (str, "current")] * 2:
        assert load(names=names) == "updated"
        assert (lineage(graph), graph.notes()["status"].item()) == (corrected, status)
    load(names=exchange("ABal", "ABar"))
    graph.undo_note(note)
    assert lineage(graph) == corrected


def test_additions_to_a_dropped_cell_are_kept_reported_and_come_back(graph, load, caplog):
    graph.add_note("dim", embryo="one", cell="ABara")
    graph.query(
        """
        MATCH (a:Cell {name: 'ABarp'}), (b:Cell {name: 'MS'}) SET a.checked = 'yes', b.checked = 'no'
        CREATE (a)-[:RESEMBLES]->(b)
        """,
        write=True,
    )
    before = lineage(graph)
    load({name: span for name, span in CELLS.items() if name not in ("ABara", "ABarp")})
    assert "Retired for what curators added: Cell one/ABara, Cell one/ABarp" in caplog.text
    assert graph.retired()[["id", "edges", "properties"]].to_numpy().tolist() == [
        ["one/ABara", ["ABOUT"], {}],
        ["one/ABarp", ["RESEMBLES"], {"checked": "yes"}],
    ]
    assert graph.notes()["status"].item() == "subject gone"
    load()
    assert lineage(graph) == before
    assert count(graph, "(:Cell {checked: 'yes'})-[:RESEMBLES]->(:Cell {checked: 'no'})") == 1
    assert graph.notes()["status"].item() == "current"

    with pytest.raises(UsageError, match="--force"):
        graph.remove("one")
    graph.remove("one", force=True)
    assert graph.notes().empty


def test_awkward_names_stay_text(graph, load, cli):
    for name in AWKWARD:
        load(embryo=name)
    cells = count(graph, "(:Cell)")
    graph.close()
    for name in AWKWARD:
        assert cli.rows("note", "add", name, "--embryo", name, "--author", name)[0]["text"] == name
        assert cli.rows("note", "swap", name, "ABa", "--reason", name)[0]["about"] == name
        assert cli.rows("note", "exclude", name, "MS", "--evidence", name)[0]["evidence"] == name
        assert len(cli.rows("query", "notes", "-p", f"embryo={name}")) == 3
        assert name in cli("note", "list").stdout
    assert "\x1b" not in cli("note", "add", "\x1b[2J", "--cell", "MS").stdout
    fields = {field for row in csv.reader(io.StringIO(cli("note", "list", "--format", "csv").stdout)) for field in row}
    assert {AWKWARD[0], "'=1+1", AWKWARD[2]} <= fields
    assert "=1+1" not in fields
    assert len(cli.rows("note", "undo", *range(1, 11))) == 10
    assert cli.rows("query", "MATCH (c:Cell) RETURN count(c) AS n") == [{"n": cells}]


def test_a_note_on_a_pathway_of_the_panel_needs_no_run_and_goes_without_a_trace(graph):
    ids = [graph.add_note("Redundant ligands", pathway=name)["id"].item() for name in ("notch", "panel/Notch")]
    assert graph.notes()[["about", "status"]].to_numpy().tolist() == [["Notch", "current"]] * 2
    assert len(graph.history("Notch")) == 2
    for id, left in zip(ids, (1, 0), strict=True):
        graph.undo_note(id)
        assert len(graph.query("MATCH (p:PanelPathway) RETURN p")) == left
