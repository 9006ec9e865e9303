// The loaded files, but for those of embryos and peaks.
MATCH (a:Annotation)
RETURN a.kind AS kind, a.name AS name, a.records AS records, size(a.findings) AS findings,
       a.species AS species, a.fingerprint AS fingerprint
ORDER BY kind, name
