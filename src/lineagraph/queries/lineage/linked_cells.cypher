// One embryo's cells with their mothers. Tracks that are not asked for come back null.
// A division has its mother's id.
// :param {embryo: 'WT-EMB01', tracks: false, property: 'cycle'}
MATCH (c:Cell {embryo: $embryo})
RETURN c.id AS id, c.name AS name, coalesce(c.name_in_file, c.name) AS label, c.path AS path,
       head([(c)<-[:PRODUCES]-(d:Division) | d.id]) AS mother,
       c.birth AS birth, c.birth_seen AS birth_seen, c.lifetime AS lifetime, c.cycle AS cycle, c.outcome AS outcome,
       coalesce(c.excluded, false) <> false AS excluded, c[$property] AS value,
       CASE WHEN $tracks THEN c.frames END AS frames, CASE WHEN $tracks THEN c.times END AS times,
       CASE WHEN $tracks THEN c.x END AS x, CASE WHEN $tracks THEN c.y END AS y, CASE WHEN $tracks THEN c.z END AS z,
       CASE WHEN $tracks THEN c.diameter END AS diameter, CASE WHEN $tracks THEN c.signal END AS signal
