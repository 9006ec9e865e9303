// What a cell-type tree's matrix was built from: each leaf's peak sets, one a mark, and the run's options.
// lineagraph rebuilds the matrix from them, and compares its columns inside and outside a clade.
// :param {result: 'H3K27me3 mlqa'}
MATCH (r:Run {analysis: 'tree', result: $result})
MATCH (:Clade {result: $result})-[s:SPLITS_INTO]->()
WHERE s.sample IS NOT NULL
RETURN s.sample AS sample, s.peak_sets AS peak_sets, r.window AS window, r.as_published AS as_published,
       r.dataset AS dataset, r.threshold AS threshold
ORDER BY sample
