// The gene names that stand for no one gene of the gene table, with the number of edges that wait on each.
// :param {species: 'Caenorhabditis elegans'}
MATCH (g:Gene)
WHERE g.resolved = false AND coalesce(g.species, 'Caenorhabditis elegans') = $species
RETURN CASE WHEN $species = 'Caenorhabditis elegans' THEN g.id ELSE g.name END AS name, COUNT { (g)--() } AS edges
ORDER BY name
