// Whether an embryo has cells without names in its lineage.
// :param {embryo: 'WT-EMB01'}
MATCH (c:Cell {embryo: $embryo})
WHERE c.path IS NULL AND (c.outcome = 'divided' OR EXISTS { MATCH (c)<-[:PRODUCES]-(:Division) })
RETURN true AS found
LIMIT 1
