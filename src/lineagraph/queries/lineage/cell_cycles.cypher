// One cell's cycles under each condition, and the embryos that show it. What curators have excluded is left out.
// So is a cycle whose mother was seen for only the movie's `opening` minutes, since it may have begun before.
// :param {cell: 'Ea', opening: 4.0}
MATCH (k:CanonicalCell {name: $cell})
WITH k, [(k)<-[:PARENT_OF]-(:CanonicalCell)<-[:INSTANCE_OF]-(m:Cell)
         WHERE m.cycle IS NULL AND m.lifetime <= $opening | m.embryo] AS late
MATCH (k)<-[:INSTANCE_OF]-(c:Cell)<-[:HAS_CELL]-(e:Embryo)
WHERE coalesce(e.excluded, false) = false AND coalesce(c.excluded, false) = false
RETURN e.dataset AS dataset, e.condition AS condition, coalesce(e.control, false) AS control,
       collect(e.id) AS embryos, collect(CASE WHEN NOT e.id IN late THEN c.cycle END) AS cycles
ORDER BY control DESC, dataset, condition
