// Each clade's best genes, and its best pathways.
// A pathway is spelled as in the report's search, so that the worm's of the same name does not find it.
// :param {result: 'H3K4me3 mlqa', genes: 8, pathways: 3}
MATCH (c:Clade {result: $result})-[r:MARKED_BY|USES_PATHWAY|REPRESSES_PATHWAY]->(x)
WITH c, r, x, type(r) = 'MARKED_BY' AS is_gene
WHERE r.result = $result AND r.rank <= CASE WHEN is_gene THEN $genes ELSE $pathways END
WITH c.name AS clade, c.members AS samples, r.mark AS mark, r.state AS state, r.rank AS rank, r.q AS q, is_gene,
     coalesce(x.name, x.id) AS name,
     CASE WHEN x.species <> 'Caenorhabditis elegans' THEN ' (' + x.species + ')' ELSE '' END AS species
ORDER BY rank
RETURN clade, samples, mark, state, collect(CASE WHEN is_gene THEN name END) AS best_genes,
       collect(CASE WHEN NOT is_gene THEN name + species END) AS best_pathways,
       min(CASE WHEN NOT is_gene THEN q END) AS q
ORDER BY size(samples) DESC, clade, mark
