// Each division's axis in the body's axes, and its angle to the controls', the largest first.
// :param {result: 'default', embryo: null, cell: 'ABar'}
CALL () {
  MATCH (k:CanonicalCell) WHERE k.name = $cell
  MATCH (k)<-[:INSTANCE_OF]-(:Cell)-[:DIVIDES]->(d:Division)<-[m:MEASURED]-(r:Run)
  WHERE r.analysis = 'reference' AND r.result = $result AND ($embryo IS NULL OR d.embryo = $embryo)
  RETURN d.embryo AS id, k.name AS cell, m.angle AS angle, m.axis AS axis
  UNION ALL
  MATCH (r:Run {analysis: 'reference', result: $result}) WHERE $cell IS NULL
  WITH r
  MATCH (r)-[m:MEASURED]->(d:Division) WHERE $embryo IS NULL OR d.embryo = $embryo
  MATCH (d)<-[:DIVIDES]-(:Cell)-[:INSTANCE_OF]->(k:CanonicalCell)
  RETURN d.embryo AS id, k.name AS cell, m.angle AS angle, m.axis AS axis
}
MATCH (e:Embryo {id: id})
WITH e.id AS embryo, e.condition AS condition, cell, angle, axis
RETURN embryo, condition, cell, angle, axis[0] AS x, axis[1] AS y, axis[2] AS z
ORDER BY coalesce(angle, -1.0) DESC, embryo, cell
