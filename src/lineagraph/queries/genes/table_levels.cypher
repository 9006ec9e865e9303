// The levels that a loaded table gives. Each of the cells has one row of parallel lists.
// Of its nodes it reads only the keys.
// :param {dataset: 'tintori_expression', cells: ['ABa', 'ABp'], min_level: 1}
UNWIND $cells AS cell
MATCH (c:CanonicalCell {name: cell})-[r:EXPRESSES]->(g:Gene)
WHERE r.dataset = $dataset AND r.run IS NULL AND r.level >= $min_level
RETURN cell, collect(g.id) AS genes, collect(r.level) AS levels, count(r.label) > 0 AS pooled
