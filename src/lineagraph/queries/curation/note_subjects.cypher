// What each note is about.
MATCH (n:Note)-[:ABOUT]->(subject)
RETURN n.id AS note, labels(subject) AS labels, subject.id AS id, subject.name AS name, n.embryo AS embryo
