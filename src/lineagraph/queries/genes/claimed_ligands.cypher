// The ligands of the worm that a claim names together with one of some cells, without those that are withdrawn.
// :param {cells: ['P2', 'EMS']}
UNWIND $cells AS cell
MATCH (c:CanonicalCell {name: cell})
WITH c
MATCH (c)<-[:SUBJECT]-(:Claim)-[:OBJECT]->(l:Gene)
WITH DISTINCT l
MATCH (l)-[:LIGAND_OF]->(g:Gene)
WHERE coalesce(l.species, 'Caenorhabditis elegans') = 'Caenorhabditis elegans'
  AND coalesce(l.status, 'Live') = 'Live' AND coalesce(g.status, 'Live') = 'Live'
RETURN DISTINCT l.id AS ligand
