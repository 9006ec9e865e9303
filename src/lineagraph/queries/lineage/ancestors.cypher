// A cell's ancestors from P0 down. Times are null unless the named embryo shows that ancestor.
// :param {cell: 'ABalp', embryo: 'WT-EMB01'}
MATCH (:CanonicalCell {name: $cell})<-[:PARENT_OF*1..]-(ancestor:CanonicalCell)
OPTIONAL MATCH (ancestor)<-[:INSTANCE_OF]-(c:Cell) WHERE c.embryo = $embryo
RETURN ancestor.name AS ancestor, ancestor.generation AS generation, c.birth AS birth, c.cycle AS cycle
ORDER BY generation
