"""Claims written to the graph and taken back, singly or as all that a table states."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from lineagraph.graphdb.claims import read_claims, read_retracted
from lineagraph.graphdb.engines.interface import META
from lineagraph.graphdb.transaction import Transaction
from lineagraph.graphdb.writers import bulk, curated, mentions
from lineagraph.graphdb.writers.canonical import ensure_canonical_cells
from lineagraph.graphdb.writers.denials import apply_denials, count_denials, doubt_facts, lift_denials
from lineagraph.graphdb.writers.terms import successor_of
from lineagraph.model.authors import author_name
from lineagraph.model.claims import IN_PATHWAY, PARTS, RELATIONS, Claim, Term
from lineagraph.model.errors import UsageError
from lineagraph.model.names import path_of
from lineagraph.model.wording import listed

_CLAIM, _RETRACTED = "Claim", "RetractedClaim"
_LABELS = {"cell": "CanonicalCell", "gene": "Gene", "tissue": "CellType", "pathway": "Pathway"}


def add_claim(tx: Transaction, claim: Claim) -> int:
    """Store a claim that none has made on this evidence, and return its number."""
    for earlier in read_claims(tx, claim.relation):
        if earlier.identity == claim.identity:
            raise UsageError(f"Claim {earlier.id} says this already, on the same evidence: {earlier.sentence}.")
    # The tables that state it still do, so that a second retraction holds against them as the first did.
    revived = [each for each in read_retracted(tx) if each.identity == claim.identity]
    _delete(tx, _RETRACTED, revived)
    tables = tuple(sorted({table for each in revived for table in each.tables}))
    (added,) = _add(tx, [claim._replace(by_hand=True, tables=tables)])
    apply_denials(tx, doubt_facts(tx, [added]))
    return added.id


def retract_claims(tx: Transaction, ids: Sequence[int], reason: str | None, author: str) -> list[Claim]:
    every = {claim.id: claim for claim in read_claims(tx)}
    if missing := sorted(set(ids) - every.keys()):
        raise UsageError(f"There is no claim {missing[0]}. `lineagraph claim list` shows their numbers.")
    claims = [every[id] for id in sorted(set(ids))]
    relations = doubt_facts(tx, claims)
    lift_denials(tx, relations)
    _retract(tx, claims, reason, author)
    _create(tx, _RETRACTED, [claim for claim in claims if claim.tables])
    apply_denials(tx, relations)
    return claims


def state_claims(tx: Transaction, table: str, claims: Sequence[Claim]) -> tuple[Counter[str], list[Claim]]:
    """Make these all that a table claims. Returns counts as `state` does, and those left out as retracted.

    Denials must be lifted meanwhile, as they are in every load.
    """
    wanted: dict[Any, Claim] = {}
    for claim in claims:
        wanted.setdefault(claim.identity, claim)
    standing, retracted = read_claims(tx), read_retracted(tx)
    had = sum(table in claim.tables for claim in standing)
    _delete(tx, _RETRACTED, _restate(tx, _RETRACTED, table, retracted, wanted))
    gone = _restate(tx, _CLAIM, table, standing, wanted)
    own = [
        (claim, wanted[claim.identity])
        for claim in standing
        if claim.tables == (table,) and not claim.by_hand and claim.identity in wanted
    ]
    signed = [
        {"id": claim.id, "author": row.author or claim.author, "time": row.time or claim.time}
        for claim, row in own
        if row.author not in (None, claim.author) or row.time not in (None, claim.time)
    ]
    bulk.update_nodes(tx, _CLAIM, signed)
    _respell(tx, [row._replace(id=claim.id) for claim, row in own if row.handles != claim.handles])
    tx.stated_by_others.update(name for claim in standing if claim.identity in wanted for name in claim.tables)
    _retract(tx, gone, f"{table} no longer states it", None)
    known = {claim.identity for claim in (*standing, *retracted)}
    new = _add(tx, [claim._replace(tables=(table,)) for key, claim in wanted.items() if key not in known])
    doubt_facts(tx, [*new, *gone])
    tx.effects.add("added", _CLAIM, [claim.sentence for claim in new])
    tx.effects.add("withdrawn", _CLAIM, [claim.sentence for claim in gone])
    tx.effects.add("changed", _CLAIM, [f"claim {row['id']}" for row in signed])
    tx.stated["claims"].update(had=had, changed=len(signed), withdrawn=len(gone), lost=max(len(gone) - len(new), 0))
    counts = Counter(had=had, added=len(new), withdrawn=len(gone), author=len(signed))
    return counts, [claim for claim in retracted if claim.identity in wanted]


def rename_table(tx: Transaction, old: str, new: str) -> None:
    for label, claims in ((_CLAIM, read_claims(tx)), (_RETRACTED, read_retracted(tx))):
        own = (claim for claim in claims if old in claim.tables)
        bulk.update_nodes(tx, label, [{"id": each.id, "tables": sorted({*each.tables, new} - {old})} for each in own])


def follow_pathways(tx: Transaction) -> None:
    """A claim on a term that was merged or replaced goes to its successor, if there is just one."""
    moves, left = [], []
    for label in (_CLAIM, _RETRACTED):
        edge = f"MATCH (c:{label} {{relation: '{IN_PATHWAY}'}})-[r:OBJECT]->(p:Pathway)"
        for id, old in tx.read(f"{edge} WHERE p.obsolete = true RETURN c.id AS id, p.id ORDER BY id").to_numpy():
            if new := successor_of(tx, "Pathway", old):
                move = "MATCH (t:Pathway {id: $new}) CREATE (c)-[moved:OBJECT]->(t) SET moved = properties(r) DELETE r"
                tx.write(("OBJECT", "IN_PATHWAY"), f"{edge} WHERE c.id = $id WITH c, r {move}", {"id": id, "new": new})
            if label == _CLAIM and new:
                moves.append((old, new))
                tx.messages.append(f"Claim {id} on {old} is now about the Pathway {new}.")
            elif label == _CLAIM:
                left.append(f"claim {id} on {old}")
    tx.effects.add("moved", "OBJECT", moves)
    if left:
        tx.messages.append(f"These stay on terms that are obsolete, and have no one successor: {listed(left)}.")


def _respell(tx: Transaction, claims: Sequence[Claim]) -> None:
    """Their rows now give other names for the same genes."""
    for part, edge in PARTS.items():
        rows = [{"id": claim.id, "handle": dict(claim.handles).get(part)} for claim in claims]
        bulk.for_each(tx, edge, rows, f"MATCH (:Claim {{id: row.id}})-[r:{edge}]->() SET r._end_named = row.handle")
    _note_handles(tx, claims)


def _note_handles(tx: Transaction, claims: Sequence[Claim]) -> None:
    mentions.note_handles(tx, ((claim.terms[part].key, name) for claim in claims for part, name in claim.handles))


def _restate(tx: Transaction, label: str, table: str, stored: Sequence[Claim], wanted: dict[Any, Claim]) -> list[Claim]:
    """Bring each one's `tables` up to date, and return those that nothing states any more."""
    gone, changed = [], []
    for claim in stored:
        if (claim.identity in wanted) != (table in claim.tables):
            tables = sorted({*claim.tables} ^ {table})
            if tables or (claim.by_hand and label == _CLAIM):
                changed.append({"id": claim.id, "tables": tables or None})
            else:
                gone.append(claim)
    bulk.update_nodes(tx, label, changed)
    return gone


