// A cell-type tree's branches from the top down. A branch to a leaf has a sample, and any other a clade.
// :param {result: 'H3K27me3 mlqa'}
MATCH (parent:Clade {result: $result})-[s:SPLITS_INTO]->(child)
WHERE s.position IS NOT NULL
OPTIONAL MATCH (owner:CellType)-[:HAS_PEAKS]->(child)
RETURN parent.name AS parent, CASE WHEN s.sample IS NULL THEN child.name END AS clade, s.sample AS sample,
       coalesce(owner.group, child.group, s.group) AS group, coalesce(owner.description, child.description) AS description,
       s.length AS length, s.support AS support, s.satisfied AS satisfied, s.rogue AS rogue,
       CASE WHEN s.sample IS NULL THEN child.members ELSE [s.sample] END AS members, s.quartet_share AS quartet_share
ORDER BY s.position
