// The cells that lie far from their places in the virtual embryo, in one embryo or in all.
// :param {embryo: null, result: 'default'}
MATCH (k:CanonicalCell)
WITH k
MATCH (k)<-[d:DISPLACED]-(c:Cell)
WHERE d.result = $result AND ($embryo IS NULL OR c.embryo = $embryo)
RETURN c.embryo AS embryo, k.name AS cell, d.score AS score, d.distance AS distance, d.dx AS dx, d.dy AS dy,
       d.dz AS dz
ORDER BY embryo, score DESC, cell
