// One row if the embryo exists.
// :param {embryo: 'WT-EMB01'}
MATCH (e:Embryo {id: $embryo})
RETURN e.id AS embryo, coalesce(e.unnamed = true, false) AS unnamed
