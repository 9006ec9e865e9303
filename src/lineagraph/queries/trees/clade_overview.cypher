// Each clade's best genes, and its best pathways.
// :param {result: 'H3K4me3 mlqa', genes: 10, pathways: 3}
MATCH (c:Clade {result: $result})-[r:MARKED_BY|USES_PATHWAY|REPRESSES_PATHWAY]->(x)
WHERE r.result = $result AND r.rank <= CASE WHEN x:Gene THEN $genes ELSE $pathways END
RETURN c.name AS clade, c.members AS members, r.mark AS mark, r.state AS state, x:Gene AS is_gene, r.rank AS rank,
       coalesce(x.name, x.id) AS name, x.species AS species, r.q AS q
ORDER BY clade, mark, rank, is_gene
