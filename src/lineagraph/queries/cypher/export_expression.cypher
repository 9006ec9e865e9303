// The expression levels of one data set, as one row of parallel lists a canonical cell.
// :param {dataset: 'tintori'}
MATCH (c:CanonicalCell)-[e:EXPRESSES]->(g:Gene)
WHERE e.dataset = $dataset AND e.level IS NOT NULL
RETURN c.name AS cell, c.path AS path, collect(g.id) AS genes, collect(coalesce(g.name, g.id)) AS names,
       collect(e.level) AS levels, max(e.unit) AS unit
ORDER BY size(path), path
