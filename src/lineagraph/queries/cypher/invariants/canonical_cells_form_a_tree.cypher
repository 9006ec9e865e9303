// Each canonical cell but P0 has one parent, whose path it extends.
MATCH (c:CanonicalCell)
WHERE c.path <> ''
  AND [(p:CanonicalCell)-[:PARENT_OF]->(c) | p.path] <> [left(c.path, size(c.path) - 1)]
RETURN c.name AS subject
