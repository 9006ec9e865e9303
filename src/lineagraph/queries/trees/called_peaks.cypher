// All the peaks that were called in a sample. A row of a loaded matrix has none.
// :param {id: 'hg19/E003/H3K27me3/1'}
MATCH (p:PeakSet {id: $id})
RETURN p.mark AS mark, p.assembly AS assembly, p.chromosomes AS chromosomes, p.chromosome_peaks AS counts,
       p.starts AS starts, p.ends AS ends, p.strengths AS strengths
