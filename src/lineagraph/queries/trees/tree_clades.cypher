// The clades of its tree.
// :param {result: 'H3K27me3 mlqa'}
MATCH (c:Clade {result: $result})
RETURN c.id AS id, c.name AS clade, c.members AS members
ORDER BY id
