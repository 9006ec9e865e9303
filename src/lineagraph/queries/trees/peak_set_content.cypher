// The samples' peaks, or their rows of a loaded matrix. Chromosome i has the next chromosome_peaks[i] peaks.
// :param {ids: ['hg19/E003/H3K27me3/1']}
UNWIND $ids AS id
MATCH (p:PeakSet {id: id})
RETURN id, p.collection AS collection, p.mark AS mark, p.assembly AS assembly, p.states AS states,
       p.chromosomes AS chromosomes, p.chromosome_peaks AS counts, p.starts AS starts, p.ends AS ends,
       p.strengths AS strengths
