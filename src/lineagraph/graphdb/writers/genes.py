"""Gene nodes: one for each gene, whatever files call it and in whatever order they are loaded.

A name that the gene table does not settle is a placeholder, a Gene with `resolved: false` whose id is the name.
Each load of genes, aliases or start sites tries all placeholders again. A name is only ever sought within one species.
"""

from collections.abc import Iterable, Mapping, Sequence

import pandas as pd

from lineagraph.graphdb.transaction import Reader, Transaction
from lineagraph.graphdb.writers import bulk
from lineagraph.graphdb.writers.gene_merge import merge_genes
from lineagraph.model.gene_names import LIVE, WORMBASE_ID, GeneEntry, GeneIndex, Resolution, spellings_tried
from lineagraph.model.species import WORM, Species, scoped, species_named, species_of_id

_OF_SPECIES = f"coalesce(g.species, '{WORM.name}') = $species"  # a curator's gene may name none
_ENTRIES = f"""
WHERE g.resolved = true AND {_OF_SPECIES}
RETURN g.id AS id, g.name AS name, g.sequence_name AS sequence_name, g.status AS status, g.aliases AS aliases
"""
_BY_SPELLING = """
MATCH (g:Gene)
WHERE any(alias IN g.aliases WHERE toLower(alias) IN $spellings) OR toLower(g.name) IN $spellings
   OR toLower(g.sequence_name) IN $spellings OR toLower(g.id) IN $spellings
WITH g
"""
_FEW_SPELLINGS = 20
_BY_ID = f"UNWIND $names AS name MATCH (g:Gene {{id: name}}) WHERE {_OF_SPECIES} RETURN g.id AS id"
_BY_PUBLIC_NAME = f"""
UNWIND $names AS name MATCH (g:Gene {{name: name}}) WHERE g.status = $live AND {_OF_SPECIES}
WITH name, collect(g.id) AS ids WHERE size(ids) = 1
RETURN name, ids[0] AS id
"""
_PLACEHOLDERS = f"""// The genes that are unresolved
MATCH (g:Gene) WHERE g.resolved = false AND {_OF_SPECIES} RETURN g.id AS id, coalesce(g.name, g.id) AS name ORDER BY id
"""


def gene_index(tx: Reader, names: Sequence[str] = (), species: Species = WORM) -> GeneIndex:
    """A species' loaded genes with their aliases. It is empty until `load genes` or `load tss` has run.

    If all of `names` are ids in the table, it holds just their genes, which is much quicker to read.
    """
    table, parameters = None, {"species": species.name}
    if names and all(map(WORMBASE_ID.fullmatch, names)):
        by_id = f"UNWIND $names AS name MATCH (g:Gene {{id: name}}) {_ENTRIES}"
        table = tx.read(by_id, {"names": list(names), **parameters})
    if table is None or len(table) < len(names):
        table = tx.read(f"// The gene table\nMATCH (g:Gene) {_ENTRIES}", parameters)
    return _index_of(table)


def resolve_names(tx: Reader, names: Sequence[str], species: Species = WORM) -> dict[str, Resolution]:
    """What each name stands for. For a few names, the engine picks out the genes that they could be."""
    spellings = sorted({spelling for name in names for spelling in spellings_tried(name)})
    # Beyond ASCII, the engines' lower case is not Python's.
    if len(spellings) <= _FEW_SPELLINGS and all(map(str.isascii, names)):
        spellings += [f"{species.common}:{spelling}" for spelling in spellings if species != WORM]
        index = _index_of(tx.read(_BY_SPELLING + _ENTRIES, {"spellings": spellings, "species": species.name}))
    else:
        index = gene_index(tx, species=species)
    return {name: index.resolve(name) for name in names}


def _index_of(table: pd.DataFrame) -> GeneIndex:
    rows = (row.values() for row in bulk.records(table))
    entries = (
        GeneEntry(id, name or id, sequence, status or LIVE, aliases or ())
        for id, name, sequence, status, aliases in rows
    )
    return GeneIndex(entries, is_table=bool(table["status"].notna().any()))


