// Each division's axis in the body's axes, and its angle to the controls', the largest first.
// :param {result: 'default', embryo: null, cell: 'ABar'}
CALL () {
  MATCH (k:CanonicalCell) WHERE k.name = $cell AND $embryo IS NULL
  MATCH (k)<-[:INSTANCE_OF]-(:Cell)-[:DIVIDES]->(d:Division)<-[m:MEASURED]-(r:Run)
  WHERE r.analysis = 'reference' AND r.result = $result
  RETURN d.embryo AS id, collect([k.name, m.angle, m.axis]) AS divisions
  UNION ALL
  MATCH (e:Embryo) WHERE e.id = $embryo
  MATCH (e)-[:HAS_CELL]->(c:Cell)-[:DIVIDES]->(d:Division)<-[m:MEASURED]-(r:Run)
  WHERE r.analysis = 'reference' AND r.result = $result
  MATCH (c)-[:INSTANCE_OF]->(k:CanonicalCell) WHERE $cell IS NULL OR k.name = $cell
  RETURN d.embryo AS id, collect([k.name, m.angle, m.axis]) AS divisions
  UNION ALL
  MATCH (r:Run {analysis: 'reference', result: $result}) WHERE $cell IS NULL AND $embryo IS NULL
  WITH r
  MATCH (r)-[m:MEASURED]->(d:Division)<-[:DIVIDES]-(:Cell)-[:INSTANCE_OF]->(k:CanonicalCell)
  RETURN d.embryo AS id, collect([k.name, m.angle, m.axis]) AS divisions
}
MATCH (e:Embryo {id: id})
WITH id AS embryo, e.condition AS condition, divisions
UNWIND divisions AS each
WITH embryo, condition, each[0] AS cell, each[1] AS angle, each[2] AS axis
RETURN embryo, condition, cell, angle, axis[0] AS x, axis[1] AS y, axis[2] AS z
ORDER BY coalesce(angle, -1.0) DESC, embryo, cell
