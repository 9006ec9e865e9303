// The start sites of the peaks' assembly.
// :param {assembly: 'hg19'}
MATCH (:Assembly {id: $assembly})<-[r:STARTS_IN]-(g:Gene)
WHERE r.sites IS NOT NULL
RETURN g.id AS gene, coalesce(g.name, g.id) AS name, coalesce(g.species, 'Caenorhabditis elegans') AS species,
       r.sites AS sites
