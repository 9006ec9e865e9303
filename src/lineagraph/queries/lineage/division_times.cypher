// When some cells divided.
// :param {ids: ['WT-EMB01/EMS']}
UNWIND $ids AS id
MATCH (d:Division {id: id})
RETURN d.time AS time
