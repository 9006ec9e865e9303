"""The figures that the methods reach on public data. `pytest -rP` prints them."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from lineagraph.analytics.space.alignment import align
from lineagraph.analytics.space.averaging import trim_template
from lineagraph.analytics.space.contact_changes import changed_contacts
from lineagraph.analytics.space.contacts import contact_table, infer_contacts
from lineagraph.analytics.space.reporter_changes import reporter_changes
from lineagraph.analytics.space.walls import Walls
from lineagraph.model.names import path_of
from lineagraph.queries.lineage.table import pull_lineages
from tests.space import groups
from tests.space.embryos import read_tracks
from tests.support.epic import TEMPLATE, epic  # noqa: F401
from tests.support.graphs import store_of


@pytest.fixture(scope="module")
def engine():
    return "embedded"


@pytest.fixture(scope="module")
def template(data):
    file = data / "embryos" / "epic" / f"CD{TEMPLATE}.csv.gz"
    return trim_template(read_tracks(file, microns_per_pixel=0.09, microns_per_plane=1.0), 350)


def test_epic_aligns_to_the_templates_345_cells(epic):  # noqa: F811
    fits = epic.alignments()
    print(f"EPIC: median RMSD {fits['last_rmsd'].median():.2f} um, of {fits['last_rmsd'].count()} embryos")
    assert len(epic.reference_positions()) == 345
    assert fits["last_rmsd"].count() > 100
    assert fits["last_rmsd"].median() < 3.2


def test_li2019_aligns_to_the_templates_345_cells(data, template):
    files = sorted((data / "embryos" / "li2019").iterdir())
    embryos = (read_tracks(file, microns_per_pixel=0.2, microns_per_plane=1.0) for file in files)
    rmsds = [align(template, embryo).fit.rmsd[-1] for embryo in embryos]
    print(f"li2019: median RMSD {np.median(rmsds):.2f} um, of {len(rmsds)} embryos")
    assert (template.counts[-1], len(rmsds)) == (345, 20)
    assert np.median(rmsds) < 3.2


def test_the_body_axes_of_epic_are_those_of_the_worm(epic):  # noqa: F811
    cells = epic.reference_positions()

    def center(root):
        return cells.loc[cells["path"].str.startswith(path_of(root)), ["x", "y", "z"]].mean()

    # None of these sublineages is a landmark of the axis that it checks.
    assert center("ABal")["x"] < center("MS")["x"] < center("E")["x"]
    assert center("Ca")["y"] < center("Cp")["y"]
    assert center("Da")["y"] < 0 < center("Dp")["y"]
    assert center("ABplpa")["z"] < 0 < center("ABarpp")["z"]


def test_four_cells_have_five_contacts_and_p2_does_not_touch_aba(template):
    touches = infer_contacts(template.only(template.counts[template.step] == 4), 0.85).touches
    pairs = [
        "-".join(sorted((template.names[a], template.names[b])))
        for a, b in zip(touches.cell, touches.other, strict=True)
    ]
    print(f"contacts in each frame of the 4-cell stage: {np.bincount(touches.step)}")
    assert set(pairs) == {"ABa-ABp", "ABa-EMS", "ABp-EMS", "ABp-P2", "EMS-P2"}
    # P2 is born at the far end of EMS, and takes a few frames to reach ABp.
    assert set(np.bincount(touches.step)[3:]) == {5}


def test_ms_touches_its_notch_targets_across_li2019(data, graph):
    graph.load_embryos(sheet=data / "embryos" / "li2019.csv", curated_until=44)
    graph.analyze_contacts()
    assert graph.query("MATCH (c:Cell {name: 'MS', outcome: 'divided'}) RETURN count(c) AS n")["n"].item() == 20
    support = graph.cell_neighbors("MS", min_support=0).set_index("neighbor")["support"]
    support = support.reindex(["ABalp", "ABara", "ABala"], fill_value=0)
    print(f"li2019: support of the contacts of MS {support.to_dict()}")
    assert min(support["ABalp"], support["ABara"]) > 0.9
    assert support["ABala"] < 0.1


def test_a_wild_type_has_few_changed_contacts_and_pop_1_rnai_many(data):
    def contacts(file, **calibration):
        tracks = read_tracks(file, **calibration)
        tracks = tracks.only(tracks.stages[tracks.step] <= 100)
        table = contact_table(tracks, infer_contacts(tracks, 0.85).touches)
        path, other = (table[end].str.split("/").str[-1].map(path_of) for end in ("start", "end"))
        return Walls.of(table.assign(path=path, other_path=other, frames=table["frames"].map(len)))

    files = sorted((data / "embryos" / "li2019").iterdir())[:11]
    wild_type, *controls = (contacts(file, microns_per_pixel=0.2, microns_per_plane=1.0) for file in files)
    file = data / "embryos" / "acetree" / "CD20120621_end-3_pop-1i_L2.csv"
    mutant = contacts(file, microns_per_pixel=0.08651, microns_per_plane=0.5)
    rules = {"usual": 0.9, "rare": 0.1, "min_wall": 0.05, "min_frames": 3}
    normal, changed = (changed_contacts(own, controls, **rules) for own in (wild_type, mutant))
    print(f"changed contacts up to 100 cells: {len(normal)} in a wild type, {len(changed)} under pop-1 RNAi")
    assert len(normal) < 0.005 * len(wild_type.contacts)
    assert len(changed) > 0.03 * len(mutant.contacts)


def test_inferred_contacts_agree_with_segmented_membranes(data):
    measured = pd.read_csv(data / "contacts" / "membrane_contacts.csv")
    tracks = read_tracks(data / "contacts" / "170704plc1p2.csv", microns_per_pixel=0.09, microns_per_plane=0.43)
    tracks = tracks.only(np.isin(tracks.frames[tracks.step], measured["time"]))
    touches, paths = infer_contacts(tracks, 0.85).touches, np.array(tracks.paths)
    hits = total = 0
    for step, frame in enumerate(tracks.frames):
        walls = measured.loc[measured["time"] == frame, ["cell_a", "cell_b"]].map(path_of).to_numpy()
        both = set(walls.ravel()) & set(tracks.paths_at(step))
        inferred = paths[np.column_stack([touches.cell, touches.other])[touches.step == step]]
        true, found = ({frozenset(pair) for pair in pairs if set(pair) <= both} for pairs in (walls, inferred))
        hits, total = hits + len(true & found), total + len(true) + len(found)
    print(f"F1 {2 * hits / total:.3f} over {len(tracks.frames)} frames")
    assert len(tracks.frames) == 46
    assert 2 * hits / total >= 0.89


def test_expression_predicts_position_as_well_as_for_niu_et_al(epic):  # noqa: F811
    scores = epic.analyze_positions(stage=345)
    print(scores)
    means = scores.groupby("split")[["r", "kinship_r", "gain"]].mean()
    print(means)
    assert means.loc["shuffled", "r"] >= 0.884
    assert scores["control_r"].abs().max() < 0.2
    assert means.loc["clades", "r"] < means.loc["shuffled", "r"]
    assert means.loc["shuffled", "gain"] < 0.02 and means.loc["clades", "gain"] > 0.1


@pytest.mark.parametrize(("gene", "tissues"), [("pha-4", ["Pha", "Int"]), ("hlh-1", ["Mus"]), ("elt-2", ["Int"])])
def test_pooled_markers_pick_out_their_tissues(epic, data, gene, tissues):  # noqa: F811
    fates = pd.read_csv(data / "lineage" / "cell-fate.txt", sep="\t")
    pooled = epic.gene_sections(genes=[gene], depths=[0.5])
    cells = fates.assign(z=fates["cell_name"].map(path_of).map(dict(zip(pooled.paths, pooled.z[0], strict=True))))
    cells = cells.dropna()
    auroc = roc_auc_score(cells["fate"].str.strip().isin(tissues), cells["z"])
    print(f"{gene}: AUROC {auroc:.3f} over {len(cells)} cells")
    assert len(cells) > 250
    assert auroc > 0.93


def test_reporters_under_pop_1_rnai_and_in_relabelled_wild_types(data, graph):
    graph.load_embryos(sheet=data / "embryos" / "wnt_rnai.csv")
    calls = graph.analyze_reporters()
    print(calls.to_string())
    found = set(map(tuple, calls.query("condition == 'pop-1 RNAi'")[["reporter", "root", "change"]].to_numpy()))
    assert found >= {("elt-1", "ABpla", "loss"), ("elt-1", "ABala", "gain"), ("ceh-51", "MS", "loss")}
    assert not calls.query("reporter == 'tbx-35'")["root"].str.startswith("AB").any()

    sheet, alarms = pd.read_csv(data / "embryos" / "wnt_rnai.csv").query("condition == 'wild type'"), []
    for _, embryos in sheet.groupby("reporter")["embryo"]:
        lineages = pull_lineages(store_of(graph), embryos.tolist())
        for group in groups.relabelled(lineages.signal, 5, 30):
            alarms.append(len(reporter_changes(lineages.paths, *map(np.array, group)).calls) > 0)
    print(f"{sum(alarms)} of {len(alarms)} groups of wild types have a change")
    assert np.mean(alarms) <= 0.1


def test_li2019_has_no_verdicts_until_a_division_is_turned(data, template):
    files = sorted((data / "embryos" / "li2019").iterdir())
    embryos = [read_tracks(file, microns_per_pixel=0.2, microns_per_plane=1.0) for file in files]
    normal = [groups.geometry(template, tracks) for tracks in embryos]
    for find in (groups.displaced, groups.turned):
        alarms = [len(find(*group)) > 0 for group in groups.relabelled(normal, 5, 30)]
        print(f"{find.__name__}: {sum(alarms)} of {len(alarms)} groups of wild types")
        assert np.mean(alarms) <= 0.1
    for mother in map(path_of, ("EMS", "ABar", "ABplaa")):
        turned = [groups.geometry(template, groups.turn_division(each, mother, 60, [0, 1, 1])) for each in embryos[:4]]
        found = groups.turned(turned, normal[4:]).set_index("path")
        print(found)
        assert found.loc[mother, "effect"] == pytest.approx(60, abs=12)