def _add(tx: Transaction, claims: Sequence[Claim]) -> list[Claim]:
    """Numbers are never used twice."""
    if not claims:
        return []
    count = f"MATCH {META} SET m.claims = coalesce(m.claims, 0) + $count RETURN m.claims AS last"
    first = int(tx.write((), count, {"count": len(claims)})["last"].item()) - len(claims) + 1
    now = f"{tx.time[:19]}+00:00"
    added = [
        claim._replace(id=id, time=claim.time or now, author=author_name(claim.author))
        for id, claim in enumerate(claims, first)
    ]
    _create(tx, _CLAIM, added)
    count_denials(tx, sum(claim.negated for claim in added))
    for claim in added:
        _record(tx, "claim add", claim, None, claim.author)
    return added


def _retract(tx: Transaction, claims: Sequence[Claim], reason: str | None, author: str | None) -> None:
    _delete(tx, _CLAIM, claims)
    count_denials(tx, -sum(claim.negated for claim in claims))
    for claim in claims:
        _record(tx, "claim retract", claim, reason, author)


def _record(tx: Transaction, action: str, claim: Claim, reason: str | None, author: str | None) -> None:
    detail = f"{claim.sentence}. Evidence: {claim.evidence}" + (f". Reason: {reason}" if reason else "")
    names = [name for term in claim.terms.values() for name in term]
    tx.record(action, f"claim {claim.id}", detail, [*names, *claim.tables], author)


def _label(claim: Claim, part: str, term: Term) -> str:
    kind = RELATIONS[claim.relation].parts[part]
    return "PanelPathway" if kind == "pathway" and term.is_position else _LABELS[kind]


def _create(tx: Transaction, label: str, claims: Sequence[Claim]) -> None:
    nodes, positions, edges = [], {}, defaultdict[tuple[str, str], list[dict[str, Any]]](list)
    for claim in claims:
        own = {name: value for name, value in claim._asdict().items() if name not in (*PARTS, "handles")}
        nodes.append(own | {"tables": list(claim.tables) or None})
        for part, term in claim.terms.items():
            row = {"start": claim.id, "end": term.key, "_end_named": dict(claim.handles).get(part)}
            edges[PARTS[part], end := _label(claim, part, term)].append(row)
            if end == "PanelPathway":
                positions[term.key] = {"id": term.key, "name": term.name}
    bulk.merge_nodes(tx, "PanelPathway", list(positions.values()))
    if cells := {row["end"] for (_, end), rows in edges.items() if end == "CanonicalCell" for row in rows}:
        ensure_canonical_cells(tx, (path_of(cell) or "" for cell in cells))
    bulk.create_nodes(tx, label, nodes)
    _note_handles(tx, claims)
    for (edge, end), rows in edges.items():
        keys = sorted({row["end"] for row in rows})
        if len(tx.read(f"{curated.by_keys(end)} RETURN key", {"keys": keys})) < len(keys):
            raise UsageError("Another writer has just removed something that a claim names. Run this again.")
        bulk.create_edges(tx, label, edge, end, rows)


def drop_unnamed_positions(tx: Transaction) -> None:
    tx.write((), "MATCH (p:PanelPathway) WHERE NOT EXISTS { MATCH (p)--() } DELETE p")


def _delete(tx: Transaction, label: str, claims: Sequence[Claim]) -> None:
    if claims:
        ids = [claim.id for claim in claims]
        tx.write((label, *PARTS.values()), f"{curated.by_keys(label)} DETACH DELETE n", {"keys": ids})
        drop_unnamed_positions(tx)
        tx.withdrew = True
