// The smallest clade that holds some samples. In an unrooted tree, all that lies outside a branch is a clade too.
// :param {result: 'H3K27me3 mlqa', samples: ['E003', 'E008']}
MATCH (top:Clade {result: $result, name: 'C0'})
MATCH (:Clade {result: $result})-[s:SPLITS_INTO]->(child)
WITH top, s, coalesce(s.sample, child.name) AS name,
     CASE WHEN s.sample IS NULL THEN child.members ELSE [s.sample] END AS inside
UNWIND CASE WHEN top.rooted THEN ['inside', 'whole'] ELSE ['inside', 'outside', 'whole'] END AS side
WITH CASE side WHEN 'inside' THEN name WHEN 'outside' THEN 'all but ' + name ELSE top.name END AS clade,
     CASE WHEN side <> 'whole' THEN s.support END AS support,
     [member IN top.members WHERE side = 'whole' OR (member IN inside) = (side = 'inside')] AS members
WHERE all(sample IN $samples WHERE sample IN members)
RETURN clade, size(members) AS size, support, members
ORDER BY size, clade
LIMIT 1
