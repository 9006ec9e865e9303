// Each cell's neighbors in one embryo, beside those that it has in the controls with their support. A contact is
// gained if it is in the first list and has little support, and lost if it has much and is not in the first list.
// :param {embryo: 'WT-EMB01', evidence: 'inferred', result: 'default', min_frames: 3}
MATCH (c:Cell {embryo: $embryo})-[:INSTANCE_OF]->(k:CanonicalCell)
WHERE c.excluded IS NULL
MATCH (c)-[r:CONTACTS {evidence: $evidence}]-(other:Cell)
WITH k, c.outcome AS outcome, max(r.last_stage) AS last_stage, collect(other.path) AS touched,
     collect(CASE WHEN size(r.frames) >= $min_frames THEN other.path END) AS lasting
MATCH (k)-[r:CONTACTS {result: $result}]-(other:CanonicalCell)
WITH k, outcome, last_stage, touched, lasting, collect(other.path) AS usual, collect(r.support) AS support,
     collect(r.first_stage) AS first_stages
RETURN k.path AS path, outcome, last_stage, touched, lasting, usual, support, first_stages
