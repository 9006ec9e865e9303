// The samples nearest to one in a cell-type tree, by the length of the path between them.
// :param {result: 'H3K27me3 mlqa', sample: 'E003', limit: 10}
MATCH (own:Clade {result: $result})-[first:SPLITS_INTO {sample: $sample}]->()
MATCH (shared:Clade {result: $result})
WHERE $sample IN shared.members
WITH DISTINCT own, first, shared
MATCH (theirs:Clade {result: $result})-[last:SPLITS_INTO]->(leaf)
WHERE last.sample <> $sample AND last.sample IN shared.members
WITH leaf, last.sample AS sample, last.group AS tissue,
     own.depth + first.length + theirs.depth + last.length AS depths,
     max(shared.depth) AS shared_depth
OPTIONAL MATCH (owner:CellType)-[:HAS_PEAKS]->(leaf)
RETURN sample, coalesce(owner.group, leaf.group, tissue) AS group, coalesce(owner.description, leaf.description) AS description,
       depths - 2 * shared_depth AS distance
ORDER BY distance, sample
LIMIT $limit
