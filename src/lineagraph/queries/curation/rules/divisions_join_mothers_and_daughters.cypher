// Each division has one mother, and daughters of her embryo. Between named cells, they are at most her own two.
// A link to or from a cell without a name runs forward in time.
MATCH (d:Division)
WITH d, [(d)<-[:DIVIDES]-(m:Cell) | [m.id, m.embryo, m.path, m.birth]] AS mothers,
     [(d)-[:PRODUCES]->(c:Cell) | [c.id, c.embryo, c.path, c.birth]] AS daughters
WITH d, mothers, mothers[0] AS m, daughters, [c IN daughters WHERE c[2] IS NOT NULL | c[2]] AS paths
WHERE size(mothers) <> 1 OR m[0] <> d.id OR size(paths) > 2 OR (size(paths) = 2 AND paths[0] = paths[1])
   OR size([c IN daughters WHERE c[0] = m[0] OR c[1] <> m[1]
            OR (c[2] IS NOT NULL AND m[2] IS NOT NULL AND NOT c[2] IN [m[2] + '0', m[2] + '1'])
            OR ((c[2] IS NULL OR m[2] IS NULL) AND c[3] < m[3])]) > 0
RETURN d.id AS subject
