// The names of genes, pathways, samples, tissues and cells, each with the other texts that lead to it.
// Most of GO's processes have no gene of the species, and are left out. The worm's `species` is null.
MATCH (g:Gene)
RETURN 'gene' AS kind, coalesce(g.name, g.id) AS name, g.id AS id,
       CASE WHEN g.species <> 'Caenorhabditis elegans' THEN g.species END AS species,
       [g.sequence_name] + coalesce(g.aliases, []) AS others
UNION ALL
MATCH (p:Pathway) WHERE p.namespace IS NULL OR EXISTS { MATCH (p)<-[:IN_PATHWAY]-() }
RETURN 'pathway' AS kind, coalesce(p.name, p.id) AS name, CASE WHEN p.run IS NULL THEN p.id END AS id,
       CASE WHEN p.species <> 'Caenorhabditis elegans' THEN p.species END AS species, [] AS others
UNION ALL
MATCH (t:CellType)
RETURN CASE WHEN EXISTS { MATCH (t)-[:HAS_PEAKS]->() } THEN 'sample' ELSE 'tissue' END AS kind, t.id AS name,
       null AS id, null AS species, [t.description] AS others
UNION ALL
MATCH (t:CellType) WHERE t.group IS NOT NULL
RETURN DISTINCT 'group' AS kind, t.group AS name, null AS id, null AS species, [] AS others
UNION ALL
MATCH (c:CanonicalCell) WHERE c.path IS NOT NULL
RETURN 'cell' AS kind, c.name AS name, null AS id, null AS species,
       [c.terminal_name, c.description, c.anatomy_id] AS others
