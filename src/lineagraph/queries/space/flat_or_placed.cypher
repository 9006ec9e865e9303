// Whether an embryo has positions in a plane at least.
// :param {embryo: 'WT-EMB01'}
MATCH (c:Cell {embryo: $embryo})
WHERE c.x IS NOT NULL AND c.y IS NOT NULL
RETURN true AS found
LIMIT 1
