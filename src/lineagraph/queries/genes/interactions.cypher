// The pairs of interacting genes. Only the worm's count.
MATCH (a:Gene)-[:INTERACTS_WITH]->(b:Gene)
WHERE coalesce(a.species, 'Caenorhabditis elegans') = 'Caenorhabditis elegans'
RETURN DISTINCT a.id AS gene, b.id AS other
