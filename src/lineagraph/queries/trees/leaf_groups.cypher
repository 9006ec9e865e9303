// The groups of its samples, which are their tissues.
// :param {collection: 'samples', cell_types: ['ABala', 'ABalp']}
MATCH (t:CellType) WHERE t.collection = $collection AND t.id IN $cell_types
RETURN t.id AS cell_type, t.group AS group
