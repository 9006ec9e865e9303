// The embryos to analyze, their controls or their properties.
// `named` says whether they have Sulston names: [true], [false], or both.
// :param {datasets: null, condition: null, id: null, having: ['control'], also: ['condition'], apart: 'public-atlas', named: [true]}
OPTIONAL MATCH (own:Embryo) WHERE coalesce(own.dataset, '') <> $apart AND coalesce(own.unnamed <> true, true) IN $named
WITH count(own.id) > 0 AS has_others
MATCH (e:Embryo)
WHERE coalesce(e.excluded, false) = false AND ($datasets IS NULL OR e.dataset IN $datasets)
  AND ($condition IS NULL OR e.condition = $condition) AND ($id IS NULL OR e.id = $id)
  AND NOT (has_others AND coalesce(e.dataset = $apart, false)) AND coalesce(e.unnamed <> true, true) IN $named
  AND all(name IN $having WHERE coalesce(e[name] = true, false))
RETURN e.id AS embryo, e.dataset AS dataset, [name IN $also | e[name]] AS also
ORDER BY embryo
