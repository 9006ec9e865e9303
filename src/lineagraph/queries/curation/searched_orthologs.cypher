// The names of each worm gene's orthologs.
MATCH (g:Gene)-[:ORTHOLOG_OF]-(other:Gene)
WHERE coalesce(g.species, 'Caenorhabditis elegans') = 'Caenorhabditis elegans'
RETURN g.id AS id, collect(DISTINCT coalesce(other.name, other.id)) AS orthologs
