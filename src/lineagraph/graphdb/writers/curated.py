"""What curators added to lineagraph's nodes and edges, kept when these are taken away.

An element that a curator added to is retired, not deleted: a node gets the label `Retired<Label>`, and an edge the type
RETIRED. Whenever its successor is written, it comes back or hands its additions on.
"""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from lineagraph.graphdb import schema
from lineagraph.graphdb.engines.interface import Parameters
from lineagraph.graphdb.schema import Kind, quoted
from lineagraph.graphdb.transaction import Reader, Transaction, keys_of
from lineagraph.graphdb.writers import bulk

RETIRED_EDGE = ("retired_type", "retired_at", "retired_own")
_EDGES_AT_ONCE = 100_000


def is_remembered(kind: Kind, name: str) -> bool:
    """Whether each file's value of a property is kept in `_stated`. An undeclared one is a column of a sheet."""
    declared = kind.properties.get(name)
    if declared is None or kind.bulky:
        return not kind.bulky
    return declared.owner != "lineagraph" and not declared.bulky


def is_ours(x: str, kind: Kind, written: Collection[str] | None = None) -> str:
    """Cypher for whether lineagraph wrote the property `name` of `x`. `written` narrows the declared ones."""
    of_results = [name for name, each in kind.properties.items() if each.owner == "result"]
    declared = [name for name, each in kind.properties.items() if each.owner in ("file", "lineagraph")]
    always = [name for name in declared if not is_remembered(kind, name) or kind.properties[name].outlasts_files]
    always = [*always, "_stated", *(["_derived"] if kind.is_node else ["sources", "_named"])] if written is None else []
    # A Run names its own values in `_derived`, unless it is of format 1.
    is_result = f"{x}._derived IS NULL" if kind.name == "Run" else f"{x}.run IS NOT NULL AND {x}.result IS NOT NULL"
    return (
        f"(name IN {always} OR (name IN {['run', 'result', *(of_results if written is None else ())]} AND {is_result}) "
        f"OR name IN coalesce({x}._derived, []) OR CASE WHEN {x}._stated IS NULL "
        f"THEN name IN {declared if written is None else sorted(written)} "
        f"""ELSE {x}._stated CONTAINS ('"' + name + '":') END)"""
    )


def is_our_edge(r: str) -> str:
    """Cypher for whether an edge is part of the structure, or was stated by a file, or written by a run."""
    marked = [name for name, kind in schema.edge_types().items() if kind.owner in ("file", "result")]
    structure = " OR ".join(
        f"(type({r}) = '{name}' AND '{start}' IN labels(startNode({r})) AND '{end}' IN labels(endNode({r})))"
        for name, kind in schema.edge_types().items()
        for start, end in (kind.ends if kind.owner == "lineagraph" else ())
    )
    return f"((type({r}) IN {marked} AND coalesce({r}.run, {r}.sources) IS NOT NULL) OR {structure})"


def has_additions(x: str, kind: Kind) -> str:
    """Cypher for whether a curator gave `x` a property, or if it is a node, a label or an edge."""
    properties = f"any(name IN keys({x}) WHERE NOT {is_ours(x, kind)})"
    if not kind.is_node:
        return properties
    return (
        f"(size(labels({x})) > 1 OR {properties} OR EXISTS {{ MATCH ({x})-[own]-() WHERE NOT {is_our_edge('own')} }})"
    )


def _our_edge_types(graph: Reader, match: str, parameters: Parameters) -> list[Kind]:
    found = graph.read(f"{match} MATCH (n)-[r]-() WHERE {is_our_edge('r')} RETURN DISTINCT type(r) AS name", parameters)
    return [schema.declared()[name] for name in found["name"]]


def _edges_of(match: str, kind: Kind) -> str:
    return f"{match} MATCH (n)-[r:{kind.name}]-() WHERE {is_our_edge('r')}"


