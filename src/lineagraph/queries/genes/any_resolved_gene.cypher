// One gene of a species' gene table, if it has any.
// :param {species: 'Caenorhabditis elegans'}
MATCH (g:Gene)
WHERE g.resolved = true AND coalesce(g.species, 'Caenorhabditis elegans') = $species
RETURN g.id AS id LIMIT 1
