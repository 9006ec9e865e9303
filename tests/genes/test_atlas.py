"""`atlas`, from small made-up files on a mirror on this machine. No test reaches a real host."""

import hashlib
import json
import re
import shlex
import shutil
from dataclasses import replace

import pandas as pd
import pytest

import lineagraph
from lineagraph.graphdb.store import Store
from lineagraph.loaders.public import download
from lineagraph.loaders.public.collections import Remote, collections
from lineagraph.model.atlas import ATLAS
from lineagraph.workflows.atlas import parts
from tests.support.annotation import wb
from tests.support.commands import Cli
from tests.support.graphs import count, snapshot, store_of
from tests.support.mirror import SILENT, point_at, serving

NAMES = ["apx-1", "glp-1", "ref-1", "mom-2", "mom-5", "end-1", "aaa-1", "bbb-2"]
LEVELS = "gene,ABa,ABp,EMS,P2\nold-1,0,0,0,70\nX1A.1,0,0,0,20\nglp-1,30,40,2,0\nref-1,0,9,0,0\nmom-2,1,1,1,8\n"
FILES = {
    "anatomy": {"tree.txt": "AAAL\tAB.alaaaa\tneuron\nint1\tE.ala\tintestine\nmu1\tMS.aaaaa\tmuscle\n"},
    "cell-fates": {"tissues.csv": "cell,fate\nABal,nerve\nABar,nerve\nABp,skin\nEMS,gut\nP2,germ\n"},
    "genes-ws286": {
        "ids.txt": "".join(f"6239,{wb(n)},{name},X1A.{n},Live,protein_coding_gene\n" for n, name in enumerate(NAMES, 1))
    },
    "tintori-aliases": {"others.csv": f"apx-1,{wb(1)},old-1\nglp-1,{wb(2)},old-2\n"},
    "gene-sets": {"one.gmt": f"R-CEL-1\tOne\t{wb(1)}\told-2\n", "two.gmt": "WP1\tTwo\tmom-2\tmom-5\n"},
    "ligands": {"pairs.csv": f"ligand,receptor,pathway\n{wb(1)},glp-1,Notch\nmom-2,mom-5,Wnt\n"},
    "tintori": {"levels.csv": LEVELS},
    "interactions": {"links.csv": "gene1,gene2\naaa-1,bbb-2\n"},
    "targets": {"bound.csv": "factor,target\nend-1,old-2\n"},
}
ANALYSES = list(parts.ANALYSES)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """The sheet of two wild types, whose ids are those of the public files."""
    sheet = lineagraph.simulate(tmp_path_factory.mktemp("lab") / "lab", embryos=2, controls=2, cells=40, seed=1)
    return pd.read_csv(sheet).assign(file=lambda rows: [str(sheet.parent / file) for file in rows["file"]])


@pytest.fixture(scope="module")
def public(tmp_path_factory):
    """The files by name, which stand in for those of the atlas's collections."""
    sheet = lineagraph.simulate(tmp_path_factory.mktemp("public") / "wild", embryos=2, controls=2, cells=20)
    movies = {file.name: file.read_text() for file in sorted((sheet.parent / "embryos").iterdir())}
    scales = pd.read_csv(sheet)[list(collections()["li2019"].sheet)].iloc[0].to_dict()
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(collections(), "li2019", replace(collections()["li2019"], sheet=scales))
        for name, files in (every := FILES | {"li2019": movies}).items():
            remotes = [
                Remote(file, f"only-mirrored://host/{file}", hashlib.sha256(text.encode()).hexdigest())
                for file, text in files.items()
            ]
            patch.setitem(collections(), name, replace(collections()[name], remotes=remotes))
        yield {file: text.encode() for files in every.values() for file, text in files.items()}


@pytest.fixture(autouse=True)
def server(public, tmp_path, monkeypatch):
    with serving(dict(public)) as server:
        point_at(server, tmp_path / "cache", monkeypatch)
        yield server


@pytest.fixture(scope="module")
def undisturbed(public, new_folder, tmp_path_factory):
    """The folder of a graph that one run has built, and its content."""
    with serving(public) as server, pytest.MonkeyPatch.context() as patch:
        point_at(server, tmp_path_factory.mktemp("cache"), patch)
        with lineagraph.open(folder := new_folder()) as graph:
            assert set(graph.atlas()["status"]) == {"done"}
            return folder, content(graph)


def content(graph):
    """All but the runs themselves, whose ids are random."""
    rows = (row for row in snapshot(graph) if not row.startswith('[["Run"'))
    return sorted(re.sub(rf"({'|'.join(ANALYSES)})-[0-9a-f]{{12}}", "", row) for row in rows)


