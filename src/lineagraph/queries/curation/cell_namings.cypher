// The cells of one embryo or of all, where `name` has named some or there are some to name.
// :param {embryo: null}
MATCH (e:Embryo)
WHERE ($embryo IS NULL OR e.id = $embryo)
WITH e, [(e)<-[:ABOUT]-(n:Note) WHERE n.kind = 'naming' | [n.id, n.doubts]] AS notes
WHERE size(notes) > 0 OR e.cells_to_name IS NOT NULL OR e.unnamed = true OR $embryo IS NOT NULL
RETURN e.id AS embryo, notes
ORDER BY embryo
