// How far a tree of worm cells follows their lineage and their tissues, beside trees with shuffled names.
// :param {result: 'UMAP_matrix mlqa'}
MATCH (r:Run {analysis: 'tree', result: $result}) WHERE r.agreement_measures IS NOT NULL
UNWIND range(0, size(r.agreement_measures) - 1) AS i
RETURN r.agreement_measures[i] AS measure, r.agreement_cases[i] AS cases, r.agreement_shares[i] AS share,
       r.agreement_shuffled[i] AS shuffled, r.agreement_p[i] AS p
ORDER BY i
