// The unresolved genes of the panel. Without a gene table a name is a gene of its own, in whatever case a file spells it.
// :param {names: ['glp-1', 'ref-1']}
MATCH (g:Gene) WHERE g.resolved = false AND toLower(g.id) IN [name IN $names | toLower(name)]
  AND coalesce(g.species, 'Caenorhabditis elegans') = 'Caenorhabditis elegans'
RETURN toLower(g.id) AS given, g.id AS gene, g.name AS name
