"""A condition's page. Each data set's is its own, since its embryos are judged by that data set's controls."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

import pandas as pd
from markupsafe import Markup

from lineagraph.explorer.addresses import address, joined, link, link_to, links
from lineagraph.explorer.pages import curation
from lineagraph.explorer.pages.comparison import Side, comparison_part
from lineagraph.explorer.pages.figures import embryo_rows
from lineagraph.explorer.pages.page import Page, Visit
from lineagraph.explorer.pages.sentences import TESTS, Sentence, lead, say, with_links
from lineagraph.explorer.pages.tables import INFERRED, MEASURED, answer, table_part
from lineagraph.explorer.snapshot import Reading, Row
from lineagraph.graphdb.claims import read_naming
from lineagraph.model.errors import unknown
from lineagraph.model.wording import counted

_GENES = "UNWIND $embryos AS id MATCH (:Embryo {id: id})-[:PERTURBS]->(g:Gene) RETURN DISTINCT g.id AS id"
_SPATIAL = ("reference", "contacts", "reporters")


def condition_page(visit: Visit, condition: str) -> Page:
    every = list(Reading(visit.graph, visit.graph).once(embryo_rows).values())
    datasets = [
        name for name, _ in Counter(row["dataset"] for row in every if row["condition"] == condition).most_common()
    ]
    if not datasets:
        raise unknown("condition", condition, [row["condition"] for row in every if row["condition"]])
    if (dataset := visit.query.get("dataset") or datasets[0]) not in datasets:
        raise unknown(f"data set with {condition} called", dataset, datasets)
    own: Row = {"condition": condition, "dataset": dataset}
    embryos = [row for row in every if own.items() <= row.items()]
    genes = list(dict.fromkeys(gene for row in embryos for gene in (row["perturbed_gene"] or "").split(";") if gene))

    gene_ids = visit.graph.read(_GENES, {"embryos": [row["embryo"] for row in embryos]})["id"].tolist()

    def listed(store: Reading) -> pd.DataFrame:
        store.once(embryo_rows)
        judged = {row["embryo"]: row for row in store.rows("embryo_defects", "defects", condition=condition)[::-1]}
        columns = "embryo cells defective focus clock timing_distance batch reporter excluded"
        return pd.DataFrame([judged.get(row["embryo"], {}) | row for row in embryos], columns=columns.split())

    verdicts = [
        table_part(
            "condition.verdict",
            answer(
                "gene_defects",
                "defects",
                where=own,
                columns="gene affected q phenotypes cells focus embryos defective judged clock slowing",
            ),
        ),
        table_part(
            "condition.defects",
            answer("cell_defects", "defects", "reference", columns="cell kind embryos judged effect q", **own),
        ),
        table_part(
            "condition.transformations",
            answer(
                "transformations",
                "transformations",
                where=own,
                columns="origin destination established q first judged penetrance",
            ),
        ),
        table_part(
            "condition.space",
            answer(
                "change_verdicts", *_SPATIAL, columns="measure reporter verdict embryos controls found q surest", **own
            ),
        ),
        table_part(
            "condition.contacts",
            answer("contact_defects", "contacts", columns="change cell other embryos judged q", **own),
        ),
        table_part(
            "condition.reporters",
            answer(
                "reporter_changes",
                "reporters",
                columns="reporter root change control_level level q embryos judged",
                **own,
            ),
        ),
    ]
    forms = [
        form
        for gene in genes[:3]
        for form in (curation.note_form(gene, gene=gene), *curation.claim_forms("gene", gene, gene))
    ]
    parts = [
        lead(partial(_tell, visit, own, embryos, genes)),
        comparison_part(visit, Side("", dataset, condition), dataset),
        *([] if all(row["control"] for row in embryos) else verdicts),
        table_part("condition.embryos", listed),
        *(curation.forms_part(visit, forms) if forms else []),
        *([curation.claims_part(visit, lambda store: read_naming(store, "Gene", gene_ids))] if gene_ids else []),
        curation.notes_part(visit, partial(_notes, ids={row["embryo"] for row in embryos}, genes=gene_ids)),
    ]
    others = [link_to(address("condition", condition, dataset=name), name) for name in datasets if name != dataset]
    return Page(
        condition,
        "condition",
        parts,
        Markup("In {}").format(dataset) + (Markup(". Also in {}").format(joined(others)) if others else ""),
    )


def _notes(store: Reading, ids: set[str], genes: list[str]) -> pd.DataFrame:
    """Those on its embryos, their cells and its genes."""
    notes = store.ask("note_subjects")
    own = notes["embryo"].isin(ids) | notes["id"].isin(genes)
    return answer("notes", where={"id": notes.loc[own, "note"].tolist()})(store)


def _tell(
    visit: Visit, own: dict[str, str], embryos: list[Row], genes: list[str], store: Reading
) -> Iterator[Sentence]:
    def of_it(rows: list[Row]) -> list[Row]:
        """From one result only."""
        rows = [row for row in rows if own.items() <= row.items()]
        return [row for row in rows if row["result"] == rows[0]["result"]]

    store.once(embryo_rows)
    lacks = Markup(" It perturbs {}.").format(links("gene", genes)) if genes else ""
    remarks = " It is a control." * all(row["control"] for row in embryos)
    if excluded := sum(row["excluded"] for row in embryos):
        remarks += f" Curators have excluded {counted(excluded, 'embryo')}."
    yield say(
        MEASURED,
        "{} has {} in {}.{}{}",
        own["condition"],
        counted(len(embryos), "embryo"),
        link("data set", own["dataset"]),
        lacks,
        remarks,
    )
    for row in [row for row in of_it(store.rows("gene_defects", "defects")) if not row["control"]][:1]:
        if row["affected"]:
            focus = Markup(", most of all in {}").format(link("cell", row["focus"])) if row["focus"] else ""
            yield say(
                INFERRED,
                "It differs from its controls (q = {:.2g}) in {}{}.",
                row["q"],
                joined(TESTS[test] for test in row["phenotypes"]),
                focus,
            )
        elif row["affected"] is None:
            yield say(INFERRED, "Its embryos or its controls are too few to decide whether its timing is affected.")
        else:
            yield say(
                INFERRED,
                "Its timing is not shown to differ from the controls'{}.",
                "" if row["q"] is None else f" (q = {row['q']:.2g})",
            )
    for row in [row for row in of_it(store.rows("transformations", "transformations")) if row["established"]][:3]:
        cells = link("cell", row["origin"]), link("cell", row["destination"])
        yield say(
            INFERRED,
            "{} takes the timing of {}, in {} of {} embryos (q = {:.2g}).",
            *cells,
            row["first"],
            row["judged"],
            row["q"],
        )
    changed = {(row["measure"], row["reporter"]): row for row in store.rows("change_verdicts", *_SPATIAL, **own)[::-1]}
    for row in [row for row in changed.values() if row["verdict"] == "changed"][:3]:
        what = Markup("the reporter {}").format(link("gene", row["reporter"])) if row["reporter"] else row["measure"]
        yield say(INFERRED, "It changes {}: {}.", what, with_links(visit, row["surest"] or ""))
