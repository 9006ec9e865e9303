// The clades of cell-type trees that a gene marks, or that use or repress a pathway.
// :param {gene: 'ENSG00000183091', pathways: []}
MATCH (:Gene {id: $gene})<-[r:MARKED_BY]-(c:Clade)
RETURN c.result AS tree, c.name AS clade, c.members AS samples, r.mark AS mark, r.state AS state, r.q AS q, r.run AS run
UNION ALL
UNWIND $pathways AS id
MATCH (:Pathway {id: id})<-[r:USES_PATHWAY|REPRESSES_PATHWAY]-(c:Clade)
RETURN c.result AS tree, c.name AS clade, c.members AS samples, r.mark AS mark, r.state AS state, r.q AS q, r.run AS run
