// The conditions whose embryos lack one of some genes, by the genes' public names.
// :param {genes: ['pop-1']}
MATCH (e:Embryo)-[:PERTURBS]->(g:Gene)
WHERE coalesce(g.name, g.id) IN $genes
RETURN DISTINCT e.condition AS condition, e.dataset AS dataset
ORDER BY dataset, condition
