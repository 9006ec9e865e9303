// The labels of the pools that some cells of a loaded table were measured in.
// :param {dataset: 'tintori_expression', cells: ['ABala', 'ABalp']}
UNWIND $cells AS cell
MATCH (c:CanonicalCell {name: cell})-[r:EXPRESSES]->(:Gene)
WHERE r.dataset = $dataset AND r.run IS NULL AND r.label IS NOT NULL
RETURN cell, min(r.label) AS label