def statuses(table):
    """The parts by their status."""
    return table.groupby("status")["part"].agg(list).to_dict()


def incomplete(graph):
    with pytest.raises(lineagraph.IncompleteLoad) as raised:
        graph.atlas()
    return raised.value.loaded


def runs(graph):
    return graph.query("MATCH (r:Run) RETURN r.id AS id, r.result AS result ORDER BY id")


def test_faults_cost_their_own_parts_and_later_runs_complete_the_graph(graph, server, public, undisturbed, monkeypatch):
    server.files |= {"ids.txt": None, "two.gmt": b"another file", "tree.txt": SILENT}
    with monkeypatch.context() as impatient:
        impatient.setattr(download, "_SECONDS_OF_SILENCE", 1)
        first = incomplete(graph).set_index("part", drop=False)
    assert statuses(first) == {
        "failed": ["lineage", "genes", "pathways"],
        "done": ["fates", "aliases", "ligands", "tintori", "wild types", "contacts"],
        "skipped": ["signaling", "barcodes", "inductions"],
    }
    for part, why in {"lineage": "stopped", "genes": "404", "pathways": "checksum", "barcodes": "needs genes"}.items():
        assert why in first.loc[part, "detail"]

    server.files, server.asked = public | {"two.gmt": None}, []
    second = incomplete(graph).set_index("part", drop=False)
    assert statuses(second)["already there"] == ["wild types", "contacts"]
    assert second.loc["barcodes", ["status", "detail"]].tolist() == ["done", "without pathways"]
    assert sorted(server.asked) == [f"/host/{file}" for file in ("ids.txt", "tree.txt", "two.gmt")]

    server.files = public
    assert statuses(graph.atlas())["done"][0] == "pathways"
    assert content(graph) == undisturbed[1] and not graph.runs()["stale"].any()


def test_a_run_that_is_stopped_at_every_write_still_gets_there(new_folder, undisturbed, monkeypatch):
    write, stops = Store.write, 0

    def one_at_a_time(store, work):
        def stopped(tx):
            outcome = work(tx)
            if tx.changed and store.commits > commits:
                raise KeyboardInterrupt
            return outcome

        return write(store, stopped)

    monkeypatch.setattr(Store, "write", one_at_a_time)
    monkeypatch.setattr("lineagraph.workflows.load.embryos.GROUP_BYTES", 0)  # so that it stops between embryos too
    with lineagraph.open(new_folder()) as graph:
        for stops in range(30):  # noqa: B007
            commits = store_of(graph).commits
            try:
                graph.atlas()
                break
            except KeyboardInterrupt:
                continue
        assert stops > 12 and content(graph) == undisturbed[1]


def test_a_second_run_does_nothing_and_its_questions_have_answers(undisturbed, server):
    cli = Cli(undisturbed[0])
    history, again = cli.rows("history"), cli("atlas", "--format", "json")
    assert {row["status"] for row in json.loads(again.stdout)} == {"already there"}
    assert (again.exit_code, server.asked, cli.rows("history")) == (0, [], history)
    assert {row["detail"].split()[0] for row in history if row["action"].startswith("analyze")} == {"wrote"}
    assert len(re.findall("lineagraph query", again.stderr)) == 3
    answers = {query: cli.rows("query", *shlex.split(query)) for _, query, _ in parts.QUESTIONS}
    assert [(row["sender"], row["ligand"]) for row in answers["signals_to -p cell=ABp"]] == [("P2", "apx-1")]


def test_a_finished_atlas_takes_an_extra_and_keeps_a_newer_file(undisturbed, tmp_path):
    with lineagraph.open(shutil.copytree(undisturbed[0], tmp_path / "graph")) as graph:
        for earlier, newer in (("two.gmt", "Second.gmt"), ("Second.gmt", "third.gmt")):
            (tmp_path / newer).write_text(f"WP1\t{newer}\tmom-2\n")
            graph.load_pathways(tmp_path / newer, supersedes=earlier)
        again = statuses(graph.atlas(extras=["targets"]))
        assert again["done"][0] == "targets" and count(graph, "(:Pathway {id: 'WP1'})<-[:IN_PATHWAY]-()") == 1
        assert count(graph, "(:Gene {name: 'end-1'})-[:REGULATES]->(:Gene {name: 'glp-1'})") == 1
    assert list(parts.sources_with(["anatomy-dictionary"]))[-2:] == ["anatomy", "anatomy-dictionary"]


