"""Gene nodes: one for each gene, whatever files call it and in whatever order they are loaded.

A name that the gene table does not settle is a placeholder, a Gene with `resolved: false` whose id is the name.
A name is only ever sought within one species.
"""

from collections.abc import Iterable, Mapping, Sequence

import pandas as pd

from lineagraph.graphdb.transaction import Reader, Transaction
from lineagraph.graphdb.writers import bulk
from lineagraph.graphdb.writers.mentions import End, key_for
from lineagraph.model.gene_names import LIVE, WORMBASE_ID, GeneEntry, GeneIndex, Resolution, spellings_tried
from lineagraph.model.species import WORM, Species, scoped, species_of_id

_OF_SPECIES = f"coalesce(g.species, '{WORM.name}') = $species"  # a curator's gene may name none
_ENTRIES = f"""
WHERE g.resolved = true AND {_OF_SPECIES}
RETURN g.id AS id, g.name AS name, g.sequence_name AS sequence_name, g.status AS status, g.aliases AS aliases,
       CASE WHEN g.former_names IS NOT NULL OR g.status <> '{LIVE}'
            THEN {{former_names: coalesce(g.former_names, []), withdrawn_in: g.withdrawn_in, replaced_by: g.replaced_by,
                  merged_into: g.merged_into}} END AS past
"""
_BY_SPELLING = f"""
MATCH (g:Gene) WHERE {_OF_SPECIES}
AND (any(alias IN g.aliases WHERE $spellings[toLower(alias)] IS NOT NULL)
   OR $spellings[toLower(g.id)] IS NOT NULL OR $spellings[toLower(coalesce(g.name, g.id))] IS NOT NULL
   OR $spellings[toLower(coalesce(g.sequence_name, g.id))] IS NOT NULL)
WITH g
"""
_FEW_SPELLINGS, _FEW_IDS = 5000, 20_000
_BY_ID = (
    f"UNWIND $names AS name MATCH (g:Gene {{id: name}}) WHERE {_OF_SPECIES} RETURN g.id AS id, g.merged_into AS now"
)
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

    If `names` are some of the table's ids, it holds just their genes, which is quicker to read.
    """
    table, parameters = None, {"species": species.name}
    if 0 < len(names) <= _FEW_IDS and all(map(WORMBASE_ID.fullmatch, names)):
        by_id = f"UNWIND $names AS name MATCH (g:Gene {{id: name}}) {_ENTRIES}"
        table = tx.read(by_id, {"names": list(names), **parameters})
    if table is None or len(table) < len(names):
        table = tx.read(f"// The gene table\nMATCH (g:Gene) {_ENTRIES}", parameters)
    return _index_of(table)


def resolve_names(tx: Reader, names: Sequence[str], species: Species = WORM) -> dict[str, Resolution]:
    """What each name stands for."""
    index = index_for(tx, names, species)
    return {name: index.resolve(name) for name in names}


def index_for(tx: Reader, names: Sequence[str], species: Species) -> GeneIndex:
    """An index that is right for these names. For a few, the engine picks out the genes that they could be."""
    spellings = sorted({spelling for name in names for spelling in (name.lower(), *spellings_tried(name))})
    # Beyond ASCII, the engines' lower case is not Python's.
    if len(spellings) > _FEW_SPELLINGS or not all(map(str.isascii, names)):
        return gene_index(tx, species=species)
    spellings += [f"{species.common}:{spelling}" for spelling in spellings if species != WORM]
    # The keys of a map are searched at once, and a list one by one.
    wanted = {"spellings": dict.fromkeys(spellings, True), "species": species.name}
    return _index_of(tx.read(_BY_SPELLING + _ENTRIES, wanted))


def _index_of(table: pd.DataFrame) -> GeneIndex:
    rows = table.astype(object).where(table.notna(), None).to_numpy()
    entries = (
        GeneEntry(id, name or id, sequence, status or LIVE, aliases or (), **past or {})
        for id, name, sequence, status, aliases, past in rows
    )
    return GeneIndex(entries, is_table=bool(table["status"].notna().any()))


def known_genes(tx: Reader, names: Sequence[str], species: Species = WORM) -> dict[str, str]:
    """The ids for those of `names` that are an id, a placeholder or a public name, which indexes find.

    A merged gene's id is not among them.
    """
    found = tx.read(_BY_PUBLIC_NAME, {"names": list(names), "live": LIVE, "species": species.name})
    waiting = placeholder_ids(tx, names, species)
    ids = tx.read(_BY_ID, {"names": sorted({*names, *waiting.values()}), "species": species.name})
    existing = set(ids.loc[ids["now"].isna(), "id"])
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
    """The key by which `state` knows each name's gene. One that stands for no one gene gets a placeholder.

    A key is the Gene's id, except for a second way of naming one gene that a later release could tell apart, such as
    an alias beside the public name. `mentions.gene_of` always gives the id.
    A caller that already holds the `gene_index` passes it, to spare reading it again.
    """
    names = list(dict.fromkeys(names))
    known = known_genes(tx, names, species) if names and index is None else {}
    ends: dict[str, End] = {name: (id, None) for name, id in known.items()}
    if others := [name for name in names if name not in ends]:
        ends |= find_or_hold(tx, others, index_for(tx, others, species) if index is None else index, species)
    keys = {name: key_for(tx, *ends[name]) for name in sorted(ends, key=lambda name: ends[name][1] is not None)}
    return {name: keys[name] for name in names}


def find_or_hold(tx: Transaction, names: Sequence[str], index: GeneIndex, species: Species) -> dict[str, End]:
    """Each name's gene with its handle, or else its placeholder, which is made if need be."""
    found: dict[str, End] = {name: (id, index.handle(name)) for name in names if (id := index.resolve(name).id)}
    if not (unknown := [name for name in names if name not in found]):
        return found
    waiting = placeholder_ids(tx, unknown, species)
    existing = existing_genes(tx, list(waiting.values()), species)
    new = {id: name for name, id in waiting.items() if id not in existing}
    bulk.create_nodes(tx, "Gene", [placeholder(id, name, species) for id, name in new.items()])
    return found | {name: (id, None) for name, id in waiting.items()}


def placeholder(id: str, name: str, species: Species) -> dict[str, object]:
    return named_as(id, name) | {"species": species.name, "resolved": False, "_stated": "{}"}


def named_as(id: str, name: str) -> dict[str, object]:
    """A name that no file states is marked, or it would pass for a curator's."""
    return {"id": id, "name": name, "_derived": None if name == id else ["name"]}


def respell_placeholders(tx: Transaction, ids: Mapping[str, str], species: Species) -> None:
    """Give placeholders the letter case of these names, which a genome's annotation knows better than a gene set."""
    names = {id: name for name, id in ids.items()}
    left = tx.read(_PLACEHOLDERS, {"species": species.name}).to_numpy()
    changed = [id for id, name in left if names.get(id, name) != name]
    bulk.update_nodes(tx, "Gene", [named_as(id, names[id]) for id in changed])


def existing_genes(tx: Reader, ids: Sequence[str], species: Species) -> set[str]:
    return set(tx.read(_BY_ID, {"names": sorted(ids), "species": species.name})["id"])
