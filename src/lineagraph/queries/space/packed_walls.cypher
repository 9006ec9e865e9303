// The walls of some embryos, each as one run of `analyze contacts` packed them.
// :param {runs: [['WT-EMB01', 'contacts-0123456789ab']]}
UNWIND $runs AS pair
WITH pair[0] AS embryo, pair[1] AS run
MATCH (:Embryo {id: embryo})-[w:HAS_WALLS]->()
WHERE w.run = run
RETURN embryo, w.paths AS paths, w.packed AS packed
