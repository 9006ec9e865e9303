// The contacts of the controls among some cells whose support is below `min_support`.
// :param {result: 'default', cells: ['MS', 'ABar'], min_support: 0.5}
UNWIND $cells AS name
MATCH (a:CanonicalCell {name: name})
WITH a
MATCH (a)-[r:CONTACTS]->(b:CanonicalCell)
WHERE r.result = $result AND r.support < $min_support AND b.name IN $cells
RETURN a.name AS cell, b.name AS other, r.support AS support, r.embryos AS embryos, r.traced AS traced,
       r.first_stage AS first_stage, r.last_stage AS last_stage, r.minutes AS minutes, r.area AS area
