// One gene, with its names.
// :param {gene: 'WBGene00004077'}
MATCH (g:Gene {id: $gene})
RETURN g.id AS id, g.name AS name, g.sequence_name AS sequence_name, g.status AS status, g.biotype AS biotype,
       g.resolved AS resolved, g.aliases AS aliases, coalesce(g.species, 'Caenorhabditis elegans') AS species
