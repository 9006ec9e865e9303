// Expression levels, as one row of parallel lists for each gene in each data set. Pooled reporters have a result.
// A whole transcriptome is read in several parts.
// :param {part: 0, parts: 1}
MATCH (g:Gene) WHERE id(g) % $parts = $part
WITH g
MATCH (g)<-[x:EXPRESSES]-(c:CanonicalCell)
WHERE x.level IS NOT NULL AND x.dataset IS NOT NULL AND c.path IS NOT NULL
WITH x.dataset AS dataset, x.result AS result, x.unit AS unit, g, collect(c.path) AS paths, collect(x.level) AS levels
RETURN dataset, result, unit, coalesce(g.name, g.id) AS gene, paths, levels
ORDER BY dataset, gene
