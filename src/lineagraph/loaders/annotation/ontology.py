"""OBO files."""

import io
from pathlib import Path
from typing import TYPE_CHECKING

from lineagraph.model.errors import InputError

if TYPE_CHECKING:
    import networkx as nx


def is_ontology(text: str) -> bool:
    return text.lstrip().startswith(("format-version:", "[Term]"))


def parse_ontology(text: str, path: Path) -> "nx.MultiDiGraph[str]":
    """The terms that are not obsolete, with an edge from each to its parents, keyed by the relation."""
    import obonet

    lines = [line.strip() for line in text.splitlines()]
    try:
        # obonet warns about a header that does not name the ontology.
        terms: nx.MultiDiGraph[str] = obonet.read_obo(io.StringIO("\n".join(["ontology: unnamed", "", *lines])))
    except (ValueError, KeyError) as error:
        raise InputError(path, f"is not a readable OBO file ({str(error).strip()}). Download it again.") from None
    if not terms:
        raise InputError(path, "has no terms. Is the file cut short?")
    return terms