def test_without_a_network_it_shows_the_licences_and_fails(new_folder, server):
    server.files = {}
    done = Cli(new_folder())("atlas", "--with", "interactions", "--format", "json")
    rows = {row["part"]: row for row in json.loads(done.stdout)}
    assert done.exit_code == 1 and {row["status"] for row in rows.values()} == {"failed", "skipped"}
    assert rows["lineage"]["licence"] == "CC BY 4.0" and "STRING" in rows["interactions"]["credit"]
    assert done.stderr.partition("[1/")[0].count("Licence: ") == len(parts.SOURCES) + 1
    assert not any(collections()[each.collection].needs_consent for each in (parts.SOURCES | parts.EXTRAS).values())


@pytest.mark.slow_on_neo4j
def test_a_lab_works_on_top_as_it_does_alone(graph, lab, tmp_path):
    graph.atlas()
    own, signals = runs(graph), graph.signals_to("ABp")
    graph.load_embryos(sheet=lab, dataset="lab")
    (tmp_path / "few.csv").write_text("cell,fate\nABa,ours\n")
    graph.load_fates(tmp_path / "few.csv")
    assert graph.analyze_contacts()["embryo"].tolist() == lab["embryo"].tolist()
    assert len(graph.analyze_distances()) == count(graph, "()-[:DISTANCE]->()") == 1
    assert set(graph.analyze_barcodes().query("kind == 'tissue'")["subject"]) == {"ours"}
    graph.analyze_transformations()
    assert not graph.runs()["stale"].any() and set(own["id"]) < set(runs(graph)["id"])
    assert graph.signals_to("ABp").equals(signals)
    assert set(graph.atlas()["status"]) == {"already there"}


def test_a_labs_graph_keeps_what_it_has(graph, lab, public, server, tmp_path, monkeypatch):
    monkeypatch.setitem(parts.SOURCES, "genes", replace(parts.SOURCES["genes"], release=len(NAMES)))
    for name, text in {
        "newer.txt": public["ids.txt"].replace(b"aaa-1", b"new-1"),
        "pairs.csv": public["pairs.csv"].rpartition(b"mom-2")[0],
        "copy.csv": public["levels.csv"],
    }.items():
        (tmp_path / name).write_bytes(text)
    graph.load_genes(tmp_path / "newer.txt")
    graph.load_ligands(tmp_path / "pairs.csv")
    graph.load_expression(tmp_path / "copy.csv", dataset="ours")
    graph.load_embryos(sheet=lab, dataset="lab")
    graph.analyze_contacts(dataset="lab")
    graph.analyze_distances()
    own, contacts = runs(graph), graph.canonical_contacts()

    assert statuses(graph.atlas())["already there"] == ["genes", "ligands", "tintori"]
    assert not {"ids.txt", "pairs.csv", "levels.csv"} & {path.rpartition("/")[2] for path in server.asked}
    assert set(own["id"]) < set(runs(graph)["id"]) and not graph.runs()["stale"].any()
    assert graph.canonical_contacts().equals(contacts) and not graph.canonical_contacts(result=ATLAS).equals(contacts)
    assert graph.gene(wb(7))["name"].item() == "new-1" and count(graph, "()-[:LIGAND_OF]->()") == 1
    assert count(graph, "(:ExpressionSet)") == 1 and set(graph.signals_to("ABp")["dataset"]) == {"ours"}


def test_a_labs_few_genes_and_its_copy_of_the_movies_are_built_on(new_folder, public, lab, tmp_path):
    (tmp_path / "ours.csv").write_text(f"id,name\n{wb(7)},new-1\n{wb(99)},gfp-1\n")
    (tmp_path / "copy.csv").write_bytes(public["SIM001.csv"])
    with lineagraph.open(new_folder()) as graph:
        graph.load_genes(tmp_path / "ours.csv")
        graph.load_embryos(sheet=lab.head(1).assign(file=str(tmp_path / "copy.csv")), dataset="theirs")
        assert statuses(graph.atlas())["already there"] == ["wild types"]
        assert set(graph.atlas()["status"]) == {"already there"}
        assert count(graph, "(:Embryo)") == 1 and len(graph.canonical_contacts())
        live = graph.query("MATCH (g:Gene) WHERE g.resolved AND coalesce(g.status, 'Live') = 'Live' RETURN g.name AS n")
        assert set(live["n"]) == {*NAMES, "new-1", "gfp-1"} - {"aaa-1"}


def test_simulated_genes_are_not_mixed_with_real_ones(new_folder, server):
    with lineagraph.open(new_folder()) as graph:
        graph.load_genes(pd.DataFrame({"id": ["SIMG00001"], "name": ["pop-1"]}))
        with pytest.raises(lineagraph.UsageError, match="simulated"):
            graph.atlas()
    assert server.asked == []
