// Every contact of the controls whose support is at least `min_support`, once.
// :param {result: 'default', min_support: 0.5}
MATCH (a:CanonicalCell)-[r:CONTACTS {result: $result}]->(b:CanonicalCell)
WHERE r.support >= $min_support
RETURN a.name AS cell, b.name AS other, r.support AS support, r.embryos AS embryos, r.traced AS traced,
       r.first_stage AS first_stage, r.last_stage AS last_stage, r.minutes AS minutes, r.area AS area
