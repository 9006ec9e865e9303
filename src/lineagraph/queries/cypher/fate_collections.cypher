// The collections of tissues that cells have fates in, with those of `load fates` first.
MATCH (:CanonicalCell)-[r:HAS_FATE]->(t:CellType)
WITH t.collection AS collection, count(r.share) AS shares, count(r) AS edges
RETURN collection ORDER BY shares DESC, edges DESC, collection
