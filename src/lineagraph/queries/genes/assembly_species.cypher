// The species of an assembly's start sites. Those of the file `but` are left aside.
// :param {assembly: 'hg19', but: ''}
MATCH (:Assembly {id: $assembly})<-[r:STARTS_IN]-(g:Gene)
WHERE r.dataset <> $but
RETURN DISTINCT coalesce(g.species, 'Caenorhabditis elegans') AS species
