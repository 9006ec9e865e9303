// The embryos of one data set, or of all.
// :param {dataset: null}
MATCH (e:Embryo)
WHERE $dataset IS NULL OR e.dataset = $dataset
RETURN e.id AS embryo, e.dataset AS dataset, e.condition AS condition, e.control AS control, e.batch AS batch,
       e.perturbed_gene AS perturbed_gene, e.reporter AS reporter, e.minutes_per_frame AS minutes_per_frame,
       e.duration AS duration, e.has_positions AS has_positions, e.has_signal AS has_signal,
       coalesce(e.excluded, false) <> false AS excluded, coalesce(e.unnamed <> true, true) AS named
ORDER BY embryo
