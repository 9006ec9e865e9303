"""A tissue's page."""

from collections.abc import Iterator

from lineagraph.explorer.addresses import links
from lineagraph.explorer.pages import curation
from lineagraph.explorer.pages.figures import embryo_part, tree_part
from lineagraph.explorer.pages.page import Page, Visit
from lineagraph.explorer.pages.sentences import Sentence, lead, say
from lineagraph.explorer.pages.tables import ANNOTATED, INFERRED, answer, table_part
from lineagraph.explorer.snapshot import Reading, Row
from lineagraph.model.errors import unknown
from lineagraph.model.names import lineage_order
from lineagraph.workflows.report.shared import Data


def tissue_page(visit: Visit, tissue: str) -> Page:
    if tissue not in (known := set(visit.graph.ask("cell_fates", cell=None, collection=None)["tissue"])):
        raise unknown("tissue", tissue, known)

    def by_collection(store: Reading) -> dict[str, list[Row]]:
        found = dict[str, list[Row]]()
        for row in store.rows("cell_fates"):
            if row["tissue"] == tissue and row["share"] and row["path"] is not None:
                found.setdefault(row["collection"], []).append(row)
        return found

    def shares(store: Reading) -> Data:
        about = {"subject": tissue, "unit": "share of descendants"}
        return {
            "levels": [
                {"choice": f"{tissue} in {name}", "dataset": name, **about}
                | {"paths": [row["path"] for row in rows], "levels": [row["share"] for row in rows]}
                for name, rows in by_collection(store).items()
            ]
        }

    def tell(store: Reading) -> Iterator[Sentence]:
        for name, rows in by_collection(store).items():
            pure = {row["path"]: row["cell"] for row in rows if row["share"] == 1}
            if tops := [pure[path] for path in sorted(pure, key=lineage_order) if not path or path[:-1] not in pure]:
                yield say(ANNOTATED, "In the table {}, {} is the only fate of {}.", name, tissue, links("cell", tops))
        rows = store.rows("barcode_positions", kind="tissue", subject=tissue)
        if present := [row["pathway"] for row in rows if row["state"] == "present" and (row["q"] or 0) <= 0.05]:
            yield say(INFERRED, "The pathways that stand out in it: {}.", links("pathway", present))

    parts = [
        lead(tell, "narrower"),
        embryo_part(visit, "The cells that give rise to it.", shares),
        tree_part(visit, "The cells that give rise to it.", shares),
        table_part(
            "tissue.barcode",
            answer("barcode_positions", kind="tissue", subject=tissue, columns="pathway state q dataset genes"),
        ),
        table_part(
            "tissue.genes", lambda store: store.table("expressed_in", where=tissue)[["gene", "term", "evidence"]]
        ),
        *curation.forms_part(visit, list(curation.claim_forms("tissue", tissue, tissue))),
        curation.history_part(tissue),
    ]
    return Page(tissue, "tissue", parts)
