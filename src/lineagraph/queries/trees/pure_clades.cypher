// Each leaf of a cell-type tree with its group. lineagraph finds the groups' pure clades among the tree's splits.
// :param {result: 'H3K27me3 mlqa'}
MATCH (:Clade {result: $result})-[s:SPLITS_INTO]->(leaf)
WHERE s.sample IS NOT NULL
OPTIONAL MATCH (owner:CellType)-[:HAS_PEAKS]->(leaf)
RETURN s.sample AS sample, coalesce(owner.group, leaf.group, s.group) AS group
ORDER BY sample
