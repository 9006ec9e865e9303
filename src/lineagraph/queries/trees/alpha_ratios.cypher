// The samples below each branch of a cell-type tree, and each leaf's group.
// lineagraph finds, for each group and each k, the smallest side of a branch with k members of the group or more.
// :param {result: 'H3K27me3 mlqa'}
MATCH (:Clade {result: $result})-[s:SPLITS_INTO]->(child)
WHERE s.position IS NOT NULL
OPTIONAL MATCH (owner:CellType)-[:HAS_PEAKS]->(child)
RETURN s.sample AS sample, coalesce(owner.group, child.group, s.group) AS group,
       CASE WHEN s.sample IS NULL THEN child.members ELSE [s.sample] END AS members
ORDER BY s.position
