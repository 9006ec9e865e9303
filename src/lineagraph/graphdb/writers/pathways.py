"""What holds among all pathways: genes inherit memberships up the hierarchy, and no function or component is one."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import orjson

from lineagraph.graphdb import schema
from lineagraph.graphdb.hierarchy import links_from, propagated
from lineagraph.graphdb.transaction import Transaction
from lineagraph.graphdb.writers import bulk, curated, mentions, values
from lineagraph.graphdb.writers.bulk import Edges
from lineagraph.graphdb.writers.statements import Source
from lineagraph.graphdb.writers.terms import move_notes, state_terms
from lineagraph.model.annotation import INHERITED
from lineagraph.model.terms import COMPONENT, FUNCTION, GO_TERMS, PATHWAYS, Support, TermFile

_MEMBERS = """
UNWIND $ids AS id MATCH (p:Pathway {id: id}) WITH id, p
MATCH (p)<-[r:IN_PATHWAY]-(g:Gene) WHERE r.run IS NULL
RETURN id, r.sources AS sources, collect(g.id) AS genes
"""
_EDGE = """
MATCH (g:Gene {id: row.start}) WITH row, g
MATCH (g)-[r:IN_PATHWAY]->(p) WHERE p.id = row.end AND $inherited IN [] + r.sources
"""


def state_pathways(
    tx: Transaction, source: Source, found: TermFile, terms: Mapping[str, str], genes: Mapping[str, str], species: str
) -> tuple[Counter[str], int]:
    """As `state_terms`. A function or component, by this file or else by another, becomes a GoTerm."""
    apart = {term for term in terms if found.namespaces.get(term) in (FUNCTION, COMPONENT)}
    if open_ones := {id: term for term, id in terms.items() if term not in found.namespaces and "GO:" in id}:
        known = tx.read(f"{curated.by_keys('GoTerm')} RETURN n.id, n._stated", {"keys": sorted(open_ones)})
        for id, stated in known.to_numpy():
            if any("namespace" in given for mark, given in orjson.loads(stated or "{}").items() if mark != source.id):
                apart.add(open_ones[id])
    counts, associations = Counter[str](), 0
    for vocabulary in (PATHWAYS, GO_TERMS):
        own = {term: id for term, id in terms.items() if (term in apart) == (vocabulary == GO_TERMS)}
        changes, number = state_terms(tx, source, vocabulary, found, own, genes, species=species)
        counts.update(changes)
        associations += number
    return counts, associations


def set_components_apart(tx: Transaction) -> None:
    """A GMT file does not say which of its GO terms are processes. Once another file does, it is stated anew."""
    if "GoTerm" not in tx.changed:
        return
    twins = """MATCH (p:Pathway) WHERE p.namespace IS NULL AND p.id CONTAINS 'GO:' WITH p, p.id AS id
        MATCH (t:GoTerm {id: id}) WHERE t.namespace IS NOT NULL WITH p"""
    misfiled = tx.read(f"{twins} RETURN p._stated AS stated, p.species AS species").dropna().to_numpy()
    notes = tx.read(f"{twins} MATCH (p)<-[:ABOUT]-(n:Note) RETURN n.id AS note, p.id AS old, p.id AS new")
    move_notes(tx, "Pathway", "GoTerm", bulk.records(notes))
    files = {mark: species for stated, species in misfiled for mark in orjson.loads(stated) if "/" in mark}
    for mark, species in sorted(files.items()):
        found = _as_stated(tx, source := Source(*mark.split("/", 1)))
        terms, genes = {id: id for id in found.ids()}, {gene: gene for gene, *_ in found.members}
        state_pathways(tx, source, found, terms, genes, species)
        tx.named.clear()


def _as_stated(tx: Transaction, source: Source) -> TermFile:
    """What a file said, read back from the graph."""
    found, parameters = TermFile(), {"mark": source.mark, "name": source.name}
    for vocabulary in (PATHWAYS, GO_TERMS):
        own = f"MATCH (t:{vocabulary.label}) WHERE t._stated CONTAINS $mark"
        for id, stated in tx.read(f"{own} RETURN t.id, t._stated", parameters).to_numpy():
            found.details[id] = given = orjson.loads(stated)[source.id]
            found.namespaces |= {id: given["namespace"]} if "namespace" in given else {}
        edges = tx.read(
            f"{own} WITH t MATCH (t)<-[r]-(x) WHERE $name IN [] + r.sources RETURN x.id, type(r), t.id, properties(r)",
            parameters,
        )
        for start, kind, end, edge in edges.to_numpy():
            if kind in vocabulary.links:
                found.parts.append((start, end))
                found.subclasses |= {(start, end)} if kind == "IS_A" else set()
            elif kind in vocabulary.edges.values():
                for its_source, handle, _, lists in mentions.of_edge(schema.declared()[kind], edge):
                    if its_source == source.name:
                        found.members.append((mentions.key_for(tx, start, handle), end, line := len(found.members)))
                        support = dict[str, Any]({name: tuple(items) for name, items in lists.items()})
                        found.support[line] = Support()._replace(**support)
    return found


def inherit_memberships(tx: Transaction, added: Source | None = None) -> None:
    """Put each gene into every pathway that one of its own is part of, and take it out of those that none is.

    Where a file was `added` and nothing withdrawn, only its pathways in a hierarchy and those over them need be read.
    """
    scope = "p._stated CONTAINS $mark" if added else "p.run IS NULL"
    arrows = ["<-[:IN_PATHWAY]-", *[f"-[:{'|'.join(PATHWAYS.links)}]-"] * bool(added)]
    has_edges = " AND ".join(f"EXISTS {{ MATCH (p){arrow}() }}" for arrow in arrows)
    filled = f"MATCH (p:Pathway) WHERE {scope} WITH p WHERE {has_edges} RETURN p.id AS id"
    wider = links_from(tx, PATHWAYS, tx.read(filled, {"mark": added and added.mark})["id"], upward=True)
    direct, stored = ({id: set[str]() for id in wider} for _ in range(2))
    for id, sources, genes in tx.read(_MEMBERS, {"ids": sorted(wider)}).to_numpy():
        sources = sources if isinstance(sources, list) else []
        if sources != [INHERITED]:
            direct[id].update(genes)
        if INHERITED in sources:
            stored[id].update(genes)
    members = propagated(wider, {id: direct[id] | stored[id] for id in wider} if added else direct)
    wanted = {id: members[id] - direct[id] for id in wider}
    _disinherit(tx, sorted((gene, id) for id in wider for gene in stored[id] - wanted[id]))
    new = sorted((gene, id) for id in wider for gene in wanted[id] - stored[id])
    marks = {"sources": [INHERITED], "_stated": orjson.dumps({INHERITED: {}}).decode()}
    edges = [{"start": gene, "end": id, **marks} for gene, id in new]
    curated.create(tx, Edges("Gene", "IN_PATHWAY", "Pathway", edges))
    tx.effects.add("added", "IN_PATHWAY", new)


def _disinherit(tx: Transaction, pairs: list[tuple[str, str]]) -> None:
    """An edge that a file now states stays, as that file's."""
    kind, gone, kept = schema.declared()["IN_PATHWAY"], [], []
    for chunk in bulk.chunks([{"start": gene, "end": id} for gene, id in pairs]):
        parameters = {"rows": chunk, "inherited": INHERITED}
        found = tx.read(f"UNWIND $rows AS row {_EDGE} RETURN g.id, p.id, properties(r)", parameters)
        for gene, id, edge in found.to_numpy():
            sources = {name: given for name, given in values.by_source(kind, edge).items() if name != INHERITED}
            if sources:
                kept.append({"start": gene, "end": id, "values": values.restated(kind, edge, sources)[0]})
            else:
                gone.append((gene, id))
    bulk.for_each(tx, kind.name, kept, f"{_EDGE} SET r += row.values", {"inherited": INHERITED})
    for chunk in bulk.chunks([{"start": gene, "end": id} for gene, id in gone]):
        curated.withdraw_edges(tx, kind.name, f"UNWIND $rows AS row {_EDGE}", {"rows": chunk, "inherited": INHERITED})
    tx.effects.add("withdrawn", kind.name, gone)
    tx.withdrew |= bool(gone)
