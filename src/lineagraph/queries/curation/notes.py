"""Questions about what curators added."""

from typing import Annotated, Any

import pandas as pd

from lineagraph.graphdb import schema
from lineagraph.graphdb.engines.interface import META
from lineagraph.graphdb.store import Store
from lineagraph.graphdb.writers.curated import RETIRED_EDGE, retired_labels
from lineagraph.graphdb.writers.values import by_source
from lineagraph.model.jobs.job import cypher
from lineagraph.model.jobs.options import OneEmbryo, Option
from lineagraph.model.names import name_of
from lineagraph.queries.catalog import named_query
from lineagraph.queries.curation.samples import require_sample
from lineagraph.queries.lineage.lookup import require_embryo


@named_query("note list", returns="id kind about cells text evidence author time status", whole=True)
def notes(
    store: Store,
    embryo: Annotated[str | None, Option("Only those on this embryo and its cells.", "ID", "--embryo")] = None,
    sample: Annotated[str | None, Option("Only those on this sample and its peak sets.", "NAME", "--sample")] = None,
) -> pd.DataFrame:
    """Curators' remarks and corrections.

    `cells` names the root of an excluded sublineage, or two swapped sisters.
    """
    key, peak_sets = require_sample(store, sample) if sample else (None, [])
    found = store.ask("notes", embryo=embryo and require_embryo(store, embryo), sample=key)
    if peak_sets:
        found = found[found["about"].isin([key, *peak_sets])].reset_index(drop=True)
    cells = list(map(_cells, found["kind"], found["path"], found.pop("root")))
    return found.assign(path=pd.Series(cells, dtype=object)).rename(columns={"path": "cells"})


def _cells(kind: str, path: object, root: object) -> str | None:
    if not isinstance(path, str):
        return root if isinstance(root, str) else None
    return f"{name_of(path + '0')} and {name_of(path + '1')}" if kind == "swap" else name_of(path)


@named_query()
def retired(store: Store, embryo: OneEmbryo = None) -> pd.DataFrame:
    """The nodes and edges that were taken away but kept, with the edges and properties that curators had added."""
    labels = retired_labels()
    found = store.read(_narrowed(store, labels), {"embryo": embryo and require_embryo(store, embryo), "labels": labels})
    kinds = [schema.declared()[name.removeprefix("Retired")] for name in found["kind"]]
    added = pd.Series(list(map(_additions, kinds, found["properties"])), dtype=object)
    return found.assign(kind=[kind.name.lower() if kind.is_node else kind.name for kind in kinds], properties=added)


def _narrowed(store: Store, labels: list[str]) -> str:
    """The query's Cypher with labels, which spare a scan of every node. The graph notes which kinds it has retired."""
    names = store.read(f"MATCH {META} UNWIND m.retired AS name RETURN name")["name"]
    starts = {start for name in names if name in schema.edge_types() for start, _ in schema.edge_types()[name].ends}
    nodes, holders = "|".join(labels), "|".join([*labels, *sorted(starts)])
    return cypher("retired").replace("MATCH (n)", f"MATCH (n:{nodes})", 1).replace("(a)-[r", f"(a:{holders})-[r")


def _additions(kind: schema.Kind, element: dict[str, Any]) -> dict[str, Any]:
    if kind.is_node:
        declared = (name for name, each in kind.properties.items() if each.owner != "curator")
        ours = {*declared, *schema.common()}.union(*by_source(kind, element).values())
    else:
        ours = {*element["retired_own"], *RETIRED_EDGE}
    return {name: value for name, value in element.items() if name not in ours}
