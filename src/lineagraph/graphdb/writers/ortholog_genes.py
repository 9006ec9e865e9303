"""The genes of another species that a table of orthologs names by symbol and by id.

Such a table is no gene table: it gives one symbol several ids, as Ensembl does for each haplotype, and its symbols are
of another year than the start sites'. So a gene that nothing else states is a placeholder under its Ensembl id, named
by its symbol. Gene sets meet it by that name, and a later gene table by the id or else by the name.
"""

from collections import defaultdict
from collections.abc import Iterable

import orjson

from lineagraph.graphdb.transaction import Transaction
from lineagraph.graphdb.writers import bulk
from lineagraph.graphdb.writers.gene_merge import merge_genes
from lineagraph.graphdb.writers.genes import existing_genes, named_as, placeholder, placeholder_ids
from lineagraph.graphdb.writers.statements import Source
from lineagraph.model.gene_names import GeneEntry, GeneIndex
from lineagraph.model.species import GENE_ID, Species, scoped

Gene = tuple[str, tuple[str, ...]]  # a symbol and ids

_GENES = """
MATCH (g:Gene) WHERE g.species = $species
RETURN g.id, coalesce(g.name, g.id), coalesce(g.resolved, false), coalesce(g.status, 'Live'), coalesce(g.aliases, []),
       coalesce(g._stated, '{}'), 'name' IN coalesce(g._derived, [])
"""
_FOUND_BY_ALIAS = """
MATCH (g:Gene) WHERE g.resolved = false AND g.aliases IS NOT NULL AND g.species <> 'Caenorhabditis elegans'
UNWIND g.aliases AS id
WITH g, id WHERE id <> g.id
MATCH (known:Gene {id: id}) WHERE known.resolved = true AND known.species = g.species
RETURN g.id AS old, min(known.id) AS new
"""
_NAMESAKES = """
MATCH (g:Gene) WHERE g._derived = ['name'] AND g.resolved = true AND g.species <> 'Caenorhabditis elegans'
WITH g, g.name AS name
MATCH (other:Gene {name: name}) WHERE other.resolved = true AND other.species = g.species AND other._derived IS NULL
RETURN DISTINCT g.id AS id
"""


def ensure_orthologs(tx: Transaction, source: Source, genes: Iterable[Gene], species: Species) -> dict[Gene, str]:
    """The Gene id for each. Of the ids of one symbol, the first stands for all that no gene table has."""
    (index, unnamed), found = _genes_without(tx, source, species), dict[Gene, str]()
    by_symbol = defaultdict[str, list[Gene]](list)
    for gene in genes:
        by_symbol[(gene[0] or gene[1][0]).upper()].append(gene)
    waiting: dict[str, list[Gene]] = {}
    for group in by_symbol.values():
        own = {gene: next(filter(None, (index.resolve(id).id for id in gene[1])), None) for gene in group}
        name = group[0][0] or group[0][1][0]
        if known := next(filter(None, own.values()), None) or index.resolve(name).id:
            found |= {gene: id or known for gene, id in own.items()}
        else:
            waiting[name] = group
    by_name = placeholder_ids(tx, list(waiting), species)
    stable = {
        name: [scoped(id, species) for gene in group for id in gene[1] if GENE_ID.fullmatch(id)]
        for name, group in waiting.items()
    }
    existing = existing_genes(tx, [*by_name.values(), *(id for ids in stable.values() for id in ids)], species)
    new, renamed, merged = {}, [], {}
    for name, group in waiting.items():
        known_ids = [id for id in (*stable[name], by_name[name]) if id in existing and GENE_ID.fullmatch(id)]
        id = [*known_ids, *stable[name], by_name[name]][0]
        if id not in existing:
            new[id] = placeholder(id, name, species)
        elif id in unnamed and unnamed[id] != name:
            renamed.append(named_as(id, name))
        if by_name[name] in existing and not GENE_ID.fullmatch(by_name[name]) and by_name[name] != id:
            merged[by_name[name]] = id
        found |= dict.fromkeys(group, id)
    bulk.create_nodes(tx, "Gene", list(new.values()))
    bulk.update_nodes(tx, "Gene", renamed)
    merge_genes(tx, merged)
    return found


def _genes_without(tx: Transaction, source: Source, species: Species) -> tuple[GeneIndex, dict[str, str]]:
    """The species' genes without what the file's earlier version said, and the placeholders that only it named."""
    entries, unnamed = [], {}
    for id, name, resolved, status, aliases, stated, derived in tx.read(_GENES, {"species": species.name}).to_numpy():
        given = {mark: values.get("aliases", ()) for mark, values in orjson.loads(stated).items()}
        own = set(given.pop(source.id, ())).difference(*given.values())
        if resolved:
            entries.append(GeneEntry(id, name, None, status, sorted(set(aliases) - own)))
        elif name == id or (derived and name in own):
            unnamed[id] = name
    return GeneIndex(entries), unnamed


def merge_by_other_ids(tx: Transaction) -> None:
    """Merge each such placeholder into the gene that a table now has under another of its ids.

    One that a table has without a name gives up its symbol, if the table gives that to another gene.
    """
    if tx.read("MATCH (g:Gene) WHERE g.species <> 'Caenorhabditis elegans' RETURN 1 LIMIT 1").empty:
        return
    if namesakes := tx.read(_NAMESAKES)["id"].tolist():
        bulk.update_nodes(tx, "Gene", [named_as(id, id) for id in namesakes])
    merge_genes(tx, dict(tx.read(_FOUND_BY_ALIAS).to_numpy()))
