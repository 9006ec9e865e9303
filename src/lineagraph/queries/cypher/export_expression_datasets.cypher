// The data sets that have expression levels.
MATCH (:CanonicalCell)-[e:EXPRESSES]->(:Gene)
WHERE e.dataset IS NOT NULL AND e.level IS NOT NULL
RETURN DISTINCT e.dataset AS dataset
ORDER BY dataset
