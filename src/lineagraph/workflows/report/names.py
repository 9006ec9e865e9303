"""What the search knows of the graph, whether or not a panel shows it."""

from lineagraph.graphdb.store import Store
from lineagraph.workflows.report.shared import Data


def searched_names(store: Store) -> Data:
    """`names` has each thing's kind, name and other spellings, and `leads` the names that a pathway also finds."""
    names = [
        [*_titled(kind, name, species), *sorted({str(other) for other in (id, *others) if other is not None} - {name})]
        for kind, name, id, species, others in store.ask("searched_names").to_numpy()
    ]
    return {"names": names, "leads": store.ask("pathway_leads").to_numpy().tolist()}


def _titled(kind: str, name: object, species: str | None) -> tuple[str, str]:
    if species is None:
        return kind, str(name)
    return (f"gene of {species}", str(name)) if kind == "gene" else (kind, f"{name} ({species})")