def known_genes(tx: Reader, names: Sequence[str], species: Species = WORM) -> dict[str, str]:
    """The ids for those of `names` that are an id, a placeholder or a public name, which indexes find."""
    found = tx.read(_BY_PUBLIC_NAME, {"names": list(names), "live": LIVE, "species": species.name})
    waiting = placeholder_ids(tx, names, species)
    existing = existing_genes(tx, [*{*names, *waiting.values()}], species)
    by_id = {name: id for name in names for id in (waiting[name], name) if id in existing}
    return dict(zip(found["name"], found["id"], strict=True)) | by_id


def placeholder_ids(tx: Reader, names: Sequence[str], species: Species) -> dict[str, str]:
    """The id that each name has, or would have, while it is unresolved.

    Other species than the worm are often loaded without a gene table. So their names meet in any letter case, and also
    meet the genes that a removed file left behind.
    """
    if species == WORM:
        return {name: scoped(name, species) for name in names}
    left = {name.upper(): id for id, name in tx.read(_PLACEHOLDERS, {"species": species.name}).to_numpy()}
    return {
        name: left.get(name.upper()) or scoped(name if species_of_id(name) else name.upper(), species) for name in names
    }


def ensure_genes(
    tx: Transaction, names: Iterable[str], index: GeneIndex | None = None, species: Species = WORM
) -> dict[str, str]:
    """The Gene id for each name. A name that stands for no one gene becomes a Gene with `resolved: false`.

    A caller that already holds the `gene_index` passes it, to spare reading it again.
    """
    names = list(dict.fromkeys(names))
    ids = known_genes(tx, names, species) if names and index is None else {}
    if others := [name for name in names if name not in ids]:
        found = resolve_names(tx, others, species) if index is None else {name: index.resolve(name) for name in others}
        waiting = placeholder_ids(tx, [name for name in others if found[name].id is None], species)
        existing = existing_genes(tx, list(waiting.values()), species)
        placeholders = [
            {"id": id, "name": name, "species": species.name, "resolved": False, "_stated": "{}"}
            | {"_derived": None if name == id else ["name"]}  # or it would pass for a curator's
            for id, name in {id: name for name, id in waiting.items() if id not in existing}.items()
        ]
        bulk.create_nodes(tx, "Gene", placeholders)
        ids |= {name: found[name].id or waiting[name] for name in others}
    return {name: ids[name] for name in names}


def respell_placeholders(tx: Transaction, ids: Mapping[str, str], species: Species) -> None:
    """Give placeholders the letter case of these names, which a genome's annotation knows better than a gene set."""
    names = {id: name for name, id in ids.items()}
    left = tx.read(_PLACEHOLDERS, {"species": species.name}).to_numpy()
    changed = [id for id, name in left if names.get(id, name) != name]
    bulk.update_nodes(
        tx, "Gene", [{"id": id, "name": names[id], "_derived": None if names[id] == id else ["name"]} for id in changed]
    )


def resolve_placeholders(tx: Transaction) -> int:
    """Merge each placeholder that its species' genes now settle into its gene, and return how many there were."""
    waiting = f"MATCH (g:Gene) WHERE g.resolved = false RETURN DISTINCT coalesce(g.species, '{WORM.name}') AS species"
    targets: dict[str, str] = {}
    for species in map(species_named, sorted(tx.read(waiting)["species"])):
        left = tx.read(_PLACEHOLDERS, {"species": species.name})
        names = dict(zip(left["id"], left["id" if species == WORM else "name"], strict=True))
        found = resolve_names(tx, list(names.values()), species)
        targets |= {id: gene for id, name in names.items() if (gene := found[name].id)}
    merge_genes(tx, targets)
    return len(targets)


def existing_genes(tx: Reader, ids: Sequence[str], species: Species) -> set[str]:
    return set(tx.read(_BY_ID, {"names": sorted(ids), "species": species.name})["id"])
