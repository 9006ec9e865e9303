// The genes that mark a clade, the best first.
// :param {clade: 'H3K4me3 mlqa/C1', result: 'H3K4me3 mlqa'}
MATCH (:Clade {id: $clade})-[r:MARKED_BY]->(g:Gene)
WHERE r.result = $result
RETURN coalesce(g.name, g.id) AS gene, r.mark AS mark, r.state AS state, r.inside AS inside, r.outside AS outside,
       r.strength AS strength, r.p AS p, r.q AS q, r.rank AS rank, g.id AS id
ORDER BY rank, mark
