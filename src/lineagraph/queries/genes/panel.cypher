// The genes of the panel.
// :param {names: ['glp-1', 'ref-1']}
UNWIND $names AS name
MATCH (g:Gene {name: name}) WHERE g.resolved = true AND coalesce(g.status, 'Live') = 'Live'
  AND coalesce(g.species, 'Caenorhabditis elegans') = 'Caenorhabditis elegans'
RETURN toLower(name) AS given, g.id AS gene, g.name AS name
