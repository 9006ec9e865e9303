"""The files that the graph was loaded from, and the names that they are stored under."""

from collections.abc import Mapping, Sequence

import orjson

from lineagraph.graphdb import schema
from lineagraph.graphdb.transaction import Transaction, keys_of
from lineagraph.graphdb.writers import bulk, curated
from lineagraph.graphdb.writers.claims import rename_table, state_claims
from lineagraph.graphdb.writers.statements import EARLIER, Source, withdraw
from lineagraph.model.embryos import SourceFile


def source_id(file: SourceFile) -> str:
    return f"{file.sha256[:16]}/{file.file}"


def set_files(
    tx: Transaction, label: str, keys: Sequence[str], files: Sequence[SourceFile], kind: str, link: str = "LOADED_FROM"
) -> None:
    """Make `files` those that some nodes were loaded from. `kind` is what was loaded, such as "embryos"."""
    add_files(tx, label, dict.fromkeys(keys, files), kind, link)
    ids = list(map(source_id, files))
    others = f"{curated.by_keys(label)} MATCH (n)-[r:{link}]->(s:Source) WHERE NOT s.id IN $ids"
    if curated.withdraw_edges(tx, link, others, {"keys": list(keys), "ids": ids}):
        drop_unused_files(tx)


def add_files(
    tx: Transaction, label: str, files: Mapping[str, Sequence[SourceFile]], kind: str, link: str = "LOADED_FROM"
) -> None:
    """Link each node to its own files."""
    distinct = {source_id(file): file for own in files.values() for file in own}
    rows = [{"id": id, "file": file.file, "sha256": file.sha256, "kind": kind} for id, file in distinct.items()]
    bulk.merge_nodes(tx, "Source", curated.revive_nodes(tx, "Source", rows))
    curated.link(tx, label, link, "Source", ((key, source_id(file)) for key, own in files.items() for file in own))


def drop_unused_files(tx: Transaction) -> None:
    unused = "NOT EXISTS { MATCH (n)<-[:LOADED_FROM|CONTACTS_FROM]-() }"
    curated.withdraw_nodes(tx, "Source", f"MATCH (n:Source) WHERE n.sha256 IS NOT NULL AND {unused}", {})


def register(tx: Transaction, source: Source, file: SourceFile) -> None:
    """Store the Annotation by which `query annotations` lists a file, and `remove` finds it."""
    node = {"id": source.id, "kind": source.kind, "name": source.name}
    bulk.merge_nodes(tx, "Annotation", curated.revive_nodes(tx, "Annotation", [node]))
    set_files(tx, "Annotation", [source.id], [file], source.kind)


def rename(tx: Transaction, old: Source, new: Source) -> None:
    """Put all that a file states under another name, so that the next release can be compared with it."""
    names = {"old": old.name, "new": new.name, "old_id": old.id, "new_id": new.id}
    for kind in (kind for kind in schema.declared().values() if old.kind in kind.loaded_by and kind.owner == "file"):
        # In the JSON, only a file's name comes before an object, or in `_named` before a list of lists.
        was, now = (each.mark if kind.is_node else orjson.dumps(each.name).decode() + ":" for each in (old, new))
        parameters = names | {"was": was + "{", "now": now + "{", "was_named": was + "[[", "now_named": now + "[["}
        if kind.is_node:
            own = f"MATCH (n:{kind.name}) WHERE n._stated CONTAINS $was"
            tx.write((), f"{own} SET n._stated = replace(n._stated, $was, $now)", parameters)
            if kind.name == "ExpressionSet":
                tx.write((kind.name, keys_of(kind.name)), "MATCH (n:ExpressionSet {id: $old}) SET n.id = $new", names)
            continue
        for start, end in kind.ends_of(old.kind):
            own = f"MATCH (:{start})-[r:{kind.name}]->(:{end}) WHERE $old IN [] + r.sources"
            changes = "r._stated = replace(r._stated, $was, $now), r._named = replace(r._named, $was_named, $now_named)"
            changes += ", r.dataset = $new" * ("dataset" in kind.identity)
            for sources in tx.read(f"{own} RETURN DISTINCT [] + r.sources AS sources", names)["sources"]:
                lists = {"before": sources, "after": sorted({*sources, new.name} - {old.name})}
                renamed = f"{own} AND [] + r.sources = $before SET r.sources = $after, {changes}"
                tx.write(kind.name, renamed, parameters | lists)
    if old.kind == "claims":
        rename_table(tx, old.name, new.name)
    annotation = "MATCH (a:Annotation {id: $old_id}) SET a.id = $new_id, a.name = $new"
    tx.write(("Annotation", keys_of("Annotation")), annotation, names)


def forget(tx: Transaction, source: Source) -> None:
    """Take out a registered file, with all that it states."""
    withdraw(tx, source)
    if source.kind == "claims":
        state_claims(tx, source.name, [])
    of_the_worm = "MATCH (a:Annotation {kind: $kind}) WHERE a.species IS NULL RETURN a.id AS id"
    is_last = tx.read(of_the_worm, {"kind": source.kind})["id"].tolist() == [source.id]
    curated.withdraw_nodes(tx, "Annotation", curated.by_keys("Annotation"), {"keys": [source.id]})
    if is_last and source.kind in ("genes", "aliases", "lineage"):
        withdraw(tx, Source(source.kind, EARLIER))
    if source.kind == "contacts":
        set_files(tx, "Embryo", [source.name], [], source.kind, "CONTACTS_FROM")
    tx.withdrew = True
