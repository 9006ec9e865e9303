// A cell that divided has one division, any other cell has none, and no cell is born twice.
MATCH (c:Cell)
WHERE COUNT { (c)-[:DIVIDES]->(:Division) } <> CASE WHEN c.outcome = 'divided' THEN 1 ELSE 0 END
   OR COUNT { (c)<-[:PRODUCES]-(:Division) } > 1
RETURN c.id AS subject
