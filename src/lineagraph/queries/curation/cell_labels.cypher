// Those of one embryo's cells that have another name in its file.
// :param {embryo: 'WT-EMB01'}
MATCH (c:Cell {embryo: $embryo})
WHERE c.name_in_file IS NOT NULL
RETURN c.name AS name, c.name_in_file AS label
