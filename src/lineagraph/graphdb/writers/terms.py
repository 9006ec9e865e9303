"""Terms, their hierarchy and their genes, written in one way for pathways, anatomy and phenotypes."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import pandas as pd

from lineagraph.graphdb import schema
from lineagraph.graphdb.transaction import Transaction
from lineagraph.graphdb.writers import bulk
from lineagraph.graphdb.writers.bulk import Edges, Nodes
from lineagraph.graphdb.writers.mentions import count_pairs
from lineagraph.graphdb.writers.statements import Source, state
from lineagraph.model.terms import Support, TermFile, Vocabulary
from lineagraph.model.wording import listed

_PLAIN = Support()


def state_terms(
    tx: Transaction,
    source: Source,
    vocabulary: Vocabulary,
    found: TermFile,
    terms: Mapping[str, str],
    genes: Mapping[str, str],
    **shared: str,
) -> tuple[Counter[str], int]:
    """State what a file says of those of its terms that are in `terms`. That and `genes` give the nodes' ids.

    Returns the counts of `state`, and the number of associations. `shared` are properties of all the terms.
    """
    label, declared = vocabulary.label, schema.declared()[vocabulary.label].properties
    nodes = []
    for term, id in terms.items():
        given = {"name": found.names.get(term), "namespace": found.namespaces.get(term), **found.details.get(term, {})}
        if successors := given.get("replaced_by"):
            given["replaced_by"] = [id.removesuffix(term) + each for each in successors]
        nodes.append({"id": id, **shared, **{name: value for name, value in given.items() if name in declared}})
    before = tx.read(f"MATCH (t:{label}) WHERE t._stated CONTAINS $mark RETURN t.id AS id", {"mark": source.mark})
    if not (among := sorted({*terms.values(), *before["id"]})):
        return Counter(), 0
    counts = state(tx, source, Nodes(label, nodes))
    links: dict[str, list[tuple[str, str]]] = {kind: [] for kind in vocabulary.links}
    for term, wider in found.parts:
        if term in terms and wider in terms:
            links[vocabulary.is_a if (term, wider) in found.subclasses else "PART_OF"].append(
                (terms[term], terms[wider])
            )
    edges = [Edges(label, kind, label, pd.DataFrame(pairs, columns=["start", "end"])) for kind, pairs in links.items()]
    associations = _associations(vocabulary, found, terms, genes)
    stated = [replace(each, among=among) for each in edges + associations if len(each.rows) or len(before)]
    counts.update(state(tx, source, *stated))
    if found.details:
        _follow_successors(tx, vocabulary)
    return counts, sum(
        count_pairs(tx, pd.DataFrame(each.rows)[["start", "end"]].to_numpy().tolist()) for each in associations
    )


def _associations(
    vocabulary: Vocabulary, found: TermFile, terms: Mapping[str, str], genes: Mapping[str, str]
) -> list[Edges]:
    """The rows of one gene, term and status become one edge."""
    rows = {status: defaultdict[tuple[str, str], set[Support]](set) for status in vocabulary.edges}
    for gene, term, line in found.members:
        if term in terms:
            support = found.support.get(line, _PLAIN)
            rows[support.status][genes[gene], terms[term]].add(support)
    columns = ["start", "end", *Support._fields[1:]]
    return [
        Edges(
            "Gene",
            kind,
            vocabulary.label,
            pd.DataFrame(list(map(_joined, sorted(rows[status].items()))), None, columns),
        )
        for status, kind in vocabulary.edges.items()
    ]


def _joined(association: tuple[tuple[str, str], set[Support]]) -> tuple[Any, ...]:
    ends, rows = association
    if len(rows) == 1:
        return *ends, *_lists(*rows)
    _, *lists = zip(*rows, strict=True)
    return *ends, *(sorted(set().union(*values)) or None for values in lists)


@lru_cache(maxsize=2**16)
def _lists(support: Support) -> list[list[str] | None]:
    return [sorted(set(values)) or None for values in support[1:]]


def _follow_successors(tx: Transaction, vocabulary: Vocabulary) -> None:
    """A note on a term that was merged or replaced goes to its successor, if there is just one."""
    label = vocabulary.label
    noted = tx.read(f"MATCH (n:Note)-[:ABOUT]->(t:{label}) WHERE t.obsolete = true RETURN n.id, t.id ORDER BY n.id")
    left = []
    for note, term in noted.to_numpy():
        if (successor := successor_of(tx, label, term)) is None:
            left.append(f"note {note} on {term}")
        else:
            move_notes(tx, label, label, [{"note": note, "old": term, "new": successor}])
    if left:
        tx.messages.append(f"These stay on terms that are obsolete, and have no one successor: {listed(left)}.")


def successor_of(tx: Transaction, label: str, term: str) -> str | None:
    seen = set()
    while term not in seen:
        seen.add(term)
        nodes = tx.read(f"MATCH (t:{label} {{id: $id}}) RETURN properties(t) AS t", {"id": term})["t"].tolist()
        if nodes and not nodes[0].get("obsolete"):
            return term
        if nodes and len(successors := nodes[0].get("replaced_by", ())) == 1:
            term = successors[0]
    return None


def move_notes(tx: Transaction, old: str, new: str, moves: Sequence[Mapping[str, Any]]) -> None:
    """`old` and `new` are labels. Each move has the number of a `note`, and the ids of its `old` and `new` term."""
    move = f"""MATCH (n:Note {{id: row.note}})-[r:ABOUT]->(:{old} {{id: row.old}}) MATCH (t:{new} {{id: row.new}})
        CREATE (n)-[moved:ABOUT]->(t) SET moved = properties(r) DELETE r"""
    bulk.for_each(tx, "ABOUT", moves, move)
    tx.effects.add("moved", "ABOUT", [(each["old"], each["new"]) for each in moves])
    tx.messages += [f"Note {each['note']} on {each['old']} is now about the {new} {each['new']}." for each in moves]


def stranded_terms(tx: Transaction, vocabulary: Vocabulary, scope: str) -> list[Mapping[str, Any]]:
    """The terms whose genes reach no live term: they are `obsolete`, or the loaded ontology lacks them.

    Only the ontology's own ids count, which begin with `scope`, and none before that ontology is loaded.
    """
    terms = f"MATCH (t:{vocabulary.label}) WHERE t.id STARTS WITH $start"
    parameters = {"start": f"{scope}{vocabulary.prefix}:"}
    if tx.read(f"{terms} AND t.obsolete IS NOT NULL RETURN 1 LIMIT 1", parameters).empty:
        return []
    found = tx.read(
        f"""{terms} AND coalesce(t.obsolete, true) WITH t
        WHERE NOT EXISTS {{ MATCH (t)-[:{"|".join(vocabulary.links)}]->() }}
        MATCH (t)<-[:{"|".join(vocabulary.edges.values())}]-(g:Gene)
        RETURN t.id AS id, t.obsolete AS obsolete, t.replaced_by AS replaced_by, count(DISTINCT g) AS genes ORDER BY id
        """,
        parameters,
    )
    return list(bulk.records(found))
