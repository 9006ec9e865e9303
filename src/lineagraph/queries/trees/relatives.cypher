// The samples nearest to one in a cell-type tree, by the length of the path between them.
// Each clade that holds the sample has branches that lead away from it, and the paths to their samples turn there.
// :param {result: 'H3K27me3 mlqa', sample: 'E003', limit: 10}
CALL () {
  MATCH (turn:Clade {result: $result}) WHERE $sample IN turn.members
  MATCH (turn)-[s:SPLITS_INTO]->(child) WHERE s.position IS NOT NULL
  WITH turn.depth AS depth, CASE WHEN s.sample IS NULL THEN child.members ELSE [s.sample] END AS members
  WHERE NOT $sample IN members
  UNWIND members AS sample
  RETURN sample, -2 * depth AS part, null AS group, null AS description
  UNION ALL
  MATCH (parent:Clade {result: $result})-[s:SPLITS_INTO]->(leaf) WHERE s.sample <> $sample
  OPTIONAL MATCH (owner:CellType)-[:HAS_PEAKS]->(leaf)
  RETURN s.sample AS sample, parent.depth + s.length AS part, coalesce(owner.group, leaf.group, s.group) AS group,
         coalesce(owner.description, leaf.description) AS description
}
WITH sample, sum(part) AS rest, head(collect(group)) AS group, head(collect(description)) AS description
WITH collect({sample: sample, rest: rest, group: group, description: description}) AS others
MATCH (own:Clade {result: $result})-[first:SPLITS_INTO {sample: $sample}]->()
UNWIND others AS other
RETURN other.sample AS sample, other.group AS group, other.description AS description,
       own.depth + first.length + other.rest AS distance
ORDER BY distance, sample
LIMIT $limit
