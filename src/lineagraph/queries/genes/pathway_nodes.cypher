// Some pathways by id. A position of a panel has a run, and may have a note on how it works.
// :param {ids: ['panel/default/Wnt']}
UNWIND $ids AS id
MATCH (p:Pathway {id: id})
RETURN p.id AS id, coalesce(p.name, p.id) AS name, p.species AS species, p.run AS run, p.note AS note
ORDER BY id
