// The levels that a loaded table gives some genes. Each of them has one row of parallel lists.
// :param {dataset: 'tintori_expression', min_level: 1, genes: ['WBGene00001609']}
UNWIND $genes AS id
MATCH (g:Gene {id: id})
WITH DISTINCT id, g
MATCH (g)<-[r:EXPRESSES]-(c:CanonicalCell)
WHERE r.dataset = $dataset AND r.run IS NULL AND r.level >= $min_level AND c.name IS NOT NULL
RETURN id AS gene, collect(c.name) AS cells, collect(r.level) AS levels, collect(r.label IS NOT NULL) AS pooled
