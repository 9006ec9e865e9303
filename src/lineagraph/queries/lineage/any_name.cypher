// Whether an embryo has cells with Sulston names.
// :param {embryo: 'WT-EMB01'}
MATCH (c:Cell {embryo: $embryo})
WHERE c.path IS NOT NULL
RETURN true AS found
LIMIT 1
