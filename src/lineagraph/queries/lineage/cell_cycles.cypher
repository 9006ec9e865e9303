// One cell's cycles under each condition, and the embryos that show it. What curators have excluded is left out.
// :param {cell: 'Ea'}
MATCH (:CanonicalCell {name: $cell})<-[:INSTANCE_OF]-(c:Cell)<-[:HAS_CELL]-(e:Embryo)
WHERE coalesce(e.excluded, false) = false AND coalesce(c.excluded, false) = false
RETURN e.dataset AS dataset, e.condition AS condition, coalesce(e.control, false) AS control,
       collect(e.id) AS embryos, collect(c.cycle) AS cycles
ORDER BY control DESC, dataset, condition
