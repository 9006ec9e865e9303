// The pathways that a clade uses or represses, the best first.
// :param {clade: 'H3K4me3 mlqa/C1', result: 'H3K4me3 mlqa'}
MATCH (:Clade {id: $clade})-[r:USES_PATHWAY|REPRESSES_PATHWAY]->(p:Pathway)
WHERE r.result = $result
RETURN coalesce(p.name, p.id) AS pathway, r.q AS q, r.mark AS mark, r.state AS state, r.genes AS genes, r.loci AS loci,
       r.expected AS expected, r.p AS p, r.rank AS rank, p.id AS id
ORDER BY p, mark, rank
