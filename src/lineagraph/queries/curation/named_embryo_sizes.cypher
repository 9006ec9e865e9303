// The embryos with positions and names for most of their cells, those with the most names first.
// `was_named` is whether `name` gave them.
MATCH (e:Embryo)
WHERE e.has_positions = true AND e.unnamed IS NULL AND 2 * coalesce(e.cells_to_name, 0) < e.cell_count
RETURN e.id AS embryo, e.dataset AS dataset, e.cell_count - coalesce(e.cells_to_name, 0) AS named,
       size([(e)<-[:ABOUT]-(n:Note) WHERE n.kind = 'naming' AND n.in_file IS NULL | 1]) > 0 AS was_named
ORDER BY named DESC, embryo
