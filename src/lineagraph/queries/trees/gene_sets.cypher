// The pathways of the genes' species. Each has its genes, inherited ones included.
// :param {species: 'Homo sapiens'}
MATCH (p:Pathway)
WHERE p.run IS NULL AND coalesce(p.species, 'Caenorhabditis elegans') = $species
WITH p
MATCH (p)<-[:IN_PATHWAY]-(g:Gene)
RETURN p.id AS id, coalesce(p.name, p.id) AS pathway, collect(DISTINCT g.id) AS genes
