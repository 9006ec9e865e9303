// The levels that a loaded table gives one cell, and that are too low to count as expressed.
// :param {dataset: 'tintori_expression', cell: 'ABa', below: 1}
MATCH (:CanonicalCell {name: $cell})-[r:EXPRESSES]->(g)
WHERE r.level < $below AND r.dataset = $dataset AND r.run IS NULL
RETURN collect(g.id) AS genes, collect(r.level) AS levels
