"""The loaded ligands, and those that a cell's neighbors express."""

import pandas as pd

from lineagraph.graphdb.store import Store
from lineagraph.model.annotation import CONTACT_SUPPORT, EXPRESSED_FROM, ExpressionData, MinLevel
from lineagraph.model.claims import EXPRESSES
from lineagraph.model.errors import UsageError
from lineagraph.model.jobs.options import CellName
from lineagraph.model.space import ContactsResult, MinSupport
from lineagraph.queries.catalog import named_query
from lineagraph.queries.curation.claimed import claims_in_force, with_claims
from lineagraph.queries.genes.expression import require_dataset
from lineagraph.queries.lineage.lookup import require_cell
from lineagraph.queries.results import choose_result, find_result


def require_ligands(store: Store) -> pd.DataFrame:
    """Every ligand with its receptor. There is at least one pair."""
    pairs = store.ask("ligand_pairs")
    if pairs.empty:
        raise UsageError("The graph has no ligands yet. Run `lineagraph load ligands` first.")
    return pairs


@named_query(example='"ABp"', returns="dataset neighbor ligand level unit pathways curated")
def neighbor_ligands(
    store: Store,
    cell: CellName,
    dataset: ExpressionData = None,
    min_level: MinLevel = None,
    min_support: MinSupport = CONTACT_SUPPORT,
    contacts: ContactsResult = None,
) -> pd.DataFrame:
    """From a cell to its neighbors, to the ligands that they express, to those ligands' pathways."""
    contacts, reporters = choose_result(store, "contacts", contacts), find_result(store, "expression")
    touching = {"cell": require_cell(store, cell).name, "contacts": contacts, "min_support": min_support}
    expressed = {"dataset": dataset, "min_level": min_level or EXPRESSED_FROM, "reporters": reporters}
    found = store.ask("neighbor_ligands", **touching, **expressed)
    if found.empty:
        require_ligands(store)
        require_dataset(store, dataset, reporters)
    near = store.ask("cell_neighbors", cell=touching["cell"], result=contacts, min_support=min_support, stage=None)
    ligands = store.ask("claimed_ligands", cells=near["neighbor"].tolist())["ligand"].tolist()
    neighbors = set(near["neighbor"])
    claims = [claim for claim in claims_in_force(store, EXPRESSES, genes=ligands) if claim.subject.key in neighbors]
    return with_claims(found, ((each, {"neighbor": each.subject.key, "ligand": each.object.name}) for each in claims))
