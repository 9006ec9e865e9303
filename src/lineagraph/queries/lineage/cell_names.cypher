// One embryo's named cells, with the names that its file gives them and whether a curator excluded them.
// A tracker's label does not count as a name.
// :param {embryo: 'WT-EMB01'}
MATCH (c:Cell {embryo: $embryo})
WHERE c.path IS NOT NULL
RETURN c.id AS id, c.path AS path,
       CASE WHEN c.name_confidence IS NULL THEN coalesce(c.name_in_file, c.name) ELSE c.name END AS name_in_file,
       coalesce(c.excluded, false) <> false AS excluded
