"""Questions about pathway barcodes, and about the networks that are drawn from them."""

from typing import Annotated

import pandas as pd

from lineagraph.graphdb.store import Store
from lineagraph.model.annotation import BarcodeKind, ExpressionData, HubsOf
from lineagraph.model.errors import UsageError, unknown
from lineagraph.model.jobs.options import CellName, Option, Result
from lineagraph.model.species import WORM
from lineagraph.model.wording import log
from lineagraph.queries.catalog import named_query
from lineagraph.queries.genes.names import loaded_species
from lineagraph.queries.lineage.lookup import require_cell
from lineagraph.queries.results import choose_result

_FIRST_STEP = {"domain": "analyze domains", "cell": "load expression", "tissue": "load fates"}


def _result_with(store: Store, result: str | None, dataset: str | None) -> str:
    result = choose_result(store, "barcodes", result)
    if dataset is not None and dataset not in (known := store.ask("barcode_run", result=result)["datasets"].item()):
        raise unknown("data set with barcodes", dataset, known)
    return result


@named_query(example='"domain"')
def barcodes(
    store: Store,
    kind: Annotated[BarcodeKind | None, Option("Only those of this kind.")] = None,
    dataset: ExpressionData = None,
    result: Result = None,
) -> pd.DataFrame:
    """Barcodes of domains, cells and tissues: 1 stands out, ~ is background, 0 absent, ? not assayed."""
    found = store.ask("barcodes", result=_result_with(store, result, dataset), kind=kind, dataset=dataset)
    if found.empty and kind:
        raise UsageError(
            f"There are no {kind} barcodes{f' in {dataset}' if dataset else ''}. "
            f"Run `lineagraph {_FIRST_STEP[kind]}`, and then `lineagraph analyze barcodes`."
        )
    return found


@named_query(example='"cell", "ABp"')
def barcode_positions(
    store: Store,
    kind: Annotated[BarcodeKind, Option("Whose barcodes.")] = "domain",
    subject: Annotated[str | int | None, Option("Only this domain's number, cell or tissue.")] = None,
    dataset: ExpressionData = None,
    result: Result = None,
) -> pd.DataFrame:
    """Each position of a barcode: its state, whether it sends, receives and responds, and the genes."""
    result = _result_with(store, result, dataset)
    if subject is not None:
        subject = require_cell(store, str(subject)).name if kind == "cell" else str(subject)
    found = store.ask("barcode_positions", result=result, kind=kind, subject=subject, dataset=dataset)
    if found.empty:
        known = barcodes(store, kind, dataset, result)["subject"]
        if subject is None or subject in set(known):
            raise UsageError(f"The {kind}s of these barcodes are gone. Run `lineagraph analyze barcodes` again.")
        raise unknown(f"barcode of the {kind}", subject, known)
    return found


@named_query(example='"E", sublineage=True')
def cell_pathways(
    store: Store,
    cell: CellName,
    sublineage: Annotated[bool, Option("Count all its descendants too.")] = False,
    dataset: ExpressionData = None,
    result: Result = None,
) -> pd.DataFrame:
    """The panel's pathways in a cell, or in its sublineage."""
    result, root = _result_with(store, result, dataset), require_cell(store, cell)
    found = store.ask("cell_pathways", result=result, path=root.path, sublineage=sublineage, dataset=dataset)
    if found.empty:
        log.info("No expression was measured in %s%s.", root.name, " or its descendants" if sublineage else "")
    return found


@named_query(reads="barcodes")
def domain_network(store: Store, result: Result = None) -> pd.DataFrame:
    """The pairs of domains that share pathways, and whether they touch."""
    found = store.ask("domain_network", result=result)
    if found.empty:
        barcodes(store, "domain", result=result)
        log.info("No pathway is present in two domains. `lineagraph query barcode_positions` has each one's.")
    return found


@named_query(reads="barcodes")
def domain_signals(store: Store, result: Result = None) -> pd.DataFrame:
    """For each domain that responds to a pathway, the three touching ones with most of a ligand."""


@named_query(reads="barcodes")
def pathway_hubs(store: Store, pathway: HubsOf = None, result: Result = None) -> pd.DataFrame:
    """The genes that link two or more of the panel's pathways in the interaction network."""
    positions = store.ask("barcode_run", result=result)["positions"].item()
    if pathway is not None and pathway.casefold() not in map(str.casefold, positions):
        raise unknown("pathway in the panel", pathway, positions)
    found = store.ask("pathway_hubs", result=result, pathway=pathway)
    if found.empty and WORM not in loaded_species(store, ["interactions"]):
        raise UsageError("The graph has no interactions. Run `lineagraph load interactions`, then `analyze barcodes`.")
    return found
