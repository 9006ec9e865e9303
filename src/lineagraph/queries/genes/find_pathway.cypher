// The pathways with an id or a name, in any letter case. Those of a barcode panel have a result.
// :param {name: 'Signaling by WNT'}
MATCH (p:Pathway)
WHERE toLower(p.id) = toLower($name) OR toLower(p.name) = toLower($name)
   OR (p.species <> 'Caenorhabditis elegans' AND toLower(p.id) ENDS WITH (':' + toLower($name)))
RETURN p.id AS id, p.result AS result, p.ids AS ids, coalesce(p.species, 'Caenorhabditis elegans') AS species
ORDER BY id
