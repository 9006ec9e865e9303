// The smallest clade that holds some samples. In an unrooted tree, all that lies outside a branch is a clade too.
// A clade's leaves are next to each other in `position`, so it holds the samples if it holds their first and last.
// :param {result: 'H3K27me3 mlqa', samples: ['E003', 'E008']}
MATCH (:Clade {result: $result})-[twig:SPLITS_INTO]->()
WHERE twig.sample IN $samples
WITH twig ORDER BY twig.position
WITH collect(twig.sample) AS found
WHERE all(sample IN $samples WHERE sample IN found)
MATCH (top:Clade {result: $result, name: 'C0'})
MATCH (:Clade {result: $result})-[s:SPLITS_INTO]->(child)
WHERE s.position IS NOT NULL
WITH top, s, found, coalesce(s.sample, child.name) AS name,
     CASE WHEN s.sample IS NULL THEN child.members ELSE [s.sample] END AS inside
WITH top, s, name, inside,
     CASE WHEN head(found) IN inside AND last(found) IN inside THEN 'inside'
          WHEN NOT top.rooted AND none(member IN inside WHERE member IN found) THEN 'outside'
          ELSE 'whole' END AS side
WITH top, inside, side, CASE WHEN side <> 'whole' THEN s.support END AS support,
     CASE side WHEN 'inside' THEN name WHEN 'outside' THEN 'all but ' + name ELSE top.name END AS clade,
     CASE side WHEN 'inside' THEN size(inside) WHEN 'outside' THEN top.size - size(inside) ELSE top.size END AS size
ORDER BY size, clade
LIMIT 1
RETURN clade, size, support,
       [member IN top.members WHERE side = 'whole' OR (member IN inside) = (side = 'inside')] AS members
