// Curators' remarks and corrections: all, or those on one embryo and its cells, or on one cell type and its peak sets.
// A correction's path is that of the excluded root, or of the swapped sisters' mother.
// :param {embryo: null, sample: null}
MATCH (n:Note)
WHERE ($embryo IS NULL OR n.embryo = $embryo) AND ($sample IS NULL OR n.sample = $sample)
OPTIONAL MATCH (n)-[:ABOUT]->(subject)
RETURN n.id AS id, n.kind AS kind,
       CASE WHEN subject:Gene OR subject:Pathway OR subject:PanelPathway OR subject:RetiredPathway OR subject:CanonicalCell
            THEN coalesce(subject.name, subject.id)
            ELSE coalesce(subject.key, subject.id, n.subject) END AS about,
       n.path AS path, CASE WHEN n.label = 'Cell' AND n.kind = 'exclusion' THEN coalesce(subject.name, n.subject) END AS root,
       n.text AS text, n.evidence AS evidence, n.author AS author, n.time AS time,
       CASE WHEN subject IS NULL OR any(label IN labels(subject) WHERE label STARTS WITH 'Retired') THEN 'subject gone'
            WHEN n.label = 'CellType' AND subject._stated = '{}' THEN 'subject gone'
            WHEN n.in_file THEN 'now in the file'
            ELSE 'current' END AS status
ORDER BY id
