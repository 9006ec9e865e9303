// The name of every gene, with its species.
MATCH (g:Gene)
RETURN g.name AS name, coalesce(g.species, 'Caenorhabditis elegans') AS species