def curated_nodes(graph: Reader, label: str, match: str, parameters: Parameters) -> list[str]:
    """The keys of those nodes `n` of `match` that a curator added to, or to one of whose edges."""
    kind = schema.declared()[label]
    tests = [f"{match} WITH n WHERE {has_additions('n', kind)}"]
    for edges in _our_edge_types(graph, match, parameters):
        tests.append(f"{_edges_of(match, edges)} AND {has_additions('r', edges)}")
    return sorted(
        {key for test in tests for key in graph.read(f"{test} RETURN n.{kind.key} AS key", parameters)["key"]}
    )


def withdraw_edges(
    tx: Transaction, name: str, match: str, parameters: Parameters, written: Collection[str] | None = None
) -> int:
    """Delete or retire the edges `r` of `match`, which are all of one type, and return their number."""
    part = f"""
        {match} WITH DISTINCT r LIMIT {_EDGES_AT_ONCE}
        WITH r, startNode(r) AS a, endNode(r) AS b,
             [name IN keys(r) WHERE {is_ours("r", schema.declared()[name], written)}] AS own
        WITH r, a, b, own, CASE WHEN size(own) < size(keys(r)) AND NOT $force THEN [1] ELSE [] END AS kept
        FOREACH (_ IN kept | CREATE (a)-[x:RETIRED]->(b)
            SET x = properties(r) SET x.retired_type = $type, x.retired_at = $time, x.retired_own = own)
        DELETE r RETURN count(*) AS edges, sum(size(kept)) AS kept
        """
    parameters, edges, kept = {**parameters, "force": tx.force, "type": name, "time": tx.time}, 0, 0
    while True:
        found = tx.read(part, parameters)
        edges, kept = edges + (last := int(found["edges"].sum())), kept + int(found["kept"].sum())
        if last < _EDGES_AT_ONCE:
            break
        tx.statements.bulk(last)
    if edges:
        tx.changed.add(name)
    if kept:
        tx.retired[f"{name} edge"] += kept
        tx.kinds_with_retired.add(name)
    return edges


def withdraw_nodes(tx: Transaction, label: str, match: str, parameters: Parameters) -> None:
    """Delete or retire the nodes `n` of `match`. Lineagraph's edges on them are withdrawn too."""
    kind = schema.declared()[label]
    if tx.read(f"{match} RETURN 1 LIMIT 1", parameters).empty:
        return
    for edges in _our_edge_types(tx, match, parameters):
        tx.changed.add(edges.name)
        if not tx.force:
            withdraw_edges(tx, edges.name, _edges_of(match, edges), parameters)
    changes = label, keys_of(label)
    doomed = "true" if tx.force else f"NOT {has_additions('n', kind)}"
    tx.write(changes, f"{match} WITH DISTINCT n WHERE {doomed} DETACH DELETE n", parameters)
    for key in tx.read(f"{match} RETURN n.{kind.key} AS key", parameters)["key"]:
        # In this order, as the embedded engine takes a node that briefly has both labels for a duplicate.
        relabel = f"MATCH (n:{label} {{{kind.key}: $key}}) REMOVE n:{label} SET n:Retired{label}"
        tx.write(changes, relabel, {"key": key})
        tx.retired[f"{label} {key}"] += 1
        tx.kinds_with_retired.add(label)


def by_keys(label: str) -> str:
    """Matches as `n` the nodes whose keys are in `$keys`."""
    return f"UNWIND $keys AS key MATCH (n:{label} {{{schema.key_of(label)}: key}})"


def names_of(graph: Reader, label: str, keys: Iterable[str]) -> dict[str, str]:
    """The name of each of these nodes, or its key if it has none."""
    if not (wanted := sorted(set(keys))):
        return {}
    return dict(graph.read(f"{by_keys(label)} RETURN key, coalesce(n.name, key)", {"keys": wanted}).to_numpy())


