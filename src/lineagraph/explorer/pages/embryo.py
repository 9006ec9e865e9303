"""An embryo's page."""

import json
from collections.abc import Iterator
from functools import partial

from markupsafe import Markup

from lineagraph.explorer.addresses import joined, link, link_to, links, with_query
from lineagraph.explorer.forms import form_of
from lineagraph.explorer.pages import curation
from lineagraph.explorer.pages.comparison import Side, comparison_part
from lineagraph.explorer.pages.figures import embryo_rows, linked_tree
from lineagraph.explorer.pages.page import Page, Part, Visit
from lineagraph.explorer.pages.sentences import TESTS, Sentence, lead, number, say
from lineagraph.explorer.pages.tables import CURATED, INFERRED, MEASURED, answer, table_part
from lineagraph.explorer.snapshot import Reading, Row
from lineagraph.model.embryos import UNKNOWN_CONDITION
from lineagraph.model.wording import counted
from lineagraph.queries.lineage.lookup import require_embryo
from lineagraph.views.panels.panel import Panel
from lineagraph.workflows.report.shared import Data

_VERDICT = (
    "defective focus timing_defect topology_defect clock_defect slowing_defect clock timing_distance topology_conflicts"
)


def embryo_page(visit: Visit, name: str) -> Page:
    embryo = require_embryo(visit.graph, name)
    row = Reading(visit.graph, visit.graph).once(embryo_rows)[embryo]
    fixed, why = {"embryo": embryo}, {"reason": dict[str, str](), "evidence": dict[str, str]()}
    forms = [
        form_of(f"Note on {embryo}", "add_note", fixed, text={"label": "note"}, cell={}, evidence={}),
        form_of("Exclude it, or a sublineage", "exclude", fixed, cell={}, **why),
        *[form_of("Swap two sisters", "swap", fixed, cell={}, **why)] * row["named"],
    ]
    if row["has_positions"]:
        asked = {name: dict[str, str]() for name in ("controls", "given", "min_confidence")}
        forms.append(form_of("Name its cells", "name", {"embryos": json.dumps([embryo])}, **asked))
    parts = [
        lead(partial(_tell, row)),
        *(_by_name(visit, row) if row["named"] else [_by_links(embryo)]),
        table_part("embryo.findings", answer("findings", embryo=embryo, columns="finding")),
        *curation.forms_part(visit, forms),
        curation.notes_part(visit, answer("notes", embryo=embryo)),
        curation.history_part(embryo),
    ]
    queries = [
        "subtree",
        *["explain_distance"] * row["named"],
        *(("contact_changes", "suspect_names") if row["named"] and row["has_positions"] else ()),
        "cell_namings",
    ]
    more = Markup(" · ").join(link_to(with_query(f"/query/{query}", embryo=embryo), query) for query in queries)
    return Page(embryo, "embryo", parts, Markup("Ask: ") + more)


def _by_links(embryo: str) -> Part:
    def read(store: Reading) -> Data | None:
        tree = linked_tree(store, embryo)
        return tree if tree["paths"] else None

    return Part(
        Panel(
            "trees",
            "Its tree",
            "By its tracker's links.",
            "lineage",
            basis=MEASURED,
            empty="All its cells are excluded.",
        ),
        read,
    )


def _by_name(visit: Visit, row: Row) -> list[Part]:
    embryo = row["embryo"]
    calls = "origin call destination established q efficiency pace cells"
    return [
        comparison_part(visit, Side(embryo), row["dataset"]),
        table_part(
            "embryo.verdict",
            answer("embryo_defects", "defects", columns=_VERDICT, where={"embryo": embryo}, condition=row["condition"]),
        ),
        table_part(
            "embryo.sublineages",
            answer(
                "sublineage_calls",
                "transformations",
                embryo=embryo,
                columns=calls,
                where={"call": ["transformed", "perturbed"]},
            ),
        ),
        table_part(
            "embryo.nearest",
            answer(
                "nearest_embryos",
                "distances",
                embryo=embryo,
                columns="embryo condition branch_rms shared_cells topology_conflicts",
            ),
        ),
        table_part(
            "embryo.positions",
            answer("position_defects", "reference", embryo=embryo, columns="cell score distance dx dy dz"),
        ),
    ]


def _tell(row: Row, store: Reading) -> Iterator[Sentence]:
    embryo = row["embryo"]
    store.once(embryo_rows)
    is_stated = row["condition"] not in (None, UNKNOWN_CONDITION)
    of = link("condition", row["condition"], dataset=row["dataset"]) if is_stated else "no stated condition"
    lasting = f" for {number(row['duration'])} minutes" if row["duration"] else ""
    reporter = Markup(" It reports {}.").format(links("gene", row["reporter"].split(";"))) if row["reporter"] else ""
    values = (
        embryo,
        "a control" if row["control"] else "an embryo",
        of,
        link("data set", row["dataset"] or ""),
        counted(row["cells"] or 0, "cell"),
    )
    yield say(MEASURED, "{} is {} of {}, in {}. {} were traced{}.{}", *values, lasting, reporter)
    if not row["named"]:
        yield say(
            MEASURED,
            "Its cells have no Sulston names to be compared by. For a worm, run <code>lineagraph name</code>.",
        )
    verdicts = store.rows("embryo_defects", "defects", condition=row["condition"]) if row["named"] else []
    for verdict in [each for each in verdicts if each["embryo"] == embryo][:1]:
        kinds = [text for kind, text in TESTS.items() if verdict.get(f"{kind}_defect")]
        focus = Markup(", most of all in {}").format(link("cell", verdict["focus"])) if verdict["focus"] else ""
        pace = f" Its cycles take {verdict['clock']:.2f} times as long as theirs." if verdict["clock"] else ""
        if verdict["defective"]:
            yield say(INFERRED, "It lies outside its controls' range in {}{}.{}", joined(kinds), focus, pace)
        else:
            yield say(
                INFERRED,
                "{}{}",
                "It could not be judged." if verdict["defective"] is None else "It lies within its controls' range.",
                pace,
            )
    calls = [
        each
        for each in store.rows("sublineage_calls", "transformations", embryo=embryo)
        if each["call"] == "transformed"
    ]
    changes = [
        Markup("{} has the timing of {}{}").format(
            link("cell", each["origin"]),
            link("cell", each["destination"]),
            "" if each["established"] else " (not established by its replicates)",
        )
        for each in calls
        if each["destination"] and not each["within"]
    ]
    if changes:
        yield say(INFERRED, "{}.", joined(changes, 3))
    notes = store.rows("notes", embryo=embryo)
    corrections = [
        f"{each['kind']} of {each['cells'] or 'the whole embryo'}" for each in notes if each["kind"] != "remark"
    ]
    if corrections:
        yield say(CURATED, "Curators have corrected it: {}.", joined(corrections))
    for note in [each for each in notes if each["kind"] == "remark"][-1:]:
        yield say(CURATED, "{} ({}).", note["text"][:200].rstrip("."), note["author"])
