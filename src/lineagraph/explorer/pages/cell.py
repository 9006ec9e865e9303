"""A cell's page."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from statistics import median, stdev

import pandas as pd
from markupsafe import Markup

from lineagraph.analytics.timing.baseline import OPENING_MINUTES
from lineagraph.explorer.addresses import joined, link, links
from lineagraph.explorer.forms import form_of
from lineagraph.explorer.pages import curation
from lineagraph.explorer.pages.figures import embryo_part, embryo_rows, tree_part
from lineagraph.explorer.pages.page import Page, Part, Visit
from lineagraph.explorer.pages.sentences import (
    Sentence,
    lead,
    number,
    of_claims,
    of_expression,
    of_induction,
    of_notes,
    of_topic,
    of_transformations,
    say,
)
from lineagraph.explorer.pages.tables import ANNOTATED, INFERRED, MEASURED, answer, known, table_part
from lineagraph.explorer.snapshot import Reading, Row
from lineagraph.graphdb.claims import read_naming
from lineagraph.graphdb.store import Store
from lineagraph.model.annotation import CONTACT_SUPPORT, LINEAGE_COLLECTION
from lineagraph.model.errors import UsageError
from lineagraph.model.names import name_of, path_of, sister_of
from lineagraph.model.wording import counted
from lineagraph.queries.lineage.lookup import require_cell
from lineagraph.queries.results import choose_result
from lineagraph.views.panels.packing import records
from lineagraph.views.panels.panel import Panel
from lineagraph.workflows.report.genes import barcode_grid
from lineagraph.workflows.report.shared import Data

_SIGNALS = "ligand receptor pathway kind q score first_stage last_stage dataset curated"
_CHANGES = {"missed": "fails to divide", "extra": "divides once more", "angle": "divides at another angle"}
_CHANGES |= {"early": "divides early", "late": "divides late", "displaced": "is displaced"}


def cell_page(visit: Visit, name: str) -> Page:
    cell, path = require_cell(visit.graph, name)
    about = partial(known, "about_cell", cell=cell)
    sister = [name_of(sister_of(path))] if path else []
    kin = [cell, *sister, name_of(path + "0"), name_of(path + "1")]

    def in_embryo(store: Reading) -> Data:
        return {
            "focus": path,
            "neighbors": [row | {"path": path_of(row["neighbor"])} for row in _neighbors(store, cell)],
        }

    def holders(store: Reading) -> list[str]:
        return [embryo for row in _timed(store, cell) for embryo in row["embryos"]]

    def barcodes(store: Reading) -> Data | None:
        return barcode_grid(store, choose_result(store, "barcodes"), kin)

    def inductions(store: Reading) -> pd.DataFrame:
        found = store.of_all("induction_senders")
        return found.loc[(found["cell"] == cell) | (found["sender"] == cell)].drop(columns=["score", "sister_share"])

    parts = [
        lead(partial(_tell, visit, cell), "narrower"),
        embryo_part(visit, "During its life, among its neighbors.", in_embryo),
        tree_part(visit, "Its sublineage is shaded.", lambda _: {"focus": path, "around": path[:-2]}, holders),
        table_part("cell.inductions", inductions),
        table_part("cell.signals-to", answer("signals_to", cell=cell, columns=f"sender {_SIGNALS}")),
        table_part("cell.signals-from", answer("signals_from", cell=cell, columns=f"receiver {_SIGNALS}")),
        table_part(
            "cell.neighbors",
            answer("cell_neighbors", cell=cell, columns="neighbor support first_stage last_stage minutes area curated"),
        ),
        table_part("cell.cycle", partial(_cycles, cell=cell)),
        table_part("cell.fate", about("fate, anatomy")),
        table_part("cell.genes", about("expression, reporter, annotated expression")),
        Part(
            Panel(
                "barcode",
                "Barcode",
                "The pathways that it, its sister and its daughters use.",
                "barcodes",
                basis=INFERRED,
                empty="No expression was measured in it.",
                command="load expression",
            ),
            barcodes,
        ),
        *(
            table_part(
                "cell.sister",
                answer(
                    "sister_differences", cell=cell, columns="gene pathway role level sister_level effect q dataset"
                ),
            )
            for other in sister
        ),
        table_part("cell.conditions", partial(_defects, cell=cell)),
        table_part("cell.transformations", about("transformation")),
        *curation.forms_part(
            visit,
            [
                curation.note_form(cell, cell=cell),
                *curation.claim_forms("cell", cell, cell),
                form_of(
                    f"Note on {cell} in one embryo",
                    "add_note",
                    {"cell": cell},
                    embryo={"needed": True},
                    text={"label": "note"},
                    evidence={},
                ),
                form_of(
                    f"Exclude {cell} in one embryo",
                    "exclude",
                    {"cell": cell},
                    embryo={"needed": True},
                    reason={},
                    evidence={},
                ),
                *(
                    form_of(
                        f"Swap {cell} and {other} in one embryo",
                        "swap",
                        {"cell": cell},
                        embryo={},
                        reason={},
                        evidence={},
                    )
                    for other in sister
                ),
            ],
        ),
        curation.claims_part(visit, lambda store: read_naming(store, "CanonicalCell", [cell])),
        curation.notes_part(visit, partial(_notes, cell=cell)),
        curation.history_part(cell),
    ]
    line = Markup(" → ").join(link("cell", name_of(path[:end])) for end in range(len(path)))
    terminal = _node(visit.graph, cell).get("terminal_name", cell)
    return Page(cell if terminal == cell else f"{terminal} ({cell})", "cell", parts, line + " → " * bool(path) + cell)


def _neighbors(store: Reading, cell: str) -> list[Row]:
    """Those of the data, without any that is merely claimed. Those that it touches for longest come first."""
    usual = (row for row in store.rows("cell_neighbors", cell=cell) if (row["support"] or 0) >= CONTACT_SUPPORT)
    return sorted(usual, key=lambda row: -(row["minutes"] or 0))


def _node(store: Store, cell: str) -> Row:
    return dict(store.ask("about_cell", cell=cell)["cell"].item())


def _timed(store: Reading, cell: str) -> list[Row]:
    return records(store.ask("cell_cycles", cell=cell, opening=OPENING_MINUTES))


def _cycles(store: Reading, cell: str) -> pd.DataFrame:
    rows = [
        {
            "condition": row["condition"],
            "dataset": row["dataset"],
            "control": row["control"],
            "embryos": len(cycles := row["cycles"]),
        }
        | {
            "median": median(cycles) if cycles else None,
            "sd": stdev(cycles) if cycles[1:] else None,
            "seen_in": len(row["embryos"]),
        }
        for row in _timed(store, cell)
    ]
    if not rows and not store.once(embryo_rows):
        raise UsageError("The graph has no embryos. Run `lineagraph load embryos`.")
    return pd.DataFrame(rows)


def _defects(store: Reading, cell: str) -> pd.DataFrame:
    found = store.of_all("cell_defects", "defects", "reference", root=cell)
    first = ["condition", "cell", "kind"]
    found = found[[*first, *found.columns.drop(first)]].sort_values("q", kind="stable")
    return found.sort_values("cell", key=lambda cells: cells != cell, kind="stable")


def _notes(store: Reading, cell: str) -> pd.DataFrame:
    """With the corrections of embryos that name it."""
    every, own = store.table("notes"), curation.notes_on(["CanonicalCell", "Cell"], "name", [cell])(store)
    corrects = every["cells"].map(lambda cells: cell in str(cells).split(" and ")).astype(bool)
    return every[corrects | every["id"].isin(own["id"])]


def _tell(visit: Visit, cell: str, store: Reading) -> Iterator[Sentence]:
    topics = ("lineage", "note", "expression", "reporter", "transformation")
    facts = [fact for topic in topics for fact in store.rows("about_cell", cell=cell, topic=topic, limit=100)]
    yield _of_kin(cell, facts, node := _node(store, cell))
    if not node.get("dies") and (fates := store.rows("cell_fates", cell=cell)):
        collection = min((row["collection"] for row in fates), key=lambda name: name != LINEAGE_COLLECTION)
        shares = [
            link("tissue", row["tissue"]) + (f" ({row['share']:.0%})" if row["share"] < 1 else "")
            for row in fates
            if row["collection"] == collection
        ]
        whose = "Its descendants' fates are" if shares[1:] else "Its fate is"
        if shares != [link("tissue", "other")]:
            yield say(ANNOTATED, "{} {}.", whose, joined(shares, 3))
    timed = [row for row in _timed(store, cell) if row["control"] and row["cycles"]]
    medians = [
        f"{number(median(own))} in {dataset} ({counted(len(own), 'embryo')})"
        for dataset in dict.fromkeys(row["dataset"] for row in sorted(timed, key=lambda row: -len(row["cycles"])))
        for own in [[cycle for row in timed if row["dataset"] == dataset for cycle in row["cycles"]]]
    ]
    if medians:
        yield say(MEASURED, "In minutes, its median cycle among controls is {}.", joined(medians, 3))
    elif not _timed(store, cell):
        yield say(MEASURED, "No loaded embryo shows it.")
    found = [row for row in store.rows("inductions", "inductions") if row["q"] is not None]
    senders = [row for row in store.rows("induction_senders", "inductions", cell=cell) if row["rank"] == 1]
    for row in list({row["pathway"]: row for row in found[::-1] if row["cell"] == cell}.values())[::-1]:
        keys = ("result", "dataset", "pathway")
        yield of_induction(row, next((each for each in senders if all(each[key] == row[key] for key in keys)), None))
    if sent := [row for row in found if row["sender"] == cell]:
        signals = (
            Markup("{} to {}").format(link("pathway", row["pathway"]), link("cell", row["cell"])) for row in sent
        )
        yield say(INFERRED, "It is the likeliest sender of {}.", joined(signals))
    if neighbors := [row["neighbor"] for row in _neighbors(store, cell)]:
        yield say(INFERRED, "It touches {}.", links("cell", neighbors, 6))
    yield from islice(of_expression(store, facts, "gene"), 1)
    defects = [row for row in store.rows("cell_defects", "defects", "reference", root=cell) if row["cell"] == cell]
    changes = (
        Markup("{} under {}").format(_CHANGES[row["kind"]], link("condition", row["condition"], dataset=row["dataset"]))
        for row in sorted(defects, key=lambda row: row["q"])
    )
    if defects:
        yield say(INFERRED, "It {}.", joined(changes, 2))
    own = [fact for fact in of_topic(facts, "transformation") if re.search(rf"(turns|,) {cell} ", fact["detail"])]
    yield from of_transformations(visit, own)
    yield from of_claims(visit, store, read_naming(store, "CanonicalCell", [cell]))
    yield from of_notes(visit, facts)


def _of_kin(cell: str, facts: list[Row], node: Row) -> Sentence:
    kin = {
        relation: links("cell", names)
        for relation in ("mother", "sister", "daughter")
        if (names := [fact["item"] for fact in of_topic(facts, "lineage") if fact["detail"] == relation])
    }
    text = Markup("a daughter of {}").format(kin["mother"]) if "mother" in kin else Markup("the zygote")
    text += Markup(", and the sister of {}.").format(kin["sister"]) if "sister" in kin else "."
    text += Markup(" It divides into {}.").format(kin["daughter"]) if "daughter" in kin else ""
    if node.get("dies"):
        text += " It dies in the embryo."
    elif node.get("terminal_name", cell) != cell:
        about = node.get("description", "").rstrip(".")
        text += f" It is {node['terminal_name']}{': ' * bool(about)}{about}."
    return say(ANNOTATED, "{} is {}", cell, text)
