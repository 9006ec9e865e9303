// The genes or pathways that have an id or a name, in any letter case. Without a name, all of them.
// :param {label: 'Gene', name: 'pop-1'}
CALL () {
  MATCH (n:Gene) WHERE $label = 'Gene' RETURN n
  UNION ALL
  MATCH (n:Pathway) WHERE $label = 'Pathway' RETURN n
}
WITH n WHERE $name IS NULL OR toLower($name) IN [toLower(n.id), toLower(n.name), toLower(n.sequence_name)]
RETURN n.id AS id, coalesce(n.name, n.id) AS name
ORDER BY id
