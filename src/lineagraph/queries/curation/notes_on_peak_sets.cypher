// The notes on some peak sets, and on the cell types that have no other.
// :param {ids: ['hg19/E003/H3K27me3/1']}
MATCH (t:CellType)-[:HAS_PEAKS]->(p:PeakSet)
WITH t.key AS sample, collect(p.id) AS own
MATCH (n:Note {sample: sample})
WHERE (n.label = 'PeakSet' AND n.subject IN $ids) OR (n.label = 'CellType' AND all(each IN own WHERE each IN $ids))
RETURN n.id AS id, n.subject AS subject
ORDER BY id
