// The stored cell-type trees, newest first.
MATCH (r:Run {analysis: 'tree'})
RETURN r.result AS result, r.samples AS samples, r.characters AS characters, r.rooted AS rooted,
       r.quartets_satisfied AS quartets_satisfied, r.log_likelihood AS log_likelihood, r.alpha AS alpha,
       r.rogues AS rogues, r.stale AS stale, r.firm_branches AS firm_branches
ORDER BY r.requested DESC, result
