// The terms of the ontologies that are no pathways, by name and id.
MATCH (t:AnatomyTerm) WHERE t.name IS NOT NULL RETURN 'anatomy' AS kind, t.name AS name, t.id AS id
UNION ALL
MATCH (t:Phenotype) WHERE t.name IS NOT NULL RETURN 'phenotype' AS kind, t.name AS name, t.id AS id
UNION ALL
MATCH (t:GoTerm) WHERE t.name IS NOT NULL AND EXISTS { MATCH (t)<--(:Gene) }
RETURN 'GO term' AS kind, t.name AS name, t.id AS id