def revive_nodes(tx: Transaction, label: str, rows: bulk.Rows) -> bulk.Rows:
    """Make each retired node that is one of `rows` that node again, and return the other rows."""
    if label not in tx.kinds_with_retired or not len(rows):
        return rows
    kind = schema.declared()[label]

    def identity(node: Mapping[str, Any]) -> str:
        values = map(node.get, kind.identity)
        return repr([sorted(value) if isinstance(value, list) else value for value in values])

    ours = f"[name IN keys(n) WHERE {is_ours('n', kind)}]"
    found = tx.read(f"MATCH (n:Retired{label}) RETURN id(n), n, {ours}").to_numpy()
    retired, others = {identity(node): (ref, node, names) for ref, node, names in found}, []
    for row in bulk.records(rows):
        if identity(row) not in retired:
            others.append(row)
            continue
        ref, node, names = retired.pop(identity(row))
        tx.write(
            label,
            f"MATCH (n:Retired{label}) WHERE id(n) = $ref SET n += $values REMOVE n:Retired{label} SET n:{label}",
            {"ref": ref, "values": dict.fromkeys(names) | {k: v for k, v in row.items() if v is not None}},
        )
        tx.retired.pop(f"{label} {node.get(kind.key)}", None)
    return others


def revive_edges(tx: Transaction, start: str, name: str, end: str) -> None:
    """Hand the additions of retired edges on to the edges that have taken their places."""
    if name not in tx.kinds_with_retired:
        return
    kind, scope = schema.declared()[name], " {embryo: $embryo}" if tx.embryo and start == "Cell" else ""
    arrow = "-" if kind.symmetric else "->"
    same = " ".join(f"AND coalesce(new.{each}, '') = coalesce(old.{each}, '')" for each in kind.identity)
    pairs = f"""
        MATCH (a:{start}{scope})-[old:RETIRED]{arrow}(b:{end}) WHERE old.retired_type = $type
        MATCH (a)-[new:{name}]->(b) WHERE {is_our_edge("new")} {same}
        WITH DISTINCT old, new, [name IN keys(old) WHERE NOT name IN old.retired_own + {list(RETIRED_EDGE)}] AS added
    """
    parameters = {"type": name, "embryo": tx.embryo, "time": tx.time}
    for added in tx.read(f"{pairs} RETURN DISTINCT added", parameters)["added"]:
        copies = "".join(f"SET new.{quoted(each)} = old.{quoted(each)} " for each in added)
        revived = tx.write(
            name,
            f"{pairs} WHERE added = $added {copies} WITH DISTINCT old WITH old, old.retired_at = $time AS recent "
            "DELETE old RETURN recent",
            parameters | {"added": added},
        )
        tx.retired[f"{name} edge"] -= int(revived["recent"].sum())


def create(tx: Transaction, new: bulk.Nodes | bulk.Edges) -> None:
    """Write nodes or edges, with all that curators added to their predecessors."""
    if isinstance(new, bulk.Nodes):
        bulk.create_nodes(tx, new.label, revive_nodes(tx, new.label, new.rows))
    elif len(new.rows):
        bulk.create_edges(tx, new.start, new.kind, new.end, new.rows)
        revive_edges(tx, new.start, new.kind, new.end)


def link(tx: Transaction, start: str, name: str, end: str, pairs: Iterable[tuple[str, str]]) -> None:
    """Write the missing edges of the structure, which carry no properties and go only with their nodes."""
    bulk.merge_edges(tx, start, name, end, [{"start": a, "end": b} for a, b in pairs])
    revive_edges(tx, start, name, end)


def delete_retired(tx: Transaction) -> None:
    tx.write((), "MATCH ()-[r:RETIRED]->() WHERE r.retired_type IS NOT NULL DELETE r")
    nodes = "MATCH (n) WHERE any(label IN labels(n) WHERE label IN $labels)"
    tx.write("ABOUT", f"{nodes} DETACH DELETE n", {"labels": retired_labels()})
    tx.kinds_with_retired.clear()


def retired_labels() -> list[str]:
    return [f"Retired{name}" for name, kind in schema.labels().items() if kind.owner != "curator"]


def free_name(name: str, taken: Collection[str]) -> str:
    """Where a curator's value goes when another takes its place."""
    name += "_curated"
    return name if name not in taken else free_name(name, taken)
