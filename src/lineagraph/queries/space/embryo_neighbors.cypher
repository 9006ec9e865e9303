// The cells that a cell touches in one embryo, at a stage or ever. It is given by its path, or else by its label.
// :param {embryo: 'WT-EMB01', path: '100', cell: 'MS', stage: 12}
MATCH (c:Cell {embryo: $embryo})
WHERE c.path = $path OR ($path IS NULL AND c.name = $cell)
MATCH (c)-[r:CONTACTS]-(other:Cell)
WHERE coalesce(c.excluded, false) = false AND coalesce(other.excluded, false) = false
  AND ($stage IS NULL OR (r.first_stage <= $stage AND $stage <= r.last_stage))
RETURN other.name AS neighbor, r.evidence AS evidence, r.first_stage AS first_stage, r.last_stage AS last_stage,
       r.area AS area, r.frames AS frames, other.path IS NULL AS is_label
ORDER BY evidence, neighbor
