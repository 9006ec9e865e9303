// The species of the genes that mark a tree's clades, unless it is the worm.
// :param {result: 'H3K4me3 mlqa'}
MATCH (:Clade {result: $result})-[:MARKED_BY]->(g:Gene)
WITH g LIMIT 1
WHERE g.species <> 'Caenorhabditis elegans'
RETURN g.species AS species
