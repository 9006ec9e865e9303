// The options with which a tree's clades got their genes.
// :param {result: 'H3K4me3 mlqa'}
MATCH (r:Run {analysis: 'clades', result: $result})
RETURN r.parameters AS parameters, r.stale AS stale
