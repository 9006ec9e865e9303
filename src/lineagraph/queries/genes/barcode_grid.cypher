// Each barcode in the order of its dendrogram, with what it says of each pathway that it assayed.
// :param {result: 'default', subjects: null}
MATCH (b:Barcode {result: $result}) WHERE $subjects IS NULL OR b.subject IN $subjects
MATCH (b)<-[:HAS_BARCODE]-(s)
// A result of version 0.1.0 has only USES_PATHWAY.
OPTIONAL MATCH (s)-[u:USES_PATHWAY]->(p:Pathway)
WHERE u.result = $result AND u.dataset = b.dataset
WITH b, s, collect(u {.score, .q, .genes, position: p.position}) AS used
OPTIONAL MATCH (b)-[a:AT_POSITION]->(p:Pathway)
WITH b, s, used, a, p ORDER BY p.position
WITH b, s, used, collect(a {.score, .q, .genes, .sends, .receives, .responds, position: p.position}) AS read
WITH b, s, CASE size(read) WHEN 0 THEN used ELSE read END AS positions ORDER BY b.dataset, b.kind, b.leaf
RETURN b.dataset AS dataset, b.kind AS kind, b.subject AS subject, s.tissue AS tissue, b.cluster AS cluster,
       b.barcode AS barcode, b.assayed AS assayed, positions
