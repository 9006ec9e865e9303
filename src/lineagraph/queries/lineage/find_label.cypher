// One row if an embryo has a cell with this label and no Sulston name.
// :param {embryo: 'WT-EMB01', name: 'Nuc1'}
MATCH (c:Cell {id: $embryo + '/' + $name})
WHERE c.embryo = $embryo AND c.path IS NULL
RETURN c.id AS id
