// For each group and each k: the smallest clade with k members of the group or more, and k over its size.
// A clade is either side of any branch, or the whole tree, so the root does not matter.
// :param {result: 'H3K27me3 mlqa', group: null}
MATCH (:Clade {result: $result})-[twig:SPLITS_INTO]->(leaf)
WHERE twig.sample IS NOT NULL
OPTIONAL MATCH (owner:CellType)-[:HAS_PEAKS]->(leaf)
WITH coalesce(owner.group, leaf.group, twig.group) AS name, collect(twig.sample) AS samples
WHERE name IS NOT NULL AND ($group IS NULL OR name = $group)
MATCH (top:Clade {result: $result, name: 'C0'})
MATCH (:Clade {result: $result})-[s:SPLITS_INTO]->(child)
WITH name, samples, top.size AS leaves, CASE WHEN s.sample IS NULL THEN child.members ELSE [s.sample] END AS inside
WITH name, leaves, size(samples) AS total, size(inside) AS width, size([x IN samples WHERE x IN inside]) AS held
UNWIND range(1, total) AS k
UNWIND [CASE WHEN held >= k THEN width ELSE leaves END,
        CASE WHEN total - held >= k THEN leaves - width ELSE leaves END] AS holder
WITH name, k, min(holder) AS clade_size
RETURN name AS group, k, clade_size, 1.0 * k / clade_size AS alpha
ORDER BY name, k
