"""Claims read from the graph."""

from collections.abc import Collection

from lineagraph.graphdb.schema import key_of
from lineagraph.graphdb.transaction import Reader
from lineagraph.model.claims import PARTS, RELATIONS, Claim, Term
from lineagraph.model.species import WORM

_EDGES = "|".join(PARTS.values())
_PART_OF_EDGE = {edge: part for part, edge in PARTS.items()}
# Many claims name the same node, and two statements take half as long as one that collects each claim's parts.
_TERMS = f"""
WITH c MATCH (c)-[r:{_EDGES}]->(x) WITH x, type(r) AS edge, r._end_named AS handle, collect(c.id) AS ids
RETURN ids, edge, handle, coalesce(x.key, x.id, x.name) AS key,
       CASE WHEN x.species <> '{WORM.name}' THEN x.id ELSE coalesce(x.name, x.id) END AS name"""
_FACT = "c {.id, .relation, .negated, .role}"
_WHOLE = "properties(c)"
_FIELDS = {*Claim._fields} - {*PARTS, "handles"}


def read_claims(graph: Reader, relation: str | None = None, *, cell: str | None = None) -> list[Claim]:
    """All claims, or those of one relation, or only those of it that name a cell. The oldest is first."""
    if cell is not None:
        match = "MATCH (:CanonicalCell {name: $cell})<-[:SUBJECT|OBJECT]-(c:Claim) WHERE c.relation = $relation"
    else:
        match = "MATCH (c:Claim)" if relation is None else "MATCH (c:Claim {relation: $relation})"
    return _read(graph, f"// The claims\n{match}", _WHOLE, relation=relation, cell=cell)


def read_naming(graph: Reader, label: str, keys: Collection[str], relation: str | None = None) -> list[Claim]:
    """Those that name any of these nodes, in any part."""
    match = f"""// The claims
        UNWIND $keys AS key MATCH (named:{label} {{{key_of(label)}: key}}) WITH named
        MATCH (named)<-[:{_EDGES}]-(c:Claim) WHERE $relation IS NULL OR c.relation = $relation WITH DISTINCT c"""
    return _read(graph, match, _WHOLE, relation=relation, keys=sorted(keys))


def read_retracted(graph: Reader) -> list[Claim]:
    return _read(graph, "MATCH (c:RetractedClaim)", _WHOLE)


def read_denials(graph: Reader, relation: str, objects: Collection[str] | None = None) -> list[Claim]:
    """The negative claims of a relation, without their evidence. An analysis names the `objects` that it can meet."""
    match = f"// The negative claims of `{relation}`\nMATCH (c:Claim {{relation: $relation}}) WHERE c.negated = true"
    if objects is not None:
        match += " MATCH (c)-[:OBJECT]->(o) WHERE o.id IN $objects"
    return _read(graph, match, _FACT, relation=relation, objects=sorted(objects or ()))


def _read(graph: Reader, match: str, properties: str, **parameters: object) -> list[Claim]:
    """One that someone has left without a number, subject or object in Cypher is passed over."""
    stored = graph.read(f"{match}\nRETURN {properties} AS claim", parameters)["claim"].tolist()
    if not stored:
        return []
    numbered = (claim for claim in stored if type(claim.get("id")) is int)
    claims = {claim["id"]: {name: claim[name] for name in _FIELDS.intersection(claim)} for claim in numbered}
    for ids, edge, handle, key, name in graph.read(match + _TERMS, parameters).to_numpy():
        part, term = _PART_OF_EDGE[edge], Term(key, name)
        for claim in (claims[id] for id in ids if id in claims):
            claim[part] = term
            if isinstance(handle, str):
                claim["handles"] = tuple(sorted([*claim.get("handles", ()), (part, handle)]))
    found = []
    for _, claim in sorted(claims.items()):
        if (relation := RELATIONS.get(claim.get("relation", ""))) and all(map(claim.__contains__, relation.needs)):
            claim["tables"] = tuple(claim.get("tables") or ())
            found.append(Claim(**claim))
    return found
