// One embryo's cells with their mothers, positions and labels. A division has its mother's id.
// :param {embryo: 'WT-EMB01'}
MATCH (c:Cell {embryo: $embryo})
WHERE c.frames IS NOT NULL
RETURN c.id AS id, c.name AS name, coalesce(c.name_in_file, c.name) AS label, c.path AS path,
       c.name_confidence AS confidence, head([(c)<-[:PRODUCES]-(d:Division) | d.id]) AS mother,
       c.outcome AS outcome, c.frames AS frames, c.times AS times, c.x AS x, c.y AS y, c.z AS z
ORDER BY id
