// The pairs of cells that touch in one frame of an embryo.
// :param {embryo: 'WT-EMB01', frame: 20, evidence: 'inferred'}
MATCH (a:Cell {embryo: $embryo})-[r:CONTACTS]->(b:Cell)
WHERE r.evidence = $evidence AND $frame IN r.frames AND coalesce(a.excluded, false) = false AND coalesce(b.excluded, false) = false
RETURN a.path AS path, b.path AS other_path, a.name AS cell, b.name AS other
ORDER BY path, other_path, cell, other
