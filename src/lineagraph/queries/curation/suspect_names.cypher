// The embryos whose names can be checked: those with names and positions that are not excluded.
MATCH (e:Embryo)
WHERE e.has_positions = true AND e.unnamed IS NULL AND coalesce(e.excluded, false) = false
RETURN e.id AS embryo, e.dataset AS dataset, e.condition AS condition
ORDER BY embryo
