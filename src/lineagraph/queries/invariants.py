"""What holds in every sound graph. Each file in cypher/invariants returns the subjects that break its rule."""

from importlib.resources import files

from lineagraph.graphdb.store import Store
from lineagraph.queries.catalog import ask


def invariants() -> list[str]:
    folder = files("lineagraph.queries") / "cypher" / "invariants"
    return sorted(file.name.removesuffix(".cypher") for file in folder.iterdir())


def violations(store: Store, invariant: str) -> list[str]:
    return sorted(map(str, ask(store, f"invariants/{invariant}")["subject"]))
