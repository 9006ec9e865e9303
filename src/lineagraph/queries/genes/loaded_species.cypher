// The species that files of some kinds were loaded as.
// :param {kinds: ['genes', 'tss']}
MATCH (a:Annotation) WHERE a.kind IN $kinds
RETURN DISTINCT coalesce(a.species, 'Caenorhabditis elegans') AS species
ORDER BY species
