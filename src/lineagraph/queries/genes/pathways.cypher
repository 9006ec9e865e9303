// A species' loaded pathways whose id or name holds a text.
// :param {text: 'wnt', species: 'Caenorhabditis elegans'}
MATCH (p:Pathway)
WHERE p.run IS NULL AND coalesce(p.species, 'Caenorhabditis elegans') = $species
  AND ($text = '' OR toLower(p.name) CONTAINS toLower($text) OR toLower(p.id) CONTAINS toLower($text))
WITH p
OPTIONAL MATCH (p)<-[:IN_PATHWAY]-(g)
WITH p, count(DISTINCT g) AS genes
WHERE genes > 0 OR NOT coalesce(p.obsolete, false)
RETURN p.id AS id, p.name AS name, genes
