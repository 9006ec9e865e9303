// The clades of its tree.
// :param {result: 'H3K27me3 mlqa'}
MATCH (c:Clade {result: $result})
OPTIONAL MATCH (c)<-[s:SPLITS_INTO]-(:Clade) WHERE s.position IS NOT NULL
RETURN c.id AS id, c.name AS clade, c.members AS members, s.support AS support
ORDER BY id
