// Each embryo has as many cells as its file gave, names that file, and is marked `unnamed` if none of them has a name.
MATCH (e:Embryo)
WITH e, COUNT { (e)-[:HAS_CELL]->(:Cell) } AS cells, COUNT { (e)-[:LOADED_FROM]->(:Source) } AS sources
WHERE cells <> coalesce(e.cell_count, -1) OR sources = 0
   OR coalesce(e.unnamed = true, false) = EXISTS { MATCH (e)-[:HAS_CELL]->(c:Cell) WHERE c.path IS NOT NULL }
RETURN e.id AS subject
